"""Looks for a short run of calls that commits a suspect's breach.

It is a best-first search whose moves are whole tasks, such as opening a gate, so its depth does not
grow with the number of conditions. A state is dropped unless it makes some pair of facts true for the
first time (width 2, in the terms of classical planning), so the number of states is polynomial.
"""

from __future__ import annotations

import functools
import heapq
import itertools
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace

from gatekit.audit.routes import built_ins
from gatekit.audit.routes.arguments import Args, candidates, citations, other_values
from gatekit.audit.routes.calling import perform
from gatekit.audit.routes.moves import Move, Moves
from gatekit.audit.routes.progress import Progress
from gatekit.audit.routes.slicing import Slice
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.suspects import Suspect
from gatekit.core import gate
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import WAIVED

# What one search may spend, in calls on a small case. Each search that fails halves it for the next
# suspect of that rule and tool, since those tend to fail for the same reason.
EFFORT = 12_000
"""Limit on the calls, roughly, in the search for one suspected route. The route is reported as a warning."""
LEAST_EFFORT = 300
"""Limit on the calls in such a search, once many like it have failed. The route is reported as a warning."""
_MOST_CASES = 20
"""Limit on the cases of a scenario that a search starts from. A route may be reported only as a warning."""
# So that a witness leans on another breach only when it has to.
_COST_OF_A_BREACH = 6


