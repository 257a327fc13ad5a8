"""Where a diagram's boxes and arrows go, so that drawing one needs no other program."""

from __future__ import annotations

import itertools
import math
import statistics
import textwrap
from dataclasses import dataclass

import networkx

from gatekit.model.dependencies import digraph
from gatekit.report.diagrams.model import Diagram, Edge, Node

LINE_HEIGHT = 17
_CHARACTER_WIDTH = 7.6
_WRAP_AT = 30
_COLUMN_GAP, _ROW_GAP, _MARGIN = 90, 20, 12

Point = tuple[float, float]


@dataclass
class Box:
    title: list[str]
    detail: list[str]
    width: float
    height: float
    x: float = 0
    y: float = 0
    """The centre."""
    column_width: float = 0

    def rim(self, towards: Point) -> Point:
        dx, dy = towards[0] - self.x, towards[1] - self.y
        scale = max(abs(dx) / (self.width / 2 + 2), abs(dy) / (self.height / 2 + 2))
        return self.x + dx / scale, self.y + dy / scale


@dataclass
class Arrow:
    edge: Edge
    curve: list[Point]
    """A start, and then three points for each cubic segment."""
    label_at: Point


@dataclass
class Layout:
    boxes: dict[str, Box]
    arrows: list[Arrow]
    width: float
    height: float


def lay_out(diagram: Diagram) -> Layout:
    boxes = {key: _box(node) for key, node in diagram.nodes.items()}
    graph = digraph(((edge.source, edge.dest) for edge in diagram.edges), diagram.nodes)
    if networkx.is_directed_acyclic_graph(graph):
        return _in_columns(diagram, boxes, graph)
    return _in_a_ring(diagram, boxes)


def _box(node: Node) -> Box:
    title, detail = (
        textwrap.wrap(text, _WRAP_AT, max_lines=4, placeholder="...") for text in (node.title, node.detail)
    )
    lines = title + detail
    return Box(title, detail, max(map(len, lines), default=0) * _CHARACTER_WIDTH + 32, len(lines) * LINE_HEIGHT + 18)


def _in_columns(diagram: Diagram, boxes: dict[str, Box], graph: networkx.DiGraph[str]) -> Layout:
    # Counted from the far end, so that each box stands just before what waits for it.
    layers = list(networkx.topological_generations(graph.reverse()))[::-1]
    column_of = {key: n for n, layer in enumerate(layers) for key in layer}
    columns = [[key for key in diagram.nodes if column_of[key] == n] for n in range(len(layers))]
    slots, routes = dict(boxes), []
    ahead: dict[str, list[str]] = {}
    for number, edge in enumerate(diagram.edges):
        # A long arrow holds a lane in each column that it crosses, and so never runs behind a box.
        lanes = {f"/{number}/{n}": n for n in range(column_of[edge.source] + 1, column_of[edge.dest])}
        for lane, n in lanes.items():
            slots[lane] = Box([], [], 0, 0)
            columns[n].append(lane)
        routes.append([edge.source, *lanes, edge.dest])
        for key, following in itertools.pairwise(routes[-1]):
            ahead.setdefault(key, []).append(following)
    heights = [sum(slots[key].height + _ROW_GAP for key in column) for column in columns]
    widths = [max(slots[key].width for key in column) for column in columns]
    for n in reversed(range(len(columns))):
        top = (max(heights) - heights[n] + _ROW_GAP) / 2
        for key in sorted(
            columns[n], key=lambda key: statistics.fmean([slots[k].y for k in ahead.get(key, [])] or [0])
        ):
            slot = slots[key]
            slot.x, slot.y = (_MARGIN + sum(widths[:n]) + n * _COLUMN_GAP + widths[n] / 2, top + slot.height / 2)
            slot.column_width = widths[n]
            if key in boxes and diagram.nodes[key].shape != "gate":
                slot.width = widths[n]
            top += slot.height + _ROW_GAP
    arrows = [_through(edge, [slots[key] for key in route]) for edge, route in zip(diagram.edges, routes, strict=True)]
    return Layout(boxes, arrows, sum(widths) + (len(widths) - 1) * _COLUMN_GAP + 2 * _MARGIN, max(heights, default=0))


def _through(edge: Edge, slots: list[Box]) -> Arrow:
    # Straight to the edge of each column, and curved only in the gaps between them.
    points = [(slot.x + side * slot.column_width / 2, slot.y) for slot in slots for side in (-1, 1)]
    points[0], points[-1] = (
        (slots[0].x + slots[0].width / 2, slots[0].y),
        (slots[-1].x - slots[-1].width / 2, slots[-1].y),
    )
    curve = [points[0]]
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        curve += [((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, y1)]
    return Arrow(edge, curve, _along(curve[3:7], 0.4))


def _in_a_ring(diagram: Diagram, boxes: dict[str, Box]) -> Layout:
    wide, high = 58 * len(boxes) + 40, 32 * len(boxes) + 10
    centre = (wide + max(box.width for box in boxes.values()) / 2 + 60, high + 80)
    for n, box in enumerate(boxes.values()):
        angle = math.pi + 2 * math.pi * n / len(boxes)
        box.x, box.y = centre[0] + wide * math.cos(angle), centre[1] + high * math.sin(angle)
    arrows: list[Arrow] = []
    for edge in diagram.edges:
        source, dest = boxes[edge.source], boxes[edge.dest]
        twins = sum((arrow.edge.source, arrow.edge.dest) == (edge.source, edge.dest) for arrow in arrows)
        if source is dest:
            side = 1 if source.y > centre[1] + 1 else -1
            near, far = (source.y + side * (source.height / 2 + reach) for reach in (0, 40 + 20 * twins))
            curve = [(source.x - 14, near), (source.x - 34, far), (source.x + 34, far), (source.x + 14, near)]
        else:
            # Each arrow bows to its own side, so that a move and its reverse stay apart.
            dx, dy = dest.x - source.x, dest.y - source.y
            bow = (20 + 34 * twins) / math.hypot(dx, dy)
            one, two = ((source.x + dx * t + dy * bow, source.y + dy * t - dx * bow) for t in (0.4, 0.6))
            curve = [source.rim(one), one, two, dest.rim(two)]
        arrows.append(Arrow(edge, curve, _along(curve, 0.3)))
    return Layout(boxes, arrows, 2 * centre[0], 2 * centre[1])


def _along(segment: list[Point], t: float) -> Point:
    weights = [math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]
    x, y = (sum(weight * point[axis] for weight, point in zip(weights, segment, strict=True)) for axis in (0, 1))
    return x, y
