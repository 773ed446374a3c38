"""The figures' names, and what is said beside them wherever they stand."""

NAMES = {
    "map": "mAP",
    "f1_thresholded": "F1",
    "micro_precision": "precision",
    "micro_recall": "recall",
}
MEANINGS = {
    "precision": "of its tags, how many are right",
    "recall": "of the true tags, how many it gives",
    "F1": "precision and recall in one",
    "AP": "how well it ranks the word's photos first",
    "mAP": "how well it ranks each word's photos first",
}