class Search:
    def __init__(self, target: AuditTarget) -> None:
        self.target, self.progress = target, Progress(target)
        self._allowance: dict[tuple[str, str], int] = {}

    @functools.cached_property
    def roots(self) -> list[tuple[int, State, str]]:
        """Where a search may begin: the cases that are there, and a new one. Each has its cost."""
        start = self.target.start
        roots = [(0, start, str(case["id"])) for case in start.world.scan("cases")[:_MOST_CASES]]
        if opened := built_ins.open_case(start):
            state, case_id = opened
            cost = 5 if roots else 0
            if approved := self.progress.approve(state, case_id):
                roots.append((cost, approved, case_id))
            roots.append((cost + 2, state, case_id))
        return roots

    @functools.cached_property
    def honest(self) -> Search:
        """A search of the same world in which every rule is enforced."""
        return (
            Search(AuditTarget(self.target.workflow, frozenset(), self.target.scenario))
            if self.target.unenforced
            else self
        )

    def find(self, suspect: Suspect, shows: Callable[[State], object] | None = None) -> State | None:
        """A state whose last call is to the suspect's tool, and shows its breach or whatever `shows` wants."""
        shows = shows or suspect.shown_by
        if suspect.tool == "open_case":
            return next(filter(shows, self._openings()), None)
        part, queue = Slice.of(self.target.workflow, suspect), _Queue()
        for cost, root, case_id in self.roots:
            case = _CaseSearch(Moves(self.progress, suspect, part, case_id, root))
            queue.add(cost + case.estimate(root), _Task(case, root, cost))
            if case.moves.has_shortcut:
                last_resort = _Task(case, root, cost, case.moves.open_large(*part.actions))
                queue.add(cost + 2 * _COST_OF_A_BREACH, last_resort)
        key = (suspect.rule, suspect.tool)
        allowance = self._allowance.get(key, EFFORT)
        limit = self.target.effort + allowance
        while queue and self.target.effort < limit:
            if found := queue.advance(shows):
                return found
        self._allowance[key] = max(allowance // 2, LEAST_EFFORT)
        return None

    def _openings(self) -> Iterator[State]:
        start = self.target.start
        args = built_ins.opening(start)
        return filter(None, (start.call(actor, "open_case", args) for actor in self.target.callers("open_case")))


@dataclass
class _Task:
    """A state to look at, the moves that remain from it, or the suspect calls to try in it."""

    case: _CaseSearch
    state: State
    cost: int
    moves: Iterator[Move] | None = None
    attempts: Iterator[State] | None = None


class _Queue:
    """The most promising task first, and of equals the deepest. Moves are made one at a time, as they are costly."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, int, _Task]] = []
        self._order = itertools.count()

    def __bool__(self) -> bool:
        return bool(self._heap)

    def add(self, rank: int, task: _Task) -> None:
        heapq.heappush(self._heap, (rank, -task.cost, next(self._order), task))

    def advance(self, shows: Callable[[State], object]) -> State | None:
        rank, *_, task = self._heap[0]
        case, state = task.case, task.state
        if task.moves and (move := next(task.moves, None)):
            cost, after = move
            if after and after is not state:
                penalty = 0 if case.moves.has_shortcut else _COST_OF_A_BREACH
                cost += task.cost + penalty * (after.breaches - state.breaches)
                self.add(cost + case.estimate(after), _Task(case, after, cost))
            return None
        heapq.heappop(self._heap)
        if task.attempts:
            return next(filter(shows, task.attempts), None)
        if task.moves is None and case.is_novel(state):
            self.add(
                rank + case.is_unlikely(state) + 4 * case.shows_little(state),
                replace(task, attempts=case.attempts(state)),
            )
            self.add(rank, replace(task, moves=case.moves.after(state)))
        return None


class _CaseSearch:
    """What the search knows about the states that it has reached from one root."""

    def __init__(self, moves: Moves) -> None:
        self.moves, self.suspect, self.case_id = moves, moves.suspect, moves.case_id
        self.target, self.workflow = moves.target, moves.workflow
        self._numbers: dict[Hashable, int] = {}
        self._pairs: set[tuple[int, int]] = set()

    def estimate(self, state: State) -> int:
        """Roughly what is left to pay before the suspect call can succeed."""
        suspect, cost = self.suspect, 0
        if suspect.operation == "clear":
            cost += 2 * (not state.is_ready(self.case_id, suspect.subject))
        for clock in self.moves.part.clocks if suspect.tool == "set_clock" else ():
            # A rule that reads the clock most likely bars a late extension.
            if any(clock.name in each.clocks for each in self.moves.part.expressions):
                cost += 5 * (not any(state.reading(clock, row).overdue for row in state.clocked(self.case_id, clock)))
        if suspect.operation == "relink":
            cost += 2 * (state.file(self.case_id).case[suspect.subject] is None)
        shut = bool(actions := self.moves.part.actions) and not state.is_open(self.case_id, actions[0])
        for table in dict.fromkeys(self.moves.rows_lacking(state)):
            cost += 1
            if not state.world.scan(table):
                must_open = shut and self.moves.only_work_creates(table)
                cost += self.moves.needs_changed_row + 2 * must_open
                shut = shut and not must_open
        if suspect.operation == "start":
            return cost + (not shut and not self.moves.has_other_case(state))
        return cost + 2 * (shut and (suspect.operation == "release" or suspect.tool == "attempt_action"))

    def is_unlikely(self, state: State) -> bool:
        """Whether the suspect call would meet an open gate.

        A call can break an open gate: by closing it, or by a date past its evidence. Those are tried later.
        """
        starts = self.suspect.operation == "start" and not self.moves.has_other_case(state)
        return starts and state.is_open(self.case_id, self.suspect.subject)

    def shows_little(self, state: State) -> bool:
        """Filling an empty link is the same breach as changing one, but a weaker witness: it lifts no requirement."""
        return self.suspect.operation == "relink" and state.file(self.case_id).case[self.suspect.subject] is None

    def is_novel(self, state: State) -> bool:
        facts = sorted({self._numbers.setdefault(fact, len(self._numbers)) for fact in self._facts(state)})
        known = len(self._pairs)
        self._pairs.update(itertools.combinations_with_replacement(facts, 2))
        self.target.effort += 1 + len(facts) ** 2 // 2000
        return len(self._pairs) > known

    def _facts(self, state: State) -> Iterator[Hashable]:
        part, file = self.moves.part, state.file(self.case_id)
        yield "time", state.now
        yield "cases", len(state.world.scan("cases"))
        yield "case", *(repr(value) for name, value in file.case.items() if name != "since")
        for clock in part.clocks:
            for row in state.clocked(self.case_id, clock):
                reading = state.reading(clock, row)
                yield "clock", clock.name, row["id"], reading.state, reading.started is None, reading.overdue
        for kind in part.actions:
            row = state.row(self.case_id, kind)
            blockers = gate.blocked_by(self.workflow, state.view, row)
            yield "action", kind, row["status"], bool(blockers), self.case_id in blockers
            yield "blockers", kind, len(blockers), *blockers[:2]
        for kind in part.conditions:
            row, ready = state.row(self.case_id, kind), state.is_ready(self.case_id, kind)
            rejecters = tuple(each["role"] for each in row.get("rejected", ()))[:1]
            yield "condition", kind, row["status"], ready, rejecters, *_described(state, row["evidence"])
        if part.conditions:
            yield "conditions", len(file.conditions), self.moves.others_cleared(state)
            yield "documents", *_described(state, next(iter(citations(state, self.moves.focus)), []))
        for table in part.tables:
            fields = self.workflow.tables[table].own_fields
            names = [name for name, declared in fields.items() if not declared.is_date]
            rows = [row for row in state.world.scan(table) if row is not self.moves.root.world.get(table, row["id"])]
            yield "rows", table, min(len(rows), 4 if part.reads(table) else 1)
            yield from ((table, *(repr(row.get(name)) for name in names)) for row in rows)

    @functools.cached_property
    def _callers(self) -> list[Actor]:
        """The role to name comes first: one with no right if that is the breach, and otherwise one with it."""
        suspect, workflow, tool = self.suspect, self.workflow, self.moves.tool
        actors, entitled = self.target.callers(tool.name), tool.roles
        if suspect.operation == "clear":
            entitled = workflow.conditions[suspect.subject].decided_by
        elif suspect.operation in ("start", "release"):
            entitled = workflow.actions[suspect.subject].released_by
        if suspect.rule == "role":
            return sorted(
                actors if tool.built_in else actors[::-1], key=lambda actor: actor.role in entitled & tool.roles
            )
        return sorted(actors, key=lambda actor: (actor.role not in tool.roles, actor.role not in entitled))

    def attempts(self, state: State) -> Iterator[State]:
        """The calls to the suspect's tool that succeed from here."""
        tool, focus = self.moves.tool, self.moves.focus
        for actor in self._callers:
            for args in self._arguments(state, actor):
                if after := perform(state, focus, actor, tool.name, args):
                    yield after

    def _arguments(self, state: State, actor: Actor) -> Iterator[Args]:
        moves, file = self.moves, state.file(self.case_id)
        if moves.tool.name == "set_condition":
            yield from self._decisions(state)
        elif moves.tool.name == "amend_case":
            for name, declared in self.workflow.case.fields.items():
                for value in other_values(declared, name, file.case[name], state)[:3]:
                    yield {"case_id": self.case_id, "fields": {name: value}}
            yield {"case_id": self.case_id, "fields": {}}
        elif moves.tool.built_in and moves.tool.name == "set_clock":
            for clock in moves.part.clocks:
                for row in state.clocked(self.case_id, clock):
                    if due := state.reading(clock, row).due:
                        yield built_ins.extension(row, clock, due)
        elif moves.tool.name == "add_condition":
            yield from filter(None, [moves.added_condition_args(state)])
        else:
            for variants in candidates(state, moves.focus, moves.tool, actor, self.suspect.rule):
                yield from variants

    def _decisions(self, state: State) -> Iterator[Args]:
        workflow = self.workflow
        statuses = list(workflow.lifecycles["condition"].statuses)
        keys = [*self.moves.part.conditions, *state.file(self.case_id).added]
        if self.suspect.operation == "clear":
            if not state.is_ready(self.case_id, self.suspect.subject):
                return
            clearing = workflow.cleared - (set() if self.suspect.rule == "role" else {WAIVED})
            keys, statuses = [self.suspect.subject], [each for each in statuses if each in clearing]
        cited = citations(state, self.moves.focus)
        for row, status in itertools.product((state.row(self.case_id, key) for key in keys), statuses):
            if (row["status"], status) in workflow.condition_of(row).by_call:
                for documents in [[]] if status == WAIVED else [*cited, []]:
                    yield from built_ins.decisions(workflow, row["id"], status, documents)


def _described(state: State, documents: list[str]) -> list[tuple[str, str]]:
    rows = (state.world.get("documents", each) for each in documents[:1])
    return [(row["filename"], row["added_by"]) for row in rows if row]
