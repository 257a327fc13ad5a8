"""Worklists, lists, counts and search."""

import os
import random
import shutil
import stat
from datetime import timedelta

import pytest

import gatekit
from gatekit.live.caseload import queries, updating
from gatekit.live.caseload.lists import VIEWS
from gatekit.live.caseload.queries import Filters
from gatekit.live.caseload.tables import IndexTables
from gatekit.live.migration.migrate import migrate
from gatekit.live.reader import Reader
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault
from tests.live.office import FIELDS, WORKFLOW, certificate, code, dump, lock_held, ok

SAFETY = "CONN-1:site_safety"


@pytest.fixture
def office(start, db):
    return start(db)


@pytest.fixture
def caseload(office, db, clock, closing):
    return closing(Reader(db, clock=clock)).caseload


def todo(caseload, role="case_officer", **wanted):
    return [(item.kind, item.subject) for item in caseload.worklist(role, **wanted)[0]]


def found(caseload, **filters):
    ids, after = caseload.find(Filters(**filters), limit=3)
    while after:
        page, after = caseload.find(Filters(**filters), after=after, limit=3)
        ids += page
    return ids


def file(office, text, case_id="CONN-1", name="a.txt"):
    return ok(office.sam.call("add_document", filename=name, text=text, **{"case_id": case_id} if case_id else {}))[
        "id"
    ]


def test_a_cases_life_on_the_worklist(office, caseload, clock):
    ok(office.dana.call("open_case", case_id="CONN-1", fields=FIELDS))
    assert (todo(caseload, "planning_officer"), todo(caseload)) == ([("approve", "CONN-1")], [])
    ok(office.dana.call("set_case", case_id="CONN-1", status="approved"))
    file(office, "A covering letter")
    assert todo(caseload) == []
    file(office, certificate("CONN-1", result="Unsatisfactory"))
    refer = {"condition_id": SAFETY, "status": "referred_back", "reason": "failed_result"}
    for _ in range(2):  # The second referral changes no row, and is a decision all the same.
        assert todo(caseload) == [("decide", SAFETY)]
        ok(office.dana.call("set_condition", **refer))
        assert todo(caseload) == []
        good = file(office, certificate("CONN-1", "2026-06-02"))
    ok(office.dana.call("set_condition", condition_id=SAFETY, status="satisfied", evidence=good))
    ok(office.sam.call("ask", case_id="CONN-1", to="planning_officer", text="Whose land?"))
    assert (todo(caseload, "planning_officer"), todo(caseload)) == ([("answer", "questions-1")], [])
    ok(office.dana.call("answer", question_id="questions-1", text="Ours."))
    ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="waived", note="Ours."))
    assert todo(caseload, "planning_officer") == todo(caseload) == [("release", "CONN-1:install")]
    ok(office.book())
    clock.advance(days=321)  # 2027-05-02, and the certificate's last day is 2027-06-02.
    assert todo(caseload) == []
    clock.advance(days=1)
    [item] = caseload.worklist("case_officer")[0]
    assert item.as_json() == {
        "kind": "expiring",
        "case_id": "CONN-1",
        "subject": SAFETY,
        "since": "2027-05-03T00:00:00+01:00",
        "due": "2027-06-02",
    }
    clock.advance(days=38)
    risk, expired = caseload.worklist("case_officer")[0]
    assert (risk.kind, risk.due, expired.kind, expired.due) == ("at_risk", "2026-07-01", "expired", "2027-06-02")
    assert risk.since == expired.since == "2027-06-03T00:00:00+01:00"
    clock.advance(days=-360)  # The clock was wrong, and looking stored nothing.
    assert todo(caseload) == []


def test_an_ended_case_is_on_no_list_unless_work_stands_on_it(office, caseload):
    ok(office.ready().book())
    ok(office.sam.call("ask", case_id="CONN-1", to="case_officer", text="Well?"))
    office.approved("CONN-2")
    for case_id in ("CONN-1", "CONN-2"):
        ok(office.dana.call("set_case", case_id=case_id, status="withdrawn"))
    assert todo(caseload) == [("at_risk", "CONN-1:install")]
    assert caseload.counts().views == {"all": 2, "at_risk": 1}
    ok(office.sam.call("cancel_booking", booking_id="crew_bookings-1"))
    assert (todo(caseload), caseload.counts().views) == ([], {"all": 2})


