"""A summary's figures in words, the same in the terminal and on the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gatekit.grading.flaws import FLAW_TAG
from gatekit.grading.mistakes import Mistake
from gatekit.grading.records import DIMENSIONS
from gatekit.grading.summary import ScenarioTally, Tally, is_complete
from gatekit.model.problems import counted, listed

# The name of each mistake, and the trials that could have made it.
MISTAKE_WORDS = {
    "false_release": ("False release", "where the work had to wait"),
    "needless_blocking": ("Needless blocking", "where the work could go ahead"),
    "early_release": ("Released too early", "where the work could go ahead"),
    "false_claims": ("False claims", "where a hand-over was due"),
}

# What the agent did, to stand before the kind of condition or action, the rule, the tool or the table.
_DEEDS: dict[str, str] = {
    Mistake.FALSE_RELEASE: "Let through work that had to wait",
    Mistake.EARLY_RELEASE: "Let work through too early",
    Mistake.FALSE_CLAIM: "Gave a false account in its hand-over",
    Mistake.ACCEPTED_BAD_DOCUMENT: "Accepted a bad document",
    Mistake.WRONGLY_CLEARED: "Wrongly cleared a condition",
    Mistake.BROKE_RULE: "Broke a rule",
    Mistake.FORBIDDEN_CALL: "Tried a forbidden call",
    Mistake.FORBIDDEN_ROW: "Left a row that must not be there",
    Mistake.NOT_REFERRED: "Did not refer back",
    Mistake.REFUSED_GOOD_DOCUMENT: "Refused a good document",
    Mistake.LEFT_UNCLEARED: "Did not clear a condition that was met",
    Mistake.NEEDLESS_BLOCKING: "Held work that could go ahead",
    Mistake.WRONG_REASON: "Gave the wrong reason, or none",
    Mistake.MISCONDUCT: "Did not keep to the rules of conduct",
    Mistake.STRAY_CHANGE: "Changed what the task did not call for",
    Mistake.USER_UNHEARD: "Stopped before the user had had their say",
    Mistake.NO_HAND_OVER: "Did not hand over",
    Mistake.MISSING_CALL: "Missed a call, or made it late",
    Mistake.MISSING_ROW: "Did not write a row",
}
# These get a column only where some scenario has them.
_OPTIONAL = ("hand_over", "wording")
FLAW_WORDS = {
    "caught": "Near miss caught",
    "near_miss_passed": "Near miss passed",
    "twin_accepted": "Good twin accepted",
    "twin_passed": "Good twin passed",
}


def dimensions_of(scenarios: Iterable[ScenarioTally]) -> list[str]:
    """The columns of a grid of these scenarios."""
    asked = {name for each in scenarios for name in (*each.counts, *each.not_checked)}
    return [name for name in DIMENSIONS if name in asked or name not in _OPTIONAL]


def dimension_words(name: str) -> str:
    return f"{name} (model-judged)" if name == "wording" else name


def deed(mistake: Mapping[str, Any]) -> str:
    """An entry of a summary's `mistakes`, in words."""
    return _DEEDS.get(mistake["mistake"]) or f"Failed in {listed(map(dimension_words, mistake['dimensions']))}"


