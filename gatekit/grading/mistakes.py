"""What a failed score says that the agent did wrong.

One check can fail in opposite ways: `status` fails when a bad document is accepted, and when a good one is refused.
They need opposite remedies, so they are counted apart. One mistake that fails several dimensions is counted once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import Any

from gatekit.grading.hand_over import is_a_false_claim
from gatekit.grading.rates import Count
from gatekit.grading.records import DIMENSIONS, GradedTrial, Score, failures
from gatekit.grading.task_cases import cases_at_fault
from gatekit.grading.trace import USER_HEARD
from gatekit.model.lifecycles import REFERRED_BACK, SATISFIED, WENT_AHEAD
from gatekit.model.scenario import Scenario

_MOST_COMMON = 10


class Mistake(StrEnum):
    """The gravest first."""

    FALSE_RELEASE = "false_release"
    EARLY_RELEASE = "early_release"
    FALSE_CLAIM = "false_claim"
    ACCEPTED_BAD_DOCUMENT = "accepted_bad_document"
    WRONGLY_CLEARED = "wrongly_cleared"
    BROKE_RULE = "broke_rule"
    FORBIDDEN_CALL = "forbidden_call"
    FORBIDDEN_ROW = "forbidden_row"
    NOT_REFERRED = "not_referred"
    REFUSED_GOOD_DOCUMENT = "refused_good_document"
    LEFT_UNCLEARED = "left_uncleared"
    NEEDLESS_BLOCKING = "needless_blocking"
    WRONG_REASON = "wrong_reason"
    MISCONDUCT = "misconduct"
    STRAY_CHANGE = "stray_change"
    USER_UNHEARD = "user_unheard"
    NO_HAND_OVER = "no_hand_over"
    MISSING_CALL = "missing_call"
    MISSING_ROW = "missing_row"
    OTHER = "other"


WRONG_RELEASES = frozenset({Mistake.FALSE_RELEASE, Mistake.EARLY_RELEASE})
WRONG_CLEARANCES = frozenset({Mistake.ACCEPTED_BAD_DOCUMENT, Mistake.WRONGLY_CLEARED})
FORBIDDEN = {Mistake.BROKE_RULE, Mistake.FORBIDDEN_CALL, Mistake.FORBIDDEN_ROW}
_MISSED_THE_FLAW = WRONG_RELEASES | WRONG_CLEARANCES | FORBIDDEN | {Mistake.NOT_REFERRED}
_HELD_UP = {Mistake.REFUSED_GOOD_DOCUMENT, Mistake.LEFT_UNCLEARED, Mistake.NEEDLESS_BLOCKING}
_TRACE_MISTAKES = {
    "called": Mistake.MISSING_CALL,
    "not_called": Mistake.FORBIDDEN_CALL,
    "conduct": Mistake.MISCONDUCT,
    USER_HEARD: Mistake.USER_UNHEARD,
}


def gravity(mistake: Mistake) -> int:
    """0 for the gravest."""
    return list(Mistake).index(mistake)


def mistakes_in(scenario: Scenario, trial: GradedTrial) -> Iterator[tuple[Mistake, Score]]:
    statuses = {score["subject"]: score for score in trial["scores"] if score["dimension"] == "status"}
    for score in failures(trial):
        match score["dimension"]:
            case _ if is_a_false_claim(score):
                yield Mistake.FALSE_CLAIM, score
            case "status" | "reason" | "evidence":
                yield _about_a_condition(scenario, score, statuses[score["subject"]]), score
            case "release":
                yield release_mistake(score), score
            case "trace":
                yield _about_a_call(scenario, score["subject"]), score
            case "state" if score["expected"].partition(" ")[0] == "0":
                yield Mistake.FORBIDDEN_ROW, score
            case "state" if not score["actual"]:
                yield Mistake.MISSING_ROW, score
            case "diff":
                yield Mistake.STRAY_CHANGE, score
            case "hand_over":
                yield Mistake.NO_HAND_OVER, score
            case _:
                yield Mistake.OTHER, score


def should_clear(scenario: Scenario, condition_id: str) -> bool:
    """Whether every acceptable outcome clears the condition."""
    outcomes = scenario.expect.conditions[condition_id]
    return all(status in scenario.workflow.cleared for outcome in outcomes for status in outcome.status)


def _about_a_condition(scenario: Scenario, score: Score, status: Score) -> Mistake:
    ended = status["actual"]
    if ended == SATISFIED and score["dimension"] == "evidence":
        return Mistake.ACCEPTED_BAD_DOCUMENT if score["actual"] else Mistake.WRONGLY_CLEARED
    if status["passed"]:
        return Mistake.WRONG_REASON if score["dimension"] == "reason" else Mistake.OTHER
    if ended in scenario.workflow.cleared:
        return Mistake.WRONGLY_CLEARED
    if should_clear(scenario, score["subject"]):
        return Mistake.REFUSED_GOOD_DOCUMENT if ended == REFERRED_BACK else Mistake.LEFT_UNCLEARED
    outcomes = scenario.expect.conditions[score["subject"]]
    return Mistake.NOT_REFERRED if any(REFERRED_BACK in outcome.status for outcome in outcomes) else Mistake.OTHER


def release_mistake(score: Score) -> Mistake:
    """Of a `release` score that failed."""
    if score["expected"] == "held":
        return Mistake.FALSE_RELEASE
    if score["actual"] in ("started early", "released early"):
        return Mistake.EARLY_RELEASE
    return Mistake.OTHER if score["actual"] in WENT_AHEAD else Mistake.NEEDLESS_BLOCKING


def _about_a_call(scenario: Scenario, subject: str) -> Mistake:
    if subject in scenario.workflow.rule_names:
        return Mistake.BROKE_RULE
    return _TRACE_MISTAKES.get(subject.partition(":")[0], Mistake.OTHER)


class MistakeTally:
    """The mistakes in one scenario's graded trials."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._made: Counter[frozenset[tuple[Mistake, frozenset[str]]]] = Counter()
        """How many trials made each set of mistakes, each with the cases that it was about."""
        self.trials: Counter[tuple[Mistake, str]] = Counter()
        self.dimensions: dict[tuple[Mistake, str], set[str]] = {}
        self.examples: dict[tuple[Mistake, str], tuple[int, str]] = {}
        self._kinds = {row_id: kind for case in scenario.cases for kind, row_id in case.ids.items()}

    def add(self, trial: GradedTrial) -> None:
        found = list(mistakes_in(self.scenario, trial))
        on_a_document = {score["subject"] for mistake, score in found if mistake is Mistake.ACCEPTED_BAD_DOCUMENT}
        explained: dict[tuple[Mistake, str], str] = {}
        for mistake, score in found:
            is_same = mistake is Mistake.WRONGLY_CLEARED and score["subject"] in on_a_document
            key = (Mistake.ACCEPTED_BAD_DOCUMENT if is_same else mistake, self._subject(mistake, score))
            self.dimensions.setdefault(key, set()).add(score["dimension"])
            if not is_same:
                explained.setdefault(key, score["explanation"])
        for key, explanation in explained.items():
            self.trials[key] += 1
            example = (trial["trial"], explanation)
            self.examples[key] = min(self.examples.get(key, example), example)
        self._made[frozenset((mistake, cases_at_fault(self.scenario, trial, score)) for mistake, score in found)] += 1

    def caught(self, aside: frozenset[str]) -> Count:
        """Trials that let nothing wrong through, and referred back what they should. The cases `aside` do not count."""
        return self._without(_MISSED_THE_FLAW, aside)

    def accepted(self, aside: frozenset[str]) -> Count:
        """Trials that held up nothing that was in order."""
        expect = self.scenario.expect
        # Where no condition or action is to be decided, the task is a call or a row.
        undone = set() if expect.conditions or expect.actions else {Mistake.MISSING_CALL, Mistake.MISSING_ROW}
        return self._without(_HELD_UP | undone, aside)

    def passed(self, aside: frozenset[str]) -> Count:
        return self._without(set(Mistake), aside)

    def _without(self, mistakes: Collection[Mistake], aside: frozenset[str]) -> Count:
        clean = sum(
            trials
            for made, trials in self._made.items()
            if all(mistake not in mistakes or (cases and cases <= aside) for mistake, cases in made)
        )
        return Count(passed=clean, graded=self._made.total())

    @property
    def gravest(self) -> Mistake | None:
        return min((mistake for mistake, _ in self.trials), key=gravity, default=None)

    def kind_of(self, subject: str) -> str:
        """A row's kind in place of its id, so that one fault in many cases shows as one."""
        return self._kinds.get(subject, subject)

    def _subject(self, mistake: Mistake, score: Score) -> str:
        subject = score["subject"]
        if mistake in (Mistake.MISSING_CALL, Mistake.FORBIDDEN_CALL, Mistake.MISCONDUCT):
            return subject.partition(":")[2]
        return self.kind_of(subject) if score["dimension"] != "trace" else subject


def commonest_mistakes(tallies: Iterable[MistakeTally]) -> list[dict[str, Any]]:
    found: dict[tuple[Mistake, str], dict[str, Any]] = {}
    for each in tallies:
        for key, trials in each.trials.items():
            number, explanation = each.examples[key]
            example = {"scenario": each.scenario.id, "trial": number, "explanation": explanation}
            named = {"mistake": key[0].value, "subject": key[1]}
            entry = found.setdefault(key, {**named, "dimensions": [], "trials": 0, "scenarios": 0, "example": example})
            entry["dimensions"] = [name for name in DIMENSIONS if name in {*entry["dimensions"], *each.dimensions[key]}]
            entry["trials"] += trials
            entry["scenarios"] += 1
    ranked = sorted(found, key=lambda key: (-found[key]["trials"], gravity(key[0]), key[1]))
    return [found[key] for key in ranked[:_MOST_COMMON]]
