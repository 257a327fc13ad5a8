"""A graph laid out from top to bottom, in a given width. What does not fit in one row goes on in another."""

from __future__ import annotations

import itertools
import statistics
from collections import Counter
from collections.abc import Hashable

import networkx

from gatekit.report.diagrams.geometry import MARGIN, Arrow, Box, Layout, along, box_for
from gatekit.report.diagrams.model import Diagram, Edge

_WRAP_AT = 24
_GAP, _ROW_GAP = 18, 56
_ROOM_GIVEN_UP = 60
_HEAD_ROOM = 12


def in_rows(diagram: Diagram, graph: networkx.DiGraph[str], widest: int) -> Layout:
    """Arrows that cross a row need room too, so the boxes are given less and less until all fits."""
    tried = []
    for room in range(widest - 2 * MARGIN, 0, -_ROOM_GIVEN_UP):
        tried.append(_placed(diagram, graph, room, widest - 2 * MARGIN))
        if tried[-1].width <= widest:
            break
    return min(tried, key=lambda layout: layout.width)


def _placed(diagram: Diagram, graph: networkx.DiGraph[str], room: int, width: float) -> Layout:
    boxes = {key: box_for(node, _WRAP_AT) for key, node in diagram.nodes.items()}
    row_of = _rows_from_the_bottom(graph, boxes, room)
    slots: dict[Hashable, Box] = dict(boxes.items())
    rows: list[list[Hashable]] = [[key for key in boxes if row_of[key] == n] for n in range(max(row_of.values()) + 1)]
    leaving, arriving = Counter(edge.source for edge in diagram.edges), Counter(edge.dest for edge in diagram.edges)
    routes: list[list[Hashable]] = []
    below: dict[Hashable, list[Box]] = {}
    for edge in diagram.edges:
        # A long arrow has a lane in each row that it crosses. Arrows with one end in common share their lanes.
        end = ("from", edge.source) if leaving[edge.source] > arriving[edge.dest] else ("to", edge.dest)
        lanes = [(*end, edge.dashed, n) for n in range(row_of[edge.source] - 1, row_of[edge.dest], -1)]
        for lane in (lane for lane in lanes if lane not in slots):
            slots[lane] = Box([], [], 0, 0)
            rows[lane[-1]].append(lane)
        routes.append([edge.source, *lanes, edge.dest])
        for key, following in itertools.pairwise(routes[-1]):
            below.setdefault(key, []).append(slots[following])
    width = max(width, *(sum(slots[key].width + _GAP for key in row) - _GAP for row in rows))
    for row in rows:
        wanted = {key: statistics.fmean([each.x for each in below.get(key, ())] or [width / 2]) for key in row}
        _spread([(slots[key], wanted[key]) for key in _in_order(row, wanted, slots)], width)
    left = min(slot.x - slot.width / 2 for slot in slots.values())
    top, bands = float(MARGIN), {}
    for row in reversed(rows):
        height = max(slots[key].height for key in row)
        for key in row:
            slots[key].x, slots[key].y, bands[key] = slots[key].x + MARGIN - left, top + height / 2, height
        top += height + _ROW_GAP
    arrows = [
        _down(edge, [(slots[k], bands[k]) for k in route]) for edge, route in zip(diagram.edges, routes, strict=True)
    ]
    return Layout(boxes, arrows, max(s.x + s.width / 2 for s in slots.values()) + MARGIN, top - _ROW_GAP + MARGIN)


def _rows_from_the_bottom(graph: networkx.DiGraph[str], boxes: dict[str, Box], room: int) -> dict[str, int]:
    """Each box goes in the lowest row that has room, above all that waits for it."""
    row_of: dict[str, int] = {}
    used: dict[int, float] = {}
    for layer in networkx.topological_generations(graph.reverse()):
        # Those that wait for nothing come last, so that they do not lengthen a chain.
        for key in sorted(layer, key=lambda key: not graph.in_degree(key)):
            lowest = max((row_of[each] + 1 for each in graph.successors(key)), default=0)
            row = next(n for n in itertools.count(lowest) if n not in used or used[n] + boxes[key].width <= room)
            row_of[key], used[row] = row, used.get(row, 0) + boxes[key].width + _GAP
    return row_of


def _in_order(row: list[Hashable], wanted: dict[Hashable, float], slots: dict[Hashable, Box]) -> list[Hashable]:
    """From left to right. A lane goes in the middle of the boxes that want its place, so that it runs straight."""
    ordered: list[Hashable] = []
    for _, group in itertools.groupby(sorted(row, key=wanted.__getitem__), wanted.__getitem__):
        alike = list(group)
        boxes, lanes = [key for key in alike if slots[key].width], [key for key in alike if not slots[key].width]
        ordered += [*boxes[: len(boxes) // 2], *lanes, *boxes[len(boxes) // 2 :]]
    return ordered


def _spread(row: list[tuple[Box, float]], width: float) -> None:
    """Puts each box as near as it can be to where it is wanted. Boxes that would overlap move as one run."""
    starts = list(itertools.accumulate((box.width + _GAP for box, _ in row), initial=0.0))
    runs: list[list[float]] = []
    for (box, wanted), start in zip(row, starts, strict=False):
        runs.append([wanted - start - box.width / 2])
        while len(runs) > 1 and statistics.fmean(runs[-2]) > statistics.fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    shifts = (statistics.fmean(run) for run in runs for _ in run)
    for (box, _), start, shift in zip(row, starts, shifts, strict=False):
        box.x = start + box.width / 2 + min(max(shift, 0), width - starts[-1] + _GAP)


def _down(edge: Edge, route: list[tuple[Box, float]]) -> Arrow:
    """Straight through each row, whose height is given, and curved only in the gaps between them."""
    points = [(slot.x, slot.y + side * height / 2) for slot, height in route for side in (-1, 1)]
    (first, _), (last, _) = route[0], route[-1]
    start, end = _leaning(first, route[1][0]), _leaning(last, route[-2][0])
    points[:2] = (start, first.y + first.height / 2), (start, points[1][1])
    points[-2:] = (end, points[-2][1] - _HEAD_ROOM), (end, last.y - last.height / 2)
    curve = [points[0]]
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        curve += [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), (x1, y1)]
    return Arrow(edge, curve, along(curve[3:7], 0.3))


def _leaning(box: Box, towards: Box) -> float:
    """Where an arrow meets a box: on the side that it comes from, so that several stay apart."""
    reach = max(box.width / 2 - 18, 0)
    return box.x + min(max((towards.x - box.x) / 4, -reach), reach)
