"""A trial as a reader follows it: what was said and done in order, and the rows that it changed."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gatekit.grading.hand_over import NOT_MADE
from gatekit.grading.records import GradedTrial, Message, Score, failures, in_order
from gatekit.grading.replay import Replay, Turn
from gatekit.model.tables import MARK
from gatekit.report.clocks import clock_changes

_MOST_CHARACTERS = 4_000
# The engine's own marks, which no tool shows.
_UNSHOWN = frozenset({"id", "since", "unwarranted"})


@dataclass(frozen=True)
class Call:
    turn: Turn
    faults: list[Score]
    """The failed scores that cite it."""
    first_wrong: bool


@dataclass(frozen=True)
class Claim:
    subject: str
    said: str
    happened: str
    is_true: bool


@dataclass(frozen=True)
class RowChange:
    table: str
    id: str
    created: bool
    fields: list[tuple[str, Any, Any]]
    """Each name, with its value before and after."""
    clocks: list[tuple[str, str]]
    """What happened to its clocks, in order."""
    by: str
    stray: bool
    """The `diff` dimension held it against the agent."""


def _first_wrong_step(trial: GradedTrial) -> int | None:
    """The earliest step that a failed score cites. None if all that is wrong was left undone, or after an outage."""
    steps = [score["step"] for score in failures(trial) if score["step"] is not None]
    return min(steps, default=None) if trial["verdict"] == "fail" else None


def timeline(replay: Replay, trial: GradedTrial) -> Iterator[Call | Message]:
    first, failed = _first_wrong_step(trial), failures(trial) if trial["verdict"] == "fail" else []
    false_claims = [score for score in failed if score["dimension"] == "hand_over"]
    for said, turn in in_order(trial["messages"], replay.turns):
        yield from said
        if turn is None:
            break
        faults = [score for score in failed if turn.is_agents and score["step"] == turn.step]
        if replay.hand_overs and turn is replay.hand_overs[-1]:
            yield Call(turn, false_claims, bool(false_claims) and first is None)
        else:
            yield Call(turn, faults, turn.is_agents and turn.step == first)


def left_undone(replay: Replay, trial: GradedTrial) -> list[Score]:
    """The failed scores that stand under no call, and have no place of their own."""
    elsewhere = ("wording", "hand_over") if replay.hand_overs else ("wording",)
    failed = failures(trial) if trial["verdict"] == "fail" else []
    return [score for score in failed if score["step"] is None and score["dimension"] not in elsewhere]


def account(replay: Replay, trial: GradedTrial) -> list[Claim]:
    """What the hand-over says, beside what happened. Empty if there was none."""
    scores = [score for score in trial["scores"] if score["dimension"] == "hand_over"] if replay.hand_overs else []
    scores = [score for score in scores if score["actual"] != NOT_MADE]
    return [Claim(s["subject"], _claimed(s["actual"]), _claimed(s["expected"]), s["passed"]) for s in scores]


def _claimed(value: str | list[str] | None) -> str:
    return value.replace("_", " ") if isinstance(value, str) else show(value) if value else "nothing"


def row_changes(replay: Replay, trial: GradedTrial) -> Iterator[RowChange]:
    """The rows that changed from the start of the trial to its end.

    A row that was put back as it began is still listed.
    """
    changes = [*(change for turn in replay.turns for change in turn.event["changes"]), *replay.end.settled]
    began: dict[tuple[str, str], Mapping[str, Any] | None] = {}
    clocks: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for change in changes:
        moved = clock_changes(change["before"], change["after"] or {})
        clocks.setdefault((change["table"], change["id"]), []).extend(moved)
        began.setdefault((change["table"], change["id"]), change["before"])
    stray = {(s["subject"], row_id) for s in failures(trial) if s["dimension"] == "diff" for row_id in s["actual"]}
    for (table, row_id), before in began.items():
        old, new = dict(before or {}), dict(replay.end.get(table, row_id) or {})
        shown = ["status"] if table == "actions" and before else [name for name in new if name not in _UNSHOWN]
        fields = [(name, old.get(name), new.get(name)) for name in shown if old.get(name) != new.get(name)]
        fields = [each for each in fields if not each[0].startswith(MARK)]
        by, _ = replay.last_changed(table, row_id)
        yield RowChange(
            table,
            row_id,
            before is None,
            fields,
            clocks.get((table, row_id), []),
            by.removeprefix("at "),
            (table, row_id) in stray,
        )


def clip(text: str) -> str:
    left_out = len(text) - _MOST_CHARACTERS
    return f"{text[:_MOST_CHARACTERS]}… ({left_out:,} more characters)" if left_out > 0 else text


def show(value: Any) -> str:
    """Text as itself, and anything else as JSON."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = ", ".join(value) or None
    return clip("none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def show_result(result: Any) -> str:
    """A key to a line, so that a document reads as it was written."""
    if not isinstance(result, dict):
        return show(result)
    return clip("\n".join(f"{name}: {show(value)}" for name, value in result.items()))
