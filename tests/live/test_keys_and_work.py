import datetime
import math

import pytest

import gatekit
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from tests.live.office import WORKFLOW, code, ok
from tests.support import workflow_from


def test_a_repeated_key_gives_the_first_reply_and_no_event(any_db, start):
    office = start(any_db).ready()
    first, journal = office.book(key="k"), office.engine.journal()
    office = start(any_db) if any_db else office
    assert office.sam.call_once("k", "book_crew", date="2026-07-01", case_id="CONN-1") == first
    assert office.engine.journal() == journal
    assert ok(office.book(key="another"))["id"] == "crew_bookings-2"


def test_a_refusal_is_repeated_even_once_the_gate_has_opened(any_db, start):
    office = start(any_db)
    refusal = office.book(key="k")
    assert office.ready().book(key="k") == refusal
    assert not refusal["ok"]


def test_a_key_stands_for_one_call_by_one_caller(any_db, start):
    office = start(any_db).ready()
    ok(office.book(key="k"))
    journal, args = office.engine.journal(), {"case_id": "CONN-1", "date": "2026-07-01"}
    replies = [
        office.book(date="2026-07-02", key="k"),
        office.sam.call_once("k", "list_bookings", **args),
        office.engine.actor("eve", "case_officer").call_once("k", "book_crew", **args),
        office.engine.actor("sam", "planning_officer").call_once("k", "book_crew", **args),
    ]
    assert list(map(code, replies)) == ["invalid_call"] * 4
    assert office.engine.journal() == journal


@pytest.mark.parametrize("key", ["", " ", "a\0", "x" * 256, 7, "\ud800"])
def test_a_bad_key_is_refused_rather_than_ignored(start, key):
    assert "is not a key" in start(None).ready().book(key=key)["error"]["message"]


def test_a_tool_may_have_arguments_named_key_and_tool(start):
    workflow = workflow_from("""
        gatekit: 1
        workflow: keys
        roles: [case_officer]
        conditions: {fee: {}}
        actions: {go: {requires: [fee]}}
        tools: {lend: {description: Lend., roles: [case_officer], params: {key: text, tool: text}}}
    """)
    office = start(None, workflow)
    office.engine.bind("lend", lambda key, tool: [key, tool])
    assert ok(office.sam.call_once("k", "lend", key="shed", tool="spade")) == ["shed", "spade"]


def test_bound_work_runs_once_and_only_through_an_open_gate(any_db, start):
    office, done = start(any_db).approved("CONN-2").ready(), []
    office.engine.bind("book_crew", lambda case_id, date: done.append((case_id, date)) or {"crew": 7})
    assert code(office.book("CONN-2")) == "blocked"
    replies = [office.book(date="1 July 2026", key="k") for _ in range(2)]
    assert done == [("CONN-1", "2026-07-01")]
    assert replies[0] == replies[1]
    assert (replies[0]["result"], replies[0]["recorded"]["id"]) == ({"crew": 7}, "crew_bookings-1")
    started, finished = office.engine.journal()[-2:]
    assert (finished["finishes"], finished["result"]) == (started["seq"], {"crew": 7})
    assert office.engine.unfinished() == []


def test_the_event_is_durable_and_the_lock_free_while_the_work_runs(db, start):
    office, other = start(db).ready(), start(db)

    def work(case_id, date):
        other.engine.bind("book_crew", lambda **_: pytest.fail("the work ran twice"))
        return [other.statuses()["install"], code(other.book(key="k")), office.statuses()["install"]]

    office.engine.bind("book_crew", work)
    assert ok(office.book(key="k")) == ["released", "unfinished", "released"]
    assert other.book(key="k") == office.book(key="k")
    assert verify(db)["ok"]


