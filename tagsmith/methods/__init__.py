"""What learns from features or scores, as scikit-learn estimators."""
