"""What the stages share: parameters, paths and fingerprints."""
