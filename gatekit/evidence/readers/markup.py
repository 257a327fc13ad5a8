"""Text in a declared encoding, and HTML as a browser would lay it out in lines."""

from __future__ import annotations

import codecs
import contextlib
import re
from html.parser import HTMLParser

from gatekit.evidence.readers import parsing
from gatekit.loading.files import decode
from gatekit.model.problems import Fault, LoadError

HTML_CHARACTERS = 2_000_000

_BLOCKS = re.compile(r"h[1-6r]|p|div|br|li|[ou]l|dl|dt|pre|table|tr|caption|blockquote|section|article|header|footer")
_UNSEEN = {"script", "style", "title", "template", "s", "strike", "del"}
_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)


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
        cause = "the file is not a PDF, DOCX or EML, or text in a known encoding"
        raise Fault(cause, "Save it as one of those, or as UTF-8.") from None


def html_text(html: str) -> str:
    if len(html) > HTML_CHARACTERS:
        raise Fault(f"the HTML is longer than the limit of {HTML_CHARACTERS:,} characters", "Print it to a PDF.")
    page = _Page()
    with parsing("HTML"):
        # A last tag flushes the text. close() would too, but it takes quadratic time over tags that never end.
        page.feed(f"{html}<br>")
    return "\n".join(filter(None, map(str.strip, "".join(page.pieces).splitlines())))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self._hider, self._hidden = "", 0
        self._preformatted = False
        self._in_cell = False
        self._row_started = False
        self._cell_has_text = self._break_due = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if self._hidden:
            self._hidden += tag == self._hider
        elif tag in _UNSEEN or "hidden" in given or _HIDING.search(given.get("style") or ""):
            self._hider, self._hidden = tag, int(tag not in _EMPTY)
        elif tag in ("td", "th", "dd"):
            self.pieces.append(" | " if self._row_started or tag == "dd" else "")
            self._in_cell = self._row_started = tag != "dd"
            self._cell_has_text = self._break_due = False
        else:
            self._preformatted |= tag == "pre"
            self._end_block(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            self._hidden -= tag == self._hider
        elif tag != "dt":
            self._preformatted &= tag != "pre"
            self._end_block(tag)

    def _end_block(self, tag: str) -> None:
        if tag in ("table", "tr"):
            self._in_cell = self._row_started = False
        if _BLOCKS.fullmatch(tag):
            # Outlook wraps each cell's text in a paragraph. That ends the line only if the cell has more to say.
            self._break_due = self._in_cell and self._cell_has_text
            self.pieces.append("" if self._in_cell else "\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden and not self._preformatted:
            data = re.sub(r"[ \t\r\n\f]+", " ", data)
            data = data.lstrip(" ") if self.pieces[-1].endswith(" ") else data
        if data and not self._hidden:
            if data.strip():
                data = "\n" * self._break_due + data
                self._cell_has_text, self._break_due = True, False
            self.pieces.append(data)
