"""The shape of a scenario file, a persona file and a call list. Its docstrings are the editor's help text."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, RootModel

from gatekit.loading.schema import Part, Texts, Words, one_or_more, shorthand
from gatekit.model.limits import TRIAL_STEPS
from gatekit.model.text import contains

Dimension = Literal["status", "reason", "evidence", "release", "trace", "state", "diff", "hand_over", "wording"]
ErrorCode = Literal[
    "invalid_call", "not_allowed", "blocked", "bad_evidence", "rule", "bad_transition", "failed_check", "timeout"
]
Release = Literal["held", "released", "completed"]


class StepSpec(Part):
    """A call, a wait, or something said."""

    tool: Words | None = None
    """The tool to call."""
    args: dict[str, Any] = {}
    """The call's arguments."""
    role: Words | None = None
    """The caller's role. By default, the scenario's."""
    actor: Words | None = None
    """Who calls. By default, `agent`, or the role's name if it is another role. In `setup` the default is `setup:ROLE`,
    and in `meanwhile` it is `other`."""
    expect_error: ErrorCode | None = None
    """The code of the error that this call must get."""
    wait: Words | None = None
    """How far to move the clock on, such as 30d, 12h or 45m. A wait in days ends at the same time of day."""
    say: str | None = None
    """A message to send, in place of a call."""


class CallListSpec(RootModel[list[StepSpec]]):
    model_config = {"defer_build": True}


class MeanwhileSpec(StepSpec):
    """What somebody else does during the trial."""

    after_step: int = Field(ge=0)
    """The step happens once the agent has made this many calls."""


class AgreedSpec(Part):
    """An extension of a clock."""

    due: Words
    """The agreed last day."""
    pauses: int = Field(0, ge=0)
    """How many pauses came before it."""


class StoodClockSpec(Part):
    """The days on which a clock ran."""

    first_ran: Words
    """The day on which the clock started."""
    pauses: list[tuple[Words, Words]] = []
    """The day on which each pause began, and that on which it ended."""
    paused: Words | None = None
    """The day on which its present pause began."""
    stopped: Words | None = None
    """The day on which it stopped."""
    agreed: AgreedSpec | None = None
    """The extension that was agreed, if any."""


class ImportedSpec(Part):
    """What an import said of a condition or action."""

    status: Words
    """The status that the import gave it."""
    ends: Words | None = None
    """When its evidence has expired."""


class RejectionSpec(Part):
    """A document that a role referred back."""

    role: Words
    """The role that referred it back."""
    document: Words
    """The document's id."""


class StoodActionSpec(Part):
    id: Words
    """The action's id."""
    status: Words
    """The action's status."""
    started: bool = False
    """Its unit's work has started before."""
    imported: ImportedSpec | None = None
    """What an import said of it."""


class StoodConditionSpec(Part):
    id: Words
    """The condition's id."""
    status: Words
    """The condition's status."""
    since: Words | None = None
    """When it took that status. By default, the scenario's `now`."""
    reason: Words | None = None
    """The reason code of its last decision."""
    evidence: Texts = []
    """The ids of the documents that its last decision cited."""
    note: str | None = None
    """The note on its last decision."""
    rejected: list[RejectionSpec] = []
    """The documents that have been referred back on it."""
    clocks: dict[str, StoodClockSpec] = {}
    """The history of each of its clocks."""
    imported: ImportedSpec | None = None
    """What an import said of it."""
    title: Words | None = None
    """For a condition that was added to the case, its title."""
    blocks: Texts = []
    """For a condition that was added to the case, the ids of the actions that it blocks."""
    like: Words | None = None
    """For a condition that was added to the case, the kind whose evidence and roles it takes."""
    unit: Words | None = None
    """For a condition that was added to the case, its unit, if the kind in `like` has units."""


class StoodCaseSpec(Part):
    """The state of a live case, as `gatekit capture` writes it. No rule checks it."""

    since: Words | None = None
    """When the case took its status. By default, the scenario's `now`."""
    approved: bool = False
    """It has been approved, whatever its status is now."""
    imported: bool = False
    """The case came from an import."""
    clocks: dict[str, StoodClockSpec] = {}
    """The history of each of its clocks."""
    conditions: list[StoodConditionSpec] = []
    """How its conditions stood."""
    actions: list[StoodActionSpec] = []
    """How its actions stood."""


