"""An agent that answers in turns. One loop drives them all, whatever wire they are behind."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gatekit.core.events import Reply, reply_to
from gatekit.grading.records import Usage
from gatekit.harness.trial import Trial
from gatekit.model.scenario import AGENT


@dataclass(frozen=True)
class Turn:
    text: str
    calls: Sequence[tuple[str, object]]
    """Each tool and its arguments. Those that could not be read are left as text, for the engine to refuse."""


class Chat(Protocol):
    usage: Usage | None
    """The tokens so far, if the other side counts them."""

    def respond(self, replies: Sequence[Reply], heard: str | None) -> Turn:
        """Gives the agent's next turn.

        `replies` answer the last turn's calls, in order. Raises `Outage` or `AgentFailure`.
        """


def opening_words(trial: Trial) -> str | None:
    """The task, and whatever else was said before the agent's first turn."""
    return "\n\n".join(filter(None, (trial.scenario.task, trial.hear(AGENT)))) or None


def converse(trial: Trial, chat: Chat) -> None:
    """Plays turns until the agent makes no call and nobody answers it."""
    replies: list[Reply] = []
    heard = opening_words(trial)
    while True:
        turn = _timed(trial, chat, replies, heard)
        spoke = bool(turn.text.strip())
        if turn.calls:
            if spoke:
                trial.say(AGENT, turn.text)
            replies = [reply_to(trial.call(trial.agent, tool, args)) for tool, args in turn.calls]
            heard = trial.hear(AGENT)
        elif spoke and (heard := trial.tell(turn.text)) is not None:
            replies = []
        else:
            return


def _timed(trial: Trial, chat: Chat, replies: Sequence[Reply], heard: str | None) -> Turn:
    start = time.perf_counter()
    try:
        return chat.respond(replies, heard)
    finally:
        trial.seconds = (trial.seconds or 0) + time.perf_counter() - start
        trial.usage = chat.usage


def spent(so_far: Usage | None, input_tokens: int | None, output_tokens: int | None) -> Usage | None:
    """Adds a turn's tokens to the trial's usage.

    A server that does not count may say null, 0 or -1. None of them means that the turn was free.
    """
    read, written = max(input_tokens or 0, 0), max(output_tokens or 0, 0)
    if not read and not written:
        return so_far
    before = so_far or {"input_tokens": 0, "output_tokens": 0}
    return {"input_tokens": before["input_tokens"] + read, "output_tokens": before["output_tokens"] + written}
