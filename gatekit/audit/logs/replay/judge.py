"""Judges each start on the steps that bear on its gate, in its own case and in those that it is linked to."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from functools import cached_property, lru_cache, partial
from itertools import pairwise

from gatekit.audit.logs.analysis.cases import CaseAuditor
from gatekit.audit.logs.analysis.details import Details
from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.analysis.meanings import Meaning
from gatekit.audit.logs.analysis.verdicts import ranks_of, verdict_on
from gatekit.audit.logs.findings import LogFinding, OverdueClock
from gatekit.audit.logs.readers.phases import Phase
from gatekit.audit.logs.replay.gaps import Gap, Gaps
from gatekit.audit.logs.replay.gates import RANKS, CaseGate, Links, links_of
from gatekit.audit.logs.replay.plan import Plan
from gatekit.audit.logs.replay.steps import CASE, DROPPED, Part, Point, Step, Steps
from gatekit.audit.logs.replay.timeline import Timeline
from gatekit.model.problems import listed, quote
from gatekit.model.text import reference_key
from gatekit.model.units import row_key
from gatekit.model.workflow import Workflow

_BEFORE_ALL = Point(-math.inf)
_LINKED_CASES_REMEMBERED = 4096


class Replay:
    def __init__(self, workflow: Workflow, history: History, details: Details, auditor: CaseAuditor) -> None:
        details.finish()
        self._plan, self._workflow, self._history, self._details = Plan(workflow), workflow, history, details
        self._steps, self._file_order = Steps(workflow, history, details, auditor), auditor.file_order
        self._linked = lru_cache(_LINKED_CASES_REMEMBERED)(self._timeline)
        self._gaps = Gaps()
        self._overdue: list[OverdueClock] = []
        self.has_run_a_clock = False

    def judge(self, cases: Iterable[str]) -> tuple[int, dict[int, LogFinding]]:
        """How many starts there are, and the early ones by their events."""
        starts, found = 0, dict[int, LogFinding]()
        for count, early in map(self._judge, cases):
            starts += count
            found |= early
        return starts, found

    def overdue(self) -> list[OverdueClock]:
        return sorted(self._overdue, key=lambda clock: clock.reading.due or date.max)

    def warnings(self) -> Iterator[str]:
        return self._gaps.warnings(self._plan, self._details)

    def notes(self) -> Iterator[str]:
        columns = self._workflow.spec.log.columns
        if named := {**columns.fields, **({"agreed dates": columns.due} if columns.due else {})}:
            yield f"Read {listed(f'{name} from {quote(heading)}' for name, heading in named.items())}."
        if self.has_run_a_clock:
            last_day = self._workflow.calendar.day_of(datetime.fromtimestamp(self._details.end, UTC))
            yield f"Clocks ran until the log's last event, on {last_day}."

    def _judge(self, case: str) -> tuple[int, dict[int, LogFinding]]:
        timeline = self._timeline(case)
        self._overdue += timeline.overdue
        self.has_run_a_clock |= timeline.has_run_a_clock
        alike: dict[tuple[Part, Links], list[Step]] = {}
        for step in timeline.starts:
            assert step.starts is not None
            requires = self._workflow.actions[step.starts.kind].requires
            links = links_of(case, requires, partial(self._leads_to, case, step))
            alike.setdefault((step.starts, links), []).append(step)
        found = (each for gate, starts in alike.items() for each in self._early(case, timeline, *gate, starts))
        return len(timeline.starts), dict(found)

    def _timeline(self, case: str) -> Timeline:
        return Timeline(self._plan, self._details, self._gaps, case, self._steps.of(case), self._file_order)

    def _leads_to(self, own: str, start: Step, case: str, field: str) -> str | None:
        given = self._details.link_on(start.event, field) if case == own else None
        given = given or self._details.value(case, field, start.latest.at)
        if given is None:
            if not self._workflow.case.fields[field].optional:
                self._gaps.note(Gap.NO_LINK, f"{field} of {case}")
            return None
        other: str = given if given in self._history.cases else self._by_reference.get(reference_key(given)) or given
        if other == case:
            self._gaps.note(Gap.LINK_TO_ITSELF, case)
            return None
        if other not in self._history.cases:
            self._gaps.note(Gap.NO_LINKED_CASE, other)
        return other

    @cached_property
    def _by_reference(self) -> dict[str, str | None]:
        """Each case by its id as the engine would match it, unless two are alike."""
        cases: dict[str, str | None] = {}
        for case in self._history.cases:
            key = reference_key(case)
            cases[key] = None if key in cases else case
        return cases

    def _units_of(self, case: str, field: str) -> list[str]:
        if case not in self._history.cases:
            return ["?"]
        if not (units := self._details.units_of(case, field)):
            self._gaps.note(Gap.NO_UNITS, f"{field} of {case}")
        return units

    def _early(
        self, case: str, timeline: Timeline, action: Part, links: Links, starts: list[Step]
    ) -> Iterator[tuple[int, LogFinding]]:
        gate = CaseGate(self._workflow, case, action, links, self._units_of)
        effects = self._effects(gate, case, timeline, starts)
        steps, judged = sorted(effects, key=lambda step: step.earliest), set(starts)
        meanings = tuple(
            Meaning("", Phase.COMPLETE, False, gate if step in judged else None, *effects[step]) for step in steps
        )
        for early in verdict_on(meanings, _ranks(steps)).early:
            start, opener = steps[early.start], None if early.opener is None else steps[early.opener].occurrence
            blockers = [*map(gate.named, early.blocked_by)]
            names = tuple(
                row_key(part.kind, part.unit) if each == case and part != CASE else part.id_in(each)
                for each, part in blockers
            )
            kinds = tuple(dict.fromkeys("linked " * (each != case) + (part.kind or "case") for each, part in blockers))
            yield (
                start.event,
                LogFinding(case, action.kind, names, early.definite, start.occurrence, opener, action.unit, kinds),
            )

    def _effects(
        self, gate: CaseGate, case: str, timeline: Timeline, starts: list[Step]
    ) -> dict[Step, tuple[int, int]]:
        """The bits that each step sets and unsets."""
        first, unknown = (Step(_BEFORE_ALL, _BEFORE_ALL, starts[0].occurrence) for _ in range(2))
        effects = dict.fromkeys([first, *starts], (0, 0))

        def add(step: Step, each: str, part: Part, status: str) -> None:
            (clears, reopens), more = effects.get(step, (0, 0)), gate.effect(each, part, status)
            effects[step] = clears | more[0], reopens | more[1]

        for each, part in gate.places:
            if each not in self._history.cases:
                # Nothing is known of it, so it may have stood either way. Two steps that tie say that.
                if part.table != "units":
                    add(first, each, part, RANKS[part.table][-1])
                    add(unknown, each, part, RANKS[part.table][0])
                continue
            if part == CASE:
                add(first, each, part, self._plan.first_status)
            elif part.table == "units" and self._details.is_own:
                add(first, each, part, DROPPED)  # Until the row that adds it.
            for step in (timeline if each == case else self._linked(each)).steps_of.get(part, ()):
                add(step, each, part, step.statuses[part])
        return effects


def _ranks(steps: list[Step]) -> tuple[int, ...] | None:
    """The rank of each step's two ends, or None if their order is known."""
    if all(earlier.latest < later.earliest for earlier, later in pairwise(steps)):
        return None
    ends = [end for step in steps for end in (step.earliest, step.latest)]
    return ranks_of(ends)
