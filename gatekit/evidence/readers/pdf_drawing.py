"""What a PDF page draws besides its text: lines, shapes, filled areas and pictures."""

from __future__ import annotations

import ctypes
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from gatekit.evidence.pages import Box
from gatekit.evidence.readers import PastLimit

PDF_OBJECTS = 500_000
"""Limit on the pieces of text, lines and pictures in a PDF. The document is refused."""
FORM_DEPTH = 40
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
    """When each text object is painted, by its address. One that is not here is never seen."""
    windows: dict[int, Box] = field(default_factory=dict)
    """The part of the page in which each text object can be seen."""
    off: set[int] = field(default_factory=set)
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


def drawing_of(page: Any, upright: PdfMatrix, steps: int, shown: Box, off: set[int]) -> Drawing:
    """`steps` is how many the pages before it took, and `off` holds the objects on layers that are switched off."""
    drawing = Drawing(steps=steps, off=off)
    objects = (pdfium.FPDFPage_GetObject(page, n) for n in range(pdfium.FPDFPage_CountObjects(page)))
    _collect(drawing, objects, upright, 0, shown)
    return drawing


def check_amount(objects: int, depth: int = 0) -> None:
    if objects > PDF_OBJECTS or depth > FORM_DEPTH:
        cause = f"the PDF draws more than the limit of {PDF_OBJECTS:,} things, or {FORM_DEPTH} inside one another"
        raise PastLimit(cause, "Split it, or print it to a new PDF.")


def _collect(drawing: Drawing, objects: Iterator[Any], outer: PdfMatrix, depth: int, shown: Box) -> None:
    windows: dict[tuple[int, ...], Box] = {(): shown}
    for each in objects:
        drawing.steps += 1
        check_amount(drawing.steps, depth)
        if (at := address(each)) in drawing.off:
            continue
        kind, window = pdfium.FPDFPageObj_GetType(each), _window(each, outer, windows)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            drawing.order[at], drawing.windows[at] = drawing.steps, window
            continue
        pdfium.FPDFPageObj_GetMatrix(each, own := pdfium.FS_MATRIX())
        matrix = PdfMatrix.from_raw(own).multiply(outer)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(each)
            _collect(
                drawing, map(pdfium.FPDFFormObj_GetObject, [each] * count, range(count)), matrix, depth + 1, window
            )
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            drawing.shapes += (shape for shape in _shapes(each, matrix, drawing.steps) if meet(shape.box, window))
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(box_in(matrix, 0, 0, 1, 1))
        else:  # A gradient, on which white text can be seen.
            pdfium.FPDFPageObj_GetBounds(each, *(edges := [ctypes.c_float() for _ in range(4)]))
            drawing.pictures.append(box_in(outer, *(edge.value for edge in edges)))


def meet(one: Box, other: Box) -> bool:
    return max(one[0], other[0]) <= min(one[2], other[2]) + 1 and max(one[1], other[1]) <= min(one[3], other[3]) + 1


