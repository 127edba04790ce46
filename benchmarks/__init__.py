"""Timings and accuracy, each beside a peer in the same run. Run one as `python -m benchmarks.training`."""
