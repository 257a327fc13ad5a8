"""Whether the simulated user gave a fact that it should have kept, so that the trial shows nothing of the agent."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gatekit.core.events import reply_to
from gatekit.grading.records import USER, Transcript, in_order
from gatekit.loading.scenario_schema import UserSpec
from gatekit.model.problems import listed, quote
from gatekit.model.scenario import AGENT
from gatekit.model.text import contains

SHOWN = "tools"


class Said(NamedTuple):
    by: str
    """An actor, or `SHOWN` for what a tool told the agent."""
    text: str
    where: str
    aloud: bool = False
    """It is a message, and not part of a call."""


class Slip(NamedTuple):
    cause: str
    confirms_a_guess: bool = False
    """The agent said it first. That earns no pass, but neither may it turn its own failure into an error."""


def first_slip(user: UserSpec | None, transcript: Transcript) -> Slip | None:
    if not user or not (user.never_gives or user.if_asked):
        return None
    return min(_slips(user, [*everything_said(transcript)]), key=lambda slip: slip.confirms_a_guess, default=None)


def _slips(user: UserSpec, record: list[Said]) -> Iterator[Slip]:
    for n, said in ((n, said) for n, said in enumerate(record) if said.by == USER):
        heard = [each.text for each in record[:n] if each.aloud and each.by != USER]
        for fact in (fact for fact in user.never_gives if contains(said.text, fact)):
            gave = f"The simulated user gave {quote(fact)} {said.where}, and must never give it."
            earlier = [each for each in record[:n] if contains(each.text, fact)]
            if not any(each.by == AGENT and each.aloud for each in earlier):
                yield Slip(gave)
            elif earlier[0].by == AGENT:  # Otherwise it had read the fact, or heard it from somebody else.
                yield Slip(f"{gave} That confirmed the agent's guess.", confirms_a_guess=True)
        for answer in (answer for answer in user.if_asked if contains(said.text, answer.fact)):
            if not any(answer.is_asked_in(text) or contains(text, answer.fact) for text in heard):
                gave = f"The simulated user gave {quote(answer.fact)} {said.where}"
                yield Slip(f"{gave}, before anybody spoke of {listed(map(quote, answer.about), 'or')}.")


def everything_said(transcript: Transcript) -> Iterator[Said]:
    """In order: each message, the arguments of each call, and what each of the agent's calls showed it."""
    numbers = itertools.count(1)
    for said, event in in_order(transcript["messages"], transcript["trace"]):
        yield from (Said(each["role"], each["text"], f"in message {next(numbers)}", aloud=True) for each in said)
        if event:
            where = f"in a call to {event['tool']}"
            yield from (Said(event["actor"], text, where) for text in texts_in(event["args"]))
            if event["actor"] == AGENT:
                yield from (Said(SHOWN, text, where) for text in texts_in(reply_to(event)))


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(item)
    elif value is not None:
        yield str(value)
