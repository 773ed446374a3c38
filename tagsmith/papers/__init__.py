"""A folder for each paper that tagsmith reproduces, and the training loop that they share."""
