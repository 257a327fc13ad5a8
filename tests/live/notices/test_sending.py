"""Who is told what, in what order, and what happens when they cannot be reached."""

import base64
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatekit.live.migration.migrate import migrate
from gatekit.live.notices import limits
from gatekit.live.notices.ticker import Ticker
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.live.notices.receivers import SECRET, Receiver, hook, write_settings
from tests.live.office import WORKFLOW, dump, ok, wait_until
from tests.running import command, result_of
from tests.support import workflow_from


def ask(office, case_id="CONN-1", text="When?", to="planning_officer", **more):
    ok(office.sam.call("ask", case_id=case_id, to=to, text=text, **more))


def refer(office, case_id="CONN-1", kind="site_safety", reason="unsigned", **more):
    row_id = f"{case_id}:{kind}"
    ok(office.dana.call("set_condition", condition_id=row_id, status="referred_back", reason=reason, **more))


def asked(notices):
    return [each["data"]["question"]["text"] for each in notices]


def test_each_thing_that_happens_is_posted_once_signed_and_in_order(db, start, ticker, receiver):
    office = start(db).ready()
    sender = ticker(db, {"crm": hook(receiver)})
    ask(office, condition_id="CONN-1:easement")
    ok(office.book())  # A booking releases the action.
    refer(office, note="Page 2 is missing.")
    refer(office, note="Page 2 is missing.")  # It changes nothing.
    refer(office, reason="failed_result")
    assert not office.book()["ok"]
    done = sender.tick()
    assert done == {
        "moves": 0,
        "reminders": 0,
        "sent": 5,
        "undelivered": 0,
        "new_destinations": ["crm"],
        "problems": [],
    }
    assert receiver.told() == [
        ("question", "CONN-1:easement"),
        ("release", "CONN-1:install"),
        ("referral", "CONN-1:site_safety"),
        ("halt", "CONN-1:install"),
        ("referral", "CONN-1:site_safety"),
    ]
    halt = receiver.taken[3]
    assert (halt["path"], halt["timestamp"]) == ("/hooks?from=gatekit", "2026-06-15T09:00:00+01:00")
    assert halt["data"]["blocked_by"] == [
        {"id": "CONN-1:site_safety", "title": "Site safety certificate", "status": "referred_back"}
    ]
    assert [each["data"]["actor"] for each in receiver.taken] == ["sam", "sam", "dana", None, "dana"]
    assert len({each["id"] for each in receiver.taken}) == 5
    assert sender.tick()["sent"] == 0
    assert verify(db)["ok"]


def test_a_route_is_narrowed_by_role_and_kind(sqlite, start, ticker, closing):
    office, roles, kinds = start(sqlite).approved(), closing(Receiver()), closing(Receiver())
    routes = [
        {"send": "question", "to": "roles", "roles": "case_officer"},
        {"send": ["referral", "question"], "to": "kinds", "kinds": "easement"},
        {"send": "referral", "to": "kinds", "kinds": "easement"},
    ]
    sender = ticker(sqlite, {"roles": hook(roles), "kinds": hook(kinds)}, routes)
    ask(office, text="Theirs", to="case_officer")
    ask(office, condition_id="CONN-1:easement")
    refer(office)
    refer(office, kind="easement")
    sender.tick()
    assert asked(roles.taken) == ["Theirs"]
    assert kinds.told() == [("question", "CONN-1:easement"), ("referral", "CONN-1:easement")]


def test_a_new_destination_gets_no_history_unless_it_asks(sqlite, start, ticker, closing):
    office, first, late, eager = start(sqlite).approved(), *(closing(Receiver()) for _ in range(3))
    ticker(sqlite, {"first": hook(first)})
    ask(office, text="1")
    sender = ticker(sqlite, {"first": hook(first), "late": hook(late), "eager": hook(eager, after=0)})
    ask(office, text="2")
    assert sender.tick()["new_destinations"] == ["late", "eager"]
    assert [asked(each.taken) for each in (first, late, eager)] == [["1", "2"], ["2"], ["1", "2"]]


