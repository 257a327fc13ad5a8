"""What every format is read into.

Rows travel in batches, column by column, so that most of the work on them happens inside `map` and `zip`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gatekit.audit.logs.readers.phases import Phase, phase_of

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


def lifecycle_of(transition: str, state: str) -> str:
    """A state stands in for a missing transition. Beside one, it counts only if the work failed or was cancelled."""
    return state if not transition or (state and phase_of(state) is Phase.ABORT) else transition


def batched(rows: Iterable[Row]) -> Iterator[Batch]:
    remaining = iter(rows)
    while some := list(islice(remaining, BATCH_ROWS)):
        yield Batch(*zip(*some, strict=True))
