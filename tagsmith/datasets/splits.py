"""Seeded splits that are stratified over labels and keep groups whole.

This is iterative stratification (Sechidis et al. 2011) over groups: the rarest label's groups are
placed first, each where that label is most lacking. Images that have a split keep it, and new
ones fill in around them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from tagsmith.core.hashing import digest
from tagsmith.datasets.settings import SplitSettings

ANY_IMAGE = None  # a label that all images have, which balances the splits' sizes


def assign_splits(
    ids: Sequence[str],
    labels: Sequence[Sequence[str]],
    groups: Sequence[int],
    given: Sequence[str | None],
    earlier: Sequence[str | None],
    settings: SplitSettings,
) -> list[str]:
    """`given` splits come from the source. One that it lacks is carved from its training images.

    `earlier` holds the splits from the last run.
    """
    shares = {name: 0.0 if name in given else getattr(settings, name) for name in ("val", "test")}
    shares = {"train": 1 - sum(shares.values())} | shares
    result = [split or "train" for split in given]
    members: dict[int, list[int]] = defaultdict(list)
    for row, split in enumerate(result):
        if split == "train":
            members[groups[row]].append(row)
    # The copy of a held-out image can't go anywhere without leaking; validation reports it.
    held_out = {groups[row] for row, split in enumerate(result) if split != "train"}

    balance = _Balance(shares, Counter())
    counts, waiting = {}, []
    for group, rows in members.items():
        counts[group] = Counter(label for row in rows for label in (ANY_IMAGE, *labels[row]))
        balance.totals += counts[group]
        known = {had for row in rows if (had := earlier[row]) and shares[had]}
        if known or group in held_out:
            # A new image can join groups from two splits. Training is then the safe side.
            split = known.pop() if len(known) == 1 and group not in held_out else "train"
            balance.place(group, split, counts[group])
        else:
            waiting.append(group)

    def rarest(group: int) -> str | None:
        return min(counts[group], key=lambda label: (balance.totals[label], label or ""))

    def order(group: int) -> tuple[int, str]:
        return balance.totals[rarest(group)], digest(
            settings.seed, min(ids[r] for r in members[group])
        )

    for group in sorted(waiting, key=order):
        balance.place(group, balance.most_lacking(rarest(group)), counts[group])
    for group, rows in members.items():
        for row in rows:
            result[row] = balance.split_of[group]
    return result


class _Balance:
    def __init__(self, shares: dict[str, float], totals: Counter[str | None]) -> None:
        self.shares = {split: share for split, share in shares.items() if share}
        self.totals = totals
        self.placed: dict[str, Counter[str | None]] = {split: Counter() for split in self.shares}
        self.split_of: dict[int, str] = {}

    def place(self, group: int, split: str, counts: Counter[str | None]) -> None:
        self.split_of[group] = split
        self.placed[split].update(counts)

    def most_lacking(self, label: str | None) -> str:
        if not self.placed["train"][label]:
            return "train"  # a label can't be learned without an example
        return max(self.shares, key=lambda split: self._lack(split, label))

    def _lack(self, split: str, label: str | None) -> float:
        def shortfall(of: str | None) -> float:
            placed = sum(counts[of] for counts in self.placed.values())
            return self.shares[split] * (placed + 1) - self.placed[split][of]

        # The sizes settle close calls, or many rare labels would all round the same way.
        return shortfall(label) + 0.5 * float(np.tanh(shortfall(ANY_IMAGE)))
