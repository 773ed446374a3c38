"""Writing tags into a photo's own file, for managers that ignore its sidecar."""
