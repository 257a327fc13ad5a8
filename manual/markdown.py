"""Docstrings and help texts as Markdown that GitHub and MkDocs show alike."""

import inspect
import json
import re
from collections.abc import Iterable, Sequence

_CODE = re.compile(r"(`[^`]*`)")
_FLAG = re.compile(r"(?<![\w-])--[a-z]+(?:-[a-z]+)*")


class Undescribed(Exception):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} has no description. Write one in the code.")


def described(what: str, text: str | None) -> str:
    """The text as Markdown paragraphs. Only its backticks are taken for markup."""
    if not text or not text.strip():
        raise Undescribed(what)
    return "\n\n".join(_escaped(" ".join(each.split())) for each in re.split(r"\n\s*\n", inspect.cleandoc(text)))


def _escaped(text: str) -> str:
    parts = _CODE.split(text)
    for n in range(0, len(parts), 2):
        plain = re.sub(r"([\\*\[\]])", r"\\\1", parts[n]).replace("&", "&amp;").replace("<", "&lt;")
        parts[n] = _FLAG.sub(r"`\g<0>`", plain)
    return "".join(parts)


def literal(value: object) -> str:
    """A value as it would be typed."""
    return f"`{value}`" if isinstance(value, str) else f"`{json.dumps(value)}`"


def link(heading: str, text: str = "") -> str:
    """To a heading on the same page."""
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{text or heading}](#{anchor})"


def fenced(text: str, language: str = "text") -> str:
    return f"```{language}\n{text}\n```"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows. A column with nothing in it is left out."""
    body = list(rows)
    used = [n for n in range(len(headings)) if any(row[n] for row in body)]
    lines = [[_cell(row[n]) for n in used] for row in (headings, ["---"] * len(headings), *body)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if body else ""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")