def _window(drawn: Any, matrix: PdfMatrix, known: dict[tuple[int, ...], Box]) -> Box:
    """The box round what its clipping paths let through. Objects share those paths, so each is measured once."""
    clip = pdfium.FPDFPageObj_GetClipPath(drawn)
    paths = range(pdfium.FPDFClipPath_CountPaths(clip))
    key = tuple(address(pdfium.FPDFClipPath_GetPathSegment(clip, path, 0)) for path in paths)
    if key not in known:
        box, x, y = known[()], ctypes.c_float(), ctypes.c_float()
        for path in paths:
            points, count = [], pdfium.FPDFClipPath_CountPathSegments(clip, path)
            for number in range(count if count <= _SEGMENTS_EXAMINED else 0):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, number), x, y)
                points.append(matrix.on_point(x.value, y.value))
            if points:
                xs, ys = zip(*points, strict=True)
                box = Box(max(box[0], min(xs)), max(box[1], min(ys)), min(box[2], max(xs)), min(box[3], max(ys)))
        known[key] = box
    return known[key]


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
    boxes = [
        Box(min(xs), min(ys), max(xs), max(ys)) for xs, ys in (zip(*points, strict=True) for points, _, _ in parts)
    ]
    for (points, curved, straight), box in zip(parts, boxes, strict=True):
        # An outline can be drawn by filling the space between two shapes.
        is_ring = len(parts) == 2 and fill is not None and boxes[0].holds(boxes[1]) and boxes[1].holds(boxes[0])
        square = not curved and all(
            min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.6 for a, b in itertools.pairwise(points)
        )
        closed = len(points) > 3 and abs(points[0][0] - points[-1][0]) + abs(points[0][1] - points[-1][1]) < 1
        if curved and _is_rounded_rectangle(points, straight, box):
            left, top, right, bottom = box
            points, square, closed = (
                [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
                True,
                True,
            )
        if min(box.right - box.left, box.bottom - box.top) <= _THIN:
            if outlined or (fill or 0) < 0.97:
                yield Shape(box, "line", outlined, fill, len(points), order)
        elif square and not (len(points) <= 6 and (closed or fill is not None)):
            for a, b in itertools.pairwise(points) if outlined else ():
                edge = Box(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))
                yield Shape(edge, "line", True, None, 2, order)
        else:
            form = "rectangle" if square else "round" if curved and closed and _is_round(points, box) else "stroke"
            if is_ring and form != "stroke":
                yield Shape(boxes[0].joined(boxes[1]), form, True, None, len(points), order)
            else:
                yield Shape(box, form, outlined, fill, len(points), order)


def _is_round(points: list[Point], box: Box) -> bool:
    """A circle is usually four curves. Chromium draws one as dozens."""
    across, down = (box.right - box.left) / 2, (box.bottom - box.top) / 2
    radii = (math.hypot((x - box.left) / across - 1, (y - box.top) / down - 1) for x, y in points)
    return 12 <= len(points) <= 26 or (len(points) > 26 and all(0.95 < each < 1.1 for each in radii))


def _is_rounded_rectangle(points: list[Point], straight: list[tuple[Point, Point]], box: Box) -> bool:
    """Such as the border of a web form's field, which is neither handwriting nor a line through its value."""

    def is_along(a: Point, b: Point) -> bool:
        return any(abs(a[edge % 2] - box[edge]) + abs(b[edge % 2] - box[edge]) < 0.4 for edge in range(4))

    width, height = box.right - box.left, box.bottom - box.top
    is_hollow = all(min(x - box[0], y - box[1], box[2] - x, box[3] - y) < 0.2 * min(width, height) for x, y in points)
    return is_hollow and sum(math.dist(*side) for side in straight if is_along(*side)) > 0.8 * (width + height)


def _subpaths(path: Any, matrix: PdfMatrix) -> Iterator[tuple[list[Point], bool, list[tuple[Point, Point]]]]:
    """The points of each, whether it has a curve, and its straight pieces."""
    points: list[Point] = []
    straight: list[tuple[Point, Point]] = []
    curved, x, y = False, ctypes.c_float(), ctypes.c_float()
    for number in range(min(pdfium.FPDFPath_CountSegments(path), _SEGMENTS_EXAMINED)):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield points, curved, straight
            points, curved, straight = [], False, []
        points.append(matrix.on_point(x.value, y.value))
        if kind == pdfium.FPDF_SEGMENT_LINETO and len(points) > 1:
            straight.append((points[-2], points[-1]))
        curved |= kind == pdfium.FPDF_SEGMENT_BEZIERTO
        if pdfium.FPDFPathSegment_GetClose(segment) and points[-1] != points[0]:
            straight.append((points[-1], points[0]))
            points.append(points[0])
    if len(points) > 1:
        yield points, curved, straight
