"""Migrations that rename things, or bring in clocks, units, links and holidays."""

import json
from datetime import date

import pytest

import gatekit
from gatekit.harness.runs.folder import read_run
from gatekit.harness.runs.runner import regrade
from gatekit.live.floors import lift_floors
from gatekit.live.migration.migrate import migrate
from gatekit.live.verify import verify
from gatekit.loading.compile import calendar
from gatekit.model.expressions import Actor
from tests.core.estate import ESTATE, OFFICER, Estate, written
from tests.live.office import sql
from tests.support import cli, workflow_from

ADA = Actor("ada", "migration")
NO_CLOCKS = {
    "clocks": {},
    "lifecycles__case__transitions": ESTATE["lifecycles"]["case"]["transitions"][:2],
    "lifecycles__condition__transitions": ESTATE["lifecycles"]["condition"]["transitions"][:2],
    "lifecycles__condition__clears": [],
}


@pytest.fixture
def start(db, closing):
    def start(**changes):
        closing((estate := Estate(db, **changes)).engine)
        return estate

    return start


@pytest.fixture
def to(db, start):
    """Migrates at an estate's time, and gives the plan and an estate under the new workflow."""

    def to(estate, **changes):
        plan = migrate(db, workflow_from(written(**changes)), ADA, dry_run=False, clock=estate.clock)
        assert verify(db)["problems"] == []
        after = start(**changes)
        after.clock.now = estate.clock.now
        return plan, after

    return to


def test_a_new_clock_counts_from_when_it_would_first_have_run(start, to):
    estate = start(**NO_CLOCKS).open("E", "approved")
    estate.set("E:road", "in_review")
    for day, status, road in (("2027-01-05", "suspended", "queried"), ("2027-01-15", "approved", "in_review")):
        estate.on(day).ok("set_case", case_id="E", status=status)
        estate.set("E:road", road)
    _, after = to(estate)
    assert after.timing("life") == ("running", "2026-12-14", "2029-12-14", False)
    assert after.timing("review", "E:road") == ("running", "2026-12-14", "2027-02-18", False)
    assert after.on("2027-02-19").status("E:road") == "deemed"


def test_a_clock_with_new_statuses_counts_again_from_the_journal_and_the_moved_date_is_listed(start, to):
    estate = start().open("E", "approved")
    for day, status in (("2027-01-05", "suspended"), ("2027-01-15", "approved")):
        estate.on(day).ok("set_case", case_id="E", status=status)
    plan, after = to(estate, clocks__life__runs_in="approved", clocks__life__paused_in="suspended")
    assert after.timing("life") == ("running", "2026-12-14", "2029-12-24", False)
    assert plan["clocks"] == [
        {"subject": "E", "clock": "life", "before": "2029-12-14", "after": "2029-12-24", "overdue": False}
    ]


@pytest.mark.parametrize(
    ("changes", "due", "dropped"),
    [
        ({"renamed_from": "life"}, "2031-01-01", 0),
        ({"renamed_from": "life", "runs_in": "approved", "paused_in": "suspended"}, "2031-01-01", 0),
        ({}, "2029-12-14", 1),
    ],
)
def test_an_extension_survives_renaming_its_clock_or_is_counted_as_dropped(start, to, changes, due, dropped):
    estate = start().open("E", "approved")
    estate.ok("set_clock", role="chief", subject_id="E", clock="life", due="2031-01-01", note="Agreed.")
    data = json.loads(json.dumps(ESTATE).replace("life.", "term.").replace('"life"', '"term"'))
    data["clocks"]["term"] |= changes
    plan, after = to(estate, **data)
    assert (after.timing("term")[2], plan["decisions_dropped"], len(plan["clocks"])) == (due, dropped, dropped)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"clocks__life__allow": "working_days(2.5)"}, "not a whole number"),
        ({"clocks__life__allow": "years(0.1)"}, "not a whole number"),
        ({"clocks__life__allow": "working_days(-10)"}, "overdue before it starts"),
        (
            {
                "lifecycles__condition__transitions": [
                    each | ({"for": "wiring"} if "when" in each else {})
                    for each in ESTATE["lifecycles"]["condition"]["transitions"]
                ],
                "clocks__review__of": "road",
            },
            "no condition that this transition is for has the clock",
        ),
    ],
)
def test_a_clock_that_could_never_work_is_refused(changes, cause):
    with pytest.raises(gatekit.LoadError, match=cause):
        workflow_from(written(**changes))


def test_a_case_that_a_migration_ends_is_listed(start, to):
    plan, _ = to(start(**NO_CLOCKS).open("E", "approved").on("2031-01-01"))
    assert [(each["id"], each["before"], each["after"]) for each in plan["cases"]] == [("E", "approved", "lapsed")]