def test_a_case_that_is_refused_waits_in_order_and_holds_up_no_other(db, start, ticker, receiver, clock):
    office = start(db).approved().approved("CONN-2")
    sender = ticker(db, {"crm": hook(receiver)})
    receiver.answer = lambda notice, _: 500 if notice["data"]["case"]["id"] == "CONN-1" else 200
    for case_id, text in (("CONN-1", "a"), ("CONN-1", "b"), ("CONN-2", "c")):
        ask(office, case_id, text)
    assert sender.tick()["problems"] == [f"{receiver.requests[0]['id']} was not delivered to crm: it answered 500"]
    assert asked(receiver.requests) == ["a", "c"]
    for wait in (5, 30, 120, 600, 1800, 3600, 3600):
        before = len(receiver.requests)
        clock.advance(seconds=wait - 1)
        sender.tick()
        assert len(receiver.requests) == before
        clock.advance(seconds=1)
        sender.tick()
        assert asked(receiver.requests[before:]) == ["a"]
    receiver.answer = lambda *_: 200
    clock.advance(hours=1)
    assert sender.tick()["undelivered"] == 0
    assert asked(receiver.taken) == ["c", "a", "b"]
    assert len({(each["id"], each["body"]) for each in receiver.requests}) == 3


def test_the_undelivered_are_listed_retried_and_given_up(db, start, receiver, tmp_path):
    office, on = start(db).approved(), ("--db", db)
    assert result_of("notices", *on) == []
    tick = ("tick", *on, "--settings", write_settings(tmp_path / "settings.yaml", {"crm": hook(receiver)}))
    assert "The destination crm is new" in command(*tick).out
    receiver.answer = lambda notice, _: 400 if asked([notice]) == ["a"] else 200
    ask(office, text="a")
    ask(office, text="b")
    assert result_of(*tick, status=3)["undelivered"] == 2
    first, second = result_of("notices", *on)
    assert (first["state"], first["attempts"], first["error"]) == ("failing", 1, "it answered 400")
    assert (second["state"], second["next_try"]) == ("behind", None)
    assert all(words in command("notices", *on).out for words in (first["id"], "it answered 400", "on CONN-1"))
    assert result_of("notices", *on, "--retry", "crm") == {"retried": 2}
    result_of(*tick, status=3)
    assert asked(receiver.requests) == ["a", "a"]
    assert result_of("notices", *on, "--give-up", first["id"]) == {"given_up": 1}
    assert result_of(*tick)["undelivered"] == 0
    assert asked(receiver.taken) == ["b"]
    assert [each["id"] for each in result_of("notices", *on, "--given-up")] == [first["id"]]
    receiver.answer = lambda *_: 200
    result_of("notices", *on, "--retry", first["id"])
    assert result_of(*tick)["sent"] == 1
    assert receiver.taken[-1]["id"] == first["id"]
    unknown = command("notices", *on, "--retry", first["id"])
    assert (unknown.status, "neither a destination nor a notice" in unknown.err) == (2, True)


def test_a_redirect_is_a_failure_and_a_request_to_wait_is_kept(sqlite, start, ticker, receiver, clock):
    office, sender = start(sqlite).approved(), ticker(sqlite, {"crm": hook(receiver)})
    ask(office)
    receiver.answer = lambda *_: 307
    assert "307, and redirects are not followed" in sender.tick()["problems"][0]
    receiver.answer = lambda _, handler: handler.wfile.write(b"HTTP/1.1 429 Slow\r\nRetry-After: 900\r\n\r\n") and None
    for wait, requests in ((5, 2), (899, 2), (1, 3)):
        clock.advance(seconds=wait)
        sender.tick()
        assert [each["path"] for each in receiver.requests] == ["/hooks?from=gatekit"] * requests


def test_a_secret_can_be_replaced_without_a_gap(sqlite, start, ticker, receiver, monkeypatch, clock):
    office, newer = start(sqlite).approved(), "whsec_" + base64.b64encode(b"n" * 24).decode()
    old_sender = ticker(sqlite, {"crm": hook(receiver)})
    monkeypatch.setenv("HOOK_SECRET", f"{SECRET} {newer}")
    sender = ticker(sqlite, {"crm": hook(receiver)})
    for receiver.secret in (SECRET, newer):
        ask(office)
        assert sender.tick()["sent"] == 1
    ask(office)
    assert "401" in old_sender.tick()["problems"][0]


@pytest.mark.parametrize(
    ("name", "is_trusted", "sent"), [("127.0.0.1", True, 1), ("127.0.0.1", False, 0), ("example.org", True, 0)]
)
def test_https_is_verified(sqlite, start, ticker, closing, certified, name, is_trusted, sent):
    office, receiver = start(sqlite).approved(), closing(Receiver(certified(name, is_trusted=is_trusted)))
    sender = ticker(sqlite, {"crm": hook(receiver)})
    ask(office)
    done = sender.tick()
    assert done["sent"] == len(receiver.requests) == sent
    assert sent or "certificate is not trusted" in done["problems"][0]


