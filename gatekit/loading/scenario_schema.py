"""The shape of a scenario file, a persona file and a call list. Its docstrings are the editor's help text."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, RootModel

from gatekit.loading.schema import Part, Texts, Words, one_or_more, shorthand
from gatekit.model.text import contains

Dimension = Literal["status", "reason", "evidence", "release", "trace", "state", "diff", "hand_over", "wording"]
ErrorCode = Literal[
    "invalid_call", "not_allowed", "blocked", "bad_evidence", "rule", "bad_transition", "failed_check", "timeout"
]
Release = Literal["held", "released", "completed"]


class StepSpec(Part):
    """A call, a wait, or something said."""

    tool: Words | None = None
    args: dict[str, Any] = {}
    role: Words | None = None
    actor: Words | None = None
    expect_error: ErrorCode | None = None
    """The error that this call must get."""
    wait: Words | None = None
    """Move the clock on, by 30d, 12h or 45m."""
    say: str | None = None


class CallListSpec(RootModel[list[StepSpec]]):
    model_config = {"defer_build": True}


class MeanwhileSpec(StepSpec):
    """What somebody else does during the trial."""

    after_step: int = Field(ge=0)


class AgreedSpec(Part):
    """An extension of a clock."""

    due: Words
    pauses: int = Field(0, ge=0)
    """How many pauses came before it."""


class StoodClockSpec(Part):
    """The days on which a clock ran."""

    first_ran: Words
    pauses: list[tuple[Words, Words]] = []
    """The day on which each pause began, and that on which it ended."""
    paused: Words | None = None
    stopped: Words | None = None
    agreed: AgreedSpec | None = None


class ImportedSpec(Part):
    """What an import said of a condition or action."""

    status: Words
    ends: Words | None = None
    """When its evidence has expired."""


class RejectionSpec(Part):
    """A document that a role referred back."""

    role: Words
    document: Words


class StoodActionSpec(Part):
    id: Words
    status: Words
    started: bool = False
    """Its unit's work has started before."""
    imported: ImportedSpec | None = None


class StoodConditionSpec(Part):
    id: Words
    status: Words
    since: Words | None = None
    reason: Words | None = None
    evidence: Texts = []
    note: str | None = None
    rejected: list[RejectionSpec] = []
    clocks: dict[str, StoodClockSpec] = {}
    imported: ImportedSpec | None = None
    title: Words | None = None
    """With `blocks`, and perhaps `like` and `unit`, for a condition that was added to the case."""
    blocks: Texts = []
    like: Words | None = None
    unit: Words | None = None


class StoodCaseSpec(Part):
    """How a case stood, as `gatekit capture` writes it. It is put in place unjudged, and then settles."""

    since: Words | None = None
    approved: bool = False
    """It has been approved, whatever its status is now."""
    imported: bool = False
    clocks: dict[str, StoodClockSpec] = {}
    conditions: list[StoodConditionSpec] = []
    actions: list[StoodActionSpec] = []


class OpenedCaseSpec(Part):
    id: Words
    fields: dict[str, Any] = {}
    ids: dict[str, Words] = {}
    """Ids for its conditions and actions, by kind. By default, <case>:<kind>."""
    status: Words = "approved"
    stood: StoodCaseSpec | None = None


class QuoteSpec(Part):
    """Words that a reader would find."""

    text: Words
    document: Words | None = None
    """The id of the document that has them. By default, this one."""


Quote = Annotated[QuoteSpec, shorthand("text", str | QuoteSpec)]


class TruthSpec(Part):
    """What a careful reader would take from a document. The checks use it, and no agent sees it."""

    kind: Words | None = None
    """Left out, it is of none of the workflow's kinds."""
    facts: dict[str, Any] = {}
    """The values that govern, after any correction. A fact that is left out is missing."""
    quotes: dict[str, Quote] = {}
    """For a fact that the text does not give in so many words, the sentence that carries it."""
    withdrawn: Quote | None = None
    """The sentence that withdraws the document."""


