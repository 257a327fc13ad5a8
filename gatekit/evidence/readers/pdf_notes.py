"""What has been added to a PDF page: the values of its form fields, and its annotations."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from gatekit.evidence.pages import BLANK, TICKED, UNTICKED, Box
from gatekit.evidence.readers.pdf_drawing import Shape, box_in, meet
from gatekit.evidence.readers.printed import Word
from gatekit.evidence.readers.symbols import with_marks

_HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


class Notes(NamedTuple):
    words: list[Word]
    named: list[tuple[str, Word]]
    shapes: list[Shape]


def notes_on(page: Any, form: Any, upright: PdfMatrix, shown: Box) -> Notes:
    """Form fields, typed notes, ink and strike-outs. None of them is in the page's own text."""
    notes = Notes([], [], [])
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        note = pdfium.FPDFPage_GetAnnot(page, number)
        try:
            if note and not pdfium.FPDFAnnot_GetFlags(note) & _HIDDEN:
                _add(notes, note, form, upright, shown)
        finally:
            pdfium.FPDFPage_CloseAnnot(note)
    return notes


def _add(notes: Notes, note: Any, form: Any, upright: PdfMatrix, shown: Box) -> None:
    pdfium.FPDFAnnot_GetRect(note, rect := pdfium.FS_RECTF())
    box, kind = box_in(upright, rect.left, rect.bottom, rect.right, rect.top), pdfium.FPDFAnnot_GetSubtype(note)
    if not meet(box, shown):
        return
    if kind in (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WIDGET) and pdfium.FPDFAnnot_HasKey(note, b"OC"):
        notes.words.append(_entered("\ufffd", box))  # It is on a layer, which may be on or off.
    elif kind == pdfium.FPDF_ANNOT_FREETEXT:
        if text := _string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents"):
            notes.words.append(_entered(text, box))
    elif kind == pdfium.FPDF_ANNOT_WIDGET and form and (value := _field_value(form, note)) is not None:
        notes.words.append(word := _entered(value or BLANK, box))
        if value and pdfium.FPDFAnnot_GetFormFieldType(form, note) != pdfium.FPDF_FORMFIELD_RADIOBUTTON:
            tooltip = _string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, note)
            name = _string(pdfium.FPDFAnnot_GetFormFieldName, form, note).rpartition(".")[2]
            notes.named.extend((each.replace("_", " ").rstrip(": "), word) for each in {tooltip: 0, name: 0} if each)
    elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        for each in list(_quadrilaterals(note, upright)) or [box]:
            middle = (each.top + each.bottom) / 2
            notes.shapes.append(Shape(each._replace(top=middle, bottom=middle), "line", True, None, 2, 0))
    elif kind in (pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_LINE):
        paths = range(pdfium.FPDFAnnot_GetInkListCount(note))
        points = sum(pdfium.FPDFAnnot_GetInkListPath(note, path, None, 0) for path in paths)
        notes.shapes.append(Shape(box, "stroke", True, None, max(2, points), 0))


def _quadrilaterals(note: Any, upright: PdfMatrix) -> Iterator[Box]:
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(note)):
        pdfium.FPDFAnnot_GetAttachmentPoints(note, number, corners := pdfium.FS_QUADPOINTSF())
        xs, ys = ([getattr(corners, f"{axis}{n}") for n in range(1, 5)] for axis in "xy")
        yield box_in(upright, min(xs), min(ys), max(xs), max(ys))


def _entered(text: str, box: Box) -> Word:
    """It stands on the first line of its box."""
    middle = box.top + min((box.bottom - box.top) / 2, 12)
    return Word(with_marks(text), box._replace(top=middle - 5, bottom=middle + 5), 10, False, "entered", True)


def _field_value(form: Any, note: Any) -> str | None:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, note)
    if kind in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
        state = _string(pdfium.FPDFAnnot_GetStringValue, note, b"AS")
        return TICKED if (state != "Off" if state else pdfium.FPDFAnnot_IsChecked(form, note)) else UNTICKED
    if kind == pdfium.FPDF_FORMFIELD_SIGNATURE:
        return "digitally signed" if pdfium.FPDFAnnot_GetValueType(note, b"V") > pdfium.FPDF_OBJECT_NAME else ""
    if kind in (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX):
        # A choice may store a code, and show the words that its options pair with that.
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, note))
        if chosen := [n for n in options if pdfium.FPDFAnnot_IsOptionSelected(form, note, n)]:
            return _string(pdfium.FPDFAnnot_GetOptionLabel, form, note, chosen[0]) if len(chosen) == 1 else ""
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD:
        return None
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, note)


def _string(getter: Any, *about: Any) -> str:
    size = getter(*about, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*about, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").replace("\0", "").split())
