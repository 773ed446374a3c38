"""The values that pass between the parts, and the metrics."""
