import itertools
import random
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import transitions

from gatekit.model.lifecycles import STATUSES, Lifecycle, Subject
from tests.core.office import DAY, WITH_EVIDENCE, Office


def test_a_call_can_take_a_case_only_where_the_model_says():
    routes = {
        "submitted": ([], {"approved", "refused", "withdrawn"}),
        "approved": (["approved"], {"suspended", "withdrawn", "closed"}),
        "suspended": (["approved", "suspended"], {"approved", "withdrawn"}),
        "refused": (["refused"], set()),
        "withdrawn": (["withdrawn"], set()),
        "closed": (["approved", "closed"], set()),
    }
    office = Office()
    for (source, (route, onward)), dest in itertools.product(routes.items(), routes):
        office.open(case_id := f"{source} {dest}", approve=False)
        for status in route:
            office.ok("set_case", role="chief", case_id=case_id, status=status)
        reply = office.call("set_case", role="chief", case_id=case_id, status=dest)
        assert (None if reply["ok"] else reply["error"]["code"]) == (None if dest in onward else "bad_transition")


def test_a_status_is_never_taken_for_the_name_of_a_function():
    office = Office(lifecycles={"case": {"transitions": [{"from": "approved", "to": "os.abort"}]}})
    assert office.ok("set_case", role="chief", case_id="C-1", status="os.abort")["status"] == "os.abort"


def test_every_change_of_status_is_made_by_a_transitions_machine(monkeypatch):
    office, made, trigger = Office(["a"], conditions={"a": WITH_EVIDENCE}, approve=False), [], transitions.Event.trigger

    def watched(event, row):
        was = row.status
        if moved := trigger(event, row):
            made.append((was, row.status))
        return moved

    monkeypatch.setattr(transitions.Event, "trigger", watched)
    office.ok("set_case", role="chief", case_id="C-1", status="approved")
    office.set("a", evidence=office.file())
    office.ok("book", case_id="C-1", date=DAY)
    office.clock.advance(days=60)
    office.ok("complete_action", action_id="C-1:go", note="It was nearly done.")
    changes = [change for event in office.events for change in event["changes"] if change["before"]]
    assert made == [(change["before"]["status"], change["after"]["status"]) for change in changes]
    assert len(made) == 7


@pytest.mark.parametrize("name", STATUSES)
def test_the_lean_machine_moves_as_the_librarys_own_does(name):
    lifecycle = Lifecycle.define(name).of_kind(None, (), has_after=name == "condition")
    stock = transitions.Machine(None, [*lifecycle.statuses], auto_transitions=False, model_attribute="status")
    for trigger, event in lifecycle.machine.events.items():
        for move in itertools.chain.from_iterable(event.transitions.values()):
            stock.add_transition(trigger, move.source, move.dest, conditions=[each.func for each in move.conditions])
    questions = [each for each in vars(Subject) if not each.startswith("_")]
    rng = random.Random(1)
    for trigger, event in stock.events.items():
        for status in [*event.transitions] * 20:
            answers = {each: Mock(return_value=rng.choice([True, False])) for each in questions}
            ours, theirs = (SimpleNamespace(status=status, **answers) for _ in range(2))
            assert lifecycle.machine.events[trigger].trigger(ours) == event.trigger(theirs, theirs)
            assert ours.status == theirs.status
    assert not any(trigger.startswith("to_") for trigger in lifecycle.machine.events)
