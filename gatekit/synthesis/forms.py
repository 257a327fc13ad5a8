"""A filled-in form, and the ways in which it can look. `forms_pdf` and `forms_docx` write it as a file."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

LAYOUTS = ("inline", "beside", "table", "wide table", "headings", "stacked", "boxed")
CHOICES = ("written", "box first", "box last", "deleted", "drop-down")
TICKS = ("symbol", "drawn", "control", "legacy")
FONTS = ("sans", "serif", "typewriter")


@dataclass(frozen=True)
class Entry:
    label: str
    value: str | None
    """None leaves it blank, or with no option chosen."""
    options: tuple[str, ...] = ()
    """With these, the value is shown as a choice among them."""
    footnote: str = ""
    """A raised mark after the value's first word."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The value's text, each piece with whether it is raised."""
        first, space, rest = (self.value or "").partition(" ")
        return (
            [(first, False), (self.footnote, True), (space + rest, False)]
            if self.footnote and first
            else [(self.value or "", False)]
        )


@dataclass(frozen=True)
class Style:
    layout: str = "inline"
    choice: str = "written"
    tick: str = "symbol"
    """A format that lacks a style of tick uses its nearest."""
    font: str = "sans"
    size: int = 10
    colons: bool = True
    bold_labels: bool = False
    ruled_blanks: bool = False
    grid: bool = True
    align: str = "top"
    named_fields: bool = False
    """A PDF's fields are named after their labels. Otherwise only a field's place says what it is for."""
    struck_slashes: bool = False
    """A deleted option's slash is struck out with it."""

    @classmethod
    def drawn_by(cls, rng: Random) -> Style:
        layout = rng.choice(LAYOUTS)
        return cls(
            layout,
            rng.choice(CHOICES),
            rng.choice(TICKS),
            rng.choice(FONTS),
            rng.randint(8, 11),
            colons=layout == "inline" or rng.random() < 0.5,
            bold_labels=rng.random() < 0.6,
            ruled_blanks=rng.random() < 0.4,
            grid=layout == "boxed" or rng.random() < 0.7,
            align=rng.choice(("top", "middle", "bottom")),
        )


@dataclass(frozen=True)
class Form:
    title: str
    entries: tuple[Entry, ...]
    style: Style = Style()
    letterhead: str = ""
    footer: str = ""

    def label(self, entry: Entry) -> str:
        return entry.label + ":" * self.style.colons

    def tables(self) -> list[list[list[tuple[Entry, str]]]]:
        """Tables of rows of cells. A cell holds an entry's `label`, its `value`, or `both`."""
        layout, entries = self.style.layout, self.entries
        pairs = [entries[n : n + 2] for n in range(0, len(entries), 2)]
        if layout == "headings":
            groups = (entries[n : n + 3] for n in range(0, len(entries), 3))
            return [[[(each, part) for each in group] for part in ("label", "value")] for group in groups]
        if layout == "boxed":
            return [[[(each, "both") for each in pair] for pair in pairs]]
        rows = pairs if layout == "wide table" else [(each,) for each in entries]
        return [[[(each, part) for each in row for part in ("label", "value")] for row in rows]]
