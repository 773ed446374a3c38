"""How good a model is: figures, plots, the label audit and the report."""
