"""A row that moves by itself, and the calls that bear on it from roles that do not decide it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Hashable, Iterator
from datetime import timedelta
from typing import Any

from gatekit.audit.routes import built_ins, effects
from gatekit.audit.routes.arguments import NOTE, Args, Focus, candidates, dated, other_values
from gatekit.audit.routes.calling import perform
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import State
from gatekit.audit.routes.suspects import CASE
from gatekit.audit.routes.ways import lengths, with_clocks
from gatekit.core.rows import Row
from gatekit.model.expressions import Actor, Expression
from gatekit.model.tables import CLOCKS_MARK, LIFECYCLE_TABLES
from gatekit.model.tools import Tool
from gatekit.model.values import Type
from gatekit.model.workflow import Case, Condition

_MOST_CHOICES = 8


class Watched:
    """The case or one of its conditions, with all that some expressions about it read."""

    def __init__(
        self, search: Search, owner: Case | Condition, tests: list[Expression], also: frozenset[str] = frozenset()
    ) -> None:
        self.search, self.target, self.owner = search, search.target, owner
        self.workflow = workflow = search.target.workflow
        self.kind = owner.kind if isinstance(owner, Condition) else None
        self.subject = self.kind or CASE
        self.deciders = owner.decided_by | also
        entitled = self.deciders | (owner.waived_by if isinstance(owner, Condition) else frozenset())
        # Where nobody decides it, the timed move is the only way, and overrides nobody.
        self.outsiders = [role for role in workflow.roles if role not in entitled] if self.deciders else []
        self.expressions = with_clocks(workflow, tests)
        self.clocks = [workflow.clocks[name] for name in sorted({n for each in self.expressions for n in each.clocks})]
        reads = sorted({read for each in self.expressions for read in each.reads})
        self.fields = [name for record, name in reads if record in ("case", "cases") and name in workflow.case.fields]
        self.tables = list(dict.fromkeys(record for record, _ in reads if record in workflow.tables))
        named = [each for each in effects.constants(self.expressions) if each in workflow.conditions]
        self.conditions = list(dict.fromkeys(filter(None, [self.kind, *named])))
        follows_case = ("case", "status") in reads or any(clock.kinds is None for clock in self.clocks)
        self.follows_case = self.kind is None or follows_case
        self.case_id, self.opened = "", self.target.start

    def fresh(self, *, approved: bool) -> State | None:
        """A case whose dates are today's, so that no time has run. Failing that, any case."""
        progress, start = self.search.progress, self.target.start
        dates = {name: each for name in self.fields if (each := self.workflow.case.fields[name]).is_date}
        opened = built_ins.open_case(start, {name: dated(each, start, timedelta()) for name, each in dates.items()})
        if not (opened := opened or next(((state, case_id) for _, state, case_id in self.search.roots[::-1]), None)):
            return None
        self.opened, self.case_id = opened
        state = progress.approve(*opened) if approved else self.opened
        return state and (progress.meet_for(state, self.case_id, self.kind) if approved and self.kind else state)

    def row(self, state: State) -> Row:
        return state.row(self.case_id, self.kind) if self.kind else state.file(self.case_id).case

    def take_to(self, state: State, status: str) -> State | None:
        if self.kind:
            return next(self.search.progress.take_to(state, self.case_id, self.kind, [status]), None)
        return self.search.progress.take_case_to(state, self.case_id, status)

    def was_set(self, state: State) -> bool:
        """Whether a call gave the row the status that it has. The role that made it was then entitled to."""
        row = self.row(state)
        changes = (change for each in state.since(self.opened) if each.event for change in each.event["changes"])
        own = [change for change in changes if change["id"] == row["id"] and not change["auto"]]
        return any(
            change["after"].get("status") == row["status"] != (change["before"] or row)["status"] for change in own
        )

    def was_decided(self, state: State, met: Collection[str]) -> bool:
        """Whether the state's call cleared the row anew on documents, which is a decision of its own."""
        row = self.row(state)
        return (
            state.parent is not None
            and row["status"] in met
            and row.get("evidence") != self.row(state.parent).get("evidence")
        )


