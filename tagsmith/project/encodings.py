"""Keeping the words of a project whose label files earlier releases read as Western text."""

import io
from pathlib import Path

from ruamel.yaml import YAML

from tagsmith.core.text import read_decoded
from tagsmith.labels.tables.grids import DELIMITED, JSON_LINES
from tagsmith.photos.walking import walk
from tagsmith.project.settings import load_params
from tagsmith.project.workspace import PARAMS, Workspace

WESTERN = "cp1252"
TEXT = (*DELIMITED, *JSON_LINES, ".json", ".txt", ".names")


def with_encodings_kept(root: Path, text: str) -> str:
    """`text` is that of params.yaml. A guess might now respell words that answers refer to."""
    params = load_params(root / PARAMS)
    names = [name for name in params.datasets if _was_western(Workspace(root, params, name))]
    if not names:
        return text
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    document = yaml.load(text)
    for name in names:
        document["datasets"][name].setdefault("options", {})["encoding"] = WESTERN
    yaml.dump(document, dumped := io.StringIO())
    return dumped.getvalue()


def _was_western(space: Workspace) -> bool:
    options = space.settings.options
    if options.encoding or options.format in ("keywords", "folders") or not space.settings.source:
        return False
    places = [place for place in space.label_paths or [space.images] if place.exists()]
    files = (Path(f) for place in places for f in (walk(place) if place.is_dir() else [place]))
    return any(read_decoded(file).code_page for file in files if file.suffix.lower() in TEXT)
