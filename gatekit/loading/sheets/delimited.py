"""Finds the headings of CSV or TSV, whatever its separator and whatever is above them."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from gatekit.loading.sheets import limits

UNCLOSED = "Close the quotation mark, or remove it."
_SEPARATORS = ",;\t|"

Likeliest = Callable[[Iterable[Sequence[str]]], int]
"""Says which of some rows holds the headings."""


class Top(NamedTuple):
    lines: list[str]
    """All that have been taken from the text, which goes on after them."""
    above: int
    """How many of them are above the headings."""
    separator: str


def read_top(text: TextIO, likeliest: Likeliest) -> Top:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    lines = [line.lstrip("\ufeff") for line in islice(text, limits.LINES_ABOVE_HEADINGS + 1)]
    declared = lines[0].strip('"\n')
    separators = declared[4] if declared.lower().startswith("sep=") and len(declared) == 5 else _SEPARATORS
    best = likeliest(cells_in(line, separator) for line in lines for separator in separators)
    return Top(lines, best // len(separators), separators[best % len(separators)])


def cells_in(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
