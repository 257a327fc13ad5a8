"""A case's events, as what each does to its conditions, its actions, its units and itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gatekit.audit.logs.analysis.cases import CaseAuditor
from gatekit.audit.logs.analysis.details import Details, Units
from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.analysis.meanings import Meaning
from gatekit.audit.logs.findings import Occurrence
from gatekit.audit.logs.readers.phases import Phase
from gatekit.model.lifecycles import BLOCKED, COMPLETED, OPEN, SATISFIED
from gatekit.model.units import row_key
from gatekit.model.workflow import Workflow

LISTED, DROPPED = "listed", "dropped"


class Part(NamedTuple):
    """Something in a case that has a status. In the table `units`, the kind is the case's list."""

    table: str
    kind: str = ""
    unit: str | None = None

    def id_in(self, case: str) -> str:
        return f"{case}:{row_key(self.kind, self.unit)}" if self.kind else case


CASE = Part("cases")


class Point(NamedTuple):
    """A place in time. A clock acts ahead of whatever is logged at the same instant."""

    at: float
    order: int = 0
    just_after: bool = False


@dataclass(eq=False, slots=True)
class Step:
    """Something that happened between two points."""

    earliest: Point
    latest: Point
    occurrence: Occurrence
    statuses: dict[Part, str] = field(default_factory=dict)
    starts: Part | None = None
    event: int = -1
    """Its index in the `History`, if it was logged."""


def part_of(workflow: Workflow, kind: str, unit: str | None) -> Part:
    return Part("actions" if kind in workflow.actions else "conditions", kind, unit)


def owner(workflow: Workflow, name: str, units: Mapping[str, str]) -> Part:
    """What a key of `sets` or `extends` means, on a row with these units."""
    return CASE if name == "case" else Part("conditions", name, units.get(workflow.per.get(name, "")))


class Steps:
    def __init__(self, workflow: Workflow, history: History, details: Details, auditor: CaseAuditor) -> None:
        self._workflow, self._history, self._details, self._auditor = workflow, history, details, auditor
        self._activities = workflow.spec.log.activities

    def of(self, case: str) -> list[Step]:
        """In order of when each can first have happened."""
        # A `complete` belongs only to a `start` on the same unit.
        by_units: dict[Units, list[int]] = {}
        for event in self._history.cases.get(case, ()):
            spec = self._activities[self._history.meanings[event].activity]
            own = self._workflow.per.get(spec.starts or "")
            by_units.setdefault(tuple(each for each in self._details.units[event] if each[0] == own), []).append(event)
        steps = [self._step(case, *each) for events in by_units.values() for each in self._auditor.paired(events)]
        # A unit that was dropped is listed again by any other mapped event on it.
        dropped = {part for step in steps for part in step.statuses if part.table == "units"}
        if self._details.is_own:
            dropped |= {Part("units", *each) for step in steps for each in self._details.units[step.event]}
        if dropped:
            for step in steps:
                for part in dropped.intersection(Part("units", *each) for each in self._details.units[step.event]):
                    step.statuses.setdefault(part, LISTED)
        return sorted(steps, key=lambda step: (step.earliest, step.event))

    def _step(self, case: str, event: int, meaning: Meaning) -> Step:
        history, workflow, units = self._history, self._workflow, dict(self._details.units[event])
        if self._auditor.file_order:
            earliest = latest = Point(history.written[event], event)
        else:
            earliest, latest = Point(history.earliest[event]), Point(history.latest[event])
        step = Step(earliest, latest, history.occurrence(event), event=event)
        if meaning.starts:
            (step.starts,) = self._parts(case, [meaning.starts.action], units)
        if meaning.phase is Phase.COMPLETE:
            spec = self._activities[meaning.activity]
            for kinds, status in ((spec.clears, SATISFIED), (spec.reopens, OPEN), ([spec.starts or ""], COMPLETED)):
                for part in self._parts(case, kinds, units):
                    step.statuses[part] = (COMPLETED if part.table == "actions" else status).text
            step.statuses |= {owner(workflow, name, units): status for name, status in spec.sets.items()}
            if spec.drops:
                step.statuses[Part("units", spec.drops, units[spec.drops])] = DROPPED
                for part in self._parts(case, [kind for kind, per in workflow.per.items() if per == spec.drops], units):
                    step.statuses[part] = (BLOCKED if part.table == "actions" else OPEN).text
        return step

    def _parts(self, case: str, kinds: Sequence[str], units: Mapping[str, str]) -> Iterator[Part]:
        for kind in filter(None, kinds):
            per = self._workflow.per.get(kind)
            for unit in [None] if per is None else [units[per]] if per in units else self._details.units_of(case, per):
                yield part_of(self._workflow, kind, unit)