def test_renaming_carries_decisions_values_and_references_over(start, to):
    estate = start().open("E", "approved")
    estate.set("E:road")
    estate.set("E:wiring:1", "waived")
    estate.ok("add_case_note", case_id="E", condition_id="E:wiring:1", text="Seen.")
    estate.ok("add_condition", case_id="E", condition_id="X", title="Gate", blocks="E:connect:2", like="wiring")
    estate.ok("fit", case_id="E", plot="1", day="2027-01-11")
    data = json.loads(
        json.dumps(ESTATE).replace("wiring", "cables").replace("connect", "join").replace("plots", "homes")
    )
    for part, old in (
        (data["conditions"]["cables"], "wiring"),
        (data["actions"]["join"], "connect"),
        (data["case"]["fields"]["homes"], "plots"),
    ):
        part["renamed_from"] = old
    plan, after = to(estate, **data)
    assert (plan["decisions_dropped"], plan["conditions"], plan["opens"], plan["closes"]) == (0, [], [], [])
    case = after.ok("get_case", case_id="E")
    assert (case["fields"]["homes"], case["notes"][0]["condition_id"]) == (["1", "2"], "E:cables:1")
    assert (after.status("E:cables:1"), after.status("E:join:1")) == ("waived", "released")
    assert after.blockers("E:join:2") == ["E:cables:2", "X"]
    assert to(after, **data | {"title": "Later"})[1].status("E:cables:1") == "waived"


def test_without_it_the_plan_says_how_many_decisions_would_go(start, db, tmp_path):
    estate = start().open("E", "approved")
    estate.set("E:wiring:1", "waived")
    (tmp_path / "new.json").write_text(json.dumps(ESTATE).replace("wiring", "cables"))
    assert "This drops 1 decision" in cli("migrate", tmp_path / "new.json", "--db", db, "--dry-run").stdout


def test_a_condition_that_gains_units_is_imposed_on_each(start, to):
    estate = start().open("E", "approved")
    estate.set("E:road")
    plan, after = to(estate, conditions__road={**OFFICER, "per": "plots"})
    assert (plan["decisions_dropped"], after.blockers("E:lay")) == (1, ["E:road:1", "E:road:2"])


def test_a_new_list_of_units_opens_nothing_until_the_case_is_amended(start, to):
    changes = {
        "case__fields__phases": {"type": "list", "of": "integer"},
        "conditions__survey": {**OFFICER, "per": "phases"},
    }
    _, after = to(start().open("E", "approved"), **changes, actions__lay__requires=["survey"])
    assert after.blockers("E:lay") == ["E"]
    after.ok("amend_case", case_id="E", fields={"phases": [1]})
    assert after.blockers("E:lay") == ["E:survey:1"]


def test_a_case_that_was_once_approved_is_known_to_have_been(start, to):
    plain = {
        "lifecycles__case__before_approval": [],
        "conditions": {"road": OFFICER, "main": OFFICER, "wiring": OFFICER},
        "actions": {"lay": {"requires": ["road"]}},
    }
    _, after = to(start(**plain).open("S").open("E", "approved", "waiting").open("F", "waiting"))
    assert [after.call("refeed", case_id=each, feed="S")["ok"] for each in "EF"] == [False, True]


@pytest.fixture
def new_bank_holiday(monkeypatch):
    """As if the package had been upgraded."""
    known = calendar._holidays_of
    return lambda: monkeypatch.setattr(calendar, "_holidays_of", lambda region: known(region) | {date(2027, 1, 5)})


def test_a_database_keeps_its_holidays_until_it_is_migrated(start, to, db, new_bank_holiday):
    start().open()
    new_bank_holiday()
    estate = start()
    assert estate.timing("quote")[2] == "2027-01-08"
    plan, after = to(estate)
    assert (plan["differences"], after.timing("quote")[2]) == (["added holiday 2027-01-05"], "2027-01-11")
    with pytest.raises(gatekit.StoreError, match="migrated"):
        estate.timing("quote")
    sql(db, "UPDATE gatekit_meta SET value = '2027-01-06' WHERE substr(name, 1, 9) = 'holidays '")
    assert not verify(db)["ok"]


def test_a_run_keeps_its_holidays(tmp_path, new_bank_holiday):
    late = {"from": "submitted", "to": "late", "when": "clocks.quote.overdue"}
    (tmp_path / "w.json").write_text(
        json.dumps(written(lifecycles__case__transitions=[*ESTATE["lifecycles"]["case"]["transitions"], late]))
    )
    scenario = {
        "gatekit": 1, "workflow": "w.json", "role": "chief", "now": "2026-12-14T09:00",
        "cases": [{"id": "E", "status": "submitted", "fields": {"plots": ["1"]}}],
        "reference": [{"wait": "26d"}, {"tool": "get_case", "args": {"case_id": "E"}}],
        "expect": {"state": [{"table": "cases", "where": {"status": "late"}}], "conditions": {"E:wiring:1": "open"}},
    }  # fmt: skip
    (tmp_path / "s.json").write_text(json.dumps(scenario))
    assert (
        cli(
            "run", tmp_path / "s.json", "--agent", "reference", "--out", tmp_path / "run", "--fail-under", 100
        ).returncode
        == 0
    )
    new_bank_holiday()
    with read_run(tmp_path / "run") as stored:
        assert [now["verdict"] for _, now in regrade(stored, stored.scenarios)] == ["pass"]


def test_lifting_a_floor_puts_the_clocks_back_too(start, db):
    estate = start().open("E", "approved")
    estate.set("E:road", "in_review")
    before = estate.ok("get_case", case_id="E")
    estate.on("2062-01-01").ok("amend_case", case_id="E", fields={})
    lift_floors(db, [], ADA, "Wrong year.", clock=estate.on("2026-12-15").clock)
    assert estate.ok("get_case", case_id="E") == before
    assert verify(db)["problems"] == []
