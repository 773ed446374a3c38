"""When two spellings are one word."""

import unicodedata

CONTROL_CHARACTERS = [code for code in range(32) if not chr(code).isspace()]
SURROGATES = range(0xD800, 0xE000)  # JSON can spell half an emoji, which no file can hold
INVISIBLE = dict.fromkeys(
    [*CONTROL_CHARACTERS, *SURROGATES, *map(ord, "\u200b\u200e\u200f\u2060\ufeff")]
)


def tidy(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.translate(INVISIBLE).split()))


def label_key(label: str) -> str:
    """Equal for spellings that differ only in case, spacing or Unicode form."""
    return unicodedata.normalize("NFKC", tidy(label)).casefold()


def split_words(text: str) -> list[str]:
    """A list as people type one: between commas, or semicolons if there are any."""
    return list(filter(None, map(tidy, text.split(";" if ";" in text else ","))))
