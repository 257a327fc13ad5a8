"""What a model's turn means, whichever API carried it."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from gatekit.core.events import Reply, refused
from gatekit.grading.records import Usage
from gatekit.harness.agents.chat import Turn
from gatekit.harness.agents.models.names import acceptable_name
from gatekit.harness.trial import AgentFailure

Ending = Literal["whole", "cut_off", "refused"]

# A provider refuses a conversation that does not open with the user's words.
NO_TASK = "Begin."
CUT_OFF = "The model's reply was cut off at its limit of tokens."
_NOT_RUN = "The reply was cut off before its end, so none of its calls was run. Send them again, or fewer at once."
NOT_RUN: Reply = refused("invalid_call", _NOT_RUN)


class CutOff(AgentFailure):
    """A reply reached its limit of tokens. `text` is as much as came."""

    def __init__(self, text: str) -> None:
        super().__init__(CUT_OFF)
        self.text = text


class Call(NamedTuple):
    id: str
    tool: str
    args: object


class Result(NamedTuple):
    call_id: str
    text: str
    ok: bool


class Conversation(ABC):
    """One trial's history with one model. Each API says how to add to it, and how to ask for the next turn."""

    def __init__(self, tools: Sequence[dict[str, Any]]) -> None:
        self.usage: Usage | None = None
        self._offered = {tool["name"] for tool in tools}
        self._calls: Sequence[Call] = ()
        self._calls_made = 0
        self._ending: Ending = "whole"

    @abstractmethod
    def _tell(self, results: Sequence[Result], heard: str | None) -> None: ...

    @abstractmethod
    def _ask(self) -> tuple[str, Sequence[Call], Ending]:
        """Gives the next reply, and adds it to the history. Of one that was refused, only the words are added."""

    def respond(self, replies: Sequence[Reply], heard: str | None) -> Turn:
        if self._ending == "cut_off":
            replies = [NOT_RUN] * len(replies)
        results = [
            Result(call.id, json.dumps(reply, ensure_ascii=False), reply["ok"])
            for call, reply in zip(self._calls, replies, strict=True)
        ]
        self._tell(results, heard or (None if results else NO_TASK))
        text, calls, self._ending = self._ask()
        self._calls = () if self._ending == "refused" else calls
        if self._ending != "cut_off":
            return Turn(text, [(call.tool, call.args) for call in self._calls])
        if not calls:
            raise CutOff(text)
        return Turn(text, [(call.tool, as_cut_off(call.args)) for call in calls])

    def _call(self, given_id: str | None, tool: str | None, arguments: object) -> Call:
        self._calls_made += 1
        return Call(given_id or f"call_{self._calls_made}", tool or "", _read_arguments(arguments))

    def _sent_back(self, call: Call) -> tuple[str, object]:
        """A call's tool and arguments as the history repeats them.

        A provider refuses a history that holds an ill-formed name, or anything but a mapping in strict JSON, even if
        its own model wrote it. The call's result has said what was wrong.
        """
        name = call.tool if call.tool in self._offered else acceptable_name(call.tool)
        try:
            json.dumps(call.args, allow_nan=False)
        except (ValueError, RecursionError):
            return name, {}
        return name, call.args if isinstance(call.args, dict) else {}


def as_cut_off(args: object) -> str:
    """Half a call can look whole, and a whole one may be half of a plan. As text, each is refused and costs a step."""
    return f"(cut off) {json.dumps(args, ensure_ascii=False)}"


def _read_arguments(given: object) -> object:
    """Text that is not JSON stays text. Servers send nothing at all for a tool that has no parameters."""
    if not isinstance(given, str):
        return {} if given is None else given
    try:
        return json.loads(given.strip() or "{}")
    except (ValueError, RecursionError):
        return given
