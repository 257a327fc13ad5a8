"""One reader for each file format. Each gives lines of text, with `|` or a gap between cells, or raises `Fault`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from gatekit.model.problems import Fault


@contextlib.contextmanager
def parsing(what: str) -> Iterator[None]:
    """Turns a parser's errors into a `Fault`. A parser that is given a damaged file can raise anything at all."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        raise damaged(what, " ".join(str(error).split())[:100].rstrip(".") or type(error).__name__) from None


def damaged(what: str, how: str) -> Fault:
    return Fault(f"the {what} is damaged ({how})", "Ask for it to be sent again.")
