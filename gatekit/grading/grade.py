"""From a stored trial to its scores and verdict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from gatekit.grading.conditions import grade_evidence, grade_reason, grade_status
from gatekit.grading.conduct import grade_conduct
from gatekit.grading.diff import grade_diff
from gatekit.grading.hand_over import grade_hand_over, grade_parting_account
from gatekit.grading.records import USER, GradedTrial, Score, Transcript, failures
from gatekit.grading.release import grade_release
from gatekit.grading.replay import Replay
from gatekit.grading.slips import first_slip
from gatekit.grading.state import grade_state, holds, matched_rows
from gatekit.grading.trace import grade_trace
from gatekit.grading.wording import grade_wording
from gatekit.model.scenario import Scenario

GRADERS = (
    grade_status,
    grade_reason,
    grade_evidence,
    grade_release,
    grade_trace,
    grade_conduct,
    grade_parting_account,
    grade_state,
    grade_diff,
    grade_hand_over,
    grade_wording,
)
_CARRIED: Final = ("error", "wrong_set_up", "usage", "seconds", "judgement", "moves_when_due", "unanswered_after")


def grade(scenario: Scenario, transcript: Transcript, number: int = 1) -> GradedTrial:
    """Scores a trial and gives its verdict.

    Reads no clock and calls no agent, so a regrade gives the same answer on any day.
    """
    if (slip := first_slip(scenario.user, transcript)) and transcript.get("error", "").startswith(slip.cause):
        transcript = transcript.copy()  # It has been graded before, and keeps only the error that it ended with.
        if own := transcript.pop("error").removeprefix(slip.cause).strip():
            transcript["error"] = own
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
    stopped = transcript["ended_by"] in ("exception", "max_steps")
    if slip and not (failed and slip.confirms_a_guess):
        trial["verdict"], trial["error"] = "error", f"{slip.cause} {trial.get('error', '')}".strip()
    elif transcript["ended_by"] == "outage" and not broke_a_rule:
        trial["verdict"] = "error"
    elif failed and not broke_a_rule and not stopped and (cause := _invalidated_by_user(replay, failed)):
        trial["verdict"], trial["error"] = "error", cause
    elif failed:
        trial["verdict"] = "fail"
    if scenario.rubric_counts and all(score["dimension"] != "wording" for score in trial["scores"]):
        trial["not_checked"] = ["wording"]
        # A judge was asked for and failed, and the verdict turns on it.
        if trial["verdict"] == "pass" and (judgement := transcript.get("judgement")):
            trial["verdict"], trial["error"] = "error", f"The judge failed. {judgement['explanation']}"
    return trial


def _invalidated_by_user(replay: Replay, failed: list[Score]) -> str | None:
    """How the user invalidated the trial, if they did.

    A user's calls are never held against the agent. If one left a graded row wrong, the trial shows nothing.
    """
    if all(turn.event["actor"] != USER for turn in replay.turns):
        return None
    for table, row_id in _wrong_rows(replay, failed):
        _, turn = replay.last_changed(table, row_id)
        changes = turn.event["changes"] if turn and turn.event["actor"] == USER else []
        if any((change["table"], change["id"]) == (table, row_id) and not change["auto"] for change in changes):
            return f"The simulated user spoilt the trial: {turn} left {row_id} other than the scenario expects."
    return None


def _wrong_rows(replay: Replay, failed: list[Score]) -> Iterator[tuple[str, str]]:
    for score in failed:
        if score["dimension"] in ("status", "release"):
            yield "conditions" if score["dimension"] == "status" else "actions", score["subject"]
    for entry in replay.scenario.expect.state:
        if not holds(entry, rows := matched_rows(replay, entry)):
            yield from ((entry.table, row_id) for row_id in ([entry.key] if entry.key else [r["id"] for r in rows]))
