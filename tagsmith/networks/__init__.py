"""Backbones, the networks trained from scratch, the training loop, and embedding."""
