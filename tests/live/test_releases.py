"""Real work that is bound to an action's release."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from tests.live.office import WORKFLOW, code, ok
from tests.support import workflow_from

INSTALL = "CONN-1:install"
PLOTS = workflow_from("""
    gatekit: 1
    workflow: plots
    title: Plots
    roles: [officer, builder, clerk]
    sees: {builder: case.builder == actor.id}
    case:
      decided_by: [officer]
      fields: {builder: text, plots: {type: list, of: text}}
    conditions:
      fee: {title: Fee, decided_by: [officer]}
    actions:
      connect:
        title: Connect
        per: plots
        requires: [fee]
        released_by: [officer, builder]
        work: [{table: visits, where: {status: booked}, unit: plot}]
    tables:
      visits:
        fields: {case_id: case, plot: text, status: text}
    tools:
      pencil:
        description: Pencil a visit in.
        roles: [officer]
        params: {case_id: case, plot: text}
        effects: [{create: visits, values: {case_id: =args.case_id, plot: =args.plot, status: pencilled}}]
      confirm_all:
        description: Book every visit.
        roles: [officer, builder]
        params: {}
        effects: [{update: visits, where: {status: pencilled}, set: {status: booked}}]
""")


def site_with_visits(engine):
    officer = engine.actor("olu", "officer")
    for case_id, builder, plots in (("S-1", "ann", ["1", "2"]), ("S-2", "bob", ["7"])):
        ok(officer.call("open_case", case_id=case_id, fields={"builder": builder, "plots": plots}))
        ok(officer.call("set_case", case_id=case_id, status="approved"))
        ok(officer.call("set_condition", condition_id=f"{case_id}:fee", status="satisfied"))
        for plot in [*plots, plots[0]]:
            ok(officer.call("pencil", case_id=case_id, plot=plot))
    return officer


def crash(_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("route", ["attempt_action", "book_crew"])
def test_it_runs_once_for_a_release_by_either_route(any_db, start, route):
    office, ran = start(any_db).ready().approved("CONN-2"), []
    office.engine.bind_release("install", lambda release: ran.append(release) or "job 7")
    args = {"action_id": INSTALL} if route == "attempt_action" else {"case_id": "CONN-1", "date": "2026-07-01"}
    assert code(office.book("CONN-2")) == "blocked"
    reply = office.sam.call_once("k", route, **args)
    call, began, outcome = office.engine.journal()[-3:]
    assert ran == [{"action_id": INSTALL, "case_id": "CONN-1", "unit": None, "seq": began["seq"]}]
    assert reply["result"] == reply["recorded"] == call["result"]
    assert reply["work"] == [{"seq": began["seq"], "action_id": INSTALL, "ok": True, "result": "job 7"}]
    assert (began["tool"], outcome["finishes"], outcome["result"]) == ("install:release", began["seq"], "job 7")
    assert (start(any_db) if any_db else office).sam.call_once("k", route, **args) == reply
    assert office.book(date="2026-07-02").keys() == {"ok", "result"}
    assert code(office.sam.call("attempt_action", action_id=INSTALL)) == "bad_transition"
    assert (len(ran), office.engine.unfinished()) == (1, [])
    assert any_db is None or verify(any_db, None)["problems"] == []


def test_the_release_is_on_disk_and_the_lock_is_free_before_it_runs(db, start):
    office, other = start(db).ready(), start(db)
    office.engine.bind_release("install", lambda _: [other.statuses()["install"], code(other.book(key="k"))])
    assert office.book(key="k")["work"][0]["result"] == ["released", "unfinished"]


def test_work_that_was_halted_is_released_anew(start):
    office, ran = start(None).ready(), []
    office.engine.bind_release("install", ran.append)
    ok(office.book())
    for status in ("open", "waived"):
        ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status=status, note="Checked."))
    assert len(ran) == 1
    ok(office.book(date="2026-07-02"))
    assert len({each["seq"] for each in ran}) == 2


def test_racing_bookings_make_one_release(db, start):
    offices, ran, together = [start(db).ready(), start(db), start(db)], [], threading.Barrier(3)

    def book(office):
        office.engine.bind_release("install", ran.append)
        together.wait()
        return ok(office.book())

    with ThreadPoolExecutor(3) as threads:
        assert (len(list(threads.map(book, offices))), len(ran)) == (3, 1)


@pytest.mark.parametrize("failing", [None, "tool", "release"])
def test_it_follows_the_tools_own_function_and_neither_stops_the_other(any_db, start, failing):
    office, ran = start(any_db).ready(), []

    def do(name):
        ran.append(name)
        if name == failing:
            raise OSError("no line")
        return name

    office.engine.bind("book_crew", lambda case_id, date: do("tool"))
    office.engine.bind_release("install", lambda _: do("release"))
    reply = office.book(key="k")
    assert office.book(key="k") == reply
    assert ran == ["tool", "release"]
    assert [each["ok"] for each in reply["work"]] == [name != failing for name in ran]
    assert reply["recorded"]["id"] == "crew_bookings-1"
    told = {None: "tool", "tool": "OSError: no line", "release": f"On releasing {INSTALL}: OSError: no line"}
    assert (reply["result"] if reply["ok"] else reply["error"]["message"]) == told[failing]
    assert office.statuses()["install"] == "released"


def test_one_call_releases_several_and_each_has_its_own_outcome(any_db, start):
    engine = start(any_db, PLOTS).engine
    officer = site_with_visits(engine)
    engine.bind_release("connect", lambda release: {"1": "a", "7": "b"}[release["unit"]])
    reply = officer.call_once("k", "confirm_all")
    assert code(reply) == "work_failed"
    done = [(each["action_id"], each.get("result")) for each in reply["work"]]
    assert done == [("S-1:connect:1", "a"), ("S-1:connect:2", None), ("S-2:connect:7", "b")]
    assert officer.call_once("k", "confirm_all") == reply
    assert any_db is None or verify(any_db, None)["problems"] == []


def test_interrupted_work_is_resolved_by_whoever_may_release_and_see_it(any_db, start, clock):
    engine = start(any_db, PLOTS).engine
    officer = site_with_visits(engine)
    engine.bind_release("connect", crash)
    with pytest.raises(KeyboardInterrupt):
        officer.call_once("k", "confirm_all")
    seqs = [event["seq"] for event in engine.unfinished()]
    assert (len(seqs), code(officer.call_once("k", "confirm_all"))) == (3, "unfinished")
    if any_db:
        assert (verify(any_db, None)["ok"], verify(any_db, None)["unfinished"]) == (True, seqs)
        with contextlib.closing(Reader(any_db, clock=clock)) as reader:
            assert [each["seq"] for each in reader.case("S-2")["unfinished"]] == seqs[2:]
    looked, ann = {"done": True, "note": "Rang them."}, engine.actor("ann", "builder")
    assert code(engine.actor("cy", "clerk").resolve(seqs[0], **looked)) == "not_allowed"
    assert [code(ann.resolve(seq, **looked)) for seq in seqs] == [None, None, "invalid_call"]
    ok(officer.resolve(seqs[2], **looked))
    assert (code(officer.call_once("k", "confirm_all")), engine.unfinished()) == (None, [])


def test_a_function_that_could_not_do_the_work_is_refused_at_once(start):
    async def later(release): ...

    engine = start(None, WORKFLOW).engine
    with pytest.raises(ValueError, match="Did you mean 'install'"):
        engine.bind_release("instal", print)
    for function in (None, later, lambda: None, lambda case_id, date: None):
        with pytest.raises(TypeError, match="the release of install"):
            engine.bind_release("install", function)
