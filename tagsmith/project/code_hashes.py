"""A hash of the code that a stage imports, directly or not, from this project and from tagsmith.

An installed library has no files that DVC could watch, and a whole folder as a dependency would
rerun every stage after any edit. Caches don't use this: their keys name what changes a result.
"""

import ast
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from tagsmith.core.hashing import digest

PARAMS = "tagsmith.project.settings"


def code_fingerprint(module: str) -> str:
    return digest({name: _source(name) for name in modules_used_by(module)})


def modules_used_by(module: str) -> set[str]:
    # That module only checks the parameters, whose values DVC watches.
    used, waiting = {PARAMS}, [module]
    while waiting:
        if (name := waiting.pop()) not in used and _file(name):
            used.add(name)
            waiting += _imports(name)
    return used - {PARAMS}


@cache
def _file(module: str) -> Path | None:
    package, *parts = module.split(".")
    if not parts or package not in ("stages", "tagsmith"):  # their tops only name what is below
        return None
    bases = [Path(root, *parts) for root in import_module(package).__path__]
    candidates = [
        path for base in bases for path in (base.with_suffix(".py"), base / "__init__.py")
    ]
    return next(filter(Path.is_file, candidates), None)


@cache
def _source(module: str) -> list[str]:
    """A module's text, and that of the templates and scripts that it loads from `assets`."""
    path = _file(module)
    assert path
    text = path.read_text(encoding="utf-8")
    assets = sorted(path.parent.glob("assets/[!.]*")) if '"assets"' in text else []
    return [text, *(asset.read_text(encoding="utf-8") for asset in assets)]


@cache
def _imports(module: str) -> list[str]:
    def names() -> Iterator[str]:
        yield module.rpartition(".")[0]
        for node in ast.walk(ast.parse(_source(module)[0])):
            match node:
                case ast.Import(names=aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module=str(source), names=aliases):
                    yield from (source, *(f"{source}.{alias.name}" for alias in aliases))

    return list(names())
