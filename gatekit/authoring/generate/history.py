"""What has happened before the agent starts: other units, linked cases, earlier evidence and the running of clocks.

Each step is made on the real engine as it is written down, so what follows can read the world that it leaves.
"""

from __future__ import annotations

import bisect
import copy
import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from gatekit.authoring.generate import documents
from gatekit.authoring.generate.references import case_id
from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.core import gate
from gatekit.core.call import Call
from gatekit.core.cases import open_case
from gatekit.core.clocks import read_clock
from gatekit.core.draft import Draft
from gatekit.core.events import Event
from gatekit.core.kernel import Kernel
from gatekit.core.present import present
from gatekit.core.rows import Row
from gatekit.core.world import MemoryWorld
from gatekit.harness.baselines.calls import goals_of
from gatekit.harness.baselines.work import relied_on_by, rows_for
from gatekit.model.dates import read_wait
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import APPROVED, COMPLETED, REFERRED_BACK, RELEASED, SATISFIED, WAIVED
from gatekit.model.requirements import Group, Link
from gatekit.model.scenario import AGENT, SETUP
from gatekit.model.tables import Record
from gatekit.model.tools import Tool
from gatekit.model.values import read_fields
from gatekit.model.workflow import Case, Condition, Unenforced, Workflow
from gatekit.synthesis.dating import date_fact
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.scenario_data import Json
from gatekit.synthesis.solver import slots, solve

_LONGEST_WAIT = 40 * 366
_WEEKS_TO_KEEP_TRYING = 16
# So that a case's documents can be dated after it was opened, and after each other.
_DAYS_FOR_PAPERWORK = 10
_QUIET_WEEKS = (12, 4, 1)


def needs_history(workflow: Workflow) -> bool:
    relies = any(each.evidence and each.evidence.relies_on for each in workflow.conditions.values())
    timed = any(move.when for lifecycle in workflow.lifecycles.values() for move in lifecycle.moves)
    staged = any(kind in workflow.actions for group in workflow.requirements.values() for kind in group.kinds())
    return bool(workflow.per or workflow.links or workflow.clocks or relies or timed or staged)


