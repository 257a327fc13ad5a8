"""Reads the product's source, for docstrings that Python drops and for modules whose packages are not installed."""

import ast
import itertools
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]


def parse(module: str) -> ast.Module:
    path = ROOT.joinpath(*module.split("."))
    return ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes())


def assignments(body: list[ast.stmt]) -> Iterator[tuple[str, ast.Assign | ast.AnnAssign, str | None]]:
    """Each name that is assigned to, with its statement and the docstring under it."""
    for statement, after in itertools.zip_longest(body, body[1:]):
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                text = (
                    after.value.value if isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant) else None
                )
                yield name, statement, text if isinstance(text, str) else None


def definition(module: str, name: str) -> ast.ClassDef | ast.FunctionDef:
    """Follows imports to where the name is defined."""
    for node in ast.walk(parse(module)):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name and node.col_offset == 0:
            return node
        if isinstance(node, ast.ImportFrom) and node.module and name in (each.name for each in node.names):
            return definition(node.module, name)
    raise LookupError(f"{module} has no class or function {name}")
