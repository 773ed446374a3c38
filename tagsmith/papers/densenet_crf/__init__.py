"""Nemade and Sonavane 2021: DenseNet201's concepts, refined by association rules and a CRF.

| the paper | here |
| --- | --- |
| section 2.1, the fine-tuned network | `papers.training.finetuning` |
| section 2.2, association rules | `rules` |
| section 2.3, learning the CRF | `crf` |
| eq. 5 to 11, its marginals | `inference` |
"""
