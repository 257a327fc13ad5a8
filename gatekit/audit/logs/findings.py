"""What an audit of a log found."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from gatekit.model.clocks import ClockReading


class Occurrence(NamedTuple):
    """An event in the log, or a move that a clock would have made, which has no row."""

    at: datetime
    by_day: bool
    row: int | None = None
    activity: str = ""


@dataclass(frozen=True, slots=True)
class LogFinding:
    """Work that started under a closed gate."""

    case: str
    action: str
    blocked_by: tuple[str, ...]
    definite: bool
    start: Occurrence
    opener: Occurrence | None
    unit: str | None = None
    blocking_kinds: tuple[str, ...] = ()
    """Only where `blocked_by` names units or cases."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """What blocked it, in words that are the same from case to case."""
        return self.blocking_kinds or self.blocked_by

    @property
    def by_day(self) -> bool:
        return self.start.by_day or (self.opener is not None and self.opener.by_day)

    @property
    def late_by(self) -> timedelta | None:
        """How long after the start the gate opened: in whole days, if either time is known only to the day."""
        if self.opener is None:
            return None
        if self.by_day:
            return max(timedelta(), self.opener.at.date() - self.start.at.date())
        return self.opener.at.astimezone(UTC) - self.start.at.astimezone(UTC)

    def as_json(self) -> dict[str, Any]:
        late_by = self.late_by
        return {
            "case": self.case,
            "action": self.action,
            **({} if self.unit is None else {"unit": self.unit}),
            "at": self.start.at.isoformat(),
            "blocked_by": list(self.blocked_by),
            "cleared": "late" if self.opener else "never",
            "certainty": "definite" if self.definite else "uncertain",
            "activity": self.start.activity,
            "row": self.start.row,
            "cleared_at": self.opener and self.opener.at.isoformat(),
            "cleared_row": self.opener and self.opener.row,
            "late_by_seconds": None if late_by is None else late_by.total_seconds(),
        }


@dataclass(frozen=True, slots=True)
class OverdueClock:
    """A clock that ran past its due date, as it stood when it stopped or the log ended."""

    case: str
    clock: str
    subject: str
    reading: ClockReading
    definite: bool

    def as_json(self) -> dict[str, Any]:
        state, started, due, stopped, _ = self.reading
        dates = {"started": started, "due": due, "stopped": stopped}
        return {
            "case": self.case,
            "clock": self.clock,
            "subject": self.subject,
            "state": state.value,
            **{name: day and day.isoformat() for name, day in dates.items()},
            "certainty": "definite" if self.definite else "uncertain",
        }


@dataclass(frozen=True)
class LogAudit:
    cases: int
    events: int
    starts: int
    unmapped: dict[str, int]
    findings: list[LogFinding]
    warnings: list[str]
    notes: list[str]
    """The choices made in reading the file."""
    overdue: list[OverdueClock] | None = None
    """None if the workflow has no clocks."""

    def as_json(self) -> dict[str, Any]:
        return {
            "cases": self.cases,
            "events": self.events,
            "starts": self.starts,
            "unmapped": self.unmapped,
            "findings": [finding.as_json() for finding in self.findings],
            **({} if self.overdue is None else {"overdue": [clock.as_json() for clock in self.overdue]}),
            "warnings": self.warnings,
            "notes": self.notes,
        }
