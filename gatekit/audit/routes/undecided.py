"""Timed moves that a role with no say in a row can bring on or put off, by calls that are each allowed.

A `when` stands in for a decision: a condition is deemed because its deciders let their time pass, and an approval
lapses because they did not renew it. Here the other roles make a few calls of their own, and the engine shows what
time then does to the row.
"""

from __future__ import annotations

import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from gatekit.audit.routes.outsiders import Outsiders, Watched
from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import State, witnessed
from gatekit.audit.routes.stuck import possible_moves, reachable
from gatekit.audit.routes.suspects import CASE
from gatekit.audit.routes.ways import lengths, turns
from gatekit.model.dates import Days, read_stamp
from gatekit.model.lifecycles import APPROVED, NOT_APPLICABLE, STATUSES, Move
from gatekit.model.problems import listed
from gatekit.model.workflow import Case, Condition

EFFORT = 2_000
"""Limit on the calls, roughly, in the search for such a witness, for each row and role. Nothing is reported."""
_MOST_CALLS = 3
"""Limit on the calls in a witness that hurries or puts off a timed transition. Nothing is reported."""

# Given the state after a call, the state that shows the harm, if there is one.
Harm = Callable[[State], State | None]


def undecided(search: Search) -> Iterator[RouteFinding]:
    workflow = search.target.workflow
    owners: list[Case | Condition] = [workflow.case, *workflow.conditions.values()]
    for owner in owners:
        met = frozenset([APPROVED]) if isinstance(owner, Case) else workflow.cleared
        timed = [move for move in owner.lifecycle.moves if move.when]
        leading_in = [move for move in timed if move.source not in met and reachable([move.dest], _ends(timed)) & met]
        leading_out = [move for move in timed if move.source in met and move.dest not in met]
        found = [
            _Clearance(search, owner, met, leading_in).finding() if leading_in else None,
            _lifted(search, owner) if isinstance(owner, Condition) else None,
            _extension(search, owner, met, leading_out) if leading_out else None,
        ]
        yield from filter(None, found)


def _ends(moves: list[Move]) -> list[tuple[str, str]]:
    return [(move.source, move.dest) for move in moves]


