from tests.core.office import Office


def test_a_transition_that_reads_an_action_fires_in_the_event_that_moved_the_action():
    halted = "count(actions, case_id=case.id, status='halted') > 0"
    lifecycles = {"case": {"transitions": [{"from": "approved", "to": "on_hold", "when": halted}]}}
    office = Office(["a"], lifecycles=lifecycles, actions={"other": {}})
    office.set("a")
    office.ok("attempt_action", action_id="C-1:go")
    office.set("a", "open")
    statuses = [change["after"]["status"] for change in office.events[-1]["changes"]]
    assert statuses == ["open", "halted", "on_hold", "blocked"]
