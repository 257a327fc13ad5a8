"""A manager's figures, as tables that a page draws and a spreadsheet opens."""

from __future__ import annotations

import bisect
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gatekit.live.caseload.lists import ADDED
from gatekit.live.caseload.queries import Figures
from gatekit.model.workflow import Workflow
from gatekit.serve.board.listing import wait_titles
from gatekit.serve.board.rendering import label, link

_LAST_DAYS = (7, 30, 90)
_AGES = {"Up to 7 days": "age-1", "8 to 30 days": "age-2", "31 to 90 days": "age-3", "Over 90 days": "age-4"}
_OUTCOMES = {"Met": "met", "Missed": "missed", "Running": "running", "Overdue": "overdue"}


class Row(NamedTuple):
    cells: tuple[str | int | None, ...]
    about: str = ""
    href: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    about: str
    columns: tuple[str, ...]
    rows: list[Row]
    colours: Mapping[str, str] = field(default_factory=dict)
    """The columns that make up each row's bar, with the class of each."""

    def bars(self) -> list[list[tuple[str, float, float]]]:
        """For each row, the class, start and width of each part of its bar, in percent of the longest bar."""
        sizes = [[int(row.cells[self.columns.index(name)] or 0) for name in self.colours] for row in self.rows]
        scale = 100 / max([1, *map(sum, sizes)])
        return [
            [
                (colour, round((end - size) * scale, 2), round(size * scale, 2))
                for colour, size, end in zip(self.colours.values(), parts, itertools.accumulate(parts), strict=True)
                if size
            ]
            for parts in sizes
        ]


def tables(workflow: Workflow, figures: Figures) -> dict[str, Table]:
    return {
        "waits": Table(
            "What cases wait for",
            "Open cases, by each thing that blocks their work, and for how long it has. A case is held up by it now if "
            "nothing else has to come first.",
            ("Waiting for", "Held up now", "All cases", *_AGES, "Median days", "Longest days"),
            sorted(_waits(workflow, figures), key=lambda row: -int(row.cells[1] or 0)),
            _AGES,
        ),
        "deadlines": Table(
            "Deadlines met and missed",
            "A clock that has stopped was met or missed, unless its case ended first. Running includes paused. "
            "The percentage counts an overdue clock as missed.",
            ("Clock", *_OUTCOMES, "Percent met"),
            list(_deadlines(workflow, figures)),
            _OUTCOMES,
        ),
        "reasons": Table(
            "Reasons for referral",
            "Every time that a condition has been referred back.",
            ("Reason", "Referrals", "Percent of all"),
            list(_reasons(workflow, figures)),
            {"Referrals": "age-3"},
        ),
        "referrals": Table(
            "Referrals by condition",
            "The same referrals, for each condition and reason.",
            ("Condition", "Reason", "Referrals"),
            [
                Row((wait_titles(workflow).get(kind or ADDED, label(kind or "")), _reason(reason), times))
                for (kind, reason), times in figures.referrals.items()
            ],
            {"Referrals": "age-3"},
        ),
    }


def _waits(workflow: Workflow, figures: Figures) -> Iterator[Row]:
    for kind, title in wait_titles(workflow).items():
        if waits := figures.waits.get(kind):
            ages = Counter[int]()
            for days, cases in waits.items():
                ages[bisect.bisect_left(_LAST_DAYS, days)] += cases
            counts = [figures.held_up.get(kind, 0), ages.total(), *(ages[age] for age in range(len(_AGES)))]
            yield Row((title, *counts, _median(waits), max(waits)), href=link("/cases", view="blocked", waits_for=kind))


def _median(counts: Mapping[int, int]) -> int:
    """Of values that each occur so many times. Of two in the middle, the lower."""
    values = sorted(counts)
    so_far = list(itertools.accumulate(counts[value] for value in values))
    return values[bisect.bisect_left(so_far, so_far[-1] / 2)]


def _deadlines(workflow: Workflow, figures: Figures) -> Iterator[Row]:
    for name, clock in workflow.clocks.items():
        if clock.kinds and not any(workflow.conditions[kind].decided_by for kind in clock.kinds):
            continue  # Nobody can stop it, so it is a period to wait out and no deadline.
        counts = Counter(figures.deadlines.get(name, {}))
        met = _percent(counts["met"], counts["met"] + counts["missed"] + counts["overdue"])
        yield Row(
            (label(name), *(counts[each] for each in _OUTCOMES.values()), met),
            workflow.spec.clocks[name].description or "",
        )


def _reasons(workflow: Workflow, figures: Figures) -> Iterator[Row]:
    reasons = Counter[str | None]()
    for (_, reason), times in figures.referrals.items():
        reasons[reason] += times
    for reason, times in reasons.most_common():
        yield Row((_reason(reason), times, _percent(times, reasons.total())), workflow.reasons.get(reason or "", ""))


def _reason(code: str | None) -> str:
    return label(code) if code else "None given"


def _percent(part: int, whole: int) -> int | None:
    """Only all is 100."""
    return min(round(100 * part / whole), 100 if part == whole else 99) if whole else None
