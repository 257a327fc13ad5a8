"""A comparison of two runs in words, the same in the terminal and on its page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gatekit.model.problems import counted, some
from gatekit.report.figures import MISTAKE_WORDS, dimension_words, not_checked, percent, share

_MOST_NAMED = 20
_MOST_FLAWS_NAMED = 6
_NOTES = {
    "only_before": "Graded in the first run only, so left out",
    "only_after": "Graded in the second run only, so left out",
    "changed_inputs": "The scenario, workflow or documents differ between the runs",
}
_FLAW_CHANGES = (
    ("caught", -1, "Caught less often"),
    ("twin_accepted", -1, "Good twin accepted less often"),
    ("caught", 1, "Caught more often"),
    ("twin_accepted", 1, "Good twin accepted more often"),
)


class Shift(NamedTuple):
    name: str
    before: str
    after: str
    points: str
    better: int
    """1, 0 or -1."""


def outcome(comparison: Mapping[str, Any]) -> str:
    worse, better = len(comparison["regressed"]), len(comparison["improved"])
    counts = f"{worse:,} regressed, {better:,} improved and {comparison['unchanged']:,} did not change"
    return f"Of {counted(comparison['scenarios'], 'scenario')} in both runs, {counts}"


def chance(comparison: Mapping[str, Any]) -> str:
    """Empty if no scenario changed."""
    if not comparison["regressed"] and not comparison["improved"]:
        return ""
    p = comparison["p_value"]
    reading = "Chance is unlikely to explain that" if p < 0.05 else "Chance alone could explain that"
    return f"{reading} (sign test, p {'< 0.001' if p < 0.001 else f'= {p:.3f}'})."


def notes(comparison: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"{note}: {some(comparison[key], _MOST_NAMED)}." for key, note in _NOTES.items() if comparison[key])
    for side in ("before", "after"):
        if caveat := not_checked(comparison[side]["summary"]):
            yield f"{side.title()}: {caveat}"


def flaws_in_brief(comparison: Mapping[str, Any]) -> Iterator[str]:
    for name, direction, words in _FLAW_CHANGES:
        if flaws := [each["flaw"] for each in comparison["flaws"] if moved(each, name) == direction]:
            yield f"{words}: {some(flaws, _MOST_FLAWS_NAMED)}."


def moved(flaw: Mapping[str, Any], name: str) -> int:
    """1 if one of a flaw's rates rose, and -1 if it fell."""
    return _sign((flaw["after"][name]["rate"] or 0) - (flaw["before"][name]["rate"] or 0))


def from_and_to(flaw: Mapping[str, Any], name: str) -> str:
    after = share(flaw["after"][name])
    return f"{share(flaw['before'][name])} → {after}" if moved(flaw, name) else after


def shifts(comparison: Mapping[str, Any]) -> Iterator[Shift]:
    rates = {"Pairs": comparison["pairs"]} | {f"pass^{k}": shift for k, shift in comparison["pass_hat_k"].items()}
    rates |= {dimension_words(name): shift for name, shift in comparison["dimensions"].items()}
    mistakes = {name: comparison[key] for key, (name, _) in MISTAKE_WORDS.items()}
    for name, shift in (rates | mistakes).items():
        if (change := shift["change"]) is not None:
            points = f"{100 * change:+.1f} points" if change else ""
            better = _sign(-change if name in mistakes else change)
            yield Shift(name, percent(shift["before"]), percent(shift["after"]), points, better)


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
