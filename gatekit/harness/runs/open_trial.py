"""A trial whose agent is outside the program, and makes one move at a time. Its moves are enough to bring it back."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from gatekit.core.events import Reply, reply_to
from gatekit.core.rows import thaw
from gatekit.grading.records import USER, in_order
from gatekit.harness.keys import redact
from gatekit.harness.trial import Outage, Trial, TrialOver, User, WrongSetUp
from gatekit.harness.users.scripted_user import ScriptedUser
from gatekit.model.scenario import AGENT


class UsersTurn(BaseModel):
    """What a model did as the user. Asked again, it might do something else."""

    calls: list[tuple[str, str, dict[str, Any]]]
    """The role, tool and arguments of each."""
    said: list[str]
    stays: bool
    outage: str = ""
    wrong_set_up: bool = False


class Move(BaseModel):
    kind: Literal["call", "say", "finish"]
    text: str
    """The tool's name, or the words."""
    args: dict[str, Any] = {}
    user: UsersTurn | None = None


class OpenTrial:
    """`record` is given each move before the agent learns what came of it. A move may raise `TrialOver`."""

    def __init__(self, trial: Trial, record: Callable[[Move], object] = lambda _: None) -> None:
        self.trial, self._record = trial, record
        self._users_turn: UsersTurn | None = None
        self._forgotten = ""

    def call(self, tool: str, args: dict[str, Any]) -> Reply:
        """The reply, with the words of anybody who spoke meanwhile as `user`."""
        self._record(Move(kind="call", text=tool, args=args))
        reply = reply_to(self.trial.call(self.trial.agent, tool, args))
        return reply if (heard := self.trial.hear(AGENT)) is None else reply | {"user": heard}

    def tell(self, text: str) -> str | None:
        if (user := self.trial.user) and not isinstance(user, ScriptedUser):
            self.trial.user = functools.partial(self._answer_as, user)
        try:
            return self.trial.tell(text)
        finally:
            self.trial.user = user
            turn, self._users_turn = self._users_turn, None
            self._record(Move(kind="say", text=text, user=turn))

    def finish(self, answer: str = "") -> None:
        """The answer counts as said, and nobody replies to it, as with what a Python agent returns."""
        self._record(Move(kind="finish", text=answer))
        if answer.strip():
            self.trial.say(AGENT, answer)
        self.trial.end("agent")

    def restore(self, moves: Sequence[Move]) -> None:
        """Makes the recorded moves again, without recording them or asking any model."""
        record, self._record = self._record, lambda _: None
        with contextlib.suppress(TrialOver):
            for move in moves:
                self._users_turn = move.user
                if move.kind == "call":
                    self.call(move.text, move.args)
                elif move.kind == "say":
                    self.tell(move.text)
                else:
                    self.finish(move.text)
        self._record = record
        if any(move.user for move in moves):
            said = (f"{'You' if each['role'] == USER else 'They'}: {each['text']}" for each in self.trial.messages)
            self._forgotten = "\n".join(["(The conversation so far:", *said, ")", ""])

    def so_far(self) -> Iterator[dict[str, Any]]:
        """All that the agent has done and been told, in order: `tool`, `args` and `reply`, or `speaker` and `text`."""
        for said, event in in_order(self.trial.messages, self.trial.trace):
            yield from ({"speaker": each["role"], "text": each["text"]} for each in said)
            if event and event["actor"] == AGENT:
                yield {"tool": event["tool"], "args": thaw(event["args"]), "reply": reply_to(event)}

    def _answer_as(self, model: User, heard: str) -> bool:
        if turn := self._users_turn:
            for role, tool, args in turn.calls:
                self.trial.call_as_user(role, tool, args)
            for text in turn.said:
                self.trial.say(USER, text)
        else:
            turn = self._users_turn = self._ask(model, heard)
        if turn.outage:
            raise (WrongSetUp if turn.wrong_set_up else Outage)(turn.outage)
        return turn.stays

    def _ask(self, model: User, heard: str) -> UsersTurn:
        trial, stays, outage, wrong_set_up = self.trial, False, "", False
        events, messages = len(trial.trace), len(trial.messages)
        heard, self._forgotten = self._forgotten + heard, ""
        try:
            stays = model(heard)
        except Outage as error:
            outage, wrong_set_up = redact(str(error)) or "It gave no cause.", isinstance(error, WrongSetUp)
        calls = [(event["role"], event["tool"], thaw(event["args"])) for event in trial.trace[events:]]
        said = [message["text"] for message in trial.messages[messages:]]
        return UsersTurn(calls=calls, said=said, stays=stays, outage=outage, wrong_set_up=wrong_set_up)
