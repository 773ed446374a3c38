"""Deep-CC (Zheng, Li and Zhang 2016): a fine-tuned CNN's features, then classifier chains.

| the paper | here |
| --- | --- |
| section 2.2, fine-tuning on a bag of instances | `bag`, trained by `papers.training.finetuning` |
| algorithm 1, training the chains | `chains`, whose SVMs `hinge` solves |
| algorithm 2, their vote | `voting` |
| the baseline without links | `svm` |
"""
