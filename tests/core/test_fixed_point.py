import random

from gatekit.core.present import present
from gatekit.core.settling import settle
from gatekit.core.subject import NO_FIELDS
from tests.core.office import WITH_EVIDENCE, Office, diagram


def test_a_transition_that_reads_an_action_fires_in_the_event_that_moved_the_action():
    halted = "count(actions, case_id=case.id, status='halted') > 0"
    lifecycles = {"case": {"transitions": [{"from": "approved", "to": "on_hold", "when": halted}]}}
    office = Office(["a"], lifecycles=lifecycles, actions={"other": {}})
    office.set("a")
    office.ok("attempt_action", action_id="C-1:go")
    office.set("a", "open")
    statuses = [change["after"]["status"] for change in office.events[-1]["changes"]]
    assert statuses == ["open", "halted", "on_hold", "blocked"]


def test_a_filing_leaves_nothing_to_settle_in_any_case():
    office, rng, reopened = Office(["a"], conditions={"a": WITH_EVIDENCE}), random.Random(1), 0
    for number in range(2, 62):
        office.open(case_id := f"C-{number}")
        office.set("a", case_id=case_id, evidence=[office.file(diagram(case_id), rng.choice([case_id, None]))])
        drawn = rng.choice(["2026-05-30", "2026-06-01", "2026-06-10", "2026-06-20", ""])
        text = diagram(rng.choice([case_id, case_id, "C-1"]), rng.choice([10, 11]), drawn)
        office.file(text, rng.choice([case_id, case_id, "C-1", None]))
        reopened += any(change["table"] == "conditions" for change in office.events[-1]["changes"])
        again = present(office.world, office.workflow, office.clock()).overlay()
        settle(again, {case_id: NO_FIELDS})
        assert (again.settled, again.next_due[case_id]) == ([], office.world.due(case_id))
    assert 5 < reopened < 55
