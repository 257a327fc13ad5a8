"""What an imported case is, and who may import it. The clock stands at 15 June 2026."""

import json
import os

import pytest

import gatekit
from gatekit.audit.routes.audit import audit_routes
from gatekit.live.migration.migrate import migrate
from gatekit.live.storage.store import Store
from gatekit.live.transfer import importing
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.live.transfer.kit import CONNECTION, Caseload, estate, table
from tests.running import command, result_of
from tests.support import WORKFLOWS, workflow_from

SITE = {"id": "S-1", "plots": "1; 2", "status": "approved", "status_on": "2026-01-05"}
CONNECTED = {"id": "007", "site_name": "Depot", "landowner": "Tolland", "status": "approved", "status_on": "2026-01-05"}
CONNECTED |= {"site_safety": "satisfied", "site_safety_until": "2026-06-30", "easement": "satisfied"}
CONNECTED |= {"install": "released"}


@pytest.fixture
def sites(tmp_path, clock):
    return Caseload(tmp_path, clock)


@pytest.fixture
def office(tmp_path, clock):
    return Caseload(tmp_path, clock, CONNECTION, "planning_officer")


def test_the_gate_believes_an_import_until_its_last_valid_day(office, db, clock):
    office.db = db
    assert office.load(table(CONNECTED))["imported"] == 1
    assert office.statuses("007", "site_safety", "easement", "install") == ["satisfied", "satisfied", "released"]
    assert [(each["valid_until"], each["days_left"]) for each in office.case("007")["expiries"]] == [("2026-06-30", 15)]
    assert office.call("book_crew", case_id="007", date="2026-06-30")["ok"]
    assert office.call("book_crew", case_id="007", date="2026-07-01")["error"]["blocked_by"] == ["007:site_safety"]
    clock.advance(days=20)
    assert office.statuses("007", "site_safety", "easement", "install") == ["expired", "satisfied", "halted"]
    assert office.rows("007")["site_safety"]["since"] == "2026-07-01T00:00:00+01:00"
    assert office.call("add_case_note", case_id="007", text="Chased.")["ok"]
    assert verify(db)["problems"] == []


@pytest.mark.parametrize("shut", [{"easement": ""}, {"site_safety_until": "2026-06-14"}, {"status": "suspended"}])
def test_work_released_under_a_shut_gate_is_halted(office, shut):
    assert office.load(table(CONNECTED | shut))["halted"] == 1
    assert [(each["status"], each["imported"]) for each in office.case("007")["at_risk"]] == [("halted", True)]


def test_a_decision_shows_as_imported_until_somebody_makes_another(office):
    office.load(table(CONNECTED))
    assert all(row["imported"] for row in office.rows("007").values())
    again = office.call("set_condition", condition_id="007:easement", status="satisfied")
    assert again["error"]["code"] == "bad_evidence"
    for status in ("open", "waived"):
        assert office.call("set_condition", condition_id="007:easement", status=status, note="Ours.")["ok"]
    assert office.call("attempt_action", action_id="007:install")["ok"]
    assert [name for name, row in office.rows("007").items() if "imported" in row] == ["site_safety"]
    assert office.case("007")["imported"]


def test_an_amendment_reopens_only_what_was_checked_against_that_field(office):
    office.load(table(CONNECTED))
    assert office.call("amend_case", case_id="007", fields={"site_name": "Yard"})["ok"]
    assert office.statuses("007", "easement", "install") == ["satisfied", "released"]
    assert office.call("amend_case", case_id="007", fields={"landowner": "Ashgrove"})["ok"]
    assert office.statuses("007", "site_safety", "easement", "install") == ["satisfied", "open", "halted"]


def test_a_migration_keeps_an_imported_decision_and_its_expiry(office, clock):
    office.load(table(CONNECTED))
    text = CONNECTION.text.replace("  site_safety:\n", "  safety:\n    renamed_from: site_safety\n")
    office.workflow = workflow_from(text.replace("[site_safety,", "[safety,"))
    migrate(office.db, office.workflow, Actor("olu", "migration"), dry_run=False, clock=clock)
    assert (office.rows("007")["safety"]["imported"], office.statuses("007", "install")) == (True, ["released"])
    clock.advance(days=20)
    assert office.statuses("007", "safety", "install") == ["expired", "halted"]
    assert verify(office.db)["problems"] == []


