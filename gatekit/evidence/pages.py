"""What every reader gives and the finder takes: pages of words, cells and choices, each with its position.

Positions run right and down. A format that has no pages is set out as if it were printed, by `readers/flow.py`.
What is not a letter is written into the text as one of the marks below, so that each format says it in one way.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

TICKED, UNTICKED = "☒", "☐"
TICK, CROSS = "✓", "✗"
"""With no box round them."""
STRUCK = "\ue000"
"""Stands where struck-out words were."""
HANDWRITING = "\ue001"
PICTURE = "\ue002"
BLANK = "____"
CELL_BREAK = "<br>"
"""In a document's text, between the lines of one cell of a row, as in Markdown."""

_STRUCK_WORDS = re.compile(f"{STRUCK}(?: *{STRUCK})+")
_SHOWN = str.maketrans({STRUCK: "~~struck out~~", HANDWRITING: "[handwriting]", PICTURE: ""})


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def joined(self, other: Box) -> Box:
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))

    def holds(self, other: Box, margin: float = 0) -> bool:
        """Whether the other's centre is inside."""
        x, y = (other[0] + other[2]) / 2, (other[1] + other[3]) / 2
        return self[0] - margin <= x <= self[2] + margin and self[1] - margin <= y <= self[3] + margin

    def turned(self, quarters: int, width: float, height: float) -> Box:
        """Where it is once its page, of this size, has been turned clockwise."""
        box = self
        for _ in range(quarters % 4):
            box, width, height = Box(height - box[3], box[0], height - box[1], box[2]), height, width
        return box


class Phrase(NamedTuple):
    """Words on one line, with no wide gap between them."""

    text: str
    box: Box
    line: int
    """In the document's text, from 1."""
    cell: int | None = None
    """Which of the page's cells it is in."""
    bold: bool = False
    style: str = ""
    """Equal for phrases that look alike."""
    entered: bool = False
    """It is the whole of a form field's value, so it is no label."""

    @property
    def shown(self) -> str:
        return shown(self.text).strip()


class Cell(NamedTuple):
    box: Box
    name: str = ""
    """In a spreadsheet, such as `Sheet1!B4`."""


class Page(NamedTuple):
    phrases: list[Phrase]
    cells: list[Cell]
    number: int | None = None
    """From 1, where positions are points on a real page."""
    size: tuple[float, float] = (0, 0)
    turn: int = 0
    """The quarter turns from the way that the text reads to the way that the page is shown."""
    named: tuple[tuple[str, Phrase], ...] = ()
    """Form fields by their own names, for a form whose printed labels are a picture."""

    def place(self, box: Box, line: int, cell: int | None) -> dict[str, Any]:
        if self.number:
            return {"page": self.number, "box": [round(each, 1) for each in box.turned(self.turn, *self.size)]}
        return {"cell": self.cells[cell].name} if cell is not None and self.cells[cell].name else {"line": line}


class Attachment(NamedTuple):
    name: str
    data: bytes
    charset: str | None = None
    content: Content | None = None
    """Of an email that is held inside an Outlook file, and has no bytes of its own."""


class Content(NamedTuple):
    text: str
    """For people, agents and search. No fact is taken from it."""
    pages: list[Page]
    attachments: tuple[Attachment, ...] = ()
    unread: tuple[str, str] | None = None
    """The cause and what to do, for an email whose attachments were found but whose body cannot be read."""


def shown(text: str) -> str:
    return text if text.isascii() else _STRUCK_WORDS.sub(STRUCK, text).translate(_SHOWN)