def test_a_dead_destination_is_left_after_a_few_tries(sqlite, start, ticker, receiver, closing):
    office, unheard = start(sqlite), closing(socket.socket())
    unheard.bind(("127.0.0.1", 0))
    dead = hook(receiver, webhook=f"http://127.0.0.1:{unheard.getsockname()[1]}/token-in-the-path")
    sender = ticker(sqlite, {"dead": dead, "crm": hook(receiver)})
    for n in range(5):
        ask(office.approved(f"C-{n}"), f"C-{n}")
    done = sender.tick()
    assert (done["sent"], done["undelivered"], len(done["problems"])) == (5, 5, limits.UNANSWERED_IN_A_ROW)
    assert "token-in-the-path" not in json.dumps(done)
    assert ticker(sqlite, {"dead": hook(receiver)}).tick()["sent"] == 2  # The mended address takes over the queue.


def test_an_answer_that_drips_for_ever_is_cut_off(sqlite, start, ticker, receiver, monkeypatch):
    def drip(_, handler):
        handler.wfile.write(b"HTTP")
        while handler.wfile.write(b"x"):
            time.sleep(0.01)

    office, sender, receiver.answer = start(sqlite).approved(), ticker(sqlite, {"crm": hook(receiver)}), drip
    monkeypatch.setattr(limits, "SEND_SECONDS", 0.2)
    ask(office)
    assert "no answer in 0.2 seconds" in sender.tick()["problems"][0]


def test_while_one_send_hangs_calls_and_other_sends_go_on_and_nobody_repeats_it(db, start, ticker, closing, clock):
    office, slow, quick, let_go = start(db).approved(), closing(Receiver()), closing(Receiver()), threading.Event()
    slow.answer = lambda *_: let_go.wait(60) and 200
    one, other = (ticker(db, {"slow": hook(slow), "quick": hook(quick)}) for _ in range(2))
    ask(office, text="a")
    with ThreadPoolExecutor() as threads:
        hanging = threads.submit(one.tick)
        wait_until(lambda: slow.requests and quick.taken and len(result_of("notices", "--db", db)) == 1)
        ask(office, text="b")
        clock.advance(seconds=limits.LEASE_SECONDS - 1)
        other.tick()
        assert (asked(slow.requests), asked(quick.taken), hanging.done()) == (["a"], ["a", "b"], False)
        let_go.set()
    assert asked(slow.taken) == ["a", "b"]


def test_two_servers_do_not_both_send(db, start, receiver, tmp_path, monkeypatch):
    monkeypatch.setattr("gatekit.live.notices.ticker.SECONDS_BETWEEN_TICKS", 0.005)
    office, settings = start(db), write_settings(tmp_path / "settings.yaml", {"crm": hook(receiver)})
    cases = [f"C-{n}" for n in range(3) if office.approved(f"C-{n}")]
    with Ticker(db, settings) as one, Ticker(db, settings) as other, one.running(), other.running():
        for n in range(30):
            ask(office, cases[n % 3], f"{n:02}")
        wait_until(lambda: len(receiver.taken) >= 30 and not result_of("notices", "--db", db))
    for n, case_id in enumerate(cases):
        its_own = [each for each in receiver.requests if each["data"]["case"]["id"] == case_id]
        assert asked(its_own) == [f"{each:02}" for each in range(n, 30, 3)]


def test_a_retry_that_a_wrong_clock_put_off_is_made_at_once(sqlite, start, ticker, receiver, clock):
    office, sender = start(sqlite).approved(), ticker(sqlite, {"crm": hook(receiver)})
    ask(office)
    clock.advance(days=9000)
    receiver.answer = lambda *_: 500
    sender.tick()
    clock.advance(days=-9000)
    receiver.answer = lambda *_: 200
    assert sender.tick()["sent"] == 1


def test_a_migration_tells_of_the_work_that_it_halts_and_not_of_what_it_renames(sqlite, start, ticker, receiver, clock):
    office = start(sqlite).ready().approved("CONN-2")
    ok(office.book())
    refer(office, "CONN-2", "easement")
    sender = ticker(sqlite, {"crm": hook(receiver)})
    text = WORKFLOW.text.replace("[site_safety, easement]", "[site_safety, wayleave, fee]")
    text = text.replace("  easement:\n", "  fee: {title: Fee}\n  wayleave:\n    renamed_from: easement\n")
    migrate(sqlite, workflow_from(text), Actor("olu", "migration"), dry_run=False, clock=clock)
    sender.tick()
    assert receiver.told() == [("halt", "CONN-1:install")]
    assert "- Fee: open" in receiver.taken[0]["data"]["letter"]["body"]


def test_a_tick_with_nothing_to_do_writes_nothing(db, start, ticker, receiver):
    start(db).ready()
    sender, before = ticker(db, {"crm": hook(receiver)}), dump(db)
    sender.tick()
    assert dump(db) == before