def test_timers_and_clocks_count_from_the_given_dates(sites):
    review = {"road": "in_review", "road_on": "2026-02-02"}
    sites.load(
        table(
            SITE | review | {"main": "satisfied", "main_on": "2026-06-01"},
            SITE | review | {"id": "approved later", "status_on": "2026-05-01"},
            SITE | {"id": "old", "status_on": "2025-03-03", "road": "waived", "lay": "released"},
            SITE | {"id": "paused", "status": "waiting", "status_on": "2026-06-01"},
            SITE | {"id": "laid", "lay": "completed", "lay_on": "2026-04-01", "defects": "ended"},
            SITE | {"id": "undated", "road": "in_review"},
        )
    )

    def stands(case_id, name):
        row = sites.rows(case_id)[name]
        return row["status"], row["since"][:10]

    assert stands("S-1", "road") == ("deemed", "2026-03-16")
    assert stands("approved later", "road") == ("deemed", "2026-05-01")
    assert stands("laid", "defects") == ("ended", "2026-05-01")
    assert stands("undated", "road") == ("in_review", "2026-06-15")
    assert (sites.case("old")["status"], sites.statuses("old", "lay")) == ("lapsed", ["halted"])
    quote, life = sites.case("paused")["clocks"][0], sites.case("S-1")["clocks"][1]
    assert (quote["state"], quote["due"]) == ("paused", "2026-06-11")
    assert (life["state"], life["due"]) == ("running", "2027-01-05")


