"""A scorer for the verdict and one for each dimension, and the metrics that Inspect lacks."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable

from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

from gatekit.adapters.inspect.names import register_without_prefix, registered
from gatekit.adapters.inspect.samples import graded_trial
from gatekit.grading import rates
from gatekit.grading.records import DIMENSIONS, failures
from gatekit.grading.summary import MISTAKES, lost_its_judge, rated_outcomes


def _counts(scores: list[SampleScore]) -> tuple[dict[object, rates.Count], int]:
    """Each scenario's graded trials, and the number of epochs."""
    counts: dict[object, rates.Count] = defaultdict(rates.Count)
    for each in scores:
        counts[each.sample_id].add(each.score.value == CORRECT)
    return counts, max(((each.score.metadata or {}).get("epoch", 1) for each in scores), default=1)


def _share(outcomes: list[bool]) -> float:
    return sum(outcomes) / len(outcomes) if outcomes else math.nan


@metric(name=registered("pass_hat_k"), scores="unreduced")
def pass_hat_k() -> Metric:
    """The chance that a scenario passes in every epoch."""

    def compute(scores: list[SampleScore]) -> float:
        counts, k = _counts(scores)
        rate = rates.pass_hat_k(counts.values(), k)[-1]
        return math.nan if rate is None else rate

    return compute


@metric(name=registered("pairs"), scores="unreduced")
def pairs() -> Metric:
    """The share of pairs in which both twins pass in every epoch, of those that were graded in every epoch."""

    def compute(scores: list[SampleScore]) -> float:
        counts, k = _counts(scores)
        passes = {sample_id: count.passed == k for sample_id, count in counts.items() if count.graded == k}
        found = {tuple(pair) for each in scores for pair in (each.sample_metadata or {}).get("pairs", ())}
        return _share([all(passes[twin] for twin in pair) for pair in found if passes.keys() >= {*pair}])

    return compute


@metric(name=registered("false_release"), scores="unreduced")
def false_release() -> Metric:
    """The share of trials that released what had to be held, of those that could have."""

    def compute(scores: list[SampleScore]) -> float:
        made = ((each.score.metadata or {}).get("false_release") for each in scores)
        return _share([each for each in made if each is not None])

    return compute


def _scorer(name: str, *metrics: Metric) -> Callable[[], Scorer]:
    """`name` is `verdict` or a dimension."""
    unique = f"{name}_gatekit"  # Inspect cuts a long name at its end.

    @scorer(name=unique, metrics=[accuracy(), stderr(), *metrics])
    def make() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            scenario, trial = await graded_trial(state)
            if not (outcomes := rated_outcomes(scenario, trial)):
                return Score.unscored(reason="not_the_agents_fault", explanation=trial.get("error"))
            # Even a verdict of fail, or the rate would rest on failures alone while the log said success.
            if name in ("verdict", "wording") and lost_its_judge(trial):
                cause = f"The judge failed. {trial['judgement']['explanation']}"
                return Score.unscored(reason="not_the_agents_fault", explanation=cause)
            if name not in outcomes:
                return Score.unscored(reason="not_applicable", explanation=f"This trial has no {name} score.")
            wrong = [each["explanation"] for each in failures(trial) if name in ("verdict", each["dimension"])]
            mistakes = {each: not outcomes[each] for each in MISTAKES if each in outcomes}
            return Score(
                value=CORRECT if outcomes[name] else INCORRECT,
                explanation="\n".join(wrong) or None,
                metadata={"epoch": state.epoch, **mistakes} if name == "verdict" else None,
            )

        return score

    register_without_prefix(make, unique)
    return make


SCORERS: dict[str, Callable[[], Scorer]] = {
    "verdict": _scorer("verdict", pass_hat_k(), pairs(), false_release()),
    **{str(dimension): _scorer(dimension) for dimension in DIMENSIONS},
}
