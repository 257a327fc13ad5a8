"""A case's state depends on what was written, when it was written, and the time now. Never on who looked."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import gatekit
from gatekit.core.present import present
from gatekit.core.settling import settle
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from tests.live.office import sql
from tests.support import Clock, workflow_from

START = datetime(2026, 10, 5, 23, 30, tzinfo=UTC)  # The clocks go back on day 20.
CASES = ["K-1", "K-2", "K-3", "K-4"]
DAYS = 70
TIMERS = [
    "now >= since + days({n})",
    "now > since + hours({n} * 17)",
    "today >= case.received + days({n})",
    "today == case.received + days({n})",
    "(now - since) / days(1) >= {n}",
    "abs(today - case.received - days({n} + 20)) <= days(2)",
    "count(jobs, case_id=case.id, day=today) > 0",
    "working_days_between(case.received, today) >= {n}",
    "clocks.whole.overdue",
]
OTHERS = [
    "cases[case.parent].status == 'suspended'",
    "cases[case.parent].status != 'approved'",
    "count(conditions, case_id=case.parent, status='late') > 0",
    "count(conditions, status='deemed') >= 2",
    "count(cases, parent=case.id, status='paused') > 0",
    "count(actions, case_id=case.parent, status='ready') > 0",
    "conditions['K-1:papers'].status == 'expired'",
    "count(notes, condition_id=row.id) > 0",
    "count(jobs) > 1",
]


def random_workflow(rng):
    def when():
        timer, other = rng.choice(TIMERS).format(n=rng.randint(1, 15)), rng.choice(OTHERS)
        return rng.choice([timer, timer, other, f"{timer} and {other}", f"{other} or {timer}"])

    checks = ["doc.ref == case.id", "today < doc.issued + days(25)", "cases[doc.lead].status != 'paused'"]
    evidence = {"document": "permit", "checks": [{"that": each, "reason": "wrong"} for each in rng.sample(checks, 2)]}
    evidence |= rng.choice([{}, {"dated_by": "doc.issued"}]) | rng.choice(
        [{}, {"valid_until": "doc.issued + days(18)"}]
    )
    officer = {"decided_by": ["officer"], "waived_by": ["officer"]}
    parent, facts = {"type": "case", "optional": True}, {"ref": "reference", "issued": "date", "lead": "text"}
    plots = {"type": "list", "of": "text"}
    own, link = "clocks.own.overdue", {"case": "parent", "needs": ["plan"]}
    job = {"case_id": "case", "day": "date"}
    return workflow_from({
        "gatekit": 1, "workflow": "timed", "timezone": "Europe/London", "roles": ["officer"], "reasons": {"wrong": ""},
        "case": {"decided_by": ["officer"], "fields": {"received": "date", "parent": parent, "plots": plots}},
        "clocks": {
            "whole": {"of": "case", "runs_in": "approved", "paused_in": "suspended", "allow": "working_days(9)"},
            "own": {"of": ["plan", "fee"], "runs_in": "open", "paused_in": "late", "allow": "weeks(1)"},
        },
        "documents": {"permit": {"titles": ["Permit"], "fields": facts}},
        "lifecycles": {
            "case": {"transitions": [
                {"from": "approved", "to": "paused", "when": f"({when()}) and now >= since + days(9)"},
                {"from": "paused", "to": "approved"},
                {"from": ["paused", "suspended"], "to": "lapsed", "when": f"({when()}) and now >= since + days(20)"},
            ]},
            "condition": {"clears": ["deemed"], "transitions": [
                {"from": "open", "to": "late", "for": ["plan", "fee"], "when": rng.choice([when(), own])},
                {"from": "late", "to": "deemed", "when": when()},
                {"from": "late", "to": "dropped", "when": when()},
                {"from": ["late", "deemed", "dropped"], "to": ["open", "satisfied"]},
            ]},
        },
        "conditions": {
            "plan": officer | {"per": "plots", "after": rng.choice([[], ["papers"]])},
            "papers": officer | {"evidence": evidence},
            "fee": officer | {"applies_if": rng.choice([TIMERS[2].format(n=12), *OTHERS[:7], "clocks.whole.overdue"])},
        },
        "actions": {"dig": {
            "requires": [{"any_of": ["plan", "papers"]}, *rng.choice([[], ["fee"], [link]])],
            "released_by": ["officer"], "work": {"table": "jobs", "at": "day"},
        }},
        "tables": {"jobs": {"fields": job}},
        "tools": {"book": {
            "roles": ["officer"], "params": job,
            "effects": [{"create": "jobs", "values": {"case_id": "=args.case_id", "day": "=args.day"}}],
        }},
    })  # fmt: skip


def random_writes(rng):
    """Each with its hour. They do not depend on any reply, so many are refused."""

    def day(hour, soon):
        return (START + timedelta(hours=hour, days=soon)).date().isoformat()

    documents = 0
    for hour, case_id in enumerate(CASES):
        fields = {"received": day(0, rng.randint(-3, 3)), "parent": rng.choice(CASES[:hour]) if hour else None}
        yield hour, "open_case", {"case_id": case_id, "fields": fields | {"plots": ["1", "2"]}}
        yield hour, "set_case", {"case_id": case_id, "status": "approved"}
    for hour in sorted(rng.sample(range(5, DAYS * 24), 28)):
        case_id = rng.choice(CASES)
        row = f"{case_id}:{rng.choice(['plan:1', 'plan:2', 'fee'])}"
        if rng.random() < 0.25:
            text = f"Permit\nRef: {case_id}\nIssued: {day(hour, rng.randint(-8, 3))}\nLead: {rng.choice(CASES)}"
            yield hour, "add_document", {"case_id": rng.choice([case_id, None]), "filename": "p", "text": text}
            cited = {"status": "satisfied", "evidence": f"documents-{(documents := documents + 1)}"}
            yield hour, "set_condition", {"condition_id": f"{case_id}:papers", **cited}
            continue
        yield hour, *rng.choice([
            ("set_case", {"case_id": case_id, "status": rng.choice(["suspended", "approved", "approved"])}),
            ("set_condition", {"condition_id": row, "status": rng.choice(["open", "satisfied"])}),
            ("amend_case", {"case_id": case_id, "fields": {"parent": rng.choice(CASES)}}),
            ("add_case_note", {"case_id": case_id, "condition_id": row, "text": "Chased."}),
            ("attempt_action", {"action_id": f"{case_id}:dig"}),
            ("book", {"case_id": case_id, "day": day(hour, rng.randint(0, 6))}),
        ])  # fmt: skip


def looks(rng, how):
    if how == "daily":
        return [(day * 24 + 4.5, "get_case", {"case_id": case_id}) for day in range(DAYS) for case_id in CASES]
    if how == "by empty writes":  # These are writes that change nothing, so every move is stored as soon as it is due.
        return [(n * 6 + 4.5, "amend_case", {"case_id": c, "fields": {}}) for n in range(DAYS * 4) for c in CASES[::-1]]
    calls = [("list_cases", {}), *(("get_case", {"case_id": case_id}) for case_id in CASES)]
    return [(rng.uniform(4, DAYS * 24), *rng.choice(calls)) for _ in range(25 if how == "at random" else 0)]


def assert_still(engine, workflow, now):
    """Due times and dependants say which cases to settle. Settling them all must find nothing that those missed."""
    settle(draft := present(engine._store.world, workflow, now).overlay(), dict.fromkeys(CASES, frozenset()))
    last = {change["id"]: change["after"]["status"] for change in draft.settled}
    assert last == {change["id"]: change["before"]["status"] for change in draft.settled[::-1]}


def play(seed, how, db=None):
    """The reply to each write, how each case ends, and every row that the journal leads to."""
    rng, clock = random.Random(seed), Clock()
    workflow = random_workflow(rng)
    steps = [(*each, True) for each in random_writes(rng)] + [(*each, False) for each in looks(rng, how)]
    with gatekit.Engine(workflow, db=db, clock=clock) as engine:
        call, replies = engine.actor("dana", role="officer").call, []
        for hour, tool, args, counts in sorted(steps, key=lambda step: step[0]):
            clock.now = START + timedelta(hours=hour)
            replies += [call(tool, **args)][:counts]
            if how == "at random" and db is None and hour > len(CASES):
                assert_still(engine, workflow, clock.now)
        clock.now = START + timedelta(DAYS + 30)
        ends = {case_id: call("get_case", case_id=case_id) for case_id in rng.sample(CASES, len(CASES))}
        rows = {change["id"]: change["after"] for event in engine.journal() for change in event["changes"]}
    return replies, ends, rows


def same_whoever_looks(seed):
    unseen = play(seed, "never")
    assert play(seed, "daily") == unseen
    assert play(seed, "at random") == unseen
    # Catching up in one go gives what catching up in small steps does.
    assert play(seed, "by empty writes")[:2] == unseen[:2]


@pytest.mark.parametrize("seed", range(12))
def test_looking_changes_nothing(seed):
    same_whoever_looks(seed)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12, 1000))
def test_looking_changes_nothing_in_many_more_workflows(seed):
    same_whoever_looks(seed)


@pytest.mark.parametrize("how", ["never", "daily", "at random"])
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.soak) for seed in (0, 2))])
def test_a_database_gives_what_memory_does_whoever_looks(db, seed, how):
    replies, ends, rows = play(seed, "never")
    assert play(seed, how, db) == (replies, ends, rows)
    assert {row_id: json.loads(body) for row_id, body in sql(db, "SELECT id, body FROM gatekit_rows")} == rows
    assert verify(db)["problems"] == []
    reader = Reader(db, clock=lambda: START + timedelta(DAYS + 30))
    for each in CASES:
        shown = [{name: row[name] for name in row if name != "version"} for row in reader.case(each)["conditions"]]
        assert shown == ends[each]["result"]["conditions"]
    reader.close()


def test_the_random_histories_make_every_kind_of_move():
    statuses = Counter(row.get("status") for seed in range(25) for row in play(seed, "never")[2].values())
    assert min(statuses[each] for each in ("paused", "lapsed", "deemed", "dropped", "expired", "halted")) >= 3
