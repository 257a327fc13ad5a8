"""The audit against a brute force, which tries every order that the timestamps allow."""

import random
from collections import Counter, namedtuple
from datetime import UTC, datetime, timedelta, timezone
from itertools import permutations

import pytest

from gatekit.audit.logs import limits
from tests.audit.logs.kit import HEADINGS, audit, one_case, picked, workflow

Event = namedtuple("Event", "row activity at first last")
# Each with the same rule written out separately.
GATES = [
    (["a"], lambda met: "a" in met),
    (["a", "b"], lambda met: {"a", "b"} <= met),
    (["a", "b", "c"], lambda met: {"a", "b", "c"} <= met),
    ([{"any_of": ["a", "b"]}], lambda met: bool({"a", "b"} & met)),
    ([{"at_least": 2, "of": ["a", "b", "c"]}], lambda met: len({"a", "b", "c"} & met) >= 2),
    ([{"any_of": ["a", {"all_of": ["b", "c"]}]}], lambda met: "a" in met or {"b", "c"} <= met),
]
ZONES = [UTC, UTC, timezone(timedelta(hours=12))]


def random_activities(rng):
    activities = {}
    for n, starts in enumerate(["work", "work", "follow", None, None, None, None, None]):
        spec = {"clears": [], "reopens": []}
        for kind in rng.sample("abc", rng.choice([0, 0, 0, 1] if starts else [1, 1, 2, 3])):
            spec[rng.choice(["clears", "clears", "reopens"])].append(kind)
        activities[f"x{n}"] = spec | ({"starts": starts} if starts else {}) | rng.choice([{}, {}, {"precision": "day"}])
    return activities


def random_case(rng, activities, first_row):
    names = [rng.choice(["x0", "x1"]), *rng.choices(list(activities), k=rng.randint(1, 5))]
    rng.shuffle(names)
    for row, name in enumerate(names, first_row):
        at = datetime(2026, 6, 1, tzinfo=UTC) + timedelta(hours=rng.choice([0, 6, 6, 12, 18, 24, 30]))
        first = last = at = at.astimezone(rng.choice(ZONES))
        if "precision" in activities[name]:
            first = at.replace(hour=0)
            last = first + timedelta(days=1) - timedelta.resolution
        yield Event(row, name, at, first, last)


def orders(events):
    before = [(a.row, b.row) for a in events for b in events if a.last < b.first]
    for order in permutations(events):
        place = {event.row: n for n, event in enumerate(order)}
        if all(place[a] < place[b] for a, b in before):
            yield order


def brute_force(every_order, activities, work_is_open):
    is_open = {"work": work_is_open, "follow": lambda met: "work" in met}
    closed, reopened = {}, set()
    for order in every_order:
        met, begun = set(), []
        for event in order:
            spec = activities[event.activity]
            if action := spec.get("starts"):
                closed.setdefault(event.row, set()).add(not is_open[action](met))
                if not is_open[action](met):
                    begun.append((event.row, action))
            met = (met | {*spec["clears"], action}) - set(spec["reopens"])
            reopened |= {row for row, waiting in begun if is_open[waiting](met)}
    return {
        row: ("uncertain" if False in seen else "definite", "late" if row in reopened else "never")
        for row, seen in closed.items()
        if True in seen
    }


def compare(folder, seed, cases):
    rng = random.Random(seed)
    activities, (requires, is_open) = random_activities(rng), GATES[seed % len(GATES)]
    text, row, by_instant, by_row = HEADINGS, 2, {}, {}
    for case in range(cases):
        events = list(random_case(rng, activities, row))
        row += len(events)
        text += "".join(f"{case},{event.activity},{event.at.isoformat()}\n" for event in events)
        by_instant |= brute_force(orders(events), activities, is_open)
        by_row |= brute_force([sorted(events, key=lambda event: event.at)], activities, is_open)
    outcomes = Counter()
    for file_order, expected in ((False, by_instant), (True, by_row)):
        result = audit(folder, text, workflow(requires, activities), file_order=file_order)
        found = {f["row"]: (f["certainty"], f["cleared"]) for f in result["findings"]}
        assert found == expected, seed
        outcomes.update(found.values())
        assert all(picked(result, "blocked_by"))
    return outcomes


@pytest.mark.parametrize("seeds", [36, pytest.param(600, marks=pytest.mark.soak)])
def test_certainty_is_what_trying_every_order_gives(tmp_path, seeds):
    outcomes = sum((compare(tmp_path, seed, cases=40) for seed in range(seeds)), Counter())
    assert len(outcomes) == 4


SWAPS = {"Start": {"starts": "work"}, "AB": {"clears": "a", "reopens": "b"}, "BA": {"clears": "b", "reopens": "a"}}


def test_conditions_that_can_each_be_met_but_never_together_are_definite(tmp_path):
    log = one_case("AB 09:00", "BA 09:00", "Start 10:00")
    assert picked(audit(tmp_path, log, workflow("ab", SWAPS)), "certainty", "blocked_by") == [("definite", ["a", "b"])]
    assert not audit(tmp_path, log, workflow([{"any_of": ["a", "b"]}], SWAPS))["findings"]


def test_a_gate_that_is_open_later_only_if_the_start_was_not_early_never_cleared(tmp_path):
    log = one_case("Clear A 09:00", "Reopen A 09:00", "Start 09:00", "Clear B 08:00", "Clear B 10:00")
    assert picked(audit(tmp_path, log, workflow("ab")), "certainty", "cleared") == [("uncertain", "late")]
    activities = {**SWAPS, "A": {"clears": "a"}, "B": {"clears": "b"}, "Not A": {"reopens": "a"}}
    log = one_case("B 08:00", "A 09:00", "Not A 09:00", "Start 10:00", "B 11:00")
    assert picked(audit(tmp_path, log, workflow("ab", activities)), "certainty", "cleared") == [("uncertain", "never")]


def test_a_search_past_its_limit_reports_the_start_as_uncertain(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_STEPS", 0)
    log = one_case("AB 09:00", "BA 09:00", "Start 10:00")
    for requires in ("ab", [{"any_of": ["a", "b"]}]):
        assert picked(audit(tmp_path, log, workflow(requires, SWAPS)), "certainty") == ["uncertain"]


def test_sixty_conditions_tied_with_their_reopenings_need_no_exhaustive_search(tmp_path):
    kinds = [f"k{n}" for n in range(60)]
    activities = {f"{verb} {kind}": {verb: kind} for kind in kinds for verb in ("clears", "reopens")}
    activities["Start"] = {"starts": "work"}
    flow = workflow(kinds, activities, conditions={kind: {"title": kind} for kind in kinds})
    result = audit(tmp_path, one_case(*(f"{name} 10:00" for name in activities)), flow)
    assert picked(result, "certainty", "blocked_by") == [("uncertain", kinds)]
