"""Text in a declared encoding, and text that was folded in sending."""

from __future__ import annotations

import codecs
import contextlib

from gatekit.loading.files import decode
from gatekit.model.problems import Fault, LoadError


def declared_text(data: bytes, charset: str | None) -> str:
    """Decodes text in the encoding that its sender declared.

    Senders say ASCII or Latin-1 when they mean Windows-1252, so those are worked out from the bytes.
    """
    with contextlib.suppress(LookupError, ValueError):
        if charset and codecs.lookup(charset).name not in ("ascii", "iso8859-1"):
            data = data.decode(charset).encode()
    try:
        return decode(data, "")
    except LoadError:
        cause = "the file is not a PDF, DOCX, XLSX or email, or text in a known encoding"
        raise Fault(cause, "Save it as one of those, or as UTF-8.") from None


def unfolded(text: str, *, delete_space: bool) -> str:
    """Joins the lines of `format=flowed` text, as RFC 3676 says."""
    lines: list[list[str]] = []
    open_at = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        is_separator = words == "-- "
        flows = words.endswith(" ") and not is_separator
        if open_at != depth or is_separator:
            lines.append([">" * depth + " " * bool(depth)])
        lines[-1].append(words[:-1] if flows and delete_space else words)
        open_at = depth if flows else None
    return "\n".join(map("".join, lines))
