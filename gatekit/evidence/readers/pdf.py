"""A PDF's pages as they are shown, with what has been typed into its form. PDFium is not safe in threads."""

from __future__ import annotations

import base64
import contextlib
import re
import zlib
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from gatekit.evidence.pages import Box, Content, Page, Phrase, shown
from gatekit.evidence.readers import PastLimit, Scan, damaged, locked, parsing
from gatekit.evidence.readers.pdf_drawing import PDF_OBJECTS, check_amount, drawing_of
from gatekit.evidence.readers.pdf_layers import switched_off
from gatekit.evidence.readers.pdf_marks import drawn_word, interpret
from gatekit.evidence.readers.pdf_notes import notes_on
from gatekit.evidence.readers.pdf_pictured_boxes import pictured_boxes
from gatekit.evidence.readers.pdf_words import reading_turn, words_on
from gatekit.evidence.readers.printed import Word, phrases_of
from gatekit.model.problems import Fault

PDF_PAGES = 200
"""Limit on the pages in a PDF. The document is refused."""
PDF_STREAM_BYTES = 5_000_000
"""Limit on the unpacked bytes in one stream of a PDF. The document is refused."""
PDF_UNPACKED_BYTES = 20_000_000
"""Limit on the unpacked bytes in a whole PDF. The document is refused."""

_LAYERS = b"/OCProperties"
_STREAM = re.compile(rb"stream\r?\n")
_CONTENTS = re.compile(rb"/Contents\s+(\d+)\s+\d+\s+R")
_OBJECT = re.compile(rb"(?<!\d)0*(\d{1,9})\s+\d{1,5}\s+obj")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*(/ASCII85Decode\s*)?/FlateDecode")
_NOT_A_PAGES_CONTENT = re.compile(rb"/(?:Image|EmbeddedFile|Length1|Type1C|CIDFontType0C|OpenType|Metadata)\b|/N \d")


@contextlib.contextmanager
def opened(data: bytes) -> Iterator[Any]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise locked("PDF") from None
        raise damaged("PDF", "its pages cannot be found") from None
    with contextlib.closing(document), parsing("PDF"):
        if len(document) > PDF_PAGES:
            cause = f"the PDF has {len(document):,} pages, which is over the limit of {PDF_PAGES}"
            raise PastLimit(cause, "Keep only the pages that are needed.")
        document.init_forms()
        yield document


def read_pdf(data: bytes) -> Content:
    _, ended, rest = data.rpartition(b"%%EOF")
    if not ended or re.search(rb"\d obj|xref", rest):
        # What is left can be an earlier revision, which would read as if it were whole.
        raise damaged("PDF", "it is cut short")
    with opened(data) as document:
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            raise Fault("the PDF is an XFA form, which only Adobe's programs show", "Print it to a new PDF from one.")
        is_encrypted = pdfium.FPDF_GetSecurityHandlerRevision(document) >= 0
        may_have_layers = _LAYERS in data or (is_encrypted and b"/ObjStm" in data)
        size = len(data)
        for stream in () if is_encrypted else _checked_streams(data):
            may_have_layers |= _LAYERS in stream
            size += len(stream)
        if size > 4 * PDF_OBJECTS:  # A smaller one has no room for so many.
            _count_objects(document)
        written: list[str] = []
        pages, steps = [], 0
        for number in range(1, len(document) + 1):
            written += [""] * (number > 1)
            with contextlib.closing(document[number - 1]) as page:
                read, steps = _page(page, number, written, steps, switched_off(page) if may_have_layers else set())
            pages.append(read)
    if not any(character.isalnum() for page in pages for each in page.phrases for character in each.text):
        raise Scan("the PDF has no text: it is probably a scan", "Ask for the original, or have a person read it.")
    return Content("\n".join(written), pages)


def _count_objects(document: Any) -> None:
    """Refuses a PDF with too many, in a small part of the time that reading up to the limit would take."""
    objects = 0
    for number in range(len(document)):
        with contextlib.closing(document[number]) as page:
            check_amount(objects := objects + pdfium.FPDFPage_CountObjects(page.raw))


