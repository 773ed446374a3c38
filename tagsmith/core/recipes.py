"""Hashes of the code behind cached results, so that an edit can't leave them stale."""

import ast
from functools import cache
from pathlib import Path

from tagsmith.core.files import digest

PACKAGE = Path(__file__).parents[1]


@cache
def code_hash(*modules: str) -> str:
    """Of modules such as `data/images`. Comments and layout don't count, as embedding is slow."""
    trees = (ast.parse((PACKAGE / f"{module}.py").read_bytes()) for module in modules)
    return digest([ast.unparse(_WithoutDocstrings().visit(tree)) for tree in trees])


@cache
def package_hash() -> str:
    """Of the whole library, to tell whether two machines run the same code."""
    library = set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("template/**/*.py"))
    return digest([path.read_text(encoding="utf-8") for path in sorted(library)])


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
