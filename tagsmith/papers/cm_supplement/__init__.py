"""CM-supplement (Cao, Chen, Wu and Zhang 2020): DCCNN's accuracy from fewer parameters.

| the paper | here |
| --- | --- |
| tables 3 and 4, the networks | `networks` |
| training them from random weights | `training` |
| their parameters and memory | `costs` |
"""