def _explore(outsiders: Outsiders, starts: list[tuple[State, Harm]], pause: timedelta | None = None) -> State | None:
    """Breadth first, so that a witness has no call that it does not need. `pause` may come between two calls."""
    target = outsiders.target
    limit = target.effort + EFFORT * (1 + len(target.workflow.conditions) // 40)
    queue = deque((state, harm, 1) for state, harm in starts)
    seen = {outsiders.summary(state) for state, _ in starts}
    while queue and target.effort < limit:
        state, harm, calls = queue.popleft()
        for after in outsiders.successes(state):
            if (summary := outsiders.summary(after)) in seen:
                continue
            seen.add(summary)
            if shown := harm(after):
                return shown
            if calls < _MOST_CALLS:
                queue += [(each, harm, calls + 1) for each in (after, *([after.wait(pause)] if pause else []))]
    return None


def _by_outsiders(
    watched: Watched, starts: Callable[[], list[tuple[State, Harm]]], pause: timedelta | None = None
) -> tuple[State, str] | None:
    """The harm, and the roles that did it. Each role tries alone, and then they all try together."""
    able = [role for role in watched.outsiders if Outsiders(watched, [role]).can_act]
    begun = starts() if able else []
    for roles in [*([role] for role in able), *([able] * (len(able) > 1))]:
        if shown := _explore(Outsiders(watched, roles), begun, pause):
            return shown, listed(roles if len(roles) == 1 else _callers(shown, [state for state, _ in begun], roles))
    return None


def _callers(shown: State, starts: list[State], roles: list[str]) -> list[str]:
    start = max((state for state in starts if shown.follows(state)), key=lambda state: state.length)
    return [role for role in roles if any(each.step and each.step.actor.role == role for each in shown.since(start))]


class _Clearance:
    """A row that is cleared or approved by itself, when its deciders have had next to no time to decide."""

    def __init__(self, search: Search, owner: Case | Condition, met: frozenset[str], moves: list[Move]) -> None:
        self.watched = Watched(search, owner, [move.when for move in moves if move.when])
        self.owner, self.met, self.moves = owner, met, moves
        self.allowed = sorted(lengths(self.watched.expressions))
        self.least = min([timedelta(1), *(span / 2 for span in self.allowed)])

    @functools.cached_property
    def before_deciders(self) -> set[str]:
        """The statuses in which time counts against the deciders, and they can act.

        While a condition is merely open, nobody has asked them for anything, unless that is where its time runs.
        """
        owner, deciders = self.owner, self.watched.deciders
        running = {move.source for move in self.moves} | {s for clock in self.watched.clocks for s in clock.runs_in}
        idle = set(STATUSES["condition"]) - running if isinstance(owner, Condition) else set()
        acts = {source for (source, dest), roles in owner.by_call.items() if roles & deciders and dest != source}
        return acts - idle - self.met

    def finding(self) -> RouteFinding | None:
        watched = self.watched
        starts = functools.cache(self._starts)
        # A call that clears it on the spot is the plainer witness.
        found = _by_outsiders(watched, lambda: [(state, self._at_once) for state in starts()])
        found = found or _by_outsiders(watched, lambda: [(state, self._in_time) for state in starts()])
        if not found:
            return None
        (state, who), deciders = found, listed(sorted(watched.deciders), "or")
        row = watched.row(state)
        deed = "get a case approved" if isinstance(self.owner, Case) else f"clear {watched.subject}"
        message = f"{who} can {deed}, which is for {deciders} to decide. "
        message += f"It becomes {row['status']} by itself before they have had their time."
        fix = (
            f"Count the time from when it comes before {deciders}, with 'since' or a clock that has no 'from', "
            "and give them a move out of each status in which it waits."
        )
        finding = warning(watched.target.source, "undecided_clearance", None, watched.subject, message, fix)
        return witnessed(finding, state, f"{row['id']} is {row['status']}, and no {deciders} decided it.")

    def _starts(self) -> list[State]:
        """The row in each status that it can wait in, both newly and long after the case was opened."""
        watched, moves = self.watched, possible_moves(self.owner)
        if not (fresh := watched.fresh(approved=isinstance(self.owner, Condition))):
            return []
        sources = {move.source for move in self.moves}
        onward = [ends for ends in moves if ends[0] not in self.met]
        statuses = [s for s in self.owner.lifecycle.statuses if s not in self.met and reachable([s], onward) & sources]
        placed = list(filter(None, (watched.take_to(fresh, status) for status in statuses)))
        ages = dict.fromkeys([*(Days(span.days + 2) for span in self.allowed[-1:]), Days(400), Days(4000)])
        states = [*placed, *(state.wait(age) for age in ages for state in placed)]
        return [s for s in states if watched.row(s)["status"] not in self.met and not self._in_time(s)]

    def _at_once(self, state: State) -> State | None:
        status = self.watched.row(state)["status"]
        by_itself = any(move.dest == status for move in self.moves) and not self.watched.was_set(state)
        return state if status in self.met and by_itself and self._time_had(state) < self.least else None

    def _in_time(self, state: State) -> State | None:
        for later in itertools.chain([state], turns(state, self.watched.case_id)):
            self.watched.target.effort += 1
            if self.watched.row(later)["status"] in self.met:
                return self._at_once(later)
        return None

    def _time_had(self, state: State) -> timedelta:
        """How long the row has been before its deciders."""
        had, watched = timedelta(), self.watched
        for each in (each for each in state.since(watched.opened) if each.step and each.step.wait):
            assert each.parent is not None
            moments = [each.parent, *(s for s in turns(each.parent, watched.case_id) if s.now < each.now), each]
            for early, late in itertools.pairwise(moments):
                before, after = watched.row(early), watched.row(late)
                ended = late.now if before["status"] == after["status"] else read_stamp(after["since"])
                had += (ended - early.now) * (before["status"] in self.before_deciders)
        return had


def _lifted(search: Search, condition: Condition) -> RouteFinding | None:
    """A condition that stops applying because of a row that somebody else wrote.

    The case's deciders have a say in this, since what they approve is what the conditions are imposed on.
    """
    if condition.applies_if is None:
        return None
    watched = Watched(search, condition, [condition.applies_if], also=search.target.workflow.case.decided_by)

    def harm(state: State) -> State | None:
        return state if watched.row(state)["status"] == NOT_APPLICABLE else None

    def starts() -> list[tuple[State, Harm]]:
        fresh = watched.fresh(approved=False)
        return [(fresh, harm)] if fresh and not harm(fresh) else []

    if not (watched.tables and (found := _by_outsiders(watched, starts))):
        return None
    (state, who), deciders = found, listed(sorted(watched.deciders), "or")
    message = f"{who} can clear {watched.subject}, which is for {deciders} to decide: it stops applying."
    fix = f"Let its 'applies_if' read only what {deciders} may write."
    finding = warning(watched.target.source, "undecided_clearance", None, watched.subject, message, fix)
    return witnessed(finding, state, f"{watched.row(state)['id']} is not_applicable, and no {deciders} decided it.")


def _extension(search: Search, owner: Case | Condition, met: frozenset[str], moves: list[Move]) -> RouteFinding | None:
    """An approval or a clearance that outlives the time at which it would have ended."""
    watched = Watched(search, owner, [move.when for move in moves if move.when])
    # Long enough to hold a working day, so that a pause or a fresh start shows.
    quarters = (
        timedelta(minutes=span / timedelta(minutes=4)) for span in lengths(watched.expressions) if span < Days(28)
    )
    pause = min([Days(7), *quarters])

    def outlives(end: datetime, state: State) -> State | None:
        watched.target.effort += 1
        later = state.wait_until(end) if state.now < end else state
        return later if watched.row(later)["status"] in met and not watched.was_decided(state, met) else None

    def starts() -> list[tuple[State, Harm]]:
        found: list[tuple[State, Harm]] = []
        fresh = watched.fresh(approved=True)
        for status in dict.fromkeys(move.source for move in moves):
            if fresh and (placed := watched.take_to(fresh, status)):
                state = placed.wait(pause)
                ends = (s.now for s in turns(state, watched.case_id) if watched.row(s)["status"] not in met)
                if watched.row(state)["status"] in met and (end := next(ends, None)):
                    found.append((state, functools.partial(outlives, end)))
        return found

    if not (found := _by_outsiders(watched, starts, pause)):
        return None
    (state, who), deciders = found, listed(sorted(watched.deciders), "or")
    row, what = watched.row(state), "a case" if watched.subject == CASE else watched.subject
    message = f"{who} can keep {what} {row['status']} after its time has run out, which is for {deciders} to decide."
    fix = f"Leave to {deciders} each call that pauses, restarts or re-dates that time, or let a clock run through them."
    finding = warning(watched.target.source, "undecided_extension", None, watched.subject, message, fix)
    day = watched.target.workflow.calendar.day_of(state.now)
    return witnessed(finding, state, f"{row['id']} is still {row['status']} on {day}. Without those calls it is not.")
