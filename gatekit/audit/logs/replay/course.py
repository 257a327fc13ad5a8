"""One course that a case can have taken: its rows and their clocks, moved by the engine's own machines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from gatekit.audit.logs.replay.files import Files
from gatekit.audit.logs.replay.plan import Plan
from gatekit.audit.logs.replay.steps import CASE, Part, Step, part_of
from gatekit.core import gate
from gatekit.core.cases import new_row
from gatekit.core.clocks import in_step
from gatekit.core.rows import Row
from gatekit.core.world import CaseFile
from gatekit.model.clocks import Clock, ClockReading, ClockState
from gatekit.model.expressions import Expression, Rows, Scope
from gatekit.model.lifecycles import APPROVED, BLOCKED, NOT_APPLICABLE, OPEN
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.model.units import row_key, rows_of, units_of

_NO_ROWS = Rows()


class Change(NamedTuple):
    """What one event does to one part: it gives it a status, or extends one of its clocks."""

    step: Step
    at: datetime
    part: Part
    status: str = ""
    is_move: bool = False
    """Whether the mapping names the status, and so speaks of a move in the lifecycle."""
    extension: tuple[Clock, date] | None = None


class Run(NamedTuple):
    """One run of a clock, from a start to a stop."""

    part: Part
    clock: str
    started: date | None


class Course:
    def __init__(self, plan: Plan, case: Record, opened: datetime) -> None:
        self._plan, self._workflow, self._now = plan, plan.workflow, opened
        self._file = CaseFile(Row(case, status=plan.first_status, since=self._stamp()), {}, {})
        self.turns: dict[Part, datetime] = {}
        """When time may next move each part."""
        self.moves: list[tuple[Part, str]] = []
        """Those made by clocks, until the caller takes them."""
        self.logged: set[Part] = set()
        self._moved_by_clock: set[Part] = set()
        self._ended: dict[Run, ClockReading] = {}
        self._add_rows(rows_of(self._workflow, case, filter(plan.followed.__contains__, self._workflow.requirements)))
        self._put(CASE, self._file.case)

    def fork(self) -> Course:
        other = copy(self)
        other._file, other.turns, other.moves = self._file.copy(), self.turns.copy(), self.moves.copy()
        other.logged, other._moved_by_clock = self.logged.copy(), self._moved_by_clock.copy()
        other._ended = self._ended.copy()
        return other

    def same_as(self, other: Course) -> bool:
        mine, theirs = (
            (each._file.case, each._file.conditions, each._file.actions, each._moved_by_clock, each._ended)
            for each in (self, other)
        )
        return mine == theirs

    def status(self, part: Part) -> str:
        row = self._row(part)
        return str(row["status"] if row else BLOCKED if part.table == "actions" else OPEN)

    def can_move(self, part: Part, source: str, dest: str) -> bool:
        return any(m.source == source and m.dest == dest for m in self._plan.owners[part.kind].lifecycle.moves)

    def advance(self, until: datetime) -> None:
        while self.turns and (turn := min(self.turns.values())) <= until:
            self._now = max(self._now, turn)
            self.settle([part for part, at in self.turns.items() if at == turn])
        self._now = max(self._now, until)

    def apply(self, change: Change) -> bool:
        """False if a clock has made the change impossible, or it is an extension that the engine would refuse."""
        self.advance(change.at)
        part = change.part
        if part.table == "units":
            self._drop(part)
            return True
        row = self._row(part) or self._list_again(part)
        if change.extension:
            clock, due = change.extension
            reading, kept = clock.read(self._scope(row)), clock.kept_by(row)
            if not kept or reading.state is ClockState.STOPPED or (reading.due and due <= reading.due):
                return False
            self._put(part, Row(row, **{CLOCKS_MARK: {**row[CLOCKS_MARK], clock.name: clock.extend(kept, due)}}))
        elif change.status != row["status"]:
            if (
                part in self._moved_by_clock
                and change.is_move
                and not self.can_move(part, row["status"], change.status)
            ):
                return False
            self._moved_by_clock.discard(part)
            self._put(part, Row(row, status=change.status, since=self._stamp()))
        self.logged.add(part)
        self.settle(self._affected_by(part))
        return True

    def settle(self, parts: Iterable[Part] | None = None) -> None:
        """Makes the timed moves that are due. As in the engine, the case's own come first."""
        waiting = dict.fromkeys(self._parts() if parts is None else parts)
        while waiting:
            del waiting[part := CASE if CASE in waiting else next(iter(waiting))]
            self.turns.pop(part, None)
            if not (whens := self._plan.whens.get(part.kind)) or not (row := self._row(part)):
                continue
            lifecycle = self._plan.owners[part.kind].lifecycle
            subject = _Subject(self._plan, self._file, self._scope(row), whens, row["status"])
            if lifecycle.settle(subject):
                self._put(part, Row(row, status=subject.status, since=self._stamp()))
                self._moved_by_clock.add(part)
                self.moves.append((part, subject.status))
                waiting |= dict.fromkeys(self._affected_by(part))
            elif not subject.case_has_ended():
                moves = lifecycle.by_itself.get(row["status"], ())
                turns = (move.when.next_turn(subject.scope) for move in moves if move.when and move.when in whens)
                if turn := min(filter(None, turns), default=None):
                    self.turns[part] = turn

    def runs(self) -> dict[Run, ClockReading]:
        """Every run of every clock, as it stands now or as it stopped."""
        runs = self._ended | dict(each for part in self._parts() for each in self._live(part))
        # There are no tables here, so dates that are read from one would be wrong.
        return {run: reading for run, reading in runs.items() if not self._workflow.clocks[run.clock].lookups}

    def _live(self, part: Part) -> Iterator[tuple[Run, ClockReading]]:
        row = self._row(part)
        for clock in self._plan.owners[part.kind].clocks if row and CLOCKS_MARK in row else ():
            assert row is not None
            if (reading := clock.read(self._scope(row))).state is not ClockState.STOPPED:
                yield Run(part, clock.name, reading.started), reading

    def _put(self, part: Part, row: Row) -> None:
        """Stores a row, with its clocks in step."""
        self._file.put(part.table, row)
        if part.table != "actions" and (part != CASE or self._plan.has_approvals):
            self._file.put(part.table, self._in_step(part, row))
        if part == CASE and row["status"] in self._workflow.case.lifecycle.ended:
            for each in self._parts()[1:]:
                self._put(each, self._file.row(each.kind, each.unit))

    def _in_step(self, part: Part, row: Row) -> Row:
        after = in_step(self._workflow, self._file.case, part.table, row)
        for clock in self._plan.owners[part.kind].clocks if after is not row else ():
            if clock.kept_by(after) != clock.kept_by(row):
                reading = clock.read(self._scope(after, after if part == CASE else None))
                run = Run(part, clock.name, reading.started)
                # With `from`, a fresh run has the same start as the last. One that was overdue is not forgotten.
                if reading.state is ClockState.STOPPED and not self._ended.get(run, ClockReading()).overdue:
                    self._ended[run] = reading
        return after

    def _drop(self, part: Part) -> None:
        for kind in (kind for kind, per in self._workflow.per.items() if per == part.kind):
            self._file.actions.pop(row_key(kind, part.unit), None)
            if row := self._file.conditions.pop(row_key(kind, part.unit), None):
                self._in_step(Part("conditions", kind, part.unit), Row(row, status="dropped", since=self._stamp()))
                self._moved_by_clock.discard(Part("conditions", kind, part.unit))
        self._list(part.kind, [unit for unit in units_of(self._file.case, part.kind) if unit != part.unit])
        self.settle()

    def _list_again(self, part: Part) -> Row:
        field = self._workflow.per[part.kind]
        self._list(field, [*units_of(self._file.case, field), str(part.unit)])
        kinds = [kind for kind, per in self._workflow.per.items() if per == field and kind in self._plan.followed]
        self._add_rows((kind, part.unit) for kind in kinds)
        self.settle(part_of(self._workflow, kind, part.unit) for kind in kinds)
        return self._file.row(part.kind, part.unit)

    def _list(self, field: str, units: list[str]) -> None:
        self._file.case = Row(self._file.case, **{field: self._workflow.case.fields[field].read(units)})

    def _add_rows(self, rows: Iterable[tuple[str, str | None]]) -> None:
        case = self._file.case["id"]
        for kind, unit in rows:
            part = part_of(self._workflow, kind, unit)
            values = new_row(part.table, case, kind, self._stamp()) | ({} if unit is None else {"unit": unit})
            self._put(part, Row(values, id=part.id_in(case)))

    def _affected_by(self, part: Part) -> list[Part]:
        return self._parts() if part == CASE or part.kind in self._plan.waited_for else [part]

    def _parts(self) -> list[Part]:
        return [CASE, *(Part("conditions", row["kind"], row.get("unit")) for row in self._file.conditions.values())]

    def _row(self, part: Part) -> Row | None:
        if part == CASE:
            return self._file.case
        return (self._file.actions if part.table == "actions" else self._file.conditions).get(row_key(*part[1:]))

    def _scope(self, row: Row, case: Row | None = None) -> Scope:
        return Scope(_NO_ROWS, self._now, case or self._file.case, row=row, since=row["since"], condition=row)

    def _stamp(self) -> str:
        return self._workflow.calendar.stamp(self._now)


@dataclass(slots=True)
class _Subject:
    """Answers the machines' guards as far as a log can. It holds no evidence, and no amendments."""

    plan: Plan
    file: CaseFile
    scope: Scope
    whens: list[Expression]
    status: str

    def holds(self, when: Expression) -> bool:
        return when in self.whens and when.run(self.scope) is True

    def after_is_met(self) -> bool:
        workflow, row = self.plan.workflow, self.scope.row
        assert row is not None
        return not gate.unmet(workflow, Files.of(self.file), self.file, workflow.condition_of(row).after, row)

    def case_is_approved(self) -> bool:
        return bool(self.file.case["status"] == APPROVED)

    def case_has_ended(self) -> bool:
        return self.file.case["status"] in self.plan.workflow.case.lifecycle.ended

    def applies(self) -> bool:
        return self.status != NOT_APPLICABLE

    def _no(self) -> bool:
        return False

    gate_is_open = evidence_has_expired = evidence_fails = rests_on_amended_field = case_awaits_approval = _no
