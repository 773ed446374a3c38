"""What can be computed again, kept outside any project and checked when it is read."""
