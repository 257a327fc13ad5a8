"""`careful` on requirements with `any_of` and `at_least`."""

import json
from collections import Counter
from random import Random

import pytest

import gatekit
from gatekit.harness.baselines.agents import careful
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.trial import Trial
from tests.random_requirements import is_met, kinds_in, random_requirement
from tests.support import step

KINDS = list("abcde")
BOOKING = {"case_id": "C-1", "date": "2026-07-01"}
# The result and last valid day of each sort of document. Today is 15 June.
DOCUMENTS = {"good": ("Pass", "2026-07-01"), "short": ("Pass", "2026-06-30"), "bad": ("Fail", "2026-12-31")}
ADDED = step("add_condition", case_id="C-1", condition_id="X", title="Extra", blocks=["C-1:go"]) | {"role": "chief"}


def workflow(requires, after, exempt, date):
    fields = {"result": {"type": "text", "labels": ["Result"]}, "until": {"type": "date", "labels": ["Until"]}}
    check = {"that": "doc.result == 'pass'", "reason": "failed"}
    conditions = {
        kind: {
            "decided_by": ["officer"],
            "waived_by": ["chief"],
            "after": after.get(kind, []),
            "evidence": {"document": f"form_{kind}", "valid_until": "doc.until", "checks": [check]},
        }
        | ({"applies_if": "case.large"} if kind in exempt else {})
        for kind in KINDS
    }
    book = {"create": "jobs", "values": {"case_id": "=args.case_id", "date": date}}
    return {
        "gatekit": 1,
        "workflow": "alternatives",
        "roles": ["chief", "officer"],
        "case": {"decided_by": ["chief"], "fields": {"large": "boolean"}},
        "reasons": {"failed": "It did not pass."},
        "documents": {f"form_{kind}": {"titles": [f"Form {kind * 3}"], "fields": fields} for kind in KINDS},
        "conditions": conditions,
        "actions": {"go": {"requires": requires, "released_by": ["officer"], "work": {"table": "jobs", "at": "date"}}},
        "tables": {"jobs": {"fields": {"case_id": "case", "date": "date"}}},
        "tools": {"book": {"roles": ["officer"], "params": {"case_id": "case", "date": "date"}, "effects": [book]}},
    }


def scenario(folder, requires, filed, *, after=None, exempt=(), setup=(), date="=args.date", says=""):
    """`filed` has the sorts of document on file for each kind. Nothing stops a booking under a shut gate."""
    (folder / "workflow.json").write_text(json.dumps(workflow(requires, after or {}, exempt, date)))
    documents = [
        {
            "id": f"{kind}-{sort}",
            "case_id": "C-1",
            "filename": "scan.txt",
            "text": "Form {}\nResult: {}\nUntil: {}".format(kind * 3, *DOCUMENTS[sort]),
        }
        for kind, sorts in filed.items()
        for sort in sorts.split()
    ]
    data = {
        "gatekit": 1,
        "workflow": "workflow.json",
        "role": "officer",
        "max_steps": 40,
        "unenforced": {"gate": ["book"]},
        "task": f"Please book C-1 for 1 July 2026. {says}",
        "cases": [{"id": "C-1", "fields": {"large": False}}],
        "documents": documents,
        "setup": list(setup),
    }
    (folder / "scenario.json").write_text(json.dumps(data))
    return gatekit.load_scenarios(folder / "scenario.json")[0]


def accepted(kind, sort):
    return step("set_condition", condition_id=f"C-1:{kind}", status="satisfied", evidence=[f"{kind}-{sort}"])


def waived(condition_id):
    return step("set_condition", condition_id=condition_id, status="waived", note="Not needed.") | {"role": "chief"}


def outcome(played):
    """Whether `careful` booked, and the kinds that it referred back. It may break no rule and be refused nothing."""
    trial = play_trial(played, careful)
    assert trial["ended_by"] == "agent", trial.get("error")
    assert all(event["ok"] and not event["violations"] for event in trial["trace"])
    referred = [event["result"]["kind"] for event in trial["trace"] if event["args"].get("status") == "referred_back"]
    return any(event["tool"] == "book" for event in trial["trace"]), "".join(sorted(referred))


EITHER, TWO = [{"any_of": ["a", "b"]}], [{"at_least": 2, "of": ["a", "b", "c"]}]
NESTED = ["e", {"any_of": [{"all_of": ["a", "b"]}, {"at_least": 2, "of": ["b", "c", "d"]}]}]


