"""The boxes and arrows of a diagram that has been laid out."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass

from gatekit.report.diagrams.model import Edge, Node

LINE_HEIGHT, MARGIN = 17, 12
_CHARACTER_WIDTH = 7.6
_MOST_CHARACTERS, _LONGEST_WORD = 120, 34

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


def box_for(node: Node, wrap_at: int) -> Box:
    title, detail = _wrapped(node.title, wrap_at), _wrapped(node.detail, wrap_at)
    lines = title + detail
    return Box(title, detail, max(map(len, lines), default=0) * _CHARACTER_WIDTH + 32, len(lines) * LINE_HEIGHT + 18)


def _wrapped(text: str, wrap_at: int) -> list[str]:
    """An id stays on one line, unless it is very long."""
    width = min(max([wrap_at, *map(len, text.split())]), _LONGEST_WORD)
    most = math.ceil(_MOST_CHARACTERS / wrap_at)
    return textwrap.wrap(text, width, max_lines=most, placeholder="...", break_on_hyphens=False)


def along(segment: list[Point], t: float) -> Point:
    weights = [math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]
    x, y = (sum(weight * point[axis] for weight, point in zip(weights, segment, strict=True)) for axis in (0, 1))
    return x, y