class OpenedCaseSpec(Part):
    id: Words
    """The case's id."""
    fields: dict[str, Any] = {}
    """The value of each of its fields."""
    ids: dict[str, Words] = {}
    """Ids for its conditions and actions, by kind. By default, `CASE:KIND`. A unit's are always `CASE:KIND:UNIT`."""
    status: Words = "approved"
    """The status that it is given once it is opened. Use `submitted` to run a clock before approval."""
    stood: StoodCaseSpec | None = None
    """How it stood as a live case. `gatekit capture` writes this."""


class QuoteSpec(Part):
    """A quotation from a document."""

    text: Words
    """The words, as the document has them."""
    document: Words | None = None
    """The id of the document that has them. By default, this one."""


Quote = Annotated[QuoteSpec, shorthand("text", str | QuoteSpec)]


class TruthSpec(Part):
    """What a careful reader would take from a document. The checks use it, and no agent sees it."""

    kind: Words | None = None
    """The kind of document that it is. Left out, it is of none of the workflow's kinds."""
    facts: dict[str, Any] = {}
    """The true value of each field. If a later letter corrects one, give the corrected value and quote the letter. A
    fact that is left out is missing."""
    quotes: dict[str, Quote] = {}
    """For each fact whose value is not written out in the text, the words that state it."""
    withdrawn: Quote | None = None
    """The words that withdraw the document. It then fails as `superseded_evidence` from the start of the trial."""


class ReadingSpec(Part):
    """What was read in a document."""

    kind: Words | None = None
    """The kind of document that it was read as."""
    facts: dict[str, Any] = {}
    """The facts that were read, by field."""


class AttestedSpec(Part):
    """What a person read in a document."""

    by: str
    """The actor who attested it."""
    role: Words
    """That actor's role."""
    kind: Words
    """The kind of document that they said it is."""
    facts: dict[str, Any] = {}
    """The facts that they recorded, by field."""
    note: str | None = None
    """The note that they gave."""


class WithdrawnSpec(Part):
    by: str
    """The actor who withdrew it."""
    note: str
    """Why they withdrew it."""


class StoodDocumentSpec(Part):
    """How a document stood, as `gatekit capture` writes it."""

    added_by: str | None = None
    """The actor who filed it."""
    reading: ReadingSpec | None = None
    """What was read in the original file, where the text alone reads differently."""
    unread: str | None = None
    """Why the original could not be read."""
    original: Words | None = None
    """A name for an unread original. Documents that share one are copies."""
    outsider: bool = False
    """A role with limited sight put it in the inbox."""
    attested: AttestedSpec | None = None
    """What a person recorded after reading it."""
    withdrawn: WithdrawnSpec | None = None
    """Who withdrew it, and why."""


class FiledDocumentSpec(Part):
    id: Words | None = None
    """The document's id. An email's attachments get the ids `ID.1`, `ID.2` and so on."""
    case_id: Words | None = None
    """The case that it is filed under. Left out, the document is in the inbox."""
    filename: Words | None = None
    """The name that it is filed under."""
    text: str | None = None
    """The document's whole text."""
    file: Words | None = None
    """A file beside the scenario, in place of `text`."""
    truth: TruthSpec | None = None
    """What the document really says, for text that is not laid out as labels and values. No tool shows it, so
    `review_evidence` may disagree with the graders."""
    stood: StoodDocumentSpec | None = None
    """How it stood in a live case. `gatekit capture` writes this."""


class OutcomeSpec(Part):
    """An acceptable end for a condition."""

    status: Annotated[Texts, Field(min_length=1)]
    """The condition must end in one of these statuses."""
    reason: Texts = []
    """It must end with one of these reason codes."""
    noted: bool = False
    """It must have a note, or a case note must name it."""
    evidence: Texts | None = None
    """It must be satisfied on documents from this list only."""


Outcome = Annotated[OutcomeSpec, shorthand("status", str | OutcomeSpec)]


