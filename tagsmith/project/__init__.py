"""A project's folder and settings, and the work that is done in it."""
