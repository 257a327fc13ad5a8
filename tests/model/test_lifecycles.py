import itertools
from types import SimpleNamespace

import pytest
from transitions import MachineError

from gatekit.model.lifecycles import BY_CALL, Lifecycle, Move, build_machine
from tests.core.office import Office

EXTENSIONS = [Move("open", "under_review", by=frozenset({"clerk"})), Move("under_review", "deemed", "when")]


@pytest.mark.parametrize(("name", "extensions"), [*((name, []) for name in BY_CALL), ("condition", EXTENSIONS)])
def test_the_frozen_tables_are_those_of_the_live_machine(name, extensions):
    lifecycle, machine, row = Lifecycle.define(name, extensions), build_machine(name, extensions), SimpleNamespace()
    machine.add_model(row)
    assert row.state == lifecycle.statuses[0]

    def moves(verb):
        for source, dest in itertools.product(lifecycle.statuses, repeat=2):
            machine.set_state(source, row)
            try:
                row.trigger(f"{verb} {dest}")
            except (MachineError, AttributeError):
                continue
            yield source, row.state

    assert set(moves("set")) == set(lifecycle.by_call(None, frozenset()))
    assert set(moves("settle")) == {(m.source, m.dest) for each in lifecycle.by_itself(None).values() for m in each}
    assert not any(hasattr(row, f"to_{status}") for status in lifecycle.statuses)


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