def _checked_streams(data: bytes) -> Iterator[bytes]:
    """PDFium shows as much of a spoilt page as it can, and would drop the rest without a word."""
    if b"/ObjStm" not in data and not set(_CONTENTS.findall(data)) <= set(_OBJECT.findall(data)):
        raise damaged("PDF", "a page's content is lost")
    left, end = PDF_UNPACKED_BYTES, 0
    while start := _STREAM.search(data, end):
        head = data[max(end, start.start() - 2_000) : start.start()].rpartition(b" obj")[2]
        if (end := data.find(b"endstream", start.end()) + len(b"endstream")) < start.end():
            return
        if not (packed := _DEFLATED.search(head)) or _NOT_A_PAGES_CONTENT.search(head):
            continue
        body = data[start.end() : end - len(b"endstream")]
        try:
            body = base64.a85decode(body.strip(), adobe=True) if packed[1] else body
            # Without the header and the checksum, which some writers get wrong.
            size = len(body := zlib.decompressobj(-zlib.MAX_WBITS).decompress(body[2:], PDF_STREAM_BYTES + 1))
        except (zlib.error, ValueError):
            raise damaged("PDF", "part of a page cannot be unpacked") from None
        if size > PDF_STREAM_BYTES or (left := left - size) < 0:
            most = PDF_STREAM_BYTES if size > PDF_STREAM_BYTES else PDF_UNPACKED_BYTES
            raise PastLimit(f"the PDF unpacks to more than the limit of {most:,} bytes", "Print it to a new PDF.")
        yield body


def _page(page: Any, number: int, written: list[str], steps: int, off: set[int]) -> tuple[Page, int]:
    text_page = page.get_textpage()
    turn = reading_turn(text_page.raw)
    upright, size = _upright(page, turn)
    drawing = drawing_of(page.raw, upright, steps, Box(0, 0, *size), off)
    words, slanted = words_on(text_page.raw, upright, drawing)
    notes = notes_on(page.raw, page.formenv and page.formenv.raw, upright, Box(0, 0, *size))
    to_shown = page.get_rotation() // 90 - turn
    boxes = pictured_boxes(page, drawing.pictures, lambda box: box.turned(to_shown, *size))
    words += (drawn_word(mark, box) for box, mark in boxes.items())
    pictures = [each for each in drawing.pictures if each not in boxes]
    words, cells = interpret(words + notes.words, drawing.shapes + notes.shapes, pictures)
    phrases = phrases_of(words, cells, written)
    named = _named(notes.named, phrases, written)
    if slanted or not any(shown(each.text).strip() for each in phrases):
        written.append(slanted or f"[Page {number} has no text. It may be a scan.]")
    return Page(phrases, cells, number, size, to_shown, tuple(named)), drawing.steps


def _named(fields: list[tuple[str, Word]], phrases: list[Phrase], written: list[str]) -> list[tuple[str, Phrase]]:
    """A field's own name is added to the text only where nothing is printed beside its value or over it."""
    printed = {each.line for each in phrases if not each.entered}
    lines = {each.box: each.line for each in phrases if each.entered and printed & {each.line, each.line - 1}}
    written += [""] * any(word.box not in lines for _, word in fields)
    for name, word in fields:
        if word.box not in lines:
            written.append(f"{name}: {shown(word.text)}")
            lines[word.box] = len(written)
    return [(name, Phrase(word.text, word.box, lines[word.box], entered=True)) for name, word in fields]


def _upright(page: Any, turn: int) -> tuple[pypdfium2.PdfMatrix, tuple[float, float]]:
    """From the PDF's own positions to ones that run right and down as the text reads, and the page's size in those."""
    left, bottom, right, top = page.get_bbox()
    matrix, width, height = pypdfium2.PdfMatrix(1, 0, 0, -1, -left, top), right - left, top - bottom
    for _ in range(turn):
        matrix, width, height = matrix.multiply(pypdfium2.PdfMatrix(0, 1, -1, 0, height, 0)), height, width
    return matrix, (width, height)
