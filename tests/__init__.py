"""A package, so that the benchmarks import these helpers and not another library's `tests`."""
