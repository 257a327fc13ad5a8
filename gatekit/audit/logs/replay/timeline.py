"""One case's steps, with those that its clocks would have added.

Where the times leave the order of some events open, each order is followed as a course of its own. Where the courses
then disagree on a status, it is given as steps that tie, so whatever depends on it comes out uncertain.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

from gatekit.audit.logs import limits
from gatekit.audit.logs.analysis.details import Details
from gatekit.audit.logs.findings import Occurrence, OverdueClock
from gatekit.audit.logs.replay.course import Change, Course
from gatekit.audit.logs.replay.gaps import Gap, Gaps
from gatekit.audit.logs.replay.plan import Plan
from gatekit.audit.logs.replay.steps import DROPPED, Part, Point, Step, owner


class Timeline:
    def __init__(
        self, plan: Plan, details: Details, gaps: Gaps, case: str, steps: list[Step], file_order: bool
    ) -> None:
        self._plan, self._workflow, self._details, self._gaps = plan, plan.workflow, details, gaps
        self._case, self._file_order = case, file_order
        self.starts = [step for step in steps if step.starts]
        self.overdue: list[OverdueClock] = []
        self.has_run_a_clock = False
        self._added: list[Step] = []
        self._courses: list[Course] = []
        if steps and plan.followed:
            self._follow(steps)
        self.steps_of: dict[Part, list[Step]] = {}
        for step in (*steps, *self._added):
            for part in step.statuses:
                self.steps_of.setdefault(part, []).append(step)

    def _follow(self, steps: list[Step]) -> None:
        details, case = self._details, self._case
        fields = {
            name: declared.read(details.units_of(case, name)) if declared.of else details.value(case, name)
            for name, declared in self._workflow.case.fields.items()
        }
        opened = self._instant(steps[0])
        self._courses = [Course(self._plan, {**fields, "id": case}, opened)]
        self._courses[0].settle()
        self._note_moves(opened)
        for together in _overlapping(change for step in steps for change in self._changes(step)):
            self._advance(min(change.at for change in together))
            self._apply(together)
        self._advance(datetime.fromtimestamp(details.end, UTC))
        self._note_overdue()
        self._courses = []

    def _instant(self, step: Step) -> datetime:
        at = step.occurrence.at
        return self._workflow.calendar.instant(at.date() if step.occurrence.by_day else at)

    def _changes(self, step: Step) -> Iterator[Change]:
        workflow, at = self._workflow, self._instant(step)
        spec, units = workflow.spec.log.activities[step.occurrence.activity], dict(self._details.units[step.event])
        moved = [owner(workflow, name, units) for name in spec.sets]
        for part, status in step.statuses.items():
            if part.table == "units":
                if status == DROPPED:
                    yield Change(step, at, part, status)
            elif part.kind in self._plan.followed and not (spec.drops and workflow.per.get(part.kind) == spec.drops):
                yield Change(step, at, part, status, part in moved)
        if due := self._details.agreed.get(step.event):
            for name, clock in spec.extends.items():
                yield Change(step, at, owner(workflow, name, units), extension=(workflow.clocks[clock], due))

    def _advance(self, until: datetime) -> None:
        while turn := min((min(each.turns.values()) for each in self._courses if each.turns), default=None):
            if turn > until:
                break
            for course in self._courses:
                course.advance(turn)
            self._note_moves(turn)
        for course in self._courses:
            course.advance(until)

    def _note_moves(self, at: datetime) -> None:
        parts = [part for course in self._courses for part, _ in course.moves]
        for course in self._courses:
            course.moves.clear()
        self._state(parts, Point(at.timestamp(), -1), Occurrence(at.astimezone(self._workflow.calendar.zone), False))

    def _state(self, parts: Iterable[Part], point: Point, occurrence: Occurrence) -> None:
        """Says how these parts stand at a point: one step for each status that they have in some course."""
        for part in dict.fromkeys(parts):
            for status in dict.fromkeys(course.status(part) for course in self._courses):
                self._added.append(Step(point, point, occurrence, {part: status}))

    def _apply(self, together: list[Change]) -> None:
        by_part: dict[Part, list[Change]] = {}
        for change in together:
            by_part.setdefault(change.part, []).append(change)
        groups = [*by_part.values()]
        unsettled = [part for part, changes in by_part.items() if len(changes) > 1 or len(self._courses) > 1]
        # Parts bear on each other only through timed moves. Both ways round, each comes before each other.
        both_ways = len({change.step for change in together}) > 1 < len(groups) and any(self._plan.whens.values())
        outcomes = _Outcomes()
        backwards = self._in_turn([each.fork() for each in self._courses], groups[::-1], outcomes) if both_ways else []
        self._courses = self._distinct([*self._in_turn(self._courses, groups, outcomes), *backwards])

        for (step, part), statuses in outcomes.kept.items():
            self._gaps.note(Gap.IMPOSSIBLE_MOVE, f"row {step.occurrence.row}")
            if (step, part) in outcomes.made:
                self._added += (Step(step.earliest, step.latest, step.occurrence, {part: each}) for each in statuses)
            else:
                del step.statuses[part]
        for step in outcomes.refused - outcomes.extended:
            self._gaps.note(Gap.IMPOSSIBLE_EXTENSION, f"row {step.occurrence.row}")
        for step, part, status in outcomes.timed:
            unsettled.append(part)
            if not self._file_order:
                self._added.append(Step(step.earliest, step.latest, step.occurrence, {part: status}))
        last = max((change.step for change in together), key=lambda step: step.latest)
        rows = (part for part in unsettled if part.table != "units")
        self._state(rows, last.latest._replace(just_after=True), last.occurrence)

    def _in_turn(self, courses: list[Course], groups: Sequence[list[Change]], outcomes: _Outcomes) -> list[Course]:
        for changes in groups:
            choices = [(course, self._likeliest_orders(course, changes)) for course in courses]
            if sum(len(orders) for _, orders in choices) > limits.COURSES:
                self._gaps.note(Gap.TOO_MANY_ORDERS, self._case)
                choices = [(course, [orders[n % len(orders)]]) for n, (course, orders) in enumerate(choices)]
            courses = []
            for course, orders in choices:
                for fork, order in zip([course, *(course.fork() for _ in orders[1:])], orders, strict=True):
                    courses.append(fork)
                    for change in order:
                        outcomes.apply(fork, change)
            courses = self._distinct(courses)
        return courses

    def _likeliest_orders(self, course: Course, changes: list[Change]) -> list[list[Change]]:
        """Of the orders that the times allow, those with the fewest moves that the lifecycle lacks."""
        if len(changes) == 1:
            return [changes]
        orders = [*islice(_orders(changes), limits.ORDERS + 1)] if len(changes) <= limits.ORDERS else [changes]
        if max(len(orders), len(changes)) > limits.ORDERS:
            self._gaps.note(Gap.TOO_MANY_ORDERS, self._case)
        faults = [_faults(course, order) for order in orders]
        fewest = min(faults)
        return [order for order, count in zip(orders, faults, strict=True) if count == fewest]

    def _distinct(self, courses: list[Course]) -> list[Course]:
        kept: list[Course] = []
        for course in courses:
            if not any(map(course.same_as, kept)):
                kept.append(course)
        if len(kept) > limits.COURSES:
            self._gaps.note(Gap.TOO_MANY_ORDERS, self._case)
        return kept[: limits.COURSES]

    def _note_overdue(self) -> None:
        runs = [course.runs() for course in self._courses]
        self.has_run_a_clock = any(runs)
        # For each course, the clocks that were overdue in it, whenever they started.
        late = [{run[:2] for run, reading in each.items() if reading.overdue} for each in runs]
        found = {}
        for each in runs:
            for run, reading in each.items():
                if reading.due is None:
                    self._gaps.note(Gap.NO_DUE_DATE, f"{run.clock} of {run.part.id_in(self._case)}")
                elif reading.overdue and run not in found:
                    definite = all(run[:2] in clocks for clocks in late)
                    found[run] = OverdueClock(self._case, run.clock, run.part.id_in(self._case), reading, definite)
        self.overdue = [*found.values()]


class _Outcomes:
    """What some changes came to, over all the courses."""

    def __init__(self) -> None:
        self.made: set[tuple[Step, Part]] = set()
        self.kept: dict[tuple[Step, Part], dict[str, None]] = {}
        """The statuses that a clock had given, and that a logged move could not change."""
        self.extended: set[Step] = set()
        self.refused: set[Step] = set()
        self.timed: dict[tuple[Step, Part, str], None] = {}
        """The timed moves that followed at once."""

    def apply(self, course: Course, change: Change) -> None:
        step, part, made = change.step, change.part, course.apply(change)
        if change.extension:
            (self.extended if made else self.refused).add(step)
        elif made:
            self.made.add((step, part))
        else:
            self.kept.setdefault((step, part), {})[course.status(part)] = None
        self.timed |= dict.fromkeys((step, *move) for move in course.moves)
        course.moves.clear()


def _overlapping(changes: Iterable[Change]) -> Iterator[list[Change]]:
    """Splits changes, which are in order of their earliest points, wherever all so far are surely over."""
    together: list[Change] = []
    reached = Point(0)
    for change in changes:
        if together and change.step.earliest > reached:
            yield together
            together = []
        reached = max(reached, change.step.latest) if together else change.step.latest
        together.append(change)
    if together:
        yield together


def _orders(changes: list[Change]) -> Iterator[list[Change]]:
    """Each order that the times allow. One event's own changes stay as they are, and repeats are not swapped."""
    if not changes:
        yield []
        return
    due, steps, alike = min(change.step.latest for change in changes), set(), set()
    for n, change in enumerate(changes):
        key = (change.step.earliest, change.step.latest, change.status, change.extension)
        if change.step.earliest <= due and change.step not in steps and key not in alike:
            alike.add(key)
            yield from ([change, *rest] for rest in _orders(changes[:n] + changes[n + 1 :]))
        steps.add(change.step)


def _faults(course: Course, order: list[Change]) -> int:
    part = order[0].part
    status, is_first, faults = course.status(part), part not in course.logged, 0
    for change in (each for each in order if each.status):
        # A row's first event may only name the status in which it begins.
        if change.is_move and not (is_first and change.status == status):
            faults += not course.can_move(part, status, change.status)
        status, is_first = change.status, False
    return faults
