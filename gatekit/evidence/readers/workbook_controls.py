"""A sheet's tick boxes: those that are a cell's format, and the controls that float over the cells."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from openpyxl.utils import coordinate_to_tuple

from gatekit.evidence.pages import BLANK, TICKED, UNTICKED
from gatekit.evidence.readers.office import LINK_ID, Package
from gatekit.model.problems import Fault

_BOX_PIXELS = 10
"""From a control's left edge to the middle of its box."""
_MOST_CROSSED = 100
_BOXES = ("Checkbox", "Radio")
_STATES = {"0": "Unchecked", "1": "Checked"}
_UNPLACED = "the workbook has controls, such as tick boxes, that cannot be placed"
_ADVICE = "Print it to a PDF, or have a person read it."


class Control(NamedTuple):
    row: int
    column: int
    across: float
    """How far across its cell it is, from 0 to 1."""
    text: str


def part_of(package: Package, workbook: str, sheet: Any) -> str:
    entry = next(each for each in package.xml(workbook).iterfind("{*}sheets/*") if each.get("name") == sheet.title)
    return package.related(workbook).get(entry.get(LINK_ID), "")


def controls_of(package: Package, workbook: str, sheet: Any) -> list[Control]:
    parts, name = package.related(workbook), part_of(package, workbook, sheet)
    found = list(_in_cells(package, name, parts.get("styles"))) if "FeaturePropertyBag" in parts else []
    related = package.related(name)
    if not related.keys() & {"vmlDrawing", "ctrlProp", "control"}:
        return found
    root = package.xml(name)
    link = root.find("{*}legacyDrawing")
    # Excel writes this part with HTML's unclosed tags in it.
    drawing = None if link is None else package.xml(related.get(link.get(LINK_ID)), recover=True)
    shapes = [] if drawing is None else list(drawing.iter("{*}shape"))
    if not shapes and related.keys() & {"ctrlProp", "control"}:
        raise Fault(_UNPLACED, _ADVICE)
    states = _states(
        [each for each in shapes if _kind(each) in _BOXES],
        {each.get("shapeId"): package.xml(related[each.get(LINK_ID)]) for each in root.iter("{*}control")},
    )
    for shape in shapes:
        is_control = _kind(shape) in (*_BOXES, "Drop", "List") or (_kind(shape) == "Pict" and "control" in related)
        if is_control and "visibility:hidden" not in "".join(shape.get("style", "").split()):
            found += _floating(shape, states.get(shape), sheet)
    return sorted(found)


def _kind(shape: Any) -> str:
    return next((str(each.get("ObjectType")) for each in shape.iter("{*}ClientData")), "")


def _states(boxes: list[Any], properties: dict[str, Any]) -> dict[Any, str]:
    """Older programs keep a box's state in its shape. LibreOffice keeps it only in a part of its own, and in order."""
    own = {key: each for key, each in properties.items() if each.get("objectType") in ("CheckBox", "Radio")}
    if not own:
        return {box: _STATES.get(box.findtext(".//{*}Checked", "0").strip(), "Mixed") for box in boxes}
    if len(own) != len(boxes):
        raise Fault(_UNPLACED, _ADVICE)
    keys = [
        box.get("{urn:schemas-microsoft-com:office:office}spid", box.get("id", "")).rpartition("_s")[2] for box in boxes
    ]
    paired = zip(boxes, keys if set(keys) == set(own) else own, strict=True)
    return {box: own[key].get("checked", "Unchecked") for box, key in paired}


def _in_cells(package: Package, name: str, styles: str | None) -> Iterator[Control]:
    formats = package.xml(styles).iterfind("{*}cellXfs/{*}xf")
    boxed = {str(number) for number, each in enumerate(formats) if each.find(".//{*}xfComplement") is not None}
    for cell in package.xml(name).iter("{*}c"):
        if cell.get("s") in boxed and cell.get("t") == "b":
            yield Control(*coordinate_to_tuple(cell.get("r")), 0, TICKED if cell.findtext("{*}v") == "1" else UNTICKED)


def _floating(shape: Any, state: str | None, sheet: Any) -> Iterator[Control]:
    left, x, top, y, _, _, bottom, last_y = map(int, shape.findtext(".//{*}Anchor", "").split(","))

    def height(row: int) -> float:
        own = sheet.row_dimensions.get(row)
        return 0 if own and own.hidden else ((own and own.height) or sheet.sheet_format.defaultRowHeight or 15) * 4 / 3

    def width(column: int) -> float:
        own = next((each for each in sheet.column_dimensions.values() if each.min <= column <= each.max), None)
        return 0 if own and own.hidden else ((own and own.width) or sheet.sheet_format.defaultColWidth or 9.14) * 7

    end = sum(height(row + 1) for row in range(top, min(bottom, top + _MOST_CROSSED))) + last_y
    if end <= y or not any(height(row + 1) for row in range(top, min(bottom + bool(last_y), top + _MOST_CROSSED))):
        return  # Its rows are hidden.
    (row, down), (column, across) = _place(top + 1, (y + end) / 2, height), _place(left + 1, x + _BOX_PIXELS, width)
    if state is None:
        # The choice is kept elsewhere. An empty box keeps any words beside it from being taken as chosen.
        yield Control(row, column, across, UNTICKED if _kind(shape) == "Pict" else BLANK)
        return
    if state != "Unchecked" and (state != "Checked" or not 0.1 < down < 0.9):
        raise Fault(f"a tick box at row {row} of the workbook is half ticked, or lies between two rows", _ADVICE)
    caption = [word for line in shape.iter("{*}div") for word in "".join(line.itertext()).split()]
    yield Control(row, column, across, " ".join([TICKED if state == "Checked" else UNTICKED, *caption]))


def _place(first: int, pixels: float, size: Callable[[int], float]) -> tuple[int, float]:
    """The row or column that is so far from the start of `first`, and how far into it."""
    for number in range(first, first + _MOST_CROSSED):
        if pixels < size(number):
            return number, pixels / size(number)
        pixels -= size(number)
    raise Fault(_UNPLACED, _ADVICE)
