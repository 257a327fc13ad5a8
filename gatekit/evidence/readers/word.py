"""A Word document as it would print with its tracked changes accepted: headers, body and footers."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from gatekit.evidence.readers import damaged, parsing
from gatekit.model.problems import Fault

DOCX_UNPACKED_BYTES = 20_000_000
DOCX_PARTS = 2_000

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:txbxContent"))
_MARKS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A fallback repeats a text box for old versions of Word, and a paragraph's properties list its tab stops.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK}
_SWITCHES_THAT_HIDE = {
    qn("w:r"): [f"{qn('w:rPr')}/{qn(name)}" for name in ("w:vanish", "w:strike", "w:dstrike")],
    _ROW: [f"{qn('w:trPr')}/{qn('w:del')}"],
}
_PROMPT = f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}"


def word_text(data: bytes) -> str:
    with parsing("Word document"):
        document = docx.Document(_markup_only(data))
        even = document.settings.odd_and_even_pages_header_footer
        headers, footers = (_margins(document, edge, even) for edge in ("header", "footer"))
        return "\n".join(line for part in (*headers, document.element.body, *footers) for line in _lines(part)).strip()


def _markup_only(data: bytes) -> io.BytesIO:
    """A copy with pictures emptied, unpacked within the limit whatever sizes the archive claims."""
    copy, left = io.BytesIO(), DOCX_UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as plain:
        names = dict.fromkeys(archive.namelist())
        if not any(name.startswith("word/") for name in names):
            raise Fault("the file is a ZIP archive or an Office file, but not a Word document", "Send a DOCX or PDF.")
        if len(names) > DOCX_PARTS:
            raise Fault(f"the Word document has more than the limit of {DOCX_PARTS:,} parts", "Split it.")
        for name in names:
            part = _unpacked(archive, name, left + 1) if name.endswith((".xml", ".rels")) else b""
            if (left := left - len(part)) < 0:
                cause = f"the Word document unpacks to more than the limit of {DOCX_UNPACKED_BYTES:,} bytes"
                raise Fault(cause, "Split it.")
            plain.writestr(name, part)
    return copy


def _unpacked(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise Fault("the file is encrypted with a password", "Ask for a copy without one.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged("Word document", "it is compressed in a way that Word never uses")
    with archive.open(member) as file:
        return file.read(most)


def _margins(document: Any, edge: str, even: bool) -> list[Any]:
    """The headers, or footers, that print. A file may keep others that are switched off."""
    found = []
    for section in document.sections:
        first = section.different_first_page_header_footer
        for prefix, prints in (("first_page_", first), ("", True), ("even_page_", even)):
            if prints and not (margin := getattr(section, prefix + edge)).is_linked_to_previous:
                found.append(margin.part.element)
    return list(dict.fromkeys(found))


def _is_on(element: Any, path: str) -> bool:
    switch = element.find(path)
    return switch is not None and switch.get(qn("w:val")) not in ("0", "false", "off")


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost visible elements with these tags, through wrappers such as links and content controls."""
    for child in element:
        if child.tag in _UNSEEN or any(_is_on(child, path) for path in _SWITCHES_THAT_HIDE.get(child.tag, ())):
            continue
        if child.tag in tags:
            yield child
        else:
            yield from _within(child, *tags)


def _lines(container: Any) -> Iterator[str]:
    for block in _within(container, _PARAGRAPH, _TABLE):
        if block.tag == _TABLE:
            yield from (_row(row) for row in _within(block, _ROW))
        else:
            pieces = list(_within(block, _TEXT, _BOX, *_MARKS))
            yield from "".join(_typed(piece) for piece in pieces if piece.tag != _BOX).split("\n")
            yield from (line for piece in pieces if piece.tag == _BOX for line in _lines(piece))


def _typed(piece: Any) -> str:
    # "Click or tap here to enter text" is a prompt in an empty control, and no signature.
    if any(_is_on(control, _PROMPT) for control in piece.iterancestors(qn("w:sdt"))):
        return ""
    return _MARKS.get(piece.tag) or piece.text or ""


def _row(row: Any) -> str:
    return " | ".join(map(_cell, _within(row, _CELL)))


def _cell(cell: Any) -> str:
    """A table cell's text. Its lines stay lines, or the one after a blank label would be taken for its value."""
    return "\n".join(filter(None, map(str.strip, _lines(cell))))
