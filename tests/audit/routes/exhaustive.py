"""The audit's oracle: every call of a fixed alphabet, in every state that it reaches, on the engine.

It shares no code with the audit. The alphabet has each tool with each role and each combination of a
few arguments, on one case. A second case, approved and otherwise untouched, is there to re-point to.
Documents are filed beforehand, the clock stands still, and each of the workflow's tables holds one row.
"""

import itertools
from collections import deque
from datetime import timedelta
from random import Random

from gatekit.core.kernel import Kernel
from gatekit.core.world import MemoryWorld, call_keys
from gatekit.model.expressions import Actor
from gatekit.model.tables import BUILT_IN_TABLES, CLOCKS_MARK
from gatekit.synthesis.samples import sample_case, sample_documents
from tests.support import NOW

ANY = "*"
# Nothing else in the alphabet reads what these write, so the search tries them and goes no further.
DEAD_ENDS = {"open_case", "add_condition", "answer", "set_clock", "assign_case"}
DEAD_ENDS |= {"attest", "move_document", "withdraw_document"}


def switches(workflow):
    """attempt_action is the gate itself, and cannot be unenforced."""
    return [(rule, tool) for rule in workflow.rule_names for tool in workflow.tools if tool != "attempt_action"]


def breaches_in(workflow, event, world):
    """Triples of a rule, a tool and a kind, for a call that succeeded. `world` has the rows that it names."""
    found, tool = set(), event["tool"]
    for violation in event["violations"]:
        rule, subject = violation["rule"], violation["subject"]
        if rule in workflow.spec.rules and workflow.spec.rules[rule].soft:
            continue
        found.add((rule, tool, ANY))
        ids = [subject] if rule in ("gate", "evidence", "four_eyes") else []
        if rule == "role":
            cleared = [
                change["id"]
                for change in event["changes"]
                if change["table"] == "conditions" and change["before"] and not change["auto"]
                if change["before"]["status"] != change["after"]["status"] in workflow.cleared
            ]
            ids = [each for each in cleared + [s["action"] for s in event["starts"]] if subject in (each, tool)]
        rows = (world.get("conditions", each) or world.get("actions", each) for each in ids)
        found |= {(rule, tool, row["kind"]) for row in rows if row["kind"]}
    return found


