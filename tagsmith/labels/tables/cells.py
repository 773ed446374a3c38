"""What a cell says, and what a column of them seems to hold."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal

from tagsmith.photos.kinds import is_image

Content = Literal[
    "nothing", "ticks", "words", "numbers", "dates", "links", "captions", "codes", "measures"
]


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


CHECK_MARKS = _set_of("✓ ✔ ✔\ufe0f ☑ ☑\ufe0f ✅ √")
CROSSES = _set_of("✗ ✘ ❌ ×")
DASHES = _set_of("- -- – —")
YES = CHECK_MARKS | _set_of(
    "x + * • ● ○ ☒ y yes t true checked present correct accept accepted "
    "j ja oui si sí sì sim tak wahr vrai verdadero vero waar sant"
)
NO = (CROSSES | DASHES) | _set_of(
    "☐ n no f false unchecked absent incorrect wrong reject rejected "
    "nein nei nej nee non não nie falsch faux falso onwaar usant falskt"
)
NULLS = DASHES | _set_of(r"NULL \N NaN <NA> N/A n/a #N/A #REF! #VALUE! #NAME? ? (none) (blank)")
"""What databases and people put in a cell that has no tags. `NA` and `None` may be words."""
UNSURE = _set_of(r"? na n/a #n/a nan <na> null none \n unknown unsure maybe ignore skip")

DATE = re.compile(
    r"(\d{1,4}[-/.:]\d{1,2}[-/.:]\d{1,4}|\d{4}-\d\d|(\d\d?\.? )?[^\W\d]{3,9}\.? (\d\d?, )?\d{4})"
    r"([ T]\d\d?:.*)?"
)
MEASURE = re.compile(r"(\w{1,5}\.? )?-?\d[\d.,:x×/ -]*[^\W\d]{0,2}")  # 640x480, 1.2 MB, ca. 1950
LINK = re.compile(r"\w+://")
PHRASE = re.compile(r"[^\W\d]+( \w+){2,}")
CODE = re.compile(r"[\w./-]+")
LITTLE_WORDS = _set_of("a an the of in on at by with from to near is are")
SAMPLE = 500


@lru_cache(1024)
def number(cell: str) -> float | None:
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").removesuffix("%"))
    except ValueError:
        return None
    return value / (100 if cell.endswith("%") else 1) if math.isfinite(value) else None


def yes_or_no(cell: str) -> bool | None:
    """Whether a cell says yes or no, or None if it says something else."""
    if (value := number(cell)) is not None:
        return {-1.0: False, 0.0: False, 1.0: True}.get(value)
    word = cell.casefold()
    return True if word in YES else False if word in NO or not word else None


def is_unsure(cell: str) -> bool:
    return cell.casefold() in UNSURE


def content_of(cells: Counter[str]) -> Content:
    """What most of the cells hold. The odd other one is then a typing error, or a rare word."""
    filled = Counter(dict([(c, n) for c, n in cells.items() if c and not is_unsure(c)][:SAMPLE]))
    if not filled:
        return "nothing"
    if filled.keys() - DASHES:
        filled = Counter({cell: n for cell, n in filled.items() if cell not in DASHES})

    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(count for cell, count in filled.items() if test(cell)) > filled.total()

    if mostly(lambda cell: yes_or_no(cell) is not None):
        return "ticks"
    if mostly(DATE.fullmatch):
        return "dates"
    if mostly(lambda cell: number(cell) is not None):
        return "numbers"
    if mostly(lambda cell: LINK.match(cell) or is_image(cell)):
        return "links"
    seldom_repeats = 2 * len(filled) > filled.total()
    if seldom_repeats and (mostly(_is_a_sentence) or (mostly(PHRASE.fullmatch) and _vary(filled))):
        return "captions"
    if len(filled) == filled.total() > 1 and mostly(_is_a_code):
        return "codes"
    return "measures" if mostly(_is_a_measure) else "words"


def _is_a_sentence(cell: str) -> bool:
    if cell.startswith(("[", "{")) or ";" in cell or "|" in cell:
        return False
    words = cell.partition(",")[0].split()
    if len(words) < 3:
        return False
    # Tags between spaces are seldom capitalised, and don't end in a full stop.
    is_prose = cell.endswith((".", "!")) or (cell[0].isupper() and len(words) > 3)
    return (is_prose and "--" not in cell) or not LITTLE_WORDS.isdisjoint(map(str.lower, words))


def _vary(phrases: Iterable[str]) -> bool:
    """Tags between spaces come again and again."""
    words = [word for phrase in phrases for word in phrase.split()]
    return len(set(words)) > 0.75 * len(words)


def _is_a_measure(cell: str) -> bool:
    return bool(MEASURE.fullmatch(cell)) and 2 * sum(map(str.isalpha, cell)) < len(cell)


def _is_a_code(cell: str) -> bool:
    return bool(CODE.fullmatch(cell)) and sum(map(str.isdigit, cell)) > 2
