"""What a PDF page draws besides its text: lines, shapes, filled areas and pictures."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from gatekit.evidence.pages import Box
from gatekit.evidence.readers import PastLimit

PDF_OBJECTS = 500_000
_FORM_DEPTH = 40
_SEGMENTS_EXAMINED = 2_000
_THIN = 2.5

Point = tuple[float, float]


class Shape(NamedTuple):
    box: Box
    form: str
    """`line` if level or upright, `rectangle`, `round`, or `stroke` for anything else."""
    outlined: bool
    fill: float | None
    """How light its fill is, from 0 to 1."""
    points: int
    order: int


@dataclass
class Drawing:
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    order: dict[int, int] = field(default_factory=dict)
    """When each text object is painted, by its address."""
    steps: int = 0


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def colour(getter: Any, handle: Any) -> tuple[float, float]:
    """Its lightness and opacity, each from 0 to 1."""
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    if not getter(handle, *channels):
        return 0.5, 1
    return (0.3 * red.value + 0.59 * green.value + 0.11 * blue.value) / 255, alpha.value / 255


def box_in(matrix: PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    return Box(*matrix.on_rect(left, bottom, right, top))


def drawing_of(page: Any, upright: PdfMatrix, steps: int) -> Drawing:
    """`steps` is how many the pages before it took."""
    drawing = Drawing(steps=steps)
    objects = (pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page)))
    _collect(drawing, objects, upright, 0)
    return drawing


def _collect(drawing: Drawing, objects: Iterator[Any], outer: PdfMatrix, depth: int) -> None:
    for each in objects:
        drawing.steps += 1
        if drawing.steps > PDF_OBJECTS or depth > _FORM_DEPTH:
            cause = f"the PDF draws more than the limit of {PDF_OBJECTS:,} things, or {_FORM_DEPTH} inside one another"
            raise PastLimit(cause, "Split it, or print it to a new PDF.")
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            drawing.order[address(each)] = drawing.steps
            continue
        pdfium.FPDFPageObj_GetMatrix(each, own := pdfium.FS_MATRIX())
        matrix = PdfMatrix.from_raw(own).multiply(outer)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(each)
            _collect(drawing, map(pdfium.FPDFFormObj_GetObject, [each] * count, range(count)), matrix, depth + 1)
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            drawing.shapes += _shapes(each, matrix, drawing.steps)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(box_in(matrix, 0, 0, 1, 1))
        else:  # A gradient, on which white text can be seen.
            pdfium.FPDFPageObj_GetBounds(each, *(edges := [ctypes.c_float() for _ in range(4)]))
            drawing.pictures.append(box_in(outer, *(edge.value for edge in edges)))


def _shapes(path: Any, matrix: PdfMatrix, order: int) -> Iterator[Shape]:
    pdfium.FPDFPath_GetDrawMode(path, filled := ctypes.c_int(), stroked := ctypes.c_int())
    lightness, opacity = colour(pdfium.FPDFPageObj_GetFillColor, path) if filled.value else (1, 0)
    # What shows through a fill is not hidden by it.
    fill = lightness if opacity > 0.95 else None
    ink, strength = colour(pdfium.FPDFPageObj_GetStrokeColor, path) if stroked.value else (1, 0)
    outlined = strength > 0 and (ink < 0.97 or fill is None)
    if not outlined and fill is None:
        return
    parts = list(_subpaths(path, matrix))
    boxes = [Box(min(xs), min(ys), max(xs), max(ys)) for xs, ys in (zip(*points, strict=True) for points, _ in parts)]
    for (points, curved), box in zip(parts, boxes, strict=True):
        # An outline can be drawn by filling the space between two shapes.
        is_ring = len(parts) == 2 and fill is not None and boxes[0].holds(boxes[1]) and boxes[1].holds(boxes[0])
        square = not curved and all(
            min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.6 for a, b in itertools.pairwise(points)
        )
        closed = len(points) > 3 and abs(points[0][0] - points[-1][0]) + abs(points[0][1] - points[-1][1]) < 1
        if min(box.right - box.left, box.bottom - box.top) <= _THIN:
            if outlined or (fill or 0) < 0.97:
                yield Shape(box, "line", outlined, fill, len(points), order)
        elif square and not (len(points) <= 6 and (closed or fill is not None)):
            for a, b in itertools.pairwise(points) if outlined else ():
                edge = Box(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))
                yield Shape(edge, "line", True, None, 2, order)
        else:
            form = "rectangle" if square else "round" if curved and closed and 12 <= len(points) <= 26 else "stroke"
            if is_ring and form != "stroke":
                yield Shape(boxes[0].joined(boxes[1]), form, True, None, len(points), order)
            else:
                yield Shape(box, form, outlined, fill, len(points), order)


def _subpaths(path: Any, matrix: PdfMatrix) -> Iterator[tuple[list[Point], bool]]:
    """The points of each, and whether it has a curve."""
    points: list[Point] = []
    curved, x, y = False, ctypes.c_float(), ctypes.c_float()
    for number in range(min(pdfium.FPDFPath_CountSegments(path), _SEGMENTS_EXAMINED)):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield points, curved
            points, curved = [], False
        points.append(matrix.on_point(x.value, y.value))
        curved |= kind == pdfium.FPDF_SEGMENT_BEZIERTO
        if pdfium.FPDFPathSegment_GetClose(segment) and points[-1] != points[0]:
            points.append(points[0])
    if len(points) > 1:
        yield points, curved
