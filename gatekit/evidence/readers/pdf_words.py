"""The words that can be seen on a PDF page."""

from __future__ import annotations

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from gatekit.evidence.pages import CROSS, TICK, TICKED, UNTICKED, Box
from gatekit.evidence.readers.pdf_drawing import Drawing, Shape, address, colour, meet
from gatekit.evidence.readers.printed import SCANNED, Word
from gatekit.evidence.readers.symbols import in_font, symbol_font, with_marks

_BOLD = re.compile(r"bold|black|heavy|demi", re.IGNORECASE)
_ALONE = frozenset((TICKED, UNTICKED, TICK, CROSS))
_SMALLEST = 2
_CHARACTERS_SAMPLED = 40


def _direct(function: Any, result: Any = ctypes.c_int) -> Any:
    """For what is called on every character. The usual wrapper's conversions cost more than the call itself."""
    direct: Any = ctypes.PYFUNCTYPE(result)(address(function))
    direct.argtypes = None
    return direct


_unicode_at = _direct(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_object_at = _direct(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_box_at, _is_generated = _direct(pdfium.FPDFText_GetLooseCharBox), _direct(pdfium.FPDFText_IsGenerated)


class _Look(NamedTuple):
    size: float
    baseline: float
    bold: bool
    style: str
    symbols: dict[int, str] | None
    lightness: float
    painted: bool
    slanted: bool
    order: int
    window: Box | None
    """Where it can be seen, if anywhere."""


def reading_turn(text_page: Any) -> int:
    """The quarter turns clockwise that make most of a page's text upright."""
    count, matrix, turns = pdfium.FPDFText_CountChars(text_page), pdfium.FS_MATRIX(), Counter[int]()
    for index in range(0, count, max(1, count // _CHARACTERS_SAMPLED)):
        if not pdfium.FPDFText_IsGenerated(text_page, index) and pdfium.FPDFText_GetMatrix(text_page, index, matrix):
            quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            if abs(quarters - round(quarters)) < 0.1:
                turns[round(quarters) % 4] += 1
    return max(turns, key=turns.__getitem__, default=0)


def words_on(text_page: Any, upright: PdfMatrix, drawing: Drawing) -> tuple[list[Word], str]:
    """The upright words, and the text that is at another angle, such as a watermark."""
    words, slanted = [], []
    fills = [shape for shape in drawing.shapes if shape.fill is not None and shape.form != "line"][-2_000:]
    for text, box, look, spaced in _runs(text_page, upright, drawing):
        if look.window is None:
            continue
        if look.slanted:
            slanted.append(text)
        elif _is_within(box, look.window) and look.size >= _SMALLEST and _is_seen(box, look, fills, drawing.pictures):
            words.append(Word(text, box, look.size, look.bold, look.style, False, spaced))
    return words, " ".join(slanted)


def _is_within(box: Box, window: Box) -> bool:
    """A word that is cut off at its end is still read."""
    return window.top <= (box.top + box.bottom) / 2 <= window.bottom and meet(box, window)


def _runs(text_page: Any, upright: PdfMatrix, drawing: Drawing) -> Iterator[tuple[str, Box, _Look, bool]]:
    """Characters that one text object draws side by side. A space, a ruled line or a box ends a run."""
    looks: dict[int, _Look] = {}
    a, _, c, _, e, _ = upright.get()
    rect = pdfium.FS_RECTF()
    handle, into_rect = ctypes.c_void_p.from_param(address(text_page)), ctypes.byref(rect)
    text, left, right, last_left = "", 0.0, 0.0, 0.0
    look: Any = None

    def run(spaced: bool = False) -> tuple[str, Box, _Look, bool]:
        whole = text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return whole, Box(left, look.baseline - 0.8 * look.size, right, look.baseline + 0.2 * look.size), look, spaced

    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = _unicode_at(handle, index)
        if code in (32, 10, 13, 9, 0xA0) or not (owner := _object_at(handle, index)):
            if text:
                yield run(not _is_generated(handle, index))
            text = ""
            continue
        if (new := looks.get(owner)) is None:
            new = looks[owner] = _look(
                text_page, index, upright, drawing.order.get(owner, 0), drawing.windows.get(owner)
            )
        # PDFium gives 2 for a hyphen that ends a line.
        character = "-" if code in (2, 0xFFFE) else chr(code) if 32 < code < 0x110000 else "\ufffd"
        if code > 127 or new.symbols:
            character = with_marks(in_font(character, new.symbols))
        _box_at(handle, index, into_rect)
        start, end = a * rect.left + c * rect.bottom + e, a * rect.right + c * rect.top + e
        if start > end:
            start, end = end, start
        if text and (
            new is not look
            or not last_left - 0.1 <= start <= right + 0.15 * look.size
            or (character == "_") != (text[-1] == "_")
            or character in _ALONE
            or text in _ALONE
        ):
            yield run()
            text = ""
        if not text:
            left, look = start, new
        text, right, last_left = text + character, end, start
    if text:
        yield run()


def _look(text_page: Any, index: int, upright: PdfMatrix, order: int, window: Box | None) -> _Look:
    pdfium.FPDFText_GetMatrix(text_page, index, raw := pdfium.FS_MATRIX())
    matrix = PdfMatrix.from_raw(raw).multiply(upright)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index) * matrix.d)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x := ctypes.c_double(), y := ctypes.c_double())
    pdfium.FPDFText_GetFontInfo(text_page, index, name := ctypes.create_string_buffer(128), 128, None)
    font = name.value.decode("latin-1").rpartition("+")[2]
    owner = pdfium.FPDFText_GetTextObject(text_page, index)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(owner)
    is_outline = mode in (pdfium.FPDF_TEXTRENDERMODE_STROKE, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
    lightness, opacity = colour(
        pdfium.FPDFPageObj_GetStrokeColor if is_outline else pdfium.FPDFPageObj_GetFillColor, owner
    )
    bold = is_outline or bool(_BOLD.search(font))
    painted = mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE and opacity > 0.02
    slanted = abs(matrix.b) > 0.1 * matrix.a
    style = f"{font} {size:.0f} {lightness:.1f}" if painted else SCANNED
    baseline = upright.on_point(x.value, y.value)[1]
    return _Look(size, baseline, bold, style, symbol_font(font), lightness, painted, slanted, order, window)


def _is_seen(box: Box, look: _Look, fills: list[Shape], pictures: list[Box]) -> bool:
    """Text that is not painted is read only on a picture, where it is a scan's own words."""
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    behind = 1.0
    for shape in fills:
        left, top, right, bottom = shape.box
        if left <= x <= right and top <= y <= bottom:
            if shape.order < look.order:
                behind = shape.fill or 0 if shape.form != "stroke" else -1
            elif (
                shape.form == "rectangle" and bottom - top > 0.6 * look.size and right - left > 0.6 * (box[2] - box[0])
            ):
                return False
    return (look.painted and abs(behind - look.lightness) > 0.04) or any(each.holds(box) for each in pictures)