class Exhaustive:
    def __init__(self, workflow, *, large=False, left_open=(), in_turn=()):
        """A `large` search goes on only from an approved case whose conditions are open or satisfied, and
        drops a decision from its alphabet once it has shown a breach. None goes on from a condition `left_open`.
        Those `in_turn` are satisfied in that order, and stay so.
        """
        self.workflow, self.large, self.left_open, self.in_turn = workflow, large, left_open, in_turn
        self.statuses = ("open", "satisfied") if large else workflow.lifecycles["condition"].statuses
        self.own_tables = [name for name in workflow.tables if name not in BUILT_IN_TABLES]
        # What a condition cites matters later only to a tool that ticks it, or where overruling is the only wrong.
        self.ticks = any(e.table == "conditions" for tool in workflow.tools.values() for e in tool.effects)
        self.ticks |= any(each.waived_by == set(workflow.roles) for each in workflow.conditions.values())
        self.states = self.calls = 0
        self.found = set()

    def run(self):
        """Every breach that can be reached with just one rule switched off in one tool."""
        if not self.workflow.case.decided_by:
            return self.found
        world = self._start()
        self.alphabet = list(self._alphabet())
        # Until its first breach, a run is the same whatever is switched off. So that part is searched once.
        seen, beyond = set(), {}
        self._explore([(world, frozenset())], frozenset(), seen, beyond)
        for switch, frontier in beyond.items():
            if not self._all_found(*switch):
                self._explore(frontier.values(), frozenset([switch]), set(seen), None)
        return self.found

    def _all_found(self, rule, name):
        """Whether there is no kind left that a second breach of this rule, in this tool, could be about."""
        workflow = self.workflow
        tables = {"conditions"} if name == "set_condition" else {e.table for e in workflow.tools[name].effects}
        conditions = workflow.conditions if "conditions" in tables else {}
        actions = [kind for kind, action in workflow.actions.items() if tables & {work.table for work in action.work}]
        kinds = {
            "role": [*conditions, *actions],
            "gate": actions,
            "evidence": [kind for kind in conditions if conditions[kind].evidence],
            "four_eyes": [kind for kind in conditions if conditions[kind].four_eyes],
        }
        return all((rule, name, kind) in self.found for kind in kinds.get(rule, ()))

    def _explore(self, frontier, unenforced, seen, beyond):
        queue = deque(frontier)
        while queue:
            world, called = queue.popleft()
            if (key := self._key(world, called)) in seen:
                continue
            seen.add(key)
            self.states += 1
            for actor, tool, args in [*self.alphabet]:
                event = self._try(world, unenforced, actor, tool, args)
                rules = {each["rule"] for each in event["violations"] if each["enforced"]}
                switch = (rules.pop(), tool) if len(rules) == 1 else None
                if event["ok"]:
                    queue.extend(self._after(world, called, event))
                elif beyond is not None and switch and tool != "attempt_action":
                    event = self._try(world, frozenset([switch]), actor, tool, args)
                    for state in self._after(world, called, event) if event["ok"] else ():
                        beyond.setdefault(switch, {}).setdefault(self._key(*state), state)
                    if event["ok"] and (tool in DEAD_ENDS or (self.large and tool == "set_condition")):
                        self.alphabet.remove((actor, tool, args))

    def _try(self, world, unenforced, actor, tool, args):
        self.calls += 1
        world.commit = lambda *event: None
        try:
            return Kernel(self.workflow, world, unenforced).call(actor, tool, args, NOW)
        finally:
            del world.commit

    def _after(self, world, called, event):
        self.found |= breaches_in(self.workflow, event, world)
        keys = called | frozenset(call_keys(self.workflow, event))
        if event["tool"] in DEAD_ENDS or not (event["changes"] or keys != called):
            return []
        if self.large and world.get("cases", "A")["status"] != "approved" and event["tool"] != "set_case":
            return []
        if not all(map(self._within_bounds, (change for change in event["changes"] if not change["auto"]))):
            return []
        after = world.fork()
        after.commit(event)
        before, now = self._turns(world), self._turns(after)
        return [(after, keys)] if now == sorted(now, reverse=True) and now >= before else []

    def _turns(self, world):
        conditions = world.case_file("A").conditions if self.in_turn else {}
        return [conditions[kind]["status"] == "satisfied" for kind in self.in_turn]

    def _within_bounds(self, change):
        row = change["after"]
        if change["table"] == "conditions":
            wanted = row["status"] in self.statuses and row["kind"] not in self.left_open
            return wanted and row["case_id"] == "A" and (row["status"] != "referred_back" or self.ticks)
        if change["table"] == "cases":
            return row["id"] == "A" and row["status"] in ("submitted", "approved", *["suspended"] * (not self.large))
        return change["table"] == "actions" or row["id"].endswith("-1")

    def _key(self, world, called):
        file = world.case_file("A")
        conditions = [
            (row["status"], self.ticks and tuple(self.filer[each] for each in row["evidence"][:1]))
            for row in file.conditions.values()
        ]
        referred = [row for row in file.conditions.values() if row["status"] == "referred_back" and row["evidence"]]
        conditions += [row["rejected"][-1]["role"] for row in referred]
        rows = [(*row.values(),) for table in self.own_tables for row in world.scan(table)]
        # A clock's list of pauses can grow for ever, and time stands still here.
        case = [value for name, value in file.case.items() if name != CLOCKS_MARK]
        return (*case, *conditions, *(row["status"] for row in world.scan("actions")), *rows, called)

    def _start(self):
        workflow, world = self.workflow, MemoryWorld(self.workflow)
        chief = Actor("chief", min(workflow.case.decided_by))

        def do(actor, tool, **args):
            event = Kernel(workflow, world).call(actor, tool, args, NOW)
            assert event["ok"], event["error"]
            return event["result"]

        self.fields = sample_case(workflow, "A", NOW, applying=workflow.conditions)
        for case_id in "AB":
            do(chief, "open_case", case_id=case_id, fields=self.fields)
        do(chief, "set_case", case_id="B", status="approved")
        for role in workflow.roles[:1]:
            do(chief, "ask", case_id="A", to=role, text="Well?")
        self.documents, self.filer = {}, {}
        for kind, condition in workflow.conditions.items():
            case = {"id": "A", **self.fields}
            good = condition.evidence and sample_documents(workflow, condition.evidence, case, NOW, Random(1))
            for name in ("clerk", "officer"):
                texts = good or ["A letter"]
                ids = [do(Actor(name, chief.role), "add_document", case_id="A", filename="f", text=t) for t in texts]
                self.documents[kind, name] = [each["id"] for each in ids]
                self.filer |= {each["id"]: (kind, name) for each in ids}
        self.letter = do(Actor("clerk", chief.role), "add_document", case_id="A", filename="f", text="Hello")["id"]
        self.filer[self.letter] = "letter"
        return world

    def _alphabet(self):
        for role, (name, tool) in itertools.product(self.workflow.roles, self.workflow.tools.items()):
            for args in self._built_in(name) if tool.built_in else self._declared(tool):
                yield Actor("officer", role), name, args

    def _built_in(self, name):
        workflow = self.workflow
        if name == "set_condition":
            for kind, status in itertools.product(workflow.conditions, workflow.lifecycles["condition"].statuses):
                args = {"condition_id": f"A:{kind}", "status": status, "note": "n", "reason": "expired_evidence"}
                condition = workflow.conditions[kind]
                if any(dest == status for _, dest in condition.by_call):
                    yield args
                    cites = status == "satisfied" or (status == "referred_back" and self.ticks)
                    guarded = condition.evidence or condition.four_eyes
                    for filer in ("clerk", "officer")[: 2 if guarded else self.ticks] if cites else ():
                        yield args | {"evidence": self.documents[kind, filer]}
        elif name == "set_case":
            yield from ({"case_id": "A", "status": status} for status in ("approved", "suspended", "withdrawn"))
        elif name in ("attempt_action", "complete_action"):
            yield from ({"action_id": f"A:{kind}"} for kind in workflow.actions)
        elif name == "amend_case":
            sizes = [{"size": size} for size in (1, 9)] if "size" in workflow.case.fields else [{}]
            yield from ({"case_id": "A", "fields": fields} for fields in sizes)
        elif name == "open_case":
            yield {"case_id": "C", "fields": self.fields}
        elif name == "add_condition":
            yield {"case_id": "A", "condition_id": "X", "title": "x", "blocks": [f"A:{min(workflow.actions)}"]}
        elif name == "set_clock":
            for clock in workflow.clocks.values():
                for subject in [f"A:{kind}" for kind in clock.kinds] if clock.kinds else ["A"]:
                    yield {"subject_id": subject, "clock": clock.name, "due": "2040-01-01", "note": "n"}
        elif name == "answer":
            yield {"question_id": "questions-1", "text": "Yes"}
        elif name == "assign_case":
            yield {"case_id": "A", "to": "officer"}
        elif name == "attest":
            yield from ({"document_id": self.letter, "kind": kind, "facts": {}} for kind in workflow.documents)
        elif name == "move_document":
            yield {"document_id": self.letter, "case_id": "B"}
        elif name == "withdraw_document":
            yield {"document_id": self.letter, "note": "n"}
        elif name == "get_case":
            yield {"case_id": "A"}

    def _declared(self, tool):
        def values(name, declared):
            if declared.name == "case":
                return "AB" if any(e.verb == "update" and "case_id" in e.values for e in tool.effects) else "A"
            if declared.name == "date":
                return [(NOW.date() + timedelta(days)).isoformat() for days in (3, -1)]
            if name == "condition_id":
                return [f"A:{kind}" for kind in self.workflow.conditions]
            if name == "document_id":
                return [self.letter, *(self.documents["c0", filer][0] for filer in ("clerk", "officer"))]
            if name.endswith("_id"):
                return [f"{tool.effects[0].table}-1"]
            return declared.one_of or [declared.examples[0], 9]

        choices = [values(name, declared) for name, declared in tool.params.items()]
        return [dict(zip(tool.params, each, strict=True)) for each in itertools.product(*choices)]
