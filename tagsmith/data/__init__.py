"""From a source to a checked manifest: downloads, label readers, splits and the image loader."""
