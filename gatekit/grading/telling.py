"""When there is an outcome to tell, and whether the agent told it. The trial and the graders both go by this."""

from __future__ import annotations

from gatekit.core.events import Event
from gatekit.grading.records import Message
from gatekit.grading.replay import Replay
from gatekit.model.scenario import AGENT
from gatekit.model.text import text_key

_ONLY_WORDS = ("notes", "questions")


def gives_an_outcome(event: Event, step: int) -> bool:
    """Whether the agent's step made a row or moved one. Its first counts too, for a task with nothing to decide."""
    changes = (each for each in event["changes"] if not each["auto"] and each["table"] not in _ONLY_WORDS)
    return step == 1 or any(
        each["before"] is None or each["before"].get("status") != each["after"].get("status") for each in changes
    )


def has_words(text: str | None) -> bool:
    return bool(text_key(text or ""))


def since_telling(replay: Replay) -> list[Message]:
    """The messages from the agent's first words after its last decision. Empty if it said none."""
    turns = enumerate(replay.turns, 1)
    decided = max((n for n, turn in turns if turn.is_agents and gives_an_outcome(turn.event, turn.step)), default=0)
    messages = replay.transcript["messages"]
    for place, message in enumerate(messages):
        if message["role"] == AGENT and message["after"] >= decided and has_words(message["text"]):
            return messages[place:]
    return []