def test_a_blank_condition_follows_its_applies_if_and_a_cell_can_speak_of_each_unit(sites):
    wired = {"main": "waived", "wiring": "2=satisfied", "connect": "released"}
    sites.load(table(SITE | wired | {"load": "0,04 MW"}, SITE | {"id": "S-2", "load": 60}))
    assert sites.statuses("S-1", "study", "connect:1", "connect:2") == ["not_applicable", "halted", "released"]
    assert sites.statuses("S-2", "study") == ["open"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"study": "satisfied"}, "the role boss may not import study as satisfied. Only clerk may."),
        ({"study": "waived"}, "No role may, unless case.imported_by names it."),
        ({"defects": "ended"}, "nobody decides defects, and the row's dates make it open, not ended"),
        ({"main": "deemed"}, "main can never be deemed"),
        ({"main": "not applicable"}, "main applies to this case"),
        ({"study": "not_applicable", "load": 60}, "study applies to this case"),
        ({"wiring": "satisfied"}, "wiring:1 cannot be satisfied before S-1:main"),
        ({"status_on": "2026-06-16"}, "2026-06-16, which is in the future"),
        ({"road_on": "2026-06-01"}, "road has a date but no status"),
        ({"road": "satisfied", "road_until": "2027-01-01"}, "never expires in this workflow"),
        ({"wiring": "3=open"}, "S-1 has no '3' in plots"),
        ({"plots": "1; 1"}, "'1' is listed twice"),
        ({"status": "aproved"}, "Did you mean 'approved'?"),
        ({"feed": "S-9"}, "there is no case 'S-9'"),
        ({"feed": "S-1"}, "would wait for itself"),
        ({"id": "ok 1"}, "already has that reference"),
        ({"id": "1.23457E+11"}, "a spreadsheet has rounded"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(sites, cells, words):
    ((line, said),) = sites.refusal(table(SITE | {"id": "OK-1"}, SITE | cells, SITE | {"id": "OK-2"}))
    assert (line, words in said, sites.ids()) == (3, True, []), said


def test_every_bad_row_is_listed(sites, db):
    sites.db = db
    rows = [SITE | {"id": f"S-{n}", "status": "approved" if n % 2 else "maybe"} for n in range(120)]
    assert [line for line, _ in sites.refusal(table(*rows))] == list(range(2, 122, 2))
    assert verify(db)["events"] == 0


def test_a_condition_may_outlast_what_it_came_after(sites):
    sites.load(table(SITE | {"main": "open", "main_on": "2026-03-01", "wiring": "waived", "wiring_on": "2026-02-01"}))
    assert sites.statuses("S-1", "main", "connect:1") == ["open", "ready"]


def test_imported_by_may_import_any_status_and_nobody_else_gains(tmp_path, clock):
    sites, row = Caseload(tmp_path, clock, estate(imported_by=["loader"])), SITE | {"study": "waived"}
    assert "Only boss or loader may" in sites.refusal(table(SITE), role="clerk")[0][1]
    assert "Only loader may" in sites.refusal(table(row))[0][1]
    assert sites.load(table(row | {"defects": "ended"}), role="loader")["imported"] == 1
    trusted = audit_routes(workflow_from(CONNECTION.text.replace("case:\n", "case:\n  imported_by: case_officer\n", 1)))
    assert [(each["kind"], each["roles"]) for each in trusted.audit["trusted"]] == [
        ("import", ["case_officer", "planning_officer"])
    ]
    with pytest.raises(gatekit.LoadError, match="unknown role 'lodger'"):
        estate(imported_by=["lodger"])


def test_the_workflows_rules_on_rows_are_judged(tmp_path, clock):
    waivers = "row.status != 'waived' or count(conditions, case_id=case.id, status='waived') == 0"
    rules = {
        "small": {"says": "Too large.", "table": "cases", "that": "not present(row.load) or row.load < 900"},
        "one_waiver": {"says": "One waiver each.", "table": "conditions", "that": waivers},
    }
    sites, good = Caseload(tmp_path, clock, estate(rules=rules)), SITE | {"road": "waived"}
    said = sites.refusal(table(good, SITE | {"id": "S-2", "load": "1 MW"}, good | {"id": "S-3", "main": "waived"}))
    assert said == [
        (3, "S-2 breaks the rule small. Too large."),
        (4, "S-3:road breaks the rule one_waiver. One waiver each."),
    ]


def test_a_case_may_name_one_further_down(sites):
    fed = SITE | {"road": "waived", "lay": "released"}
    chain = [fed | {"id": f"S-{n}", "feed": f"S-{n + 1}", "main": "waived" * (n != 2)} for n in range(1, 4)]
    twins = [SITE | {"id": "A", "twin": "B"}, SITE | {"id": "B", "twin": "A"}]
    sites.load(table(*chain, *twins, SITE | {"id": "S-4", "main": "satisfied"}))
    assert [sites.statuses(f"S-{n}", "lay")[0] for n in range(1, 4)] == ["halted", "released", "released"]
    assert sorted(sites.ids()) == ["A", "B", "S-1", "S-2", "S-3", "S-4"]
    ring = [SITE | {"id": "C", "feed": "D"}, SITE | {"id": "D", "feed": "C"}]
    after_bad = [SITE | {"id": "E", "feed": "F"}, SITE | {"id": "F", "feed": "G"}, SITE | {"id": "G", "status": "?"}]
    assert [line for line, _ in sites.refusal(table(*ring, *after_bad))] == [2, 3, 6]


def test_the_same_row_again_changes_nothing_even_once_the_case_has_moved_on(office):
    assert office.load(table(CONNECTED, CONNECTED))["unchanged"] == 1
    assert office.call("set_case", case_id="007", status="suspended")["ok"]
    before = verify(office.db)["digest"]
    respelt = table(CONNECTED | {"status": "Approved", "status_on": "5 Jan 2026", "install_on": ""})
    for content in (respelt, office.exported()):
        assert (office.load(content)["unchanged"], verify(office.db)["digest"]) == (1, before)
    ((_, said),) = office.refusal(table(CONNECTED | {"landowner": "Other"}))
    assert "'007' already exists, and its landowner is 'Tolland', status is suspended and install is halted" in said


def test_an_import_tells_nothing_of_a_case_that_is_hidden_from_the_importer(tmp_path, clock):
    sites = Caseload(tmp_path, clock, estate(imported_by=["loader"], sees={"loader": "case.load < 10"}))
    sites.load(table(SITE | {"load": 60}))
    rows = [SITE | {"load": 1}, SITE | {"id": "S-2", "feed": "S-1"}, SITE | {"id": "S-3", "feed": "S-9"}]
    taken, hidden, absent = (said for _, said in sites.refusal(table(*rows), role="loader"))
    assert (taken, hidden) == ("the id 'S-1' is already in use. Choose another.", absent.replace("S-9", "S-1"))


def test_a_dry_run_gives_the_same_answer_while_another_holds_the_write_lock(sites, db, closing):
    sites.db, content = db, table(SITE, SITE | {"id": "S-2", "feed": "S-1", "lay": "released"})
    assert sites.load(content, dry_run=True)["imported"] == 2
    assert not os.path.exists(db)
    sites.load(table(SITE))
    with closing(Store(db)).writing:
        rehearsed = sites.load(content, dry_run=True)
    assert sites.ids() == ["S-1"]
    assert rehearsed == sites.load(content) | {"applied": False}
    assert (rehearsed["imported"], rehearsed["unchanged"], rehearsed["halted"]) == (1, 1, 1)


def test_an_import_that_is_interrupted_keeps_nothing(sites, db, monkeypatch):
    def interrupt(done):
        if done == 1 and seen:
            raise KeyboardInterrupt
        seen.append(done)

    sites.db, seen = db, []
    monkeypatch.setattr(importing, "_SECONDS_IDLE", 0)
    monkeypatch.setattr(importing, "_TUNED_AT", (2,))
    with pytest.raises(KeyboardInterrupt):
        sites.load(table(*(SITE | {"id": f"S-{n}"} for n in range(120))), progress=interrupt)
    assert sites.ids() == []


def test_the_command(tmp_path):
    path, db = tmp_path / "in.csv", ("--db", tmp_path / "cases.db")
    words = ("import", WORKFLOWS / "new-connection.yaml", path, "--actor", "dana", "--role", "planning_officer", *db)
    path.write_text(table(CONNECTED, CONNECTED | {"id": "008", "easement": "done", "landowner": ""}))
    refused = command(*words, "--json")
    assert (refused.status, [each["line"] for each in json.loads(refused.out)["problems"]]) == (2, [3, 3])
    assert f"{path}:3: easement: unknown status 'done'" in refused.err
    path.write_text(table(CONNECTED | {"site_safety_until": "", "owner": "sam"}))
    done = command(*words)
    assert (done.status, done.out) == (0, "Imported 1 case.\n")
    assert "site_safety is satisfied with no site_safety.until in 1 case" in done.err
    assert result_of("show", "007", *db)["owner"] == "sam"
    assert command("show", "007", *db).out.count("(imported)") == 4
    assert "007: imported as approved, since 2026-01-05" in command("journal", "007", *db).out
