"""The terminal. Users' text is never read as markup, and cannot send it control codes."""

from __future__ import annotations

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

_WIDTH_WHEN_PIPED = 110


def console(*, stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = _WIDTH_WHEN_PIPED
    return made


def printable(words: object) -> str:
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(words))


def text(words: object, style: str = "") -> Text:
    return Text(printable(words), style)


def print_line(out: Console, words: object, style: str = "") -> None:
    """Prints without wrapping, so that a path or a command can be copied whole."""
    out.print(text(words, style), soft_wrap=True)


def mark(passed: bool) -> Text:
    return Text("pass", "green") if passed else Text("FAIL", "bold red")


def table(*headings: str) -> Table:
    """Plain columns that fold long words, so that no id is ever cut short."""
    made = Table(box=None, pad_edge=False, show_header=any(headings), header_style="bold")
    for heading in headings:
        made.add_column(text(heading), overflow="fold")
    return made


def indented(renderable: RenderableType, by: int = 2) -> Padding:
    return Padding(renderable, (0, 0, 0, by), expand=False)
