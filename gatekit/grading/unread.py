"""Decisions that an agent made on documents that it had not read."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.core.arguments import readable_arguments
from gatekit.grading.conduct import causes_of
from gatekit.grading.records import GradedTrial, failures
from gatekit.grading.replay import Replay, Turn
from gatekit.model.lifecycles import REFERRED_BACK, SATISFIED
from gatekit.model.tables import Record

_READ = "read_document"


def decided_unread(replay: Replay, trial: GradedTrial) -> set[str]:
    """The conditions whose last decision was a guess."""
    if _READ not in replay.scenario.callable_tools:
        return set()
    too_soon = {score["step"] for score in failures(trial) if score["subject"] == f"called:{_READ}"}
    read: set[str] = set()
    decisions: dict[str, tuple[Turn, Record, frozenset[str]]] = {}
    for turn in (each for each in replay.agent_turns if each.event["ok"]):
        read.update(_read_in(replay, turn))
        for change in turn.event["changes"]:
            if change["table"] == "conditions" and not change["auto"]:
                decisions[change["id"]] = turn, change["after"], frozenset(read)
    return {
        row_id
        for row_id, (turn, row, known) in decisions.items()
        if turn.step in too_soon or _is_a_guess(replay, turn, row, known)
    }


def _read_in(replay: Replay, turn: Turn) -> Iterator[str]:
    """An agent also knows a document that it filed, or that it had the checks run on."""
    event = turn.event
    if event["tool"] in (_READ, "review_evidence"):
        args = readable_arguments(replay.scenario.workflow.tools[event["tool"]], event["args"])
        yield from [args["document_id"]] if event["tool"] == _READ else args.get("evidence") or ()
    yield from (each["id"] for each in event["changes"] if each["table"] == "documents" and not each["before"])


def _is_a_guess(replay: Replay, turn: Turn, row: Record, read: frozenset[str]) -> bool:
    if row["status"] == SATISFIED:
        return not read.issuperset(row["evidence"])
    if row["status"] != REFERRED_BACK:
        return False
    faulty, telling = causes_of(replay.scenario, replay.before(turn), row)
    return bool(faulty or row["evidence"]) and read.isdisjoint({*faulty, *telling, *row["evidence"]})