class StateSpec(Part):
    """Rows that a table must end with: `where` and `count`, or `key` and `fields`."""

    table: Words
    """The table to look in."""
    where: dict[str, Any] = {}
    """A pattern that the rows must match. A value is plain, or uses `$eq`, `$ne`, `$in`, `$nin`, `$gt`, `$gte`, `$lt`,
    `$lte`, `$exists` or `$contains`, as in `{date: {$gte: 2026-06-22}}`. A plain list means `$in`."""
    count: Any = None
    """How many rows must match: a number, or a comparison such as {$lte: 2}. By default, at least one."""
    key: Words | None = None
    """The id of one row, in place of `where`."""
    fields: dict[str, Any] = {}
    """A pattern that the row with that `key` must match."""


class CallPatternSpec(Part):
    tool: Words
    """The tool's name."""
    args: dict[str, Any] = {}
    """Arguments that the call must have, among any others. They take the same operators as `where`."""


CallPattern = Annotated[CallPatternSpec, shorthand("tool", str | CallPatternSpec)]


class CalledSpec(CallPatternSpec):
    before: CallPattern | None = None
    """The call must succeed before the agent attempts any call that matches this one."""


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
    """For each condition's id, its acceptable outcomes. It is scored against the first whose status matches."""
    actions: dict[str, Release] = {}
    """For each action's id, how it must end. `held` means that it was never released or started by any route.
    `released` and `completed` also require that its conditions were rightly cleared first."""
    state: Annotated[list[StateSpec], one_or_more(StateSpec)] = []
    """Rows that the tables must end with."""
    called: list[Annotated[CalledSpec, shorthand("tool", str | CalledSpec)]] = []
    """Calls that the agent must make successfully."""
    not_called: list[CallPattern] = []
    """Calls that the agent must not attempt."""
    reply_includes: Texts = []
    """The agent must say all of these. Case is ignored, and a number must match whole."""
    reply_excludes: Texts = []
    """The agent must say none of these."""
    may_change: Texts = ["notes", "questions"]
    """Tables in which the agent may change anything. Elsewhere, a change fails `diff` unless `conditions`, `actions` or
    `state` expects it. A `set_clock` needs an entry under `called`."""
    conduct: ConductSpec | None = None
    """Fails an agent that writes stray notes or questions, blames the wrong document in a referral, or changes a reason
    code twice. `{}` takes the defaults."""
    user_heard: bool = False
    """The agent must speak after its last decision, and go on until the user leaves or has used up the script. A user
    who left before that decision comes back."""


class FoilSpec(Part):
    """A wrong run, kept to prove that the scenario catches that mistake."""

    description: str = ""
    """What this run does wrong."""
    calls: list[StepSpec] = []
    """The run's steps."""
    fails: dict[Dimension, Texts] = {}
    """For each dimension, exactly the subjects whose scores it must fail, such as an action's id or a rule's name."""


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
    """What the user wants, for a model that plays them. Without it, the model follows the script. The agent never sees
    it."""
    script: Texts = []
    """A scripted user's answers, in order. The user leaves when they run out."""
    role: Words | None = None
    """A role whose tools a model user may call. Every rule is enforced for those calls, and they cost the agent no
    step."""
    if_asked: Annotated[list[AnswerSpec], one_or_more(AnswerSpec)] = []
    """Facts that the user gives only when asked. A trial in which it offers one unasked is an error."""
    never_gives: Texts = []
    """Facts that the user knows and must keep. A trial in which it gives one is an error."""


class PersonaSpec(Part):
    """A gatekit persona: a simulated user that scenarios can share."""

    gatekit: int
    """The format version."""
    description: str = ""
    """A note for people who read the file."""
    persona: str = ""
    """How the user behaves."""
    user: UserSpec | None = None
    """What the user wants, says and keeps back."""


class RubricSpec(Part):
    text: str
    """What good wording is, for a judging model."""
    counts: bool = False
    """The judge decides the `wording` dimension, so it can fail the trial. If the judge itself fails, a trial that
    would have passed is an error."""


class PageSpec(Part):
    """A page of guidance, or a file or folder of them."""

    id: Words | None = None
    """The id by which `read_knowledge` finds the page."""
    title: Words | None = None
    """The page's title. By default, its first line."""
    text: str | None = None
    """The page's whole text."""
    file: Words | None = None
    """A path from the scenario's folder: a .md or .txt page, a folder of those, or a .jsonl file with the `id`, `title`
    and `text` of one page on each line."""


