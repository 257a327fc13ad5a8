"""The things that people could do before a suspect call, limited to those that could bear on it."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterator
from random import Random

from gatekit.audit.routes import built_ins, effects
from gatekit.audit.routes.arguments import Args, Focus, candidates, citations, goals_of, other_values
from gatekit.audit.routes.calling import by_anyone, perform
from gatekit.audit.routes.progress import Progress
from gatekit.audit.routes.slicing import LARGE, MOST_WATCHED, Slice, is_large
from gatekit.audit.routes.state import State
from gatekit.audit.routes.suspects import Suspect
from gatekit.audit.routes.ways import spans, turns, waited_for, with_clocks
from gatekit.model.clocks import ClockState
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import APPROVED, OPEN, REFERRED_BACK, SUSPENDED
from gatekit.model.problems import Fault
from gatekit.model.requirements import Group
from gatekit.model.tables import Record
from gatekit.model.tools import Effect, Tool
from gatekit.synthesis.solver import Goal, goal, slots, solve

# A move's cost, and where it leads if it can be made.
Move = tuple[int, State | None]


class Moves:
    """For one suspect and one case."""

    def __init__(self, progress: Progress, suspect: Suspect, part: Slice, case_id: str, root: State) -> None:
        self.progress, self.target, self.workflow = progress, progress.target, progress.workflow
        self.suspect, self.part, self.case_id, self.root = suspect, part, case_id, root
        self.focus = Focus(case_id, part.conditions, part.actions)
        self.tool = self.workflow.tools[suspect.tool]

    def after(self, state: State) -> Iterator[Move]:
        """The moves from a state, made only as they are asked for, and the likeliest first."""
        groups = [
            self._open(state),
            self._run_clocks(state),
            self._link(state),
            self._other_case(state),
            self._decide(state),
            self._set_case(state),
            self._file(state),
        ]
        groups.insert(1 if self.rows_lacking(state) else len(groups), self._help(state))
        return itertools.chain(
            *groups, self._add_condition(state), self._act(state), self._amend(state), self._wait(state)
        )

    def rows_lacking(self, state: State) -> list[str]:
        """The tables in which the suspect call would find nothing to update."""
        return [
            effect.table
            for effect in self.tool.effects
            if effect.verb == "update" and effect.table in self.part.tables
            if not any(self._would_update(state, effect, row) for row in state.world.scan(effect.table))
        ]

    @functools.cached_property
    def needs_changed_row(self) -> bool:
        """Whether the suspect call wants a row in some later state, so that making one is not enough."""
        return any(
            check.that.fields_of(*self.part.tables) - {"id"} and "[" in check.that.text for check in self.tool.checks
        )

    def _would_update(self, state: State, effect: Effect, row: Record) -> bool:
        if effect.where or not (effect.id and effect.id.expression):
            return not effect.where or effect.where.fixed.matches(row)
        # The other arguments are unknown, so a check is false only if this row makes it so.
        scope = Scope(state.view, state.now, args=dict.fromkeys(effect.id.expression.fields_of("args"), row["id"]))
        about_it = (check.that for check in self.tool.checks if check.that.fields_of(effect.table))
        return all(that.fields_of("actor") or that.run(scope) is not False for that in about_it)

    def _open(self, state: State) -> Iterator[Move]:
        progress, case_id = self.progress, self.case_id
        for kind in self.part.conditions:
            within_reach = state is self.root or not is_large(self.workflow, kind)
            if not state.is_ready(case_id, kind) and within_reach:
                effort = self.target.effort
                met = progress.meet_for(state, case_id, kind)
                self.target.effort = effort if state is self.root else self.target.effort
                yield 2, met
        if len(in_bulk := self._decided_in_bulk) > 1 and state is self.root:
            # One call decides them all, so the others must be in order for it to get through.
            others = Group(tuple(kind for kind in in_bulk if kind != self.suspect.subject))
            yield 2, progress.meet(state, case_id, others, waiving=False) if len(in_bulk) <= LARGE else None
        for kind in (kind for kind in self.part.actions if not state.is_open(case_id, kind)):
            if not is_large(self.workflow, kind):
                yield 2, progress.open_gate(state, case_id, kind)
                yield 3, progress.open_gate(state, case_id, kind, waiving=False)
            elif state is self.root and not self.has_shortcut:
                yield from self.open_large(kind)

    def others_cleared(self, state: State) -> bool:
        others = (kind for kind in self._decided_in_bulk if kind != self.suspect.subject)
        return all(state.row(self.case_id, kind)["status"] in self.workflow.cleared for kind in others)

    @functools.cached_property
    def _decided_in_bulk(self) -> list[str]:
        """The conditions that the suspect call decides in bulk."""
        in_bulk = any(effect.where for effect in effects.writing(self.tool, "conditions"))
        kinds = self.workflow.conditions if in_bulk else ()
        return [kind for kind in kinds if effects.statuses_set(self.workflow, self.tool, kind)]

    @functools.cached_property
    def has_shortcut(self) -> bool:
        """Whether another breach might supply the row that a large gate would otherwise be opened for."""
        creators = (tool for tool in self.part.helpers if any(effect.verb == "create" for effect in tool.effects))
        large = any(is_large(self.workflow, kind) for kind in self.part.actions)
        return large and any(("gate", tool.name) in self.target.unenforced for tool in creators)

    def open_large(self, *actions: str) -> Iterator[Move]:
        """Opens the large gates from the root. It is done once for all suspects, so none is charged for it."""
        for kind in (kind for kind in actions if is_large(self.workflow, kind)):
            effort = self.target.effort
            opened = self.progress.open_every_gate(self.root, self.case_id).get(kind)
            self.target.effort = effort
            yield 2, opened

    def _decide(self, state: State) -> Iterator[Move]:
        for action in self.part.actions if self.suspect.operation == "start" else ():
            if action == self.suspect.subject and state.is_open(self.case_id, action):
                yield 1, self._reopen(state, action)
        for kind in self.part.conditions:
            row, condition = state.row(self.case_id, kind), self.workflow.conditions[kind]
            for (source, status), roles in condition.by_call.items():
                if source == row["status"] != status:
                    yield 1, self.progress.decide(state, self.case_id, kind, status)
                if source == row["status"] and status == REFERRED_BACK and kind == self.part.conditions[0]:
                    # This leaves documents attached, for a tool that cites none or a role that may not overrule.
                    for cited, actor in itertools.product(citations(state, self.focus)[:1], sorted(roles)):
                        args = next(built_ins.decisions(self.workflow, row["id"], status, cited))
                        yield 1, perform(state, self.focus, Actor(actor, actor), "set_condition", args)

    def _reopen(self, state: State, action: str) -> State | None:
        """Closes an open gate by taking back as few of its conditions as will do."""
        group = self.workflow.actions[action].requires
        essential = set(waited_for(self.workflow, group, essential=True))
        for kind in sorted(group.kinds(), key=lambda kind: kind not in essential):
            row = state.row(self.case_id, kind) if kind in self.workflow.conditions else None
            if row and row["status"] in self.workflow.cleared:
                tries = (self.progress.decide(state, self.case_id, kind, to) for to in (OPEN, REFERRED_BACK))
                state = next(filter(None, tries), state)
                if not state.is_open(self.case_id, action):
                    return state
        return None

    def _set_case(self, state: State) -> Iterator[Move]:
        status = state.file(self.case_id).case["status"]
        any_status = self.suspect.tool == "set_case" or self.part.reads("case", "cases")
        any_status |= any(clock.kinds is None for clock in self.part.clocks)
        for source, dest in self.workflow.case.by_call:
            if source == status and (any_status or dest == APPROVED or (dest == SUSPENDED and self.part.actions)):
                yield 1, built_ins.set_case(state, self.case_id, dest)

    def _file(self, state: State) -> Iterator[Move]:
        if "conditions" not in effects.tables_written(self.workflow, self.tool) and self.tool.name != "review_evidence":
            return
        own = [[actor] for actor in self.target.callers(self.tool.name)] if self.suspect.rule == "four_eyes" else []
        for kind, filers in itertools.product(self.part.conditions[:3], own or [self.progress.filers]):
            filed = self.progress.file_evidence(state, self.case_id, kind, filers)
            yield 1, filed and filed[0]
        for filers in own or [self.progress.filers]:
            filed = built_ins.file(state, self.case_id, "letter", [built_ins.ANY_TEXT], filers)
            yield 1, filed and filed[0]

    def _add_condition(self, state: State) -> Iterator[Move]:
        wanted = self.suspect.operation == "start" or (self.suspect.operation == "use" and self.part.conditions)
        if wanted and (args := self.added_condition_args(state)):
            yield 1, by_anyone(state, self.focus, self.target.callers("add_condition"), "add_condition", args)

    def added_condition_args(self, state: State) -> Args | None:
        blocks = [
            state.row(self.case_id, kind)["id"] for kind in (self.part.actions or tuple(self.workflow.actions))[:1]
        ]
        args = {"case_id": self.case_id, "condition_id": f"{self.case_id}:added", "title": "One more condition"}
        return {**args, "blocks": blocks} if blocks else None

    def _help(self, state: State) -> Iterator[Move]:
        for tool in self.part.helpers:
            starts = effects.actions_started(self.workflow, tool.name)
            shut = bool(starts) and not any(state.is_open(self.case_id, kind) for kind in starts)
            for actor in self.target.callers(tool.name):
                helped = False
                for variants in candidates(state, self.focus, tool, actor):
                    # Another date will not get it through a shut gate.
                    for args in itertools.islice(variants, 1 if shut else None):
                        after = perform(state, self.focus, actor, tool.name, args)
                        yield 1, after
                        if after and (shut or after.breaches == state.breaches):
                            helped = True
                            break
                if helped and not self.part.reads("actor"):
                    break

    @functools.cached_property
    def _repoints(self) -> bool:
        moves_a_row = any(effect.verb == "update" and "case_id" in effect.values for effect in self.tool.effects)
        moves_a_row |= self.suspect.operation == "relink" or (self.tool.built_in and self.tool.name == "move_document")
        return moves_a_row or sum(declared.name == "case" for declared in self.tool.params.values()) > 1

    def has_other_case(self, state: State) -> bool:
        """Whether the suspect call could point a row at a case opened for the purpose."""
        if not self._repoints:
            return False
        linked = [state.file(self.case_id).case[link] for link in self.workflow.links]
        return any(case["id"] not in linked for case in state.world.scan("cases")[len(self.root.world.scan("cases")) :])

    def _run_clocks(self, state: State) -> Iterator[Move]:
        """Starts each clock that matters, and lets it run out."""
        read = {name for each in self.part.expressions for name in each.clocks}
        for clock in self.part.clocks:
            row = state.clocked(self.case_id, clock)[0]
            reading = state.reading(clock, row)
            if reading.started is None and state is self.root:
                if clock.kinds is None:
                    started = (self.progress.take_case_to(state, self.case_id, each) for each in sorted(clock.runs_in))
                    yield 2, next(filter(None, started), None)
                else:
                    yield 2, next(self.progress.take_to(state, self.case_id, row["kind"], sorted(clock.runs_in)), None)
            elif reading.state is ClockState.RUNNING and reading.due and not reading.overdue and clock.name in read:
                yield 2, state.wait_until(self.workflow.calendar.end_of(reading.due))

    def _link(self, state: State) -> Iterator[Move]:
        """Makes the case wait for another."""
        for link in self.workflow.links:
            if state.file(self.case_id).case[link] is None and (linked := built_ins.link(state, self.case_id, link)):
                yield 2, linked[0]
                yield 3, self.progress.approve(*linked)

    def only_work_creates(self, table: str) -> bool:
        creators = (tool for tool in self.part.helpers if any(e.verb == "create" for e in effects.writing(tool, table)))
        return all(effects.actions_started(self.workflow, tool.name) for tool in creators)

    def _other_case(self, state: State) -> Iterator[Move]:
        if self._repoints and not self.has_other_case(state) and not self.rows_lacking(state):
            opened = built_ins.open_case(state)
            yield 1, opened and (self.progress.approve(*opened) or opened[0])

    def _act(self, state: State) -> Iterator[Move]:
        for kind in self.part.actions:
            # Once it is released, a role that could not have released it may add work.
            yield 1, built_ins.release(state, self.case_id, kind)
            if self.part.reads("actions"):
                yield 2, self.progress.complete(state, self.case_id, kind)

    def _amend(self, state: State) -> Iterator[Move]:
        case, fields = state.file(self.case_id).case, self.workflow.case.fields
        own = {name: declared for name, declared in fields.items() if declared.name != "case"}
        for goals, tool in self._about_the_case():
            params = {name: each for name, each in tool.params.items() if each.name not in ("case", "id", "ids")}
            args = {name: next(iter(other_values(each, name, None, state)), None) for name, each in params.items()}
            actor = next(iter(self.target.callers(tool.name)), Actor("", ""))
            scope = Scope(state.view, state.now, amended := dict(case), args=args, actor=actor)
            self.target.effort += 4
            solve(goals, [*slots("case", own), *slots("args", params)], scope, Random(0))
            if changed := {name: amended[name] for name in own if amended[name] != case[name]}:
                yield 1, built_ins.amend(state, self.case_id, changed)

    def _about_the_case(self) -> Iterator[tuple[list[Goal], Tool]]:
        """Sets of expressions that a case with other fields might make true."""
        workflow = self.workflow
        for tool in (self.tool, *self.part.helpers):
            goals = goals_of(workflow, tool.name, self.suspect.rule if tool is self.tool else "")
            if any(each.that.fields_of("case") - {"id", "status"} for each in goals):
                yield goals, tool
        groups = [workflow.requirements[kind] for kind in (*self.part.conditions, *self.part.actions)]
        kinds = dict.fromkeys([*self.part.conditions, *(kind for g in groups for kind in waited_for(workflow, g))])
        tests = [
            test for kind in kinds if kind in workflow.conditions and (test := workflow.conditions[kind].applies_if)
        ]
        for test, form in itertools.product(tests[:MOST_WATCHED], ("{}", "not ({})")):
            with contextlib.suppress(Fault):
                yield [goal(workflow, form.format(test))], workflow.tools["get_case"]

    def _wait(self, state: State) -> Iterator[Move]:
        timed = [move.when for each in self.workflow.lifecycles.values() for move in each.moves if move.when]
        clocked = [each for each in self.part.expressions if effects.mentions(each, "now", "today") or each.clocks]
        if (timed or clocked or self.workflow.moves_unprompted) and state.now == self.root.now:
            lengths = spans(with_clocks(self.workflow, [*timed, *clocked]))
            yield from ((3, state.wait(span)) for span in (lengths if timed or clocked else lengths[-1:]))
            yield from ((3, later) for later in itertools.islice(turns(state, self.case_id), 3 if timed else 0))
