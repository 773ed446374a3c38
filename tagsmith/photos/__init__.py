"""Finding, identifying and decoding photos, and the keywords that they carry."""
