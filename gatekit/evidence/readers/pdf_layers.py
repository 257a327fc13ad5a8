"""What a PDF keeps on layers that are switched off (ISO 32000-1, 8.11)."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from gatekit.evidence.readers import PastLimit
from gatekit.evidence.readers.pdf_drawing import FORM_DEPTH, address

PDF_LAYERED_PIECES = 2_000
"""Limit on the separate pieces on the layers of one PDF page. The document is refused."""
_LONGEST_SIDE = 600


def switched_off(page: Any) -> set[int]:
    """The addresses of those objects. PDFium does not say which layers are off, but it does not paint them.

    So each piece that may be on a layer is painted alone, to see whether it leaves any mark.
    """
    scale = _LONGEST_SIDE / max(*page.get_size(), 1)
    off: set[int] = set()
    painted = 0

    def leaves_a_mark() -> bool:
        nonlocal painted
        if (painted := painted + 1) > PDF_LAYERED_PIECES:
            cause = f"a page of the PDF has more than the limit of {PDF_LAYERED_PIECES:,} pieces on layers"
            raise PastLimit(cause, "Print it to a new PDF.")
        options = {"fill_color": (0, 0, 0, 0), "draw_annots": False, "may_draw_forms": False}
        with contextlib.closing(page.render(scale=scale, **options)) as bitmap:
            return bytes(bitmap.buffer)[3::4].strip(b"\0") != b""

    def examine(objects: list[Any], depth: int) -> None:
        pieces: dict[tuple[int, ...], list[Any]] = {}
        for each in objects:
            # A form names its layer in its own dictionary, which PDFium does not show.
            if layers := (address(each),) if _is_form(each) else tuple(_layers(each)):
                pieces.setdefault(layers, []).append(each)
        _activate(objects, False)
        for piece in pieces.values():
            _activate(piece, True)
            if not leaves_a_mark():
                off.update(map(address, piece))
            elif _is_form(form := piece[0]) and depth < FORM_DEPTH:
                count = pdfium.FPDFFormObj_CountObjects(form)
                examine([pdfium.FPDFFormObj_GetObject(form, n) for n in range(count)], depth + 1)
            _activate(piece, False)
        _activate(objects, True)

    examine([pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page))], 0)
    return off


def _is_form(drawn: Any) -> bool:
    return bool(pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_FORM)


def _activate(objects: list[Any], active: bool) -> None:
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, active)


def _layers(drawn: Any) -> Iterator[int]:
    for number in range(pdfium.FPDFPageObj_CountMarks(drawn)):
        mark, name = pdfium.FPDFPageObj_GetMark(drawn, number), (ctypes.c_ushort * 3)()
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if list(name) == [ord("O"), ord("C"), 0]:
            yield address(mark)
