"""Words to offer a project that has none."""

import numpy as np

from tagsmith.app.snapshot import Snapshot
from tagsmith.core.words import split_words
from tagsmith.fusion.guesses import EVEN_ODDS_AT

COMMON = split_words(
    """portrait, child, baby, group of people, crowd, wedding, party, concert, sport, soldier,
    dog, cat, horse, cow, sheep, bird, fish, insect, wild animal, flower, tree, forest, garden,
    field, mountain, beach, sea, lake, river, waterfall, desert, snow, sunset, clouds, night,
    street, house, church, castle, bridge, ruins, factory, farm, harbour, shop, statue, kitchen,
    living room, office, car, bus, bicycle, motorcycle, train, boat, aeroplane, food, drink,
    painting, sign, document, map, screenshot, toy"""
)
OFFERED = 12


def proposals(now: Snapshot) -> list[tuple[str, int]]:
    """The common words that describe most photos best, each with the row of its best match."""
    similarity = now.likeness(now.meaning_of(COMMON))
    described = similarity.max(axis=1) > EVEN_ODDS_AT - 0.02
    counts = np.bincount(similarity.argmax(axis=1)[described], minlength=len(COMMON))
    commonest = np.argsort(-counts, kind="stable")[:OFFERED]
    return [(COMMON[k], int(similarity[:, k].argmax())) for k in commonest if counts[k]]
