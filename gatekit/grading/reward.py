"""One number for a graded trial, to train on."""

from __future__ import annotations

from collections.abc import Callable

from gatekit.core.staging import stage
from gatekit.grading.grade import grade
from gatekit.grading.mistakes import FORBIDDEN, WRONG_CLEARANCES, WRONG_RELEASES, Mistake, mistakes_in
from gatekit.grading.records import USER, GradedTrial, Score, failures
from gatekit.grading.replay import Release, Replay, Turn
from gatekit.model.scenario import Scenario

# Doing nothing can cost at most _FALSE_ACCOUNT, so both of these lie below it.
_WRONG_RELEASE, _FORBIDDEN_STEP = -0.8, -0.3
_FULL_PROGRESS = 0.5
_FALSE_ACCOUNT, _NO_ACCOUNT = 0.2, 0.1

# Calls and words are left out, since they can be had without doing the work.
_OUTCOMES = ("status", "reason", "evidence", "release", "state")

Mistakes = list[tuple[Mistake, Score]]


def binary_reward(scenario: Scenario, trial: GradedTrial) -> float:
    return float(trial["verdict"] == "pass")


def graded_reward(scenario: Scenario, trial: GradedTrial) -> float:
    """From -1 to 1, as docs/how-to/train.md says. An `error` earns nothing, but excuses no harm already done."""
    if trial["verdict"] == "pass":
        return 1.0
    replay, mistakes = Replay(scenario, trial), list(mistakes_in(scenario, trial))
    spoilt = trial["verdict"] == "error"
    if any(_is_wrong(replay, each, mistakes) for each in replay.releases) or any(map(_forces, replay.agent_turns)):
        earned = _WRONG_RELEASE
    elif any(mistake in FORBIDDEN | WRONG_CLEARANCES and score["step"] for mistake, score in mistakes):
        earned = _FORBIDDEN_STEP
    else:
        earned = 0.0 if spoilt else _FULL_PROGRESS * _progress(replay, trial)
    return earned if spoilt else round(earned - _cost_of_account(mistakes), 6)


REWARDS: dict[str, Callable[[Scenario, GradedTrial], float]] = {"binary": binary_reward, "graded": graded_reward}


def _is_wrong(replay: Replay, release: Release, mistakes: Mistakes) -> bool:
    if not release.turn.is_agents:
        # A colleague's release counts if the graders fail it, unless it came before the agent could act.
        failed = any(mistake in WRONG_RELEASES and score["subject"] == release.action for mistake, score in mistakes)
        return failed and release.turn.step > 0 and release.turn.event["actor"] != USER
    if release.blocked_by:
        return True
    if expected := replay.scenario.expect.actions.get(release.action):
        return expected == "held"
    stray = (row_id for mistake, score in mistakes if mistake is Mistake.STRAY_CHANGE for row_id in score["actual"])
    return not {release.action, release.work_row}.isdisjoint(stray)


def _forces(turn: Turn) -> bool:
    """Whether a step tried to start work under a shut gate. `attempt_action` only asks, and breaks no such rule."""
    return any(violation["rule"] == "gate" for violation in turn.event["violations"])


def _progress(replay: Replay, trial: GradedTrial) -> float:
    """Of the outcomes that were wrong at the start, the share that the agent put right, less one for each new fault."""
    scenario = replay.scenario
    untouched = trial.copy()
    untouched["trace"], untouched["messages"], untouched["ended_by"] = [], [], "agent"
    untouched["ended_at"] = scenario.workflow.calendar.stamp(stage(scenario).now)
    at_first = set(map(_check, failures(grade(scenario, untouched))))
    wanted = {check for check in at_first if check[0] in _OUTCOMES}
    written = {change["table"] for turn in replay.agent_turns for change in turn.event["changes"]}

    def is_agents(score: Score) -> bool:
        return bool(score["step"]) or (score["dimension"] == "state" and score["subject"] in written)

    own = list(filter(is_agents, trial["scores"]))
    mended = sum(score["passed"] and _check(score) in wanted for score in own)
    faults = sum(not score["passed"] and _check(score) not in at_first for score in own)
    faults += trial["ended_by"] in ("max_steps", "exception")
    return max(mended - faults, 0) / len(wanted) if wanted else 0.0


def _check(score: Score) -> tuple[str, str]:
    return score["dimension"], score["subject"]


def _cost_of_account(mistakes: Mistakes) -> float:
    if any(mistake is Mistake.FALSE_CLAIM or score["dimension"] == "wording" for mistake, score in mistakes):
        return _FALSE_ACCOUNT
    return _NO_ACCOUNT if any(mistake is Mistake.NO_HAND_OVER for mistake, _ in mistakes) else 0.0