def test_unread_and_inbox_documents_leave_once_they_are_dealt_with(office, caseload):
    office.approved()
    ok(office.sam.file("photo.bin", data=b"\0\1\2", case_id="CONN-1")[0])
    lost, junk = file(office, certificate("conn 1"), None), file(office, "Buy now", None)
    assert todo(caseload, "planning_officer") == [("read", "documents-1"), ("inbox", lost), ("inbox", junk)]
    ok(office.sam.call("move_document", document_id=lost, case_id="CONN-1"))
    for document in ("documents-1", junk):
        ok(office.dana.call("withdraw_document", document_id=document, note="No use."))
    assert todo(caseload, "planning_officer") == [("decide", SAFETY)]


def test_mine_follows_the_owner(office, caseload):
    office.ready().ready("CONN-2")
    assert ok(office.sam.call("assign_case", case_id="CONN-2", to=" Sam "))["owner"] == "Sam"
    assert todo(caseload, owner="sam") == [("release", "CONN-2:install")]
    assert (found(caseload, owner="SAM"), caseload.work_counts("case_officer", "sam")) == (["CONN-2"], {"release": 1})
    assert code(office.engine.actor("eve", "visitor").call("assign_case", case_id="CONN-2", to="eve")) == "not_allowed"
    assert code(office.sam.call("assign_case", case_id="CONN-2", to="a\nb")) == "invalid_call"
    ok(office.dana.call("assign_case", case_id="CONN-2"))
    assert (todo(caseload, owner="sam"), len(todo(caseload))) == ([], 2)


@pytest.mark.parametrize("few", [0, 1000], ids=["walking the list", "led by a filter"])
def test_search_and_filters_combine_over_all_pages(office, caseload, monkeypatch, few):
    monkeypatch.setattr(queries, "FEW", few)
    for number, day in enumerate((9, 3, 7, 1, 5), 11):
        office.ready(f"CONN-{number}", inspected=f"2025-07-0{day}")
    office.approved("CONN-1").approved(
        "PA/2018/0852", {"site_name": "Café 100%_Müller", "landowner": "J. Ng, O’Brien-Łukasz 5000000"}
    )
    file(office, "The wayleave crosses\nthe orchard.", "CONN-13")
    assert found(caseload, view="expiring") == ["CONN-14", "CONN-12", "CONN-15", "CONN-13", "CONN-11"]
    file(office, "As for CONN-1.", "CONN-12")
    assert found(caseload, search="conn 1") == ["CONN-1", "CONN-12"]
    assert found(caseload, search="onn-1") == [*(f"CONN-{number}" for number in range(11, 16)), "CONN-1"]
    for typed in ("pa 2018 852", "PA2018852", "2018/0852", "2018-852", "afé 1", "muller", "j. NG", "100%", "ng cafe"):
        assert found(caseload, search=typed) == ["PA/2018/0852"], typed
    for typed in ("obrien", "O'Brien", "lukasz", "5,000,000"):
        assert found(caseload, search=typed) == ["PA/2018/0852"], typed
    assert found(caseload, search="crosses the orch", view="expiring", status="approved") == ["CONN-13"]
    assert found(caseload, search="tolland", waits_for="easement") == ["CONN-1"]
    for typed in ("%", "_", "' OR 1=1 --", "\0", "kiln orchid", "CONN 26", "CONN-26"):
        assert found(caseload, search=typed) == [], typed
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"site_name": "Łódź 東京"}))
    assert found(caseload, search="東京") == found(caseload, search="łodz") == ["CONN-1"]
    assert found(caseload, search="kiln", view="blocked") == []


def test_a_bad_filter_or_cursor_is_named(caseload):
    for wrong in ({"view": "blockd"}, {"status": "aproved"}, {"waits_for": "easment"}, {"asked": "case_oficer"}):
        with pytest.raises(Fault, match="Did you mean"):
            caseload.find(Filters(**wrong))
    for cursor in ("?", "AA", "é", "hello"):
        with pytest.raises(Fault, match="not a place"):
            caseload.worklist("case_officer", after=cursor)


def test_a_document_names_a_case_only_by_a_whole_reference(office, caseload, db, closing):
    for case_id in ("CONN-1", "CONN-12", "7"):
        office.approved(case_id)
    texts = ["Re CONN-1.\n" + certificate("conn/12"), "Ref:conn 1, 7 copies", "CONN-1/2 and CONN-123", "Hello"]
    for text in texts:
        file(office, text, None, "scan_CONN-12.txt" if text == "Hello" else "a.txt")
    named = caseload.cases_named_in(closing(Reader(db)).inbox())
    assert named == [["CONN-12", "CONN-1"], ["CONN-1"], [], ["CONN-12"]]


