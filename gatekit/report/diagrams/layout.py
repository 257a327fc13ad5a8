"""Where a diagram's boxes and arrows go, so that drawing one needs no other program."""

from __future__ import annotations

import itertools
import math
import statistics

import networkx

from gatekit.model.dependencies import digraph
from gatekit.report.diagrams.geometry import MARGIN, Arrow, Box, Layout, along, box_for
from gatekit.report.diagrams.model import Diagram, Edge
from gatekit.report.diagrams.rows import in_rows

_WRAP_AT = 30
_COLUMN_GAP, _ROW_GAP = 90, 20


def lay_out(diagram: Diagram, widest: int) -> Layout:
    """From left to right if that fits in `widest`, and otherwise from top to bottom. One with a cycle is a ring."""
    boxes = {key: box_for(node, _WRAP_AT) for key, node in diagram.nodes.items()}
    graph = digraph(((edge.source, edge.dest) for edge in diagram.edges), diagram.nodes)
    if not networkx.is_directed_acyclic_graph(graph):
        return _in_a_ring(diagram, boxes)
    across = _in_columns(diagram, boxes, graph)
    return across if across.width <= widest else in_rows(diagram, graph, widest)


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
            slot.x, slot.y = (MARGIN + sum(widths[:n]) + n * _COLUMN_GAP + widths[n] / 2, top + slot.height / 2)
            slot.column_width = widths[n]
            if key in boxes and diagram.nodes[key].shape != "gate":
                slot.width = widths[n]
            top += slot.height + _ROW_GAP
    arrows = [_through(edge, [slots[key] for key in route]) for edge, route in zip(diagram.edges, routes, strict=True)]
    return Layout(boxes, arrows, sum(widths) + (len(widths) - 1) * _COLUMN_GAP + 2 * MARGIN, max(heights, default=0))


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
    return Arrow(edge, curve, along(curve[3:7], 0.4))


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
        arrows.append(Arrow(edge, curve, along(curve, 0.3)))
    return Layout(boxes, arrows, 2 * centre[0], 2 * centre[1])
