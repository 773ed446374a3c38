"""Training a network, from pretrained weights or from scratch."""
