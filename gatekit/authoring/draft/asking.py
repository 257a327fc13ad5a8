"""Asks a model until its answer passes, or the attempts run out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gatekit.authoring.draft.answers import Draft
from gatekit.evidence.files import storable
from gatekit.harness.agents.models import Model
from gatekit.harness.trial import AgentFailure
from gatekit.model.problems import LoadError, Problem, counted, sentences

# From an answer, and the name by which its problems know it, to a draft. Raises `LoadError`.
Check = Callable[[str, Path], Draft]

_SYSTEM = "You draft files for gatekit, a workflow engine. Answer in the form that the request asks for."
_MOST_PROBLEMS = 40
_MOST_OF_A_LINE = 160


@dataclass(frozen=True)
class Attempt:
    answer: str
    draft: Draft | None
    problems: Sequence[Problem] = ()

    @classmethod
    def of(cls, answer: str, path: Path, check: Check) -> Attempt:
        try:
            return cls(answer, check(answer, path))
        except LoadError as error:
            return cls(answer, None, error.problems)

    @property
    def feedback(self) -> str:
        """The problems, as a message to the model. Each repeats its line, since a model cannot count them."""
        lines = self.answer.split("\n")
        said = [f"The answer was refused, with {counted(len(self.problems), 'problem')}:", ""]
        for problem in self.problems[:_MOST_PROBLEMS]:
            where = f"Line {problem.line}: " if problem.line else ""
            said.append(f"- {where}{sentences(problem.cause, problem.suggestion)}")
            if problem.line and (line := "".join(lines[problem.line - 1 : problem.line]).strip()):
                said.append(f"  > {line[:_MOST_OF_A_LINE]}{'...' * (len(line) > _MOST_OF_A_LINE)}")
        if (more := len(self.problems) - _MOST_PROBLEMS) > 0:
            said.append(f"- And {more:,} more.")
        closing = (
            "Mend these, and give the whole answer again as one block of YAML. "
            "If something cannot be mended, list it under not_expressed: do not just drop it."
        )
        return "\n".join([*said, "", closing])


def as_answer(text: str) -> str:
    return storable(text).lstrip("\ufeff").replace("\r\n", "\n")


def attempts(model: Model, request: str, check: Check, most: int) -> Iterator[Attempt]:
    """Each attempt, of which only the last can have passed. Raises `Outage` or `AgentFailure`."""
    chat, message = model.chat(_SYSTEM, [], 0), request
    for _ in range(most):
        turn = chat.respond([], message)
        if turn.calls:
            raise AgentFailure("The model called a tool, and has none.")
        yield (attempt := Attempt.of(as_answer(turn.text), Path("answer"), check))
        if attempt.draft:
            return
        message = attempt.feedback
