"""tagsmith beside its alternatives. Each module has a `measure` that yields rows of one table."""
