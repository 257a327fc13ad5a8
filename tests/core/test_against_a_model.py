"""Random workflows and calls, against a model of the gate that shares no code with the engine."""

import json
import random
from collections import Counter
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from gatekit.core.world import MemoryWorld
from tests.core.office import OFFICER, WITH_EVIDENCE, WORKFLOW, Office, diagram

CASES = ("C-1", "C-2")


def day(number):
    return str(date(2026, 6, 15) + timedelta(number))


class Model:
    """One case. `until` is the last day of a satisfied condition's evidence."""

    def __init__(self, requires, after, lifted):
        self.requires, self.after = requires, after
        self.approved = True
        self.status = {kind: "not_applicable" if kind in lifted else "open" for kind in after}
        self.status |= dict.fromkeys(requires, "blocked")
        self.until = {}

    def holds(self, part, on=0, alternative=False):
        if isinstance(part, str):
            met = ["satisfied", "waived", "completed"] + ["not_applicable"] * (not alternative)
            return self.status[part] in met and self.until.get(part, on) >= on
        if isinstance(part, list) or "all_of" in part:
            return all(self.holds(p, on, alternative) for p in (part if isinstance(part, list) else part["all_of"]))
        return sum(self.holds(p, on, True) for p in part.get("any_of") or part["of"]) >= part.get("at_least", 1)

    def is_open(self, action, on=0):
        return self.approved and self.holds(self.requires[action], on)

    def settle(self, today):
        for kind in [kind for kind, last in self.until.items() if last < today]:
            self.status[kind] = "expired"
            del self.until[kind]
        for action in self.requires:
            moves = (
                {"blocked": "ready", "halted": "ready"}
                if self.is_open(action)
                else {"ready": "blocked", "released": "halted"}
            )
            self.status[action] = moves.get(self.status[action], self.status[action])

    def decide(self, kind, status, until):
        was = self.status[kind]
        if was == status == "open" or (was == "not_applicable" and status != "waived"):
            return False
        if status in ("satisfied", "waived") and not self.holds(self.after[kind]):
            return False
        self.status[kind] = status
        self.until.pop(kind, None)
        if until is not None:
            self.until[kind] = until
        return True

    def move(self, action, sources, dest):
        if allowed := self.status[action] in sources:
            self.status[action] = dest
        return allowed

    def takes_work(self, on):
        return self.is_open("go", on) and self.status["go"] != "completed"


def requirement(rng, kinds, depth=2):
    chosen = rng.sample(kinds, rng.randint(1, min(3, len(kinds)))) if kinds else []
    if depth and len(kinds) > 1 and rng.random() < 0.6:
        inner = requirement(rng, kinds, depth - 1)
        shapes = [{"any_of": inner}, {"all_of": inner}, {"at_least": rng.randint(1, len(inner)), "of": inner}]
        chosen[rng.randrange(len(chosen))] = rng.choice(shapes)
    return chosen


def random_office(rng):
    kinds, conditions, requires = [], {}, {}
    for kind in ["a", "b", *rng.sample(["c", "d", "first", "e"], rng.randint(0, 4)), "go"]:
        if kind in ("first", "go"):
            requires[kind] = requirement(rng, kinds)
        else:
            conditions[kind] = {**rng.choice([OFFICER, {**WITH_EVIDENCE, "evidence": EXPIRING}]), "after": []}
            if rng.random() < 0.3:
                conditions[kind]["after"] = requirement(rng, kinds, 1)
            if rng.random() < 0.2:
                conditions[kind]["applies_if"] = "case.capacity > 1000"
        kinds.append(kind)
    actions = {kind: {"requires": group, "released_by": ["officer"]} for kind, group in requires.items()}
    actions["go"]["work"] = WORKFLOW["actions"]["go"]["work"]
    slip = {"update": "bookings", "where": {"status": "booked"}, "set": {"date": "=args.date"}}
    tools = {"slip": {"roles": ["officer"], "params": {"date": "date"}, "effects": [slip]}}
    office = Office(conditions=conditions, actions=actions, tools=tools)
    office.open("C-2")
    after = {kind: condition["after"] for kind, condition in conditions.items()}
    lifted = [kind for kind, condition in conditions.items() if "applies_if" in condition]
    return office, {case_id: Model(requires, after, lifted) for case_id in CASES}


EXPIRING = {key: value for key, value in WITH_EVIDENCE["evidence"].items() if key != "dated_by"}


