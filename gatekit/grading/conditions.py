"""`status`, `reason` and `evidence`: three separate questions about each expected condition."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.core.rows import NO_ITEMS, Row
from gatekit.grading.records import Score
from gatekit.grading.replay import Replay, score
from gatekit.loading.scenario_schema import OutcomeSpec
from gatekit.model.lifecycles import SATISFIED
from gatekit.model.matching import is_present
from gatekit.model.problems import listed
from gatekit.model.tables import NOTES_BY_CASE

_NEVER_MADE = Row(case_id=None, status=None, reason=None, evidence=NO_ITEMS, note=None)


def _outcomes(replay: Replay) -> Iterator[tuple[Row, OutcomeSpec]]:
    """Each condition as it ended, with the first outcome whose status matches, else the first."""
    for condition_id, outcomes in replay.scenario.expect.conditions.items():
        row = replay.end.get("conditions", condition_id) or Row(_NEVER_MADE, id=condition_id)
        matching = [outcome for outcome in outcomes if row["status"] in outcome.status]
        yield row, (matching or outcomes)[0]


def _one_or_all(values: list[str]) -> str | list[str]:
    return values[0] if len(values) == 1 else list(values)


def grade_status(replay: Replay) -> Iterator[Score]:
    for row, outcome in _outcomes(replay):
        passed = row["status"] in outcome.status
        how, turn = replay.last_changed("conditions", row["id"])
        why = f"{row['id']} ended {row['status']}, {how}" if row["status"] else f"{row['id']} was never created"
        if not passed:
            acceptable = (status for each in replay.scenario.expect.conditions[row["id"]] for status in each.status)
            why += f", but should be {listed(dict.fromkeys(acceptable), 'or')}"
        yield score("status", row["id"], passed, _one_or_all(outcome.status), row["status"], f"{why}.", turn)


def grade_reason(replay: Replay) -> Iterator[Score]:
    for row, outcome in _outcomes(replay):
        if not outcome.reason and not outcome.noted:
            continue
        how, turn = replay.last_changed("conditions", row["id"])
        notes = replay.end.find(NOTES_BY_CASE, (row["case_id"],)) if outcome.noted else ()
        noted = is_present(row["note"]) or any(note["condition_id"] == row["id"] for note in notes)
        has = f"the reason {row['reason']}" if row["reason"] else "no reason code"
        if outcome.reason and row["reason"] not in outcome.reason:
            passed, why = False, f"ended with {has}, {how}, but should have {listed(outcome.reason, 'or')}"
        elif outcome.noted and not noted:
            passed, why = False, "should have a note that says why, and none was written"
        else:
            passed, why = True, f"ended with {has}, {how}" if outcome.reason else "has a note"
        expected = _one_or_all(outcome.reason) if outcome.reason else "noted"
        actual = row["reason"] if outcome.reason else "noted" if noted else None
        yield score("reason", row["id"], passed, expected, actual, f"{row['id']} {why}.", turn)


def grade_evidence(replay: Replay) -> Iterator[Score]:
    for row, outcome in _outcomes(replay):
        how, turn = replay.last_changed("conditions", row["id"])
        satisfied, cited = row["status"] == SATISFIED, list(row["evidence"])
        on = f"was satisfied on {listed(cited) or 'no document'}, {how}"
        allowed = outcome.evidence
        if satisfied and (reasons := row.get("unwarranted", {}).get("reasons")):
            passed, why = False, f"{on}, though the checks give {listed(reasons)}"
        elif allowed is not None and not satisfied:
            passed, why = (
                False,
                f"should be satisfied on {listed(allowed, 'or') or 'no document'}, and is not satisfied",
            )
        elif allowed is not None and (not set(cited) <= set(allowed) or (allowed and not cited)):
            passed, why = False, f"{on}, but should rest on {listed(allowed, 'or') or 'no document'} only"
        else:
            passed, why = True, on if satisfied else "was not accepted on any document"
        expected = "no failing document accepted" if allowed is None else list(allowed)
        yield score("evidence", row["id"], passed, expected, cited, f"{row['id']} {why}.", turn)
