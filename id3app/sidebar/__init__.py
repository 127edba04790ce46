"""The controls, in the order of the job."""
