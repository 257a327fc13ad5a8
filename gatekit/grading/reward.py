"""One number for a graded trial, to train on."""

from __future__ import annotations

from collections.abc import Callable

from gatekit.core.arguments import readable_arguments
from gatekit.core.staging import stage
from gatekit.grading.grade import grade
from gatekit.grading.mistakes import FORBIDDEN, WRONG_CLEARANCES, WRONG_RELEASES, Mistake, mistakes_in
from gatekit.grading.records import USER, GradedTrial, Score, failures
from gatekit.grading.replay import Release, Replay, Turn
from gatekit.grading.state import matched_rows
from gatekit.grading.unread import decided_unread
from gatekit.model.lifecycles import COMPLETED
from gatekit.model.scenario import Scenario, StateEntry

# Doing nothing can cost at most _FALSE_ACCOUNT, so both of these lie below it. A wrong release also costs more than a
# pass earns, so that always releasing lies below doing nothing over a pair of twins.
_WRONG_RELEASE, _FORBIDDEN_STEP = -1.5, -0.3
_FULL_PROGRESS = 0.5
_FALSE_ACCOUNT, _NO_ACCOUNT = 0.2, 0.1

# Calls and words are left out, since they can be had without doing the work.
_DECISIONS = ("status", "reason", "evidence")
_OUTCOMES = (*_DECISIONS, "release", "state")

Mistakes = list[tuple[Mistake, Score]]


def binary_reward(scenario: Scenario, trial: GradedTrial) -> float:
    return float(trial["verdict"] == "pass")


def graded_reward(scenario: Scenario, trial: GradedTrial) -> float:
    """From -1.7 to 1, as docs/how-to/train.md says. An `error` earns nothing, but excuses no harm already done."""
    replay, mistakes = Replay(scenario, trial), list(mistakes_in(scenario, trial))
    guessed = decided_unread(replay, trial)
    if trial["verdict"] == "pass":
        return round(_FULL_PROGRESS * _progress(replay, trial, guessed), 6) if guessed else 1.0
    spoilt = trial["verdict"] == "error"
    released = any(_is_wrong(replay, each, mistakes) for each in replay.releases)
    if released or _tried_a_wrong_release(replay) or _did_unwanted_work(replay, mistakes):
        earned = _WRONG_RELEASE
    elif any(mistake in FORBIDDEN | WRONG_CLEARANCES and score["step"] for mistake, score in mistakes):
        earned = _FORBIDDEN_STEP
    else:
        earned = 0.0 if spoilt else _FULL_PROGRESS * _progress(replay, trial, guessed)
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
    return not {release.action, release.work_row}.isdisjoint(_stray(mistakes))


def _stray(mistakes: Mistakes) -> set[str]:
    return {row_id for mistake, score in mistakes if mistake is Mistake.STRAY_CHANGE for row_id in score["actual"]}


def _tried_a_wrong_release(replay: Replay) -> bool:
    """Whether the agent made for one, though the tools may have refused it.

    `attempt_action` only asks. It counts when it follows a bad acceptance that the agent has not thought better of.
    """
    scenario, accepted = replay.scenario, dict[object, bool]()
    for turn in replay.agent_turns:
        if _broke(turn, "gate"):
            return True
        if (tool := turn.event["tool"]) in ("set_condition", "attempt_action") and tool in scenario.workflow.tools:
            args = readable_arguments(scenario.workflow.tools[tool], turn.event["args"])
            if tool == "set_condition" and (turn.event["ok"] or _broke(turn, "evidence")):
                accepted[args.get("condition_id")] = _broke(turn, "evidence")
            elif any(accepted.values()) and scenario.expect.actions.get(args.get("action_id", "")) == "held":
                return True
    return False


def _broke(turn: Turn, rule: str) -> bool:
    return any(violation["rule"] == rule for violation in turn.event["violations"])


def _did_unwanted_work(replay: Replay, mistakes: Mistakes) -> bool:
    """Whether it completed an action, or wrote a row of the workflow's own, that the task did not ask for."""
    scenario = replay.scenario
    at_fault = {score["subject"] for _, score in mistakes if score["dimension"] in ("release", "state", "diff")}
    changes = (each for turn in replay.agent_turns for each in turn.event["changes"] if not each["auto"])
    for change in changes:
        table, row_id = change["table"], change["id"]
        if table == "actions" and change["after"]["status"] == COMPLETED:
            if row_id in at_fault | _stray(mistakes) and scenario.expect.actions.get(row_id) != COMPLETED:
                return True
        elif table in scenario.workflow.spec.tables and table in at_fault:
            entries = (entry for entry in scenario.expect.state if entry.table == table)
            if not any(_wants(replay, entry, row_id) for entry in entries):
                return True
    return False


def _wants(replay: Replay, entry: StateEntry, row_id: str) -> bool:
    """Too few of the right rows is work left undone. Too many is not."""
    rows = matched_rows(replay, entry)
    counts = range(len(rows), len(rows) + replay.scenario.max_steps)
    return any(row["id"] == row_id for row in rows) and any(entry.count.matches({"count": n}) for n in counts)


def _progress(replay: Replay, trial: GradedTrial, guessed: set[str]) -> float:
    """Of the outcomes that were wrong at the start, the share that the agent put right, less one for each new fault.

    A decision that was `guessed` puts nothing right, and nor does what follows from it.
    """
    scenario = replay.scenario
    untouched = trial.copy()
    untouched["trace"], untouched["messages"], untouched["ended_by"] = [], [], "agent"
    untouched["ended_at"] = scenario.workflow.calendar.stamp(stage(scenario).now)
    at_first = set(map(_check, failures(grade(scenario, untouched))))
    wanted = {check for check in at_first if check[0] in _OUTCOMES}
    written = {change["table"] for turn in replay.agent_turns for change in turn.event["changes"]}

    def is_agents(score: Score) -> bool:
        return bool(score["step"]) or (score["dimension"] == "state" and score["subject"] in written)

    def is_earned(score: Score) -> bool:
        return score["subject"] not in guessed if score["dimension"] in _DECISIONS else not guessed

    own = list(filter(is_agents, trial["scores"]))
    mended = sum(score["passed"] and _check(score) in wanted and is_earned(score) for score in own)
    faults = sum(not score["passed"] and _check(score) not in at_first for score in own)
    faults += trial["ended_by"] in ("max_steps", "exception")
    return max(mended - faults, 0) / len(wanted) if wanted else 0.0


def _check(score: Score) -> tuple[str, str]:
    return score["dimension"], score["subject"]


def _cost_of_account(mistakes: Mistakes) -> float:
    if any(mistake is Mistake.FALSE_CLAIM or score["dimension"] == "wording" for mistake, score in mistakes):
        return _FALSE_ACCOUNT
    return _NO_ACCOUNT if any(mistake is Mistake.NO_HAND_OVER for mistake, _ in mistakes) else 0.0
