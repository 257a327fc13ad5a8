"""From an expression's text to its tree."""

import ast
import contextlib

_TRIES = 10


def syntax_tree(text: str) -> ast.expr:
    """Raises what `ast.parse` does.

    Python 3.11 fails with a `SystemError` if another thread parses anything meanwhile, so that is tried again.
    """
    for _ in range(_TRIES - 1):
        with contextlib.suppress(SystemError):
            return ast.parse(text, mode="eval").body
    return ast.parse(text, mode="eval").body
