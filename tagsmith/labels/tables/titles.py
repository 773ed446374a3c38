"""What a column's title says of it."""

import re
from dataclasses import dataclass
from functools import cached_property

IMAGE = re.compile(
    r"(source|original)?(image|img|photo|picture|file){0,3}(name|path|id|file|url)?s?"
)
FOLDER = re.compile(r"(sub|parent)?(folder|dir|directory)(name|path)?|path|box|album")
SPLIT = re.compile(r"split|set|subset|partition")
TAGS = re.compile(
    r"(?:image|photo|my|user|iptc|xmp|xp(?=keyword)|hierarchical|weighted(?:flat)?|last)?"
    r"(?P<word>tag|label|keyword|class|categor|subject|target|topic|choice|word|term)(?:y|name|xmp)?"
    r"(?P<plural>s|es|ies|s?list|names|tags|terms|headings|keywords)?(?:lcsh|topical|other)?"
)
KEYWORDS_ABROAD = re.compile(
    r"(stich|schlag|schlüssel)(wort|worte|wörter)|motscl[ée]f?s|[ée]tiquettes|etiquetas|etichette"
    r"|palabrasclaves?|palavraschaves?|parolechiave|trefwoorden|n[øo]kkelord|nyckelord|emneord"
    r"|n[øo]gleord|stikkord|avainsanat|asiasanat|tagi|słowakluczowe|klíčováslova|štítky|címkék"
    r"|kulcsszavak|etiketler|теги|ключевыеслова|タグ|キーワード|标签|標籤|关键词|關鍵字|태그|키워드"
)
SCORE = re.compile(r"(label|tag)?(conf|confidence|score|prob|probability|probabilitie)s?|count")
VERDICT = re.compile(
    r"(is)?(present|presence|correct|verdict|answer|applies|value|status|positive|relevant)"
)
HOUSEKEEPING = re.compile(
    r"id|index|unnamed|rating|scanned|digiti[sz]ed|catalogu?ed|sold|published|exported|done"
    r"|notes|comments?|remarks?|reviewed|verified|validated|approved|flagged|favou?rite|onview"
    r"|(is)?(valid|difficult|truncated|occluded|publicdomain)"
    r"|is(crowd|groupof|depiction|inside|highlight)|[xy](min|max|center)|regioncount|count|total|sum|k?fold"
)
KEY = re.compile(r"[_ .](?i:id)$|[a-z]I[Dd]$")
NOT_TAGS = re.compile(
    r"(image|photo|file|object)?(id|identifier|no|nr|number|name|width|height|size|format|title"
    r"|caption|description|note|url|link)"
    r"|(accession|inventory|catalog(ue)?|ref(erence)?)(no|nr|number|code)?"
    r"|date\w*|\w*date|year|time(stamp)?|(created|updated|modified|taken)(at|on)?|headline|alt(text)?"
    r"|photographer|creator|author|artist|annotator|owner|credit(line)?|copyright|rights|licen[cs]e"
    r"|source|camera|make|model|lens|iso|(gps)?(lat|latitude|lon|lng|longitude)|folder|directory"
    r"|scores?|[xywh]|stars|md|sha|hash|checksum|error|leadtime|text"
    r"|beschreibung|beskrivelse|descripción|légende|bildunterschrift|titel|tittel|titre|título"
    r"|datum|dato|fecha|fotograf|photographe"
)
"""Columns of text or numbers that hold no tags. Over ticks, `camera` is a word like any other."""


def plain(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).casefold()


@dataclass(frozen=True)
class Title:
    text: str

    @cached_property
    def name(self) -> str:
        """`subject`, of `XMP-dc:Subject`, `dc.subject[en]` or `Subject 2 (optional)`."""
        name = re.sub(r"\([^()]*\)|\[[^][]*\]", "", self.text).rstrip(": ").rpartition(":")[2]
        return plain(re.sub(r"^dc(terms)?[._]", "", name)).rstrip("0123456789")

    @property
    def serial(self) -> str:
        """The 2 of `label 2`, which goes with `score 2`."""
        return "".join(filter(str.isdigit, self.text))

    def says(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.name and pattern.fullmatch(self.name))

    @property
    def is_housekeeping(self) -> bool:
        """No word, even over ticks."""
        return self.says(HOUSEKEEPING) or bool(KEY.search(self.text))

    @cached_property
    def tag_word(self) -> str | None:
        """The same for `Tags`, `tag 1` and `tag 2`, whose columns belong together."""
        if match := TAGS.fullmatch(self.name):
            return match["word"]
        return "keyword" if self.says(KEYWORDS_ABROAD) else None

    @property
    def is_plural(self) -> bool:
        match = TAGS.fullmatch(self.name)
        return bool(match and match["plural"])

    @property
    def surely_tags(self) -> bool:
        """A `subject` may be a caption, and a `category` one fact among many."""
        word = self.tag_word
        return word in ("tag", "keyword") or (word in ("label", "class") and self.is_plural)

    @property
    def tree_mark(self) -> str | None:
        """What separates the levels, in photo managers' fields for keyword trees."""
        if self.name.startswith("hierarchical"):
            return "|"
        return "/" if self.text.endswith(("TagsList", "LastKeywordXMP")) else None
