"""Running the documented experiments, and writing their pages from the committed metrics."""