class Walk:
    """Each move makes one call, and returns whether the engine allowed it and whether the model does."""

    def __init__(self, rng):
        self.rng, self.today, self.bookings = rng, 0, []
        self.office, self.models = random_office(rng)

    def decide(self, case_id, model):
        kind, until, args = self.rng.choice(list(model.after)), None, {"note": "Why", "reason": "wrong_case"}
        status = self.rng.choice(["satisfied"] * 6 + ["waived", "waived", "open", "referred_back"])
        role = "chief" if status == "waived" else "officer"
        if status == "satisfied" and self.office.workflow.conditions[kind].evidence:
            until, ref = self.today + self.rng.randint(-2, 30), self.rng.choice([case_id] * 5 + ["C-9"])
            args["evidence"] = self.office.file(diagram(ref, drawn=day(until - 30)), case_id)
            if until < self.today or ref != case_id:
                return self.ok("set_condition", condition_id=f"{case_id}:{kind}", status=status, **args), False
        done = self.ok("set_condition", role=role, condition_id=f"{case_id}:{kind}", status=status, **args)
        return done, model.decide(kind, status, until)

    def suspend(self, case_id, model):
        model.approved = not model.approved
        return self.ok(
            "set_case", role="chief", case_id=case_id, status="approved" if model.approved else "suspended"
        ), True

    def attempt(self, case_id, model):
        action = self.rng.choice(list(model.requires))
        return self.ok("attempt_action", action_id=f"{case_id}:{action}"), model.move(action, ["ready"], "released")

    def complete(self, case_id, model):
        action = self.rng.choice(list(model.requires))
        done = self.ok("complete_action", action_id=f"{case_id}:{action}", note="Done")
        return done, model.move(action, ["released", "halted"], "completed")

    def book(self, case_id, _):
        row = {"case_id": case_id, "on": self.soon(), "status": "booked"}
        if allowed := self.start([row]):
            self.bookings.append(row)
        return self.ok("book", case_id=case_id, date=day(row["on"])), allowed

    def edit(self, case_id, _):
        if not self.bookings:
            return self.ok("edit", id="bookings-1"), False
        number = self.rng.randrange(len(self.bookings))
        row = {"case_id": case_id, "on": self.soon(), "status": self.rng.choice(["booked", "cancelled"])}
        if allowed := self.start([row]):
            self.bookings[number] = row
        return self.ok(
            "edit", id=f"bookings-{number + 1}", case_id=case_id, date=day(row["on"]), status=row["status"]
        ), allowed

    def slip(self, *_):
        on = self.soon()
        return self.ok("slip", date=day(on)), self.start([row | {"on": on} for row in self.bookings])

    def wait(self, *_):
        self.today += (days := self.rng.randint(1, 15))
        self.office.clock.advance(days=days)
        return True, True

    def soon(self):
        return self.today + self.rng.randint(0, 10)

    def start(self, rows):
        work = [(self.models[row["case_id"]], row["on"]) for row in rows if row["status"] == "booked"]
        if allowed := all(model.takes_work(on) for model, on in work):
            for model, _ in work:
                model.status["go"] = "released"
        return allowed

    def ok(self, tool, **args):
        return self.office.call(tool, **args)["ok"]

    def walk(self, steps):
        moves = ["decide"] * 8 + [
            "book",
            "book",
            "edit",
            "edit",
            "attempt",
            "attempt",
            "slip",
            "complete",
            "wait",
            "suspend",
        ]
        outcomes = Counter()
        for move in self.rng.choices(moves, k=steps):
            for model in self.models.values():
                model.settle(self.today)
            case_id = self.rng.choice(CASES)
            done, allowed = getattr(self, move)(case_id, self.models[case_id])
            assert done == allowed, self.office.events[-1]
            outcomes[move, done] += 1
        return outcomes


@settings(max_examples=80)
@given(st.integers(0, 2**32))
def test_the_engine_agrees_with_the_model_and_its_events_replay_to_the_same_world(seed):
    walk = Walk(random.Random(seed))
    walk.walk(70)
    office = walk.office
    for case_id, model in walk.models.items():
        model.settle(walk.today)
        assert {kind: office.status(kind, case_id) for kind in model.status} == model.status
    assert all(start["open"] for event in office.events for start in event["starts"])
    replayed = MemoryWorld(office.workflow, json.loads(json.dumps(office.events)))
    # Floors are left out of a replay, whose clock never steps back.
    assert vars(replayed) | {"_floors": {}} == vars(office.world) | {"_floors": {}}


def test_the_random_walks_both_pass_and_meet_the_gate_by_every_route():
    outcomes = sum((Walk(random.Random(seed)).walk(70) for seed in range(20)), Counter())
    assert min(outcomes[move, done] for move in ("book", "edit", "slip", "attempt") for done in (True, False)) >= 5
