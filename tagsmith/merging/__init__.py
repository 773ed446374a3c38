"""Bringing two people's work together: label tables, settings, and folders that DVC holds."""