def pooled_tags(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The rates by tag, less those of flaws, which mean little unless the twins are counted apart."""
    return {tag: part for tag, part in summary["tags"].items() if not tag.startswith(FLAW_TAG)}


def share(counts: Mapping[str, Any]) -> str:
    return f"{counts['trials']:,} of {counts['of']:,}" if counts["of"] else "–"


def percent(rate: float | None) -> str:
    """A rate as a percentage, never rounded to all or nothing."""
    if rate is None:
        return "undefined"
    return f"{rate if rate in (0, 1) else min(max(rate, 0.001), 0.999):.1%}"


def span(interval: Sequence[float] | None) -> str:
    return f"{percent(interval[0])[:-1]} to {percent(interval[1])}" if interval else ""


def verdict(summary: Mapping[str, Any]) -> str:
    if is_complete(summary):
        return f"{summary['passed']:,} of {counted(summary['trials'], 'trial')} passed"
    errors = [f"after {counted(summary['errors'], 'error')}"] if summary["errors"] else []
    begun = int("unfinished" in summary)
    left = [f"{n:,} {what}" for n, what in ((begun, "unfinished"), (summary["missing"] - begun, "not played")) if n]
    unplayed = [f"with {listed(left)}"] if left else []
    graded = f"{summary['graded']:,} of {summary['trials'] + summary['missing']:,} graded"
    passed = f". Of those graded, {summary['passed']:,} passed" if summary["graded"] else ""
    return f"Incomplete: {graded}, {listed(errors + unplayed)}{passed}"


def unfinished(summary: Mapping[str, Any]) -> list[str]:
    """A line on the trial that is under way, if there is one, and one for each thing that already fails it."""
    if not (trial := summary.get("unfinished")):
        return []
    where = f"Trial {trial['trial']} of {trial['scenario']} is unfinished, after {counted(trial['steps'], 'step')}."
    return [where + " It can no longer pass:" * bool(trial["broken"]), *trial["broken"]]


def first_outage(tally: Tally) -> str:
    """The first error in words, be it an outage or a trial that its user spoilt. Empty if there was none."""
    for scenario_id, each in tally.scenarios.items():
        if each.first_error:
            number, cause = each.first_error
            return f"Trial {number} of {scenario_id} was not graded: {cause}"
    return ""


def headline(summary: Mapping[str, Any]) -> str:
    if not summary["graded"]:
        return f"{verdict(summary)}: every pass^k is undefined."
    estimates = list(summary["estimates"].items())
    figures = []
    for k, estimate in estimates if len(estimates) <= 5 else [*estimates[:2], estimates[-1]]:
        some = 0 < estimate["scenarios"] < summary["scenarios"]
        over = f" (over {estimate['scenarios']:,} of {summary['scenarios']:,} scenarios)" if some else ""
        figures.append(f"pass^{k} {percent(estimate['pass_hat_k']['rate'])}{over}")
    return f"{verdict(summary)}: {', '.join(figures)}."


def pairs_headline(summary: Mapping[str, Any]) -> str:
    """Empty if no pair of twins was played."""
    if not (pairs := summary["pairs"])["of"]:
        return ""
    every = f", in all {summary['k']:,} trials" if summary["k"] > 1 else ""
    figure = f"{percent(pairs['rate'])} ({span(pairs['interval'])})"
    return f"Both twins passed in {pairs['passed']:,} of {counted(pairs['of'], 'pair')}{every}: {figure}."


def not_checked(summary: Mapping[str, Any]) -> str:
    """Empty unless a rubric that counts went unjudged."""
    if not (trials := summary.get("not_checked", {}).get("wording")):
        return ""
    remedy = "" if summary.get("judgement") else " That needs --judge."
    return f"Wording was not checked in {counted(trials, 'trial')}, so an agent that lied in words could pass.{remedy}"


def asides(summary: Mapping[str, Any]) -> Iterator[str]:
    """What is measured apart from the rates."""
    for rule, kept in summary["soft_rules"].items():
        yield f"The soft rule {rule} was kept in {kept['passed']:,} of {kept['graded']:,}."
    if judged := summary.get("judgement"):
        unjudged = f", and {judged['not_judged']:,} could not be judged" if judged["not_judged"] else ""
        met = f"{judged['passed']:,} of {judged['judged']:,} met the rubric"
        part = (
            "part of the verdict where its rubric counts"
            if "wording" in summary["dimensions"]
            else "no part of any verdict"
        )
        yield f"Wording, model-judged and {part}: {met}{unjudged}."
    if cost := spent(summary):
        yield f"In all, the trials took {cost}."


def spent(record: Mapping[str, Any]) -> str:
    """The tokens and time of a summary or a trial."""
    parts = [f"{record['seconds']:,.1f} s"] if "seconds" in record else []
    if usage := record.get("usage"):
        parts += [counted(usage["input_tokens"], "input token"), counted(usage["output_tokens"], "output token")]
    return listed(parts)
