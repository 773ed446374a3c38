"""From pixels or words to vectors, each computed once."""
