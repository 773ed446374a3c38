"""The arithmetic that turns features into probabilities, as steps that a bundle can hold.

A step is a frozen record of arrays and a function of one matrix. It is written against the array
API, so the same lines run on NumPy when tagging and trace to ONNX when exporting. Nothing here
may import scikit-learn or torch: tagging has to start fast.
"""
