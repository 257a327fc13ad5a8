"""In a task with several cases: which a failure is about, and which have nothing to do with a pair's flaw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatekit.grading.records import GradedTrial, Score
from gatekit.grading.trace import is_a_match
from gatekit.model.scenario import Scenario
from gatekit.model.text import contains


def cases_at_fault(scenario: Scenario, trial: GradedTrial, score: Score) -> frozenset[str]:
    """Empty if the failure is about the trial as a whole."""
    if len(scenario.cases) < 2:
        return frozenset()
    subject = score["subject"]
    if score["dimension"] == "state":
        return _named(scenario, [score["expected"]])
    if score["dimension"] not in ("trace", "diff"):
        return _named(scenario, [subject])
    steps = [event for event in trial["trace"] if scenario.is_step(event["actor"], event["tool"])]
    # A score cites only the first of the calls that failed it.
    forbidden = [each for each in scenario.expect.not_called if subject == f"not_called:{each.tool}"]
    cases = [
        _named(scenario, (str(value) for name, value in event["args"].items() if name.endswith("_id")))
        for number, event in enumerate(steps, 1)
        if number == score["step"]
        or any(each["rule"] == subject for each in event["violations"])
        or any(is_a_match(scenario, each, event) for each in forbidden)
    ]
    return frozenset().union(*cases) if all(cases) else frozenset()


def cases_beside_the_flaw(scenario: Scenario, twin: Scenario | None) -> frozenset[str]:
    """Those that must end alike in both twins. With no twin, those other than the one that the description names."""
    if len(scenario.cases) < 2:
        return frozenset()
    own = dict(_expected(scenario))
    if twin is None:
        flawed = _named(scenario, [scenario.description])
    else:
        theirs = dict(_expected(twin))
        flawed = _named(scenario, (about for about in own | theirs if own.get(about) != theirs.get(about)))
    return _named(scenario, own) - flawed if flawed else frozenset()


def _expected(scenario: Scenario) -> Iterator[tuple[str, object]]:
    """Words that name a row, and what is expected of it."""
    expect = scenario.expect
    yield from expect.conditions.items()
    yield from expect.actions.items()
    yield from ((f"{each.table} {each.key} {each.where} {each.fields}", str(each.count)) for each in expect.state)
    yield from ((str(each), "not called") for each in expect.not_called)


def _named(scenario: Scenario, texts: Iterable[str]) -> frozenset[str]:
    """The cases that are named by their own ids, or by those of their conditions and actions."""
    return frozenset(
        case.id
        for text in texts
        for case in scenario.cases
        if any(each in text and contains(text, each) for each in (case.id, *case.ids.values()))
    )
