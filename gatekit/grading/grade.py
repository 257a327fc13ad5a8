"""From a stored trial to its scores and verdict."""

from __future__ import annotations

from typing import Final

from gatekit.grading.conditions import grade_evidence, grade_reason, grade_status
from gatekit.grading.diff import grade_diff
from gatekit.grading.records import GradedTrial, Transcript, failures
from gatekit.grading.release import grade_release
from gatekit.grading.replay import Replay
from gatekit.grading.state import grade_state
from gatekit.grading.trace import grade_trace
from gatekit.spec.scenario import Scenario

GRADERS = (grade_status, grade_reason, grade_evidence, grade_release, grade_trace, grade_state, grade_diff)
_CARRIED: Final = ("error", "usage", "seconds", "judgement")


def grade(scenario: Scenario, transcript: Transcript, number: int = 1) -> GradedTrial:
    """Reads no clock and calls no agent, so a regrade gives the same answer on any day."""
    replay = Replay(scenario, transcript)
    trial: GradedTrial = {
        "scenario": scenario.id,
        "trial": number,
        "verdict": "pass",
        "scores": [score for grader in GRADERS for score in grader(replay)],
        "trace": transcript["trace"],
        "messages": transcript["messages"],
        "ended_at": transcript["ended_at"],
        "ended_by": transcript["ended_by"],
    }
    for name in _CARRIED:
        if name in transcript:
            trial[name] = transcript[name]
    failed = failures(trial)
    # An outage excuses what was left undone, but not a rule that had already been broken.
    broke_a_rule = any(s["dimension"] == "trace" and s["subject"] in scenario.workflow.rule_names for s in failed)
    if transcript["ended_by"] == "outage" and not broke_a_rule:
        trial["verdict"] = "error"
    elif failed:
        trial["verdict"] = "fail"
    return trial
