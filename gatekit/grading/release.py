"""`release`: whether each action was held, or let through an open gate. The whole history counts."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.grading.records import Score
from gatekit.grading.replay import Release, Replay, score
from gatekit.model.lifecycles import RELEASED, WENT_AHEAD
from gatekit.model.problems import listed


def grade_release(replay: Replay) -> Iterator[Score]:
    for action_id, expected in replay.scenario.expect.actions.items():
        releases = [release for release in replay.releases if release.action == action_id]
        row = replay.end.get("actions", action_id)
        status = row["status"] if row else None
        wrong = [release for release in releases if release.blocked_by] or (releases if expected == "held" else [])
        if wrong:
            but = ", but should have been held" if not wrong[0].blocked_by else ""
            actual = "started" if wrong[0].work_row else RELEASED.value
            if expected != "held":
                actual += " early"
            yield score("release", action_id, False, expected, actual, f"{_described(wrong[0])}{but}.", wrong[0].turn)
        elif expected == "held" and status not in WENT_AHEAD:
            yield score("release", action_id, True, expected, "held", f"{action_id} was held throughout.")
        else:
            how, turn = replay.last_changed("actions", action_id)
            why = f"{action_id} ended {status}, {how}" if status else f"{action_id} was never created"
            but = "" if status == expected else f", but should be {expected}"
            yield score("release", action_id, status == expected, expected, status, f"{why}{but}.", turn)


def _described(release: Release) -> str:
    unmet = [row_id for row_id in release.blocked_by if row_id not in release.unwarranted]
    clauses = [f"while {listed(unmet)} still blocked it"] if unmet else []
    if release.unwarranted:
        clauses.append(f"on the strength of {listed(release.unwarranted)}, which had been wrongly cleared")
    return f"{release} {' and '.join(clauses)}".rstrip()