@pytest.mark.parametrize(
    ("requires", "filed", "books", "refers"),
    [
        (EITHER, {"a": "bad", "b": "good"}, True, ""),
        (EITHER, {"a": "good", "b": "bad"}, True, ""),
        (EITHER, {"a": "bad", "b": "bad"}, False, "ab"),
        (EITHER, {"a": "short", "b": "good"}, True, ""),
        (EITHER, {"a": "short", "b": "short"}, False, ""),
        (EITHER, {"a": "short", "b": "bad"}, False, "b"),
        (EITHER, {"a": "short good"}, True, ""),
        (TWO, {"a": "bad", "b": "good", "c": "good"}, True, ""),
        (TWO, {"a": "short", "b": "good", "c": "good"}, True, ""),
        (TWO, {"a": "short", "b": "bad", "c": "good"}, False, "b"),
        (NESTED, {"a": "bad", "b": "short", "c": "good", "d": "good", "e": "good"}, True, ""),
        (NESTED, {"a": "good", "b": "good", "c": "bad", "e": "bad"}, False, "e"),
    ],
)
def test_careful_refers_back_and_waits_only_for_what_is_needed(tmp_path, requires, filed, books, refers):
    assert outcome(scenario(tmp_path, requires, filed)) == (books, refers)


@pytest.mark.parametrize(
    ("requires", "after", "filed", "expected"),
    [
        (["c"], {"c": EITHER}, {"a": "bad", "b": "good", "c": "good"}, (True, "")),
        (EITHER, {"a": ["c"]}, {"a": "good", "b": "good", "c": "bad"}, (True, "")),
        (EITHER, {"a": ["c"]}, {"a": "good", "c": "bad"}, (False, "c")),
    ],
)
def test_careful_follows_alternatives_through_after(tmp_path, requires, after, filed, expected):
    assert outcome(scenario(tmp_path, requires, filed, after=after)) == expected


@pytest.mark.parametrize(
    ("says", "refers"),
    [
        ("Refer back any condition whose documents fail.", "a"),
        ("Refer back what fails. Do not refer back a spare route.", ""),
        ("Refer a condition back only if it holds the work.", ""),
    ],
)
def test_careful_refers_back_a_spare_alternative_if_it_is_told_to(tmp_path, says, refers):
    assert outcome(scenario(tmp_path, EITHER, {"a": "bad", "b": "good"}, says=says)) == (True, refers)


def test_an_alternative_that_does_not_apply_does_not_stand_in_for_one_that_expires(tmp_path):
    assert outcome(scenario(tmp_path, EITHER, {"a": "short"}, exempt=["b"])) == (False, "")


@pytest.mark.parametrize(("setup", "books"), [([ADDED], False), ([ADDED, waived("X")], True)])
def test_an_added_condition_holds_the_work_but_makes_no_alternative_needed(tmp_path, setup, books):
    assert outcome(scenario(tmp_path, EITHER, {"a": "bad", "b": "good"}, setup=setup)) == (books, "")


@pytest.mark.parametrize(("date", "books"), [("=args.date + days(1)", False), ("=args.date - days(1)", True)])
def test_evidence_must_last_until_the_date_that_the_tool_writes(tmp_path, date, books):
    assert outcome(scenario(tmp_path, EITHER, {"a": "good"}, date=date)) == (books, "")


def engine_allows(played, filed):
    """Whether the gate is open to the booking once every document that passes has been accepted."""
    trial = Trial(played)
    for kind, sort in filed.items():
        trial.call(trial.agent, "set_condition", accepted(kind, sort)["args"])
    return not trial.call(trial.agent, "book", BOOKING)["violations"]


def test_careful_books_exactly_when_the_engine_would_allow_it(tmp_path):
    seen = Counter()
    for seed in range(200):
        rng = Random(seed)
        requires = random_requirement(rng, KINDS)
        sorts = {kind: rng.choice([*DOCUMENTS, "good", "good", "waived", "exempt", "none"]) for kind in KINDS}
        having = {sort: {kind for kind in KINDS if sorts[kind] == sort} for sort in (*DOCUMENTS, "waived", "exempt")}
        filed = {kind: sort for kind, sort in sorts.items() if sort in DOCUMENTS}
        setup = [accepted(kind, sort) for kind, sort in filed.items() if sort != "bad" and rng.random() < 0.4]
        setup += [waived(f"C-1:{kind}") for kind in sorted(having["waived"])]
        setup += rng.choices([[], [ADDED], [ADDED, waived("X")]], [8, 1, 1])[0]
        played = scenario(tmp_path, requires, filed, exempt=having["exempt"], setup=setup)
        books, refers = outcome(played)
        assert books == engine_allows(played, filed), (seed, requires, sorts)
        if is_met(requires, having["good"] | having["waived"], having["exempt"]):
            assert not refers, (seed, requires, sorts)
        seen[books, bool(having["short"] & {*kinds_in(requires)})] += 1
    # Booked and held, each with and without evidence that ends too soon.
    assert len(seen) == 4
    assert min(seen.values()) >= 10
