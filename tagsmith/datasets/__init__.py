"""From a source to a checked manifest: the catalogue, downloads, splits and validation."""
