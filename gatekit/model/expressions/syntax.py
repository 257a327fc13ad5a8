"""From an expression's text to its tree."""

import ast
import contextlib
import itertools
import re
import warnings

from gatekit.model import limits
from gatekit.model.problems import Fault, quote

_TRIES = 10


def syntax_tree(text: str) -> ast.expr:
    """Raises what `ast.parse` does.

    Python 3.11 fails with a `SystemError` if another thread parses anything meanwhile, so that is tried again.
    """
    for _ in range(_TRIES - 1):
        with contextlib.suppress(SystemError):
            return ast.parse(text, mode="eval").body
    return ast.parse(text, mode="eval").body


def parse(text: str) -> ast.expr:
    """Raises `Fault` for text that is no expression, or is past a limit."""
    if len(text) > limits.EXPRESSION_CHARACTERS:
        cause = f"the expression is longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters"
        raise Fault(cause, "Split it into several checks.")
    too_deep = Fault(f"the expression is nested deeper than the limit of {limits.EXPRESSION_DEPTH}", "Split it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = syntax_tree(text)
    except (RecursionError, MemoryError):
        raise too_deep from None
    except (SyntaxError, ValueError) as error:
        raise Fault(f"{quote(text)} is not an expression", _syntax_advice(text, error)) from None
    level: list[ast.AST] = [tree]
    for _ in range(limits.EXPRESSION_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    if _steps(tree) > limits.EXPRESSION_STEPS:
        cause = f"the expression takes more than the limit of {limits.EXPRESSION_STEPS:,} steps"
        raise Fault(cause, "Split it, or put fewer comparisons inside comparisons.")
    return tree


def _steps(node: ast.AST) -> int:
    """`a < b < c` works out `b` twice, and `a in [b, c]` works out `a` twice. Nested, that multiplies."""
    if not isinstance(node, ast.Compare):
        return 1 + sum(map(_steps, ast.iter_child_nodes(node)))
    sides = [(side, _steps(side)) for side in (node.left, *node.comparators)]
    return sum(
        left * max(len(getattr(side, "elts", ())), 1) + right for (_, left), (side, right) in itertools.pairwise(sides)
    )


def _syntax_advice(text: str, error: Exception) -> str:
    if text.startswith("="):
        return "Leave out the leading =, which only marks an expression among a tool's values."
    if re.search(r"&&|\|\||!(?!=)|\b(AND|OR|NOT)\b", text):
        return "Use the words and, or, not."
    if re.search(r"(?<![=!<>])=(?!=)", text) and "(" not in text:
        return "Compare with ==."
    if re.search(r"\d ?[A-Za-z]+$|\d{4}-\d\d-\d\d", text):
        return "Put a date, or a quantity with its unit, in quotes."
    return f"Check its brackets and quotes: {getattr(error, 'msg', error)}."
