"""Text in a declared encoding, and text that was folded in sending."""

from __future__ import annotations

import re

import webencodings

from gatekit.loading.files import decode, marked_encoding
from gatekit.model.problems import Fault, LoadError

_OWN_CHARSET = re.compile(
    rb"""<(?:meta[^>]{1,200}charset|\?xml[^>]{1,50}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
# Mail programs' names for encodings that the web's standard lacks, or knows by others.
_MAIL_CHARSETS = {"utf-7": "utf-7", "unicode-1-1-utf-7": "utf-7", "iso-2022-kr": "iso2022_kr", "hz-gb-2312": "hz"}
_MAIL_CHARSETS |= {f"cp{number}": f"cp{number}" for number in (437, 850, 852, 874, 932, 936, 949, 950)}


def declared_text(data: bytes, charset: str | None) -> str:
    """Decodes text in the encoding that its sender declared, as browsers and mail programs take that name.

    Senders mix up ASCII, Latin-1, Windows-1252 and UTF-8, so those are worked out from the bytes.
    """
    known = webencodings.lookup(charset or "")
    name = _MAIL_CHARSETS.get((charset or "").lower()) or (known.codec_info.name if known else "utf-8")
    if name not in ("utf-8", "cp1252", "replacement", "x-user-defined") and not marked_encoding(data):
        data = data.decode(name, "replace").encode(errors="replace")
    try:
        return decode(data, "")
    except LoadError:
        cause = "the file is not a PDF, DOCX, XLSX or email, or text in a known encoding"
        raise Fault(cause, "Save it as one of those, or as UTF-8.") from None


def lenient_text(data: bytes, charset: str | None) -> str:
    """As a mail program shows it, with a mark for each byte that cannot be read."""
    try:
        return declared_text(data, charset)
    except Fault:
        return data.decode(errors="replace")


def own_charset(html: bytes) -> str | None:
    """The one that a page names in itself, unless it has been saved again as UTF-8."""
    declared = _OWN_CHARSET.search(html[:2_000])
    if not declared or declared[1].lower().startswith((b"utf", b"unicode")):
        return None
    is_utf8 = not html.isascii() and html.decode(errors="replace").encode() == html
    return None if is_utf8 else declared[1].decode()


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