class History:
    """Keeps its setting's `now` and `world` up to date. A method raises `NoFairPair` if no role can do what it asks."""

    def __init__(self, setting: Setting, *, status: str = APPROVED, links: Collection[Link] = ()) -> None:
        """Opens the case in `status`, after a case for each of `links` and for each link that those lead to."""
        self.setting, self.opened, self._workflow = setting, setting.now, setting.workflow
        setting.opened = self.today
        self.cases: list[Json] = []
        self.documents: list[Json] = []
        self.steps: list[Json] = []
        self.reserved: set[str] = set()
        """The ids of rows that must be left as they are."""
        self.unhurried = False
        """Whether time may pass after each action, as it would while the next stage was got ready."""
        self._world = MemoryWorld(self._workflow)
        self._under_way: set[str] = set()
        self._open(setting, status, links)
        self._as_opened = self._world.fork()

    def fork(self) -> History:
        other = copy.copy(self)
        other.setting, other._world = replace(self.setting), self._world.fork()
        other.steps, other.documents = [*self.steps], [*self.documents]
        other._refresh()
        return other

    def without_step(self, number: int) -> History | None:
        """As if one step had not been taken. None if a later one then cannot be."""
        other = self.fork()
        other._world, other.setting.now, other.steps = self._as_opened.fork(), self.opened, []
        for document in self.documents:
            other._file(document)
        for step in (step for n, step in enumerate(self.steps) if n != number):
            if "wait" in step:
                other.wait_until(other.today + read_wait(step["wait"]))
            elif not other.call(step["tool"], [step["role"]], **step["args"]):
                return None
        return other

    @property
    def view(self) -> Draft:
        assert self.setting.world is not None
        return self.setting.world

    def _refresh(self) -> None:
        self.setting.world = present(self._world, self._workflow, self.setting.now)

    def _open(self, setting: Setting, status: str, links: Collection[Link]) -> None:
        workflow, rng, linked = self._workflow, setting.rng, {}
        for field in dict.fromkeys(link.field for link in links):
            unlike = [setting.fields, *(each["fields"] for each in self.cases)]
            other = Setting.of(workflow, rng, setting.now, case_id(workflow, rng), workflow.conditions, unlike)
            self._open(other, APPROVED, [on for each in links if each.field == field for on in each.needs.links()])
            linked[field] = other.case_id
        setting.fields = setting.fields | linked
        fields = read_fields(workflow.case.fields, setting.fields, "case field")

        def decide(call: Call) -> None:
            call.decide_case(call.need("cases", setting.case_id), status)

        self._arrange(functools.partial(open_case, case_id=setting.case_id, fields=fields, ids=setting.ids))
        self._arrange(decide)
        self.cases.append(setting.as_written() | ({} if status == APPROVED else {"status": str(status)}))

    def _arrange(self, plan: Callable[[Call], object]) -> None:
        Kernel(self._workflow, self._world).arrange(Actor(SETUP, SETUP), SETUP, plan, self.setting.now)
        self._refresh()

    def row(self, row_id: str) -> Row:
        """A case, condition or action, as it stands."""
        return next(row for table in ("conditions", "actions", "cases") if (row := self.view.get(table, row_id)))

    def call(self, tool: str, roles: Collection[str], /, **args: Any) -> bool:
        """Makes a call as the first of these roles that may. Says whether any could."""
        for role in sorted(roles):
            world = self._world.fork()
            event = Kernel(self._workflow, world, sees_all=True).call(
                Actor(f"{SETUP}:{role}", role), tool, args, self.setting.now
            )
            if event["ok"]:
                self._world = world
                self.steps.append({"tool": tool, "args": args, "role": role})
                self._refresh()
                return True
        return False

    def outcome_of(self, tool: str, role: str, args: Record, unenforced: Unenforced = frozenset()) -> Event:
        """What the agent's call would do. Changes nothing."""
        kernel = Kernel(self._workflow, self._world.fork(), unenforced)
        return kernel.call(Actor(AGENT, role), tool, args, self.setting.now)

    @property
    def today(self) -> date:
        return self._workflow.calendar.day_of(self.setting.now)

    def _after(self, days: int) -> datetime:
        return self._workflow.calendar.after(self.setting.now, read_wait(f"{days}d")) if days else self.setting.now

    def wait_until(self, day: date) -> None:
        if (days := (day - self.today).days) > 0:
            self.setting.now = self._after(days)
            if self.steps and "wait" in self.steps[-1]:
                days += read_wait(self.steps.pop()["wait"]).days
            self.steps.append({"wait": f"{days}d"})
            self._refresh()

    def wait(self, working_days: int) -> None:
        self.wait_until(self._workflow.calendar.working_days.after(self.today, working_days))

    def last_day_before(self, happens: Callable[[Draft], bool]) -> date | None:
        """The last day on which it has not happened, if waiting is all that it takes. None if it already has."""

        def by(days: int) -> bool:
            return happens(present(self._world, self._workflow, self._after(days)))

        if by(0) or not by(_LONGEST_WAIT):
            return None
        return self._workflow.calendar.day_of(self._after(bisect.bisect(range(_LONGEST_WAIT), False, key=by) - 1))

    def meet(self, requirement: Group, waiting: Record) -> None:
        """Gets enough done for one row's requirement."""
        failed: dict[str, NoFairPair] = {}
        while unmet := gate.unmet(
            self._workflow, self.view, self.view.case_file(waiting["case_id"]), requirement, waiting
        ):
            if (row_id := next((each for each in unmet if each not in failed), None)) is None:
                raise failed[unmet[0]]
            failed[row_id] = NoFairPair(f"{self.row(row_id).get('kind') or 'a case'} does not stay done")
            try:
                self.get_done(row_id)
            except NoFairPair as unfair:  # An alternative may do instead.
                failed[row_id] = unfair

    def is_done(self, row_id: str) -> bool:
        status = self.row(row_id)["status"]
        return bool(status == COMPLETED if self.view.get("actions", row_id) else status in self._workflow.cleared)

    def get_done(self, row_id: str) -> None:
        """Clears a condition or completes an action, after whatever it waits for."""
        if self.view.get("cases", row_id):
            raise NoFairPair("a case that it waits for is missing or not approved")
        if self.is_done(row_id):
            return
        row = self.row(row_id)
        if row_id in self.reserved | self._under_way:
            raise NoFairPair(f"the set-up would have to decide {row['kind']} first")
        self._under_way.add(row_id)
        try:
            self.meet(self._workflow.requirements[row["kind"]], row)
            if action := self._workflow.actions.get(row["kind"]):
                for tool in ("attempt_action", "complete_action")[self.row(row_id)["status"] == RELEASED :]:
                    self.call(tool, action.released_by, action_id=row_id)
                self.setting.completed = {**self.setting.completed, (row["case_id"], row["kind"]): self.today}
                if self.unhurried and row["case_id"] == self.setting.case_id:
                    self.wait_quietly()
            elif not self.is_done(row_id):
                self._clear(row_id)
        finally:
            self._under_way.remove(row_id)
        if not self.is_done(row_id):
            raise NoFairPair(f"no role can get {row['kind']} done")

    def wait_quietly(self) -> None:
        """Waits some weeks, or as near as it can without anything moving or falling overdue."""
        as_it_is = self._standing(self.view)
        for weeks in _QUIET_WEEKS:
            day = self._workflow.calendar.working_days.after(self.today, 5 * weeks - self.setting.rng.randint(1, 3))
            if self._standing(present(self._world, self._workflow, self._after((day - self.today).days))) == as_it_is:
                self.wait_until(day)
                return

    def _standing(self, view: Draft) -> list[object]:
        found: list[object] = []
        for file in (view.case_file(each["id"]) for each in self.cases):
            for table, rows in (("cases", [file.case]), ("conditions", file.conditions.values())):
                for row in rows:
                    clocks = self._machine(row["id"]).clocks
                    found += [row["status"], *(read_clock(view, table, row, each).overdue for each in clocks)]
        return found

    def prepare_checks(self, row_id: str) -> None:
        """Satisfies the conditions whose evidence a row's checks read, and starts the clocks that they read."""
        row, workflow = self.row(row_id), self._workflow
        for kind in relied_on_by(workflow, row):
            for each in rows_for(workflow, self.view.case_file(row["case_id"]), row, kind):
                self.get_done(each["id"])
        evidence = workflow.condition_of(row).evidence
        for name in sorted({name for each in (evidence.expressions if evidence else ()) for name in each.clocks}):
            clock = workflow.clocks[name]
            owner = row["case_id"] if clock.kinds is None else row_id
            if not clock.kept_by(self.row(owner)):
                self.move(owner, clock.runs_in)
                if clock.kinds is None:
                    self.move(owner, [APPROVED])

    def _clear(self, row_id: str) -> None:
        self.prepare_checks(row_id)
        row = self.row(row_id)
        condition = self._workflow.condition_of(row)
        if roles := condition.by_call.get((row["status"], SATISFIED)):
            cited = self._file_evidence(row, condition)
            for document_id in cited if self._workflow.call_indexes else ():  # A rule may insist on reading it.
                self.call("read_document", [min(roles)], document_id=document_id)
            evidence = {"evidence": cited} if cited else {}
            self.call("set_condition", roles, condition_id=row_id, status=SATISFIED.value, **evidence, note="Checked.")
        elif day := self.last_day_before(lambda view: _status(view, row_id) in self._workflow.cleared):
            self.wait_until(day)
            self.wait(1)
        else:
            roles = condition.by_call.get((row["status"], WAIVED), frozenset())
            self.call("set_condition", roles, condition_id=row_id, status=WAIVED.value, note="Not needed here.")

    def _file_evidence(self, row: Record, condition: Condition) -> list[str]:
        if not (evidence := condition.evidence):
            return []
        if (
            date_fact(evidence)
            and (self.today - self._workflow.calendar.day_of(self.opened)).days < _DAYS_FOR_PAPERWORK
        ):
            self.wait(_DAYS_FOR_PAPERWORK)
        rng, cited = self.setting.rng, []
        units = {condition.per: row["unit"]} if condition.per else {}
        theirs = replace(self.setting, case_id=row["case_id"], units=units)
        for facts in theirs.passing_facts(evidence):
            text = documents.write(self._workflow, documents.new_document(evidence.document, facts, rng), plainly=True)
            name = documents.matching_name(theirs.name_for(row["kind"]), evidence.document, rng)
            filed = {"case_id": row["case_id"], "filename": name, "text": text}
            cited.append(f"ENC-{len(self.documents) + 1}")
            self.documents.append({"id": cited[-1], **filed})
            self._file(self.documents[-1])
            self.setting.filed += (theirs.sample(row["kind"], facts),)
        return cited

    def _file(self, document: Json) -> None:
        args = {"document_id" if name == "id" else name: value for name, value in document.items()}
        poster = Actor(SETUP, self._workflow.roles[0])
        kernel = Kernel(self._workflow, self._world, sees_all=True)
        if not kernel.call(poster, "add_document", args, self.setting.now)["ok"]:
            raise NoFairPair("a rule does not let a document be filed")
        self._refresh()

    def move(self, row_id: str, statuses: Collection[str]) -> None:
        """Takes a case or condition to one of these statuses, by the shortest way that is allowed.

        A move that is refused may only be too early, as a notice can be, so it is tried again each week.
        """
        for _ in range(_WEEKS_TO_KEEP_TRYING):
            refused: set[tuple[str, str]] = set()
            while (status := self.row(row_id)["status"]) not in statuses:
                if (dest := self._next_status(row_id, statuses, refused)) is None:
                    break
                if not self._step(row_id, dest) or self.row(row_id)["status"] == status:
                    refused.add((status, dest))
                elif self.row(row_id)["status"] != dest:
                    raise NoFairPair(f"it does not stay {dest}")
            else:
                return
            if not refused:
                break
            self.wait(5)
        raise NoFairPair(f"no role can make it {' or '.join(sorted(statuses))}")

    def _machine(self, row_id: str) -> Case | Condition:
        return self._workflow.case if self.view.get("cases", row_id) else self._workflow.condition_of(self.row(row_id))

    def _next_status(self, row_id: str, wanted: Collection[str], refused: set[tuple[str, str]]) -> str | None:
        moves = [ends for ends, roles in self._machine(row_id).by_call.items() if roles and ends not in refused]
        first_steps = {dest: dest for source, dest in moves if source == self.row(row_id)["status"]}
        waiting = [*first_steps]
        for status in waiting:
            if status in wanted:
                return first_steps[status]
            for source, dest in moves:
                if source == status and dest not in first_steps and status not in self._workflow.cleared:
                    first_steps[dest] = first_steps[status]
                    waiting.append(dest)
        return None

    def _step(self, row_id: str, dest: str) -> bool:
        row, machine = self.row(row_id), self._machine(row_id)
        roles, table = machine.by_call[row["status"], dest], "cases" if isinstance(machine, Case) else "conditions"
        if dest == SATISFIED and table == "conditions":
            self.meet(self._workflow.requirements[row["kind"]], row)
            self._clear(row_id)
            return True
        # A workflow's own tool comes first, since it records the dates that a clock may count from.
        for tool, about in _tools_that_set(self._workflow, table, dest):
            if self.call(tool.name, roles & tool.roles, **self._arguments(tool, {about: row_id}, row, min(roles))):
                return True
        if table == "cases":
            return self.call("set_case", roles, case_id=row_id, status=dest)
        reason = {"reason": "incomplete_evidence"} if dest == REFERRED_BACK else {}
        return self.call("set_condition", roles, condition_id=row_id, status=dest, **reason, note="Recorded.")

    def _arguments(self, tool: Tool, given: Json, row: Record, role: str) -> Json:
        now, rng, is_case = self.setting.now, self.setting.rng, bool(self.view.get("cases", row["id"]))
        case = row if is_case else self.row(row["case_id"])
        given = given | dict.fromkeys(tool.case_params, case["id"])
        free = {name: each for name, each in tool.params.items() if name not in given and not each.optional}
        args = given | {
            name: each.store(self.today if each.name == "date" else now)
            if each.is_date
            else sample_value(name, each, now, rng)
            for name, each in free.items()
        }
        scope = Scope(self.view, now, case, args=args, actor=Actor(SETUP, role), condition=None if is_case else row)
        # The dates are today's, unless something asks for a later one.
        goals = goals_of(self._workflow, tool, (each for each in tool.effects if each.verb == "create"))
        for slot in slots("args", free):
            if any(each.distance(scope) and each.reads(slot) for each in goals):
                held = slot.get(scope)
                if not solve([each for each in goals if each.reads(slot)], [slot], scope, rng):
                    slot.put(scope, held)
        return args


def _status(view: Draft, row_id: str) -> str:
    row = view.get("conditions", row_id) or view.get("cases", row_id)
    return str(row["status"]) if row else ""


def leaves(row_id: str, status: str) -> Callable[[Draft], bool]:
    """For `last_day_before`: that a case or condition has moved on."""
    return lambda view: _status(view, row_id) != status


def _tools_that_set(workflow: Workflow, table: str, status: str) -> Iterator[tuple[Tool, str]]:
    """Each with the argument that names the row."""
    for tool in workflow.tools.values():
        statuses = [
            each.values["status"].literal for each in tool.effects if each.table == table and "status" in each.values
        ]
        if status in statuses:
            yield from ((tool, name) for name, named in tool.effect_ids if named == table)