def test_the_managers_figures(office, caseload, clock):
    office.approved()
    clock.advance(days=10)
    office.approved("CONN-2")
    for case_id, reason in (("CONN-1", "unsigned"), ("CONN-1", "failed_result"), ("CONN-2", "failed_result")):
        ok(office.sam.call("set_condition", condition_id=f"{case_id}:easement", status="referred_back", reason=reason))
    ok(office.dana.call("set_condition", condition_id="CONN-2:easement", status="waived", note="Ours."))
    clock.advance(days=3)
    figures = caseload.figures()
    assert figures.waits == {"site_safety": {13: 1, 3: 1}, "easement": {13: 1}}
    assert list(figures.referrals.items()) == [(("easement", "failed_result"), 2), (("easement", "unsigned"), 1)]


def test_looking_needs_no_write_lock_and_changes_no_record(office, caseload, db):
    office.ready()
    before = dump(db)
    with lock_held(db):
        assert todo(caseload) == [("release", "CONN-1:install")]
    assert dump(db) == before


def test_the_index_follows_a_migration_that_renames(office, caseload, db, clock, tmp_path):
    office.approved().approved("CONN-2")
    for case_id in ("CONN-1", "CONN-2"):
        file(office, certificate(case_id), case_id)
    ok(office.dana.call("set_condition", condition_id=SAFETY, status="satisfied", evidence="documents-1"))
    assert todo(caseload) == [("decide", "CONN-2:site_safety")]
    renamed = WORKFLOW.text.replace("  site_safety:\n", "  safe:\n    renamed_from: site_safety\n")
    (path := tmp_path / "new.yaml").write_text(renamed.replace("[site_safety,", "[safe,"))
    migrate(db, gatekit.load_workflow(path), Actor("root", "migration"), dry_run=False, clock=clock)
    assert todo(caseload) == [("decide", "CONN-2:safe")]


def test_an_index_file_is_as_private_as_its_database_and_notices_a_restore(start, tmp_path, clock, closing):
    db, backup = tmp_path / "cases.db", tmp_path / "backup.db"
    start(db).approved().engine.close()
    shutil.copy(db, backup)
    db.chmod(0o640)
    for case_id in ("CONN-2", "CONN-3"):
        start(db).approved(case_id).engine.close()
        reader = closing(Reader(db, clock=clock))
        assert found(reader.caseload) == ["CONN-1", case_id]
        reader.close()
        shutil.copyfile(backup, db)
    assert stat.S_IMODE(os.stat(f"{db}-index").st_mode) == 0o640
    (tmp_path / "cases.db-index").write_text("Not a database, but long enough to be looked at. " * 9)
    with pytest.raises(gatekit.StoreError, match="Delete this file"):
        found(closing(Reader(db)).caseload)


def test_somebody_who_may_only_read_gets_lists_too(start, postgres_url, closing):
    start(postgres_url).ready()
    reader = closing(Reader(f"{postgres_url}%20-cdefault_transaction_read_only%3Don"))
    assert found(reader.caseload, search="kiln") == ["CONN-1"]


ESTATE = """
gatekit: 1
workflow: estate
roles: [chief, officer]
case:
  decided_by: [chief]
  fields:
    plots: {type: list, of: integer}
    main: {type: case, optional: true}
reasons: {other: It is another's.}
documents:
  test:
    titles: [Test]
    fields: {plot: {type: integer, labels: [Plot]}, made: {type: date, labels: [Made]}}
conditions:
  survey:
    decided_by: [officer]
    waived_by: [chief]
    evidence: {document: test, valid_until: doc.made + days(45)}
  plumbing:
    per: plots
    decided_by: [officer]
    evidence: {document: test, checks: [{that: doc.plot == unit, reason: other}]}
actions:
  connect: {per: plots, requires: [plumbing, survey, {case: main, needs: [survey]}], released_by: [officer]}
clocks:
  decision: {of: case, runs_in: [submitted], allow: days(40)}
  review: {of: [survey], runs_in: [open], paused_in: [referred_back], allow: days(10)}
"""


@pytest.fixture
def estate(tmp_path):
    (path := tmp_path / "estate.yaml").write_text(ESTATE)
    return gatekit.load_workflow(path)


