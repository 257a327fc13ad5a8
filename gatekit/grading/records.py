"""A trial and its scores, as they are stored and printed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NotRequired, TypeVar, get_args

# Pydantic, which checks stored trials against these, needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

from gatekit.core.events import Event
from gatekit.loading.scenario_schema import Dimension

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
EndedBy = Literal["agent", "user", "max_steps", "exception", "outage"]
# Who the simulated user is, in messages and in events.
USER = "user"
_Event = TypeVar("_Event")


class Message(TypedDict):
    role: str
    """`agent`, `user`, or the name of another actor."""
    text: str
    after: int
    """How many events of the trace came before it."""


class Score(TypedDict):
    dimension: Dimension
    subject: str
    passed: bool
    expected: Any
    actual: Any
    explanation: str
    step: int | None
    """The agent's step that the explanation cites."""
    soft: NotRequired[bool]
    """A soft rule always passes. `actual` is how often it was broken."""
    model_judged: NotRequired[bool]


class Usage(TypedDict):
    input_tokens: int
    output_tokens: int


class Judgement(TypedDict):
    """A model's opinion of the agent's wording. It bears on the verdict only if the rubric counts."""

    model: str
    passed: bool | None
    """None if the judge could not be reached, or gave no answer that could be read."""
    explanation: str
    wrong_set_up: NotRequired[bool]


class Transcript(TypedDict):
    """All that grading needs to know of a trial, and what it only carries along."""

    trace: list[Event]
    messages: list[Message]
    ended_at: str
    ended_by: EndedBy
    error: NotRequired[str]
    """What the exception or outage was."""
    wrong_set_up: NotRequired[bool]
    """The outage would happen again if the trial were played again."""
    usage: NotRequired[Usage]
    """The agent's tokens, where its provider counts them."""
    seconds: NotRequired[float]
    """Only for an agent behind a network, so that any other run repeats byte for byte."""
    judgement: NotRequired[Judgement]
    unanswered_after: NotRequired[list[int]]
    """If the agent handed over, got no answer to a message and then went on: how many events came before each."""
    moves_when_due: NotRequired[bool]
    """For a workflow with timed moves. A trial of the first release lacks it: those were made when noticed."""


class GradedTrial(Transcript):
    scenario: str
    trial: int
    verdict: Literal["pass", "fail", "error"]
    scores: list[Score]
    not_checked: NotRequired[list[Dimension]]
    """What the scenario asks for, and nobody judged."""


def failures(trial: GradedTrial) -> list[Score]:
    return [score for score in trial["scores"] if not score["passed"]]


def in_order(messages: Iterable[Message], events: Sequence[_Event]) -> Iterator[tuple[list[Message], _Event | None]]:
    """Each event, with the messages just before it. Those after the last event come with None."""
    said = defaultdict(list)
    for message in messages:
        said[min(message["after"], len(events))].append(message)
    for place, event in enumerate([*events, None]):
        yield said[place], event