def test_a_failure_is_journalled_and_not_tried_again(any_db, start):
    office, tries = start(any_db).ready(), []

    def work(**args):
        tries.append(args)
        raise ConnectionError("dispatch is down")

    office.engine.bind("book_crew", work)
    error = {"code": "work_failed", "message": "ConnectionError: dispatch is down"}
    assert [office.book(key="k")["error"] for _ in range(2)] == [error, error]
    assert len(tries) == 1
    assert office.engine.journal()[-1]["error"] == error


def interrupted(office):
    def work(**_):
        raise KeyboardInterrupt

    office.engine.bind("book_crew", work)
    with pytest.raises(KeyboardInterrupt):
        office.book(key="k")
    return office.engine.journal()[-1]["seq"]


def test_interrupted_work_is_unfinished_until_somebody_resolves_it(any_db, start):
    office = start(any_db).ready()
    seq = interrupted(office)
    assert code(office.book(key="k")) == "unfinished"
    assert [event["seq"] for event in office.engine.unfinished()] == [seq]
    assert code(office.engine.actor("eve", "visitor").resolve(seq, done=True, note="Trust me.")) == "not_allowed"
    assert code(office.dana.resolve(seq, done=True, note=" ")) == "invalid_call"
    assert code(office.dana.resolve(seq, done="no", note="It never went.")) == "invalid_call"
    assert ok(office.dana.resolve(seq, done=False, note="Dispatch has no record."))["actor"] == "dana"
    assert code(office.dana.resolve(seq, done=True, note="Again.")) == "invalid_call"
    assert office.book(key="k")["error"] == {"code": "work_failed", "message": "Dispatch has no record."}
    assert office.engine.unfinished() == []
    assert any_db is None or verify(any_db)["ok"]


def test_unfinished_work_shows_in_every_read(db, start, clock, closing):
    seq, reader = interrupted(start(db).ready("CONN-2").ready()), closing(Reader(db, clock=clock))
    assert [event["seq"] for event in reader.case("CONN-1")["unfinished"]] == [seq]
    assert [case["id"] for case in reader.every_case(at_risk=True)] == ["CONN-1"]
    assert [event["work"] for event in reader.history(unfinished=True)] == ["unfinished"]
    assert list(reader.history("CONN-2", unfinished=True)) == []
    assert (verify(db)["ok"], verify(db)["unfinished"]) == (True, [seq])


@pytest.mark.parametrize(
    ("returned", "journalled"),
    [
        (datetime.date(2026, 7, 1), "2026-07-01"),
        (math.nan, "nan"),
        ({(1, 2): 3}, "{(1, 2): 3}"),
        ("\ud800", "'\\ud800'"),
    ],
)
def test_whatever_the_work_returns_is_journalled(tmp_path, start, returned, journalled):
    office = start(tmp_path / "cases.db").ready()
    office.engine.bind("book_crew", lambda **_: returned)
    assert ok(office.book()) == journalled == office.engine.journal()[-1]["result"]


def test_work_that_is_put_off_is_not_reported_as_done(start):
    def dispatch():
        yield

    office = start(None).ready()
    office.engine.bind("book_crew", lambda **_: dispatch())
    assert office.book()["error"]["message"] == "The function returned a generator, which was not run."


def test_a_clock_or_a_file_of_the_wrong_type_is_named(start):
    with pytest.raises(TypeError, match="clock must be a function"):
        gatekit.Engine(WORKFLOW, clock=datetime.date(2026, 7, 1))
    with pytest.raises(TypeError, match="data must be bytes"):
        start(None).sam.file("letter.txt", data="Dear Sir")


def test_a_binding_that_could_not_work_is_refused_at_once(start):
    async def later(case_id, date):
        pass

    engine = start(None).engine
    with pytest.raises(ValueError, match="Did you mean 'book_crew'"):
        engine.bind("book_crw", print)
    for function, message in [(later, "async"), (lambda case: None, "case_id, date"), ("text", "a function")]:
        with pytest.raises(TypeError, match=message):
            engine.bind("book_crew", function)
