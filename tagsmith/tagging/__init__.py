"""Putting a bundle to work: tags, searches, output files and export."""
