"""A trial and its scores, as they are stored and printed."""

from typing import Any, Literal, NotRequired, TypedDict, get_args

from gatekit.engine.events import Event
from gatekit.spec.scenario_schema import Dimension

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
EndedBy = Literal["agent", "user", "max_steps", "exception", "outage"]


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


class Transcript(TypedDict):
    """All that grading needs to know of a trial."""

    trace: list[Event]
    messages: list[Message]
    ended_at: str
    ended_by: EndedBy
    error: NotRequired[str]
    """What the exception or outage was."""


class GradedTrial(Transcript):
    scenario: str
    trial: int
    verdict: Literal["pass", "fail", "error"]
    scores: list[Score]


def failures(trial: GradedTrial) -> list[Score]:
    return [score for score in trial["scores"] if not score["passed"]]