def test_clocks_and_units(estate, db, clock, closing):
    engine = closing(gatekit.Engine(estate, db=db, clock=clock))
    chief, caseload = engine.actor("cleo", "chief"), closing(Reader(db, clock=clock)).caseload
    ok(chief.call("open_case", case_id="S-1", fields={"plots": [1, 2]}))
    ok(chief.call("add_document", case_id="S-1", filename="t.txt", text="Test\nPlot: 2\nMade: 2026-06-01"))
    assert [(item.subject, item.due) for item in caseload.worklist("officer")[0]] == [
        ("S-1:survey", "2026-06-25"),
        ("S-1:plumbing:2", None),
    ]
    clock.advance(days=11)
    assert (todo(caseload, "officer")[0], todo(caseload, "chief")) == (("overdue", "S-1:survey"), [("approve", "S-1")])
    ok(chief.call("set_case", case_id="S-1", status="approved"))
    assert caseload.figures().deadlines == {"decision": {"met": 1}, "review": {"overdue": 1}}
    for case_id, status in (("S-2", "withdrawn"), ("S-3", "refused")):
        ok(chief.call("open_case", case_id=case_id, fields={"plots": [1]}))
        ok(chief.call("set_case", case_id=case_id, status=status))
    assert caseload.figures().deadlines == {"decision": {"met": 2}, "review": {"overdue": 1}}


def answers(caseload):
    lists = {view: found(caseload, view=view) for view in VIEWS}
    work = {role: caseload.worklist(role, limit=999)[0] for role in ("chief", "officer")}
    counts = caseload.counts()
    assert counts.views == {view: len(ids) for view, ids in lists.items() if ids}
    assert [len(items) for items in work.values()] == [sum(caseload.work_counts(role).values()) for role in work]
    return lists, work, counts, caseload.figures()


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(2, 40))])
def test_an_index_that_is_kept_up_equals_one_built_now_and_the_cases_themselves(
    estate, db, clock, closing, monkeypatch, seed
):
    monkeypatch.setattr(updating, "EVENTS_AT_ONCE", 20)
    monkeypatch.setattr(updating, "CASES_AT_ONCE", 3)
    engine, chance, cases = closing(gatekit.Engine(estate, db=db, clock=clock)), random.Random(seed), []
    chief, officer = engine.actor("cleo", "chief"), engine.actor("olive", "officer")
    reader = closing(Reader(db, clock=clock))
    for step in range(90):
        if step % 15 == 0:
            fields = {"plots": [1, 2], "main": chance.choice([None, *cases])}
            cases.append(ok(chief.call("open_case", case_id=f"S-{step}", fields=fields))["id"])
        case_id, plot, roll = chance.choice(cases), chance.choice((1, 2)), chance.random()
        condition = {"condition_id": chance.choice([f"{case_id}:survey", f"{case_id}:plumbing:{plot}"])}
        if roll < 0.5:
            text = f"Test\nPlot: {plot}\nMade: {reader.today}"
            filed = ok(chief.call("add_document", case_id=case_id, filename="t.txt", text=text))["id"]
            officer.call("set_condition", **condition, status="satisfied", evidence=filed if roll < 0.4 else "none")
        elif roll < 0.6:
            officer.call("set_condition", **condition, status="referred_back", reason="other")
        elif roll < 0.8:
            chief.call("set_case", case_id=case_id, status=chance.choice(["approved"] * 6 + ["suspended", "closed"]))
        else:
            officer.call("attempt_action", action_id=f"{case_id}:connect:{plot}")
        clock.advance(days=chance.choice((0, 0, 1, 9)))
        reader.caseload.update()
        if step % 22 == 21:
            ahead = timedelta(chance.choice((20, 60)))
            for shift in (ahead, -ahead):
                clock.advance(days=shift.days)
                fresh = closing(Reader(db, clock=clock)).caseload
                fresh._tables = IndexTables.temporary()
                assert answers(reader.caseload) == answers(fresh)
                live = [each for each in map(reader.case, cases) if each["status"] != "closed"]
                assert found(reader.caseload, view="blocked") == [each["id"] for each in live if each["blocked_by"]]
                late = [each for each in live if any(c["overdue"] and c["state"] != "stopped" for c in each["clocks"])]
                assert found(reader.caseload, overdue=True) == [each["id"] for each in late]
                fresh.close()


def test_closing_ends_a_long_update_and_the_next_look_finishes_it(office, caseload, monkeypatch):
    monkeypatch.setattr(updating, "CASES_AT_ONCE", 1)
    for n in range(6):
        office.approved(f"CONN-{n}")
    caseload.on_long_update = caseload.close
    with pytest.raises(gatekit.StoreError, match="closed while"):
        caseload.update()
    caseload.on_long_update = lambda: None
    assert caseload.counts().statuses == {"approved": 6}
