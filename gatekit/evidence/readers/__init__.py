"""One reader for each file format. Each gives `Content`, or raises `Fault` with the cause."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from gatekit.model.problems import Fault


class PastLimit(Fault):
    """The file is refused. As an email's attachment it is filed unread."""


class Unopenable(Fault):
    """The file is damaged or locked, so a person could not read it either."""


class Scan(Fault):
    """The file has only pictures."""


@contextlib.contextmanager
def parsing(what: str) -> Iterator[None]:
    """Turns a parser's errors into a `Fault`, which does not blame the file: its own program may well open it."""
    try:
        yield
    except (Fault, MemoryError):
        raise
    except Exception as error:
        how = " ".join(str(error).split())[:100].rstrip(".") or type(error).__name__
        raise Fault(f"the {what} could not be read ({how})", "Open it, and save it again or as a PDF.") from None


def damaged(what: str, how: str) -> Fault:
    return Unopenable(f"the {what} is damaged ({how})", "Ask for it to be sent again.")


def locked(what: str) -> Fault:
    return Unopenable(f"the {what} is encrypted with a password", "Ask for a copy without one.")