class Outsiders:
    """The calls that some roles may make, of those that could change what happens to a watched row."""

    def __init__(self, watched: Watched, roles: list[str]) -> None:
        self.watched, self.target, self.workflow = watched, watched.target, watched.workflow
        self.actors = [Actor(role, role) for role in roles]

    @property
    def can_act(self) -> bool:
        watched, workflow = self.watched, self.workflow
        entitled = [roles for kind in watched.conditions for roles in workflow.conditions[kind].by_call.values()]
        entitled += workflow.case.by_call.values() if watched.follows_case else ()
        entitled += [workflow.case.decided_by] if watched.fields or self._extends else ()
        entitled += [tool.roles for tool in self._tools]
        return any(actor.role in roles for actor in self.actors for roles in entitled)

    @functools.cached_property
    def _extends(self) -> bool:
        """A clock of the case is extended by the case's deciders, who may have no say in the condition."""
        return self.watched.kind is not None and any(clock.kinds is None for clock in self.watched.clocks)

    @functools.cached_property
    def _tools(self) -> list[Tool]:
        """Those that write a table that is read. Work that has passed the gate may rightly stop a lapse."""
        workflow, tables = self.workflow, set(self.watched.tables) - LIFECYCLE_TABLES
        return [
            tool
            for tool in workflow.tools.values()
            if not effects.actions_started(workflow, tool.name)
            if tables.intersection(effects.tables_written(workflow, tool))
            or (not tool.built_in and set(self.watched.fields).intersection(effects.fields_amended(workflow, tool)))
            or (not tool.built_in and any(effects.statuses_set(workflow, tool, k) for k in self.watched.conditions))
        ]

    def successes(self, state: State) -> Iterator[State]:
        focus = Focus(self.watched.case_id, tuple(self.watched.conditions))
        for actor in self.actors:
            for tool, args in self._tries(state, focus, actor):
                if after := perform(state, focus, actor, tool, args):
                    yield after

    def _tries(self, state: State, focus: Focus, actor: Actor) -> Iterator[tuple[str, Args]]:
        watched, workflow, case = self.watched, self.workflow, state.file(focus.case_id).case
        for kind in watched.conditions:
            row = state.row(case["id"], kind)
            for (source, dest), roles in workflow.conditions[kind].by_call.items():
                if source == row["status"] != dest and actor.role in roles:
                    yield from (("set_condition", args) for args in built_ins.decisions(workflow, row["id"], dest, []))
        for (source, dest), roles in workflow.case.by_call.items() if watched.follows_case else ():
            if source == case["status"] != dest and actor.role in roles:
                args = {"case_id": case["id"], "status": dest}
                yield from (("set_case", each) for each in (args, args | NOTE))
        for name in watched.fields if actor.role in workflow.case.decided_by else ():
            declared = workflow.case.fields[name]
            for value in [*self._extremes(declared, state), *other_values(declared, name, case[name], state)[:3]]:
                yield "amend_case", {"case_id": case["id"], "fields": {name: value}}
        for clock in watched.clocks if self._extends else ():
            if clock.kinds is None and (due := state.reading(clock, case).due):
                yield "set_clock", built_ins.extension(case, clock, due)
        for tool in (tool for tool in self._tools if actor.role in tool.roles):
            for variants in itertools.islice(candidates(state, focus, tool, actor), _MOST_CHOICES):
                for n, args in enumerate(variants):
                    yield tool.name, args
                    for name in args if n == 0 else ():
                        extremes = self._extremes(tool.params[name], state)
                        yield from ((tool.name, args | {name: value}) for value in extremes)

    def _extremes(self, declared: Type, state: State) -> list[Any]:
        """Values that could use up the time allowed, or add to it."""
        if not declared.is_date:
            return [0, 1000] if declared.name in ("integer", "number") else []
        allowed = min(sum(lengths(self.watched.expressions), timedelta(2)), timedelta(20_000))
        return [dated(declared, state, shift) for shift in (-allowed, timedelta(-4000), timedelta(), timedelta(400))]

    def summary(self, state: State) -> Hashable:
        """Equal for two states that have the same future, as far as the watched row goes."""
        watched = self.watched
        rows = [state.file(watched.case_id).case, *(state.row(watched.case_id, kind) for kind in watched.conditions)]
        kept = [[row.get(name) for name in ("status", "since", CLOCKS_MARK, *watched.fields)] for row in rows]
        tables = [list(state.world.scan(table)) for table in watched.tables if table not in LIFECYCLE_TABLES]
        # Time that the deciders have had is in none of the rows, so the way here matters too.
        waits = [
            watched.row(each.parent)["status"] for each in state.since(watched.opened) if each.parent and not each.event
        ]
        return state.now, repr((kept, tables, waits))