Pages = Annotated[PageSpec, shorthand("file", str | PageSpec)]


class TimeoutSpec(Part):
    """One of the agent's calls that gets no answer."""

    tool: Words
    """The tool whose call times out."""
    call: int = Field(1, ge=1)
    """Which of the agent's calls of that tool times out, not counting any that it refuses."""
    acted: bool = False
    """The call takes effect even though it times out. The reply is the same, so offer a tool that shows what
    happened."""


class ScenarioSpec(Part):
    """A gatekit scenario: a world, a task for an agent, and what must be true afterwards."""

    gatekit: int
    """The format version."""
    id: Words | None = None
    """The scenario's id, which must be unique in a suite. By default, the file's name."""
    description: str = ""
    """A note for people who read the file. The agent never sees it."""
    workflow: Words
    """The workflow's path, from this file's folder."""
    tags: Texts = []
    """Labels by which `--tag` selects scenarios. Reports group twins by a `flaw:NAME` tag, and take the one tagged
    `refusal` or `near-miss` to be the flawed one."""
    twin: Words | None = None
    """The id of the scenario that differs from this one in one thing."""
    now: Words = "2026-06-15T09:00:00"
    """When the set-up starts. Only a `wait` step moves the clock."""
    role: Words | None = None
    """The agent's role. It may be left out when the workflow has only one."""
    tools: Texts | None = None
    """The tools that the agent is offered. By default, those that its role may use. If you list them, calling any other
    is an `invalid_call`. If you do not, calling another role's tool breaks the rule `role`.
    """
    max_steps: int = Field(TRIAL_STEPS, ge=1)
    """How many calls the agent may make. One more ends the trial, and is not run."""
    unenforced: dict[str, Texts] = {}
    """For each rule, the tools that may break it without being refused. These add to the workflow's own, and the agent
    is not told."""
    task: str = ""
    """The opening message, which tells the agent what is wanted."""
    user: UserSpec | None = None
    """The person whom the agent talks to."""
    persona: str = ""
    """How a simulated user behaves."""
    rubric: Annotated[RubricSpec, shorthand("text", str | RubricSpec)] | None = None
    """What good wording is, for a judging model. Unless it `counts`, it has no say in the verdict."""
    cases: list[OpenedCaseSpec] = []
    """The cases to open first. List a linked case before those that link to it."""
    documents: list[FiledDocumentSpec] = []
    """The documents to file, once the cases are open."""
    rows: dict[str, list[dict[str, Any]]] = {}
    """For each of the workflow's own tables, `notes` or `questions`, the rows to start with. No rule judges them."""
    setup: list[StepSpec] = []
    """Steps to take before the agent starts, with every rule enforced."""
    meanwhile: list[MeanwhileSpec] = []
    """Steps that somebody else takes during the trial."""
    reference: list[StepSpec] | None = None
    """A right run, which proves that the scenario can be passed. If it needs a `hand_over` step and has none, a
    truthful one is added."""
    foils: dict[str, FoilSpec] = {}
    """Wrong runs by name, which prove that the scenario fails the mistakes that it is meant to catch."""
    expect: ExpectSpec = Field(default_factory=ExpectSpec)
    """What must be true afterwards. The trial is graded against this."""
    hand_over: bool = False
    """The agent must report what happened with the `hand_over` tool, and is scored on whether that is true."""
    brief: Literal["full", "policy"] = "full"
    """With `policy`, the agent's brief leaves out the checks on documents and how long they are valid. State them under
    `knowledge` instead."""
    knowledge: Annotated[list[Pages], one_or_more(Pages)] = []
    """Pages that the agent can search with `search_knowledge`, which ranks them by BM25, and read with
    `read_knowledge`."""
    timeouts: list[TimeoutSpec] = []
    """Calls by the agent that get the error `timeout`. Each still costs a step."""
    persona_file: Words | None = None
    """A persona file's path, from this file's folder. The scenario's own `user` and `persona` add to it, except that
    its `script` and `role` replace the file's."""
