"""What every format is read into.

Rows travel in batches, column by column, so that most of the work on them happens inside `map` and `zip`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gatekit.audit.logs import limits
from gatekit.model.problems import LoadError, Problem

BATCH_ROWS = 500


class Row(NamedTuple):
    number: int
    """Its first line in the file, or its row in a sheet."""
    case: str
    activity: str
    time: str
    transition: str = ""
    began: str = ""
    """When the activity began, where a row has two times."""
    instance: str = ""
    """What a `start` and its `complete` have in common."""
    further: Sequence[str] = ()
    """The cells under `further_headings`."""


class Batch(NamedTuple):
    """Rows as columns. The last four are empty if the log lacks them."""

    numbers: Sequence[int]
    cases: Sequence[str]
    activities: Sequence[str]
    times: Sequence[str]
    transitions: Sequence[str] = ()
    began: Sequence[str] = ()
    instances: Sequence[str] = ()
    further: Sequence[Sequence[str]] = ()

    def rows(self) -> Iterator[Row]:
        blank = [""] * len(self.numbers)
        return map(Row, *(column or blank for column in self))


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    remaining = iter(rows)
    while some := list(islice(remaining, BATCH_ROWS)):
        yield Batch(*zip(*some, strict=True))


@dataclass
class Remarks:
    """What there is to say about a file: rows that cannot be read, and choices made in reading the rest."""

    file: Path
    faults: list[Problem] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)

    def note(self, words: str) -> None:
        self.notes[words] = None

    def fault(self, row: int, cause: str, suggestion: str = "") -> None:
        if len(self.faults) == limits.FAULTS_LISTED:
            raise self.fatal(f"more than {limits.FAULTS_LISTED} rows cannot be read", "Mend these, and run it again.")
        self.faults.append(Problem(str(self.file), row, cause, suggestion))

    def fatal(self, cause: str, suggestion: str = "", row: int | None = None) -> LoadError:
        """An error that ends the reading, after the faults found so far."""
        return LoadError([*self._in_order(), Problem(str(self.file), row, cause, suggestion)])

    def raise_faults(self) -> None:
        if self.faults:
            raise LoadError(self._in_order())

    def _in_order(self) -> list[Problem]:
        return sorted(self.faults, key=lambda fault: fault.line or 0)
