"""Evaluation, plots, the label audit and the HTML report."""