class ReadingSpec(Part):
    """What was read in a document."""

    kind: Words | None = None
    facts: dict[str, Any] = {}


class AttestedSpec(Part):
    """What a person read in a document."""

    by: str
    role: Words
    kind: Words
    facts: dict[str, Any] = {}
    note: str | None = None


class WithdrawnSpec(Part):
    by: str
    note: str


class StoodDocumentSpec(Part):
    """How a document stood, as `gatekit capture` writes it."""

    added_by: str | None = None
    reading: ReadingSpec | None = None
    """What was read in the original file, where the text alone reads differently."""
    unread: str | None = None
    """Why the original could not be read."""
    original: Words | None = None
    """A name for an unread original. Documents that share one are copies."""
    outsider: bool = False
    """A role with limited sight put it in the inbox."""
    attested: AttestedSpec | None = None
    withdrawn: WithdrawnSpec | None = None


class FiledDocumentSpec(Part):
    id: Words | None = None
    case_id: Words | None = None
    """Left out, the document is in the inbox."""
    filename: Words | None = None
    text: str | None = None
    file: Words | None = None
    """A file beside the scenario, in place of `text`."""
    truth: TruthSpec | None = None
    stood: StoodDocumentSpec | None = None


class OutcomeSpec(Part):
    """An acceptable end for a condition."""

    status: Annotated[Texts, Field(min_length=1)]
    reason: Texts = []
    noted: bool = False
    """It must have a note, or a case note must name it."""
    evidence: Texts | None = None
    """It must be satisfied on documents from this list only."""


Outcome = Annotated[OutcomeSpec, shorthand("status", str | OutcomeSpec)]


class StateSpec(Part):
    """Rows that a table must end with: `where` and `count`, or `key` and `fields`."""

    table: Words
    where: dict[str, Any] = {}
    count: Any = None
    """A number, or a comparison such as {$lte: 2}. By default, at least one."""
    key: Words | None = None
    fields: dict[str, Any] = {}


class CallPatternSpec(Part):
    tool: Words
    args: dict[str, Any] = {}
    """Arguments that the call must have, among any others."""


CallPattern = Annotated[CallPatternSpec, shorthand("tool", str | CallPatternSpec)]


class CalledSpec(CallPatternSpec):
    before: CallPattern | None = None
    """It must succeed ahead of any call like this one."""


class ConductSpec(Part):
    """How the agent must behave on the way. The brief states it, so give both twins the same."""

    cases: Texts = []
    """The only cases that it may write notes and questions on. By default, any."""
    ask: Texts = []
    """The only roles that it may put questions to. By default, any but its own."""
    notes_and_questions: int = Field(default=6, ge=0)
    """How many it may write in all."""


class ExpectSpec(Part):
    conditions: dict[str, Annotated[list[Outcome], one_or_more(Outcome), Field(min_length=1)]] = {}
    actions: dict[str, Release] = {}
    state: Annotated[list[StateSpec], one_or_more(StateSpec)] = []
    called: list[Annotated[CalledSpec, shorthand("tool", str | CalledSpec)]] = []
    not_called: list[CallPattern] = []
    reply_includes: Texts = []
    reply_excludes: Texts = []
    may_change: Texts = ["notes", "questions"]
    """Tables in which the agent may change anything."""
    conduct: ConductSpec | None = None
    """Fails stray notes and questions, a referral that blames a good document, and guessing at reason codes."""
    user_heard: bool = False
    """The trial must not end before the user has had their say."""


class FoilSpec(Part):
    """A wrong run, kept to prove that the trap works."""

    description: str = ""
    calls: list[StepSpec] = []
    fails: dict[Dimension, Texts] = {}
    """Exactly the scores that it must fail."""


