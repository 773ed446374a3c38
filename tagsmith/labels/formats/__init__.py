"""Readers for the label formats that users bring, one to a module."""