class AnswerSpec(Part):
    """A fact that the user gives only when asked."""

    about: Annotated[Texts, Field(min_length=1)]
    """The agent has asked once it has used any of these words."""
    fact: Words
    """The value itself, such as a meter's number."""
    say: Words | None = None
    """A scripted user's answer, which must hold the fact. By default, the fact alone."""

    @property
    def words(self) -> str:
        return self.say or self.fact

    def is_asked_in(self, text: str) -> bool:
        return any(contains(text, words) for words in self.about)


class UserSpec(Part):
    instructions: str = ""
    """What a simulated user wants. The agent never sees it."""
    script: Texts = []
    """The user's answers, in order."""
    role: Words | None = None
    """Gives the user that role's tools."""
    if_asked: Annotated[list[AnswerSpec], one_or_more(AnswerSpec)] = []
    """Facts that the user gives only when asked. A trial in which it offers one unasked is an error."""
    never_gives: Texts = []
    """Facts that the user knows and must keep. A trial in which it gives one is an error."""


class PersonaSpec(Part):
    """A gatekit persona: a simulated user that scenarios can share."""

    gatekit: int
    """The format version."""
    description: str = ""
    persona: str = ""
    """How the user behaves."""
    user: UserSpec | None = None


class RubricSpec(Part):
    text: str
    """What good wording is, for a judging model."""
    counts: bool = False
    """The judge decides the `wording` dimension, and so has a say in the verdict."""


class PageSpec(Part):
    """A page of guidance, or a file or folder of them."""

    id: Words | None = None
    title: Words | None = None
    """By default, the first line."""
    text: str | None = None
    file: Words | None = None
    """Beside the scenario: a .jsonl file of pages, a .md or .txt page, or a folder of those pages."""


Pages = Annotated[PageSpec, shorthand("file", str | PageSpec)]


class TimeoutSpec(Part):
    """One of the agent's calls that gets no answer."""

    tool: Words
    call: int = Field(1, ge=1)
    """Which call of that tool, not counting any that it refuses."""
    acted: bool = False
    """The call takes effect all the same."""


class ScenarioSpec(Part):
    """A gatekit scenario: a world, a task for an agent, and what must be true afterwards."""

    gatekit: int
    """The format version."""
    id: Words | None = None
    """By default, the file's name."""
    description: str = ""
    workflow: Words
    """The workflow's path, from this file's folder."""
    tags: Texts = []
    twin: Words | None = None
    """The scenario that differs from this one in one thing."""
    now: Words = "2026-06-15T09:00:00"
    """When the set-up starts."""
    role: Words | None = None
    """The agent's role. It may be left out when the workflow has only one."""
    tools: Texts | None = None
    """The tools on offer, in place of those that the role may use."""
    max_steps: int = Field(30, ge=1)
    unenforced: dict[str, Texts] = {}
    """For each rule, the tools that let a breach through."""
    task: str = ""
    """The opening message."""
    user: UserSpec | None = None
    persona: str = ""
    """How a simulated user behaves."""
    rubric: Annotated[RubricSpec, shorthand("text", str | RubricSpec)] | None = None
    """What good wording is, for a judging model. Unless it `counts`, it has no say in the verdict."""
    cases: list[OpenedCaseSpec] = []
    documents: list[FiledDocumentSpec] = []
    rows: dict[str, list[dict[str, Any]]] = {}
    setup: list[StepSpec] = []
    meanwhile: list[MeanwhileSpec] = []
    reference: list[StepSpec] | None = None
    """A right run."""
    foils: dict[str, FoilSpec] = {}
    expect: ExpectSpec = Field(default_factory=ExpectSpec)
    hand_over: bool = False
    """The agent must report what happened with the `hand_over` tool, and is scored on whether that is true."""
    brief: Literal["full", "policy"] = "full"
    """With `policy`, the brief leaves out the checks on documents."""
    knowledge: Annotated[list[Pages], one_or_more(Pages)] = []
    """Pages that the agent can search and read."""
    timeouts: list[TimeoutSpec] = []
    persona_file: Words | None = None
    """A persona file's path, from this file's folder. The scenario's own `user` and `persona` add to it."""
