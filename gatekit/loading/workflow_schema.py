"""The shape of a workflow file. Its docstrings are the editor's help text."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from gatekit.loading.schema import Name, Part, Texts, Words, one_or_more, shorthand

TypeName = Literal[
    "text", "reference", "case", "integer", "number", "boolean", "quantity", "date", "datetime", "list", "signature"
]
ItemName = Literal["text", "reference", "integer", "number", "boolean", "quantity", "date", "datetime"]
NoticeName = Literal["referral", "question", "release", "halt", "expiring", "overdue"]


class FieldSpec(Part):
    """A typed value."""

    type: TypeName
    optional: bool = False
    unit: Words | None = None
    """The unit of a quantity, such as kW."""
    one_of: Annotated[list[Any], one_or_more(Any)] = []
    """The only values that text may take."""
    examples: Annotated[list[Any], one_or_more(Any)] = []
    """Sample values, for generated scenarios and audit witnesses."""
    description: str = ""
    of: ItemName | None = None
    """The type of a list's items. `unit` and `one_of` then apply to each item."""
    renamed_from: Name | None = None
    """Its name in the workflow that a database has now. `migrate` carries the values over."""


class FactSpec(FieldSpec):
    """A fact that is read from a document."""

    labels: Texts = []
    """What it is called in the document. By default, its name with spaces for underscores."""


Fields = dict[Name, Annotated[FieldSpec, shorthand("type", TypeName | FieldSpec)]]


class CaseSpec(Part):
    decided_by: Texts = []
    """Who may open, decide and amend a case, and add conditions to it."""
    fields: Fields = {}
    imported_by: Texts = []
    """Who may import cases with any status, including those that only other roles could decide."""
    usually: Texts = Field(default=[], exclude=True)  # Not dumped, so no part of the digest.
    """Expressions that are usually true of its fields. They guide the generator, and decide nothing."""


class DocumentSpec(Part):
    """A kind of document."""

    titles: Annotated[Texts, Field(min_length=1)]
    """A document is of this kind when a line or cell is one of these."""
    fields: dict[Name, Annotated[FactSpec, shorthand("type", TypeName | FactSpec)]] = {}
    attested_by: Texts = []
    """Who may record what they read in such a document. Left out, nobody."""


class EvidenceCheckSpec(Part):
    that: Words
    """An expression that must be true of each cited document."""
    reason: Words
    """The reason code when it is not."""


class EvidenceSpec(Part):
    """The documents that satisfy a condition."""

    never_empty = frozenset({"checks", "valid_until", "dated_by", "count", "latest"})

    document: Words
    count: int = Field(1, ge=1)
    """How many different documents are needed."""
    dated_by: Words | None = None
    """An expression for the document's date. A later document supersedes an earlier one."""
    valid_until: Words | None = None
    """An expression for the last day, or moment, on which the document counts."""
    checks: Annotated[list[EvidenceCheckSpec], one_or_more(EvidenceCheckSpec)] = []
    latest: bool = False
    """For documents with no date: the last one filed governs."""
    usually: Texts = Field(default=[], exclude=True)  # Not dumped, so no part of the digest.
    """Expressions that are usually true of such a document. They guide the generator, and decide nothing."""


class RequirementSpec(Part):
    """A group of conditions, actions and further groups."""

    name: Words | None = None
    """One condition or action. Usually written on its own, without this key."""
    any_of: Requirements | None = None
    all_of: Requirements | None = None
    at_least: int | None = Field(None, ge=1)
    of: Requirements | None = None
    case: Words | None = None
    """A field of type `case`. That case must meet `needs`."""
    needs: Requirements | None = None


Requirement = Annotated[RequirementSpec, shorthand("name", str | RequirementSpec)]
Requirements = Annotated[list[Requirement], one_or_more(Requirement)]


class ConditionSpec(Part):
    never_empty = frozenset({"evidence", "after", "four_eyes", "per"})

    title: str = ""
    description: str = ""
    decided_by: Texts = []
    """Who may satisfy it, refer it back or reopen it. Left out, nobody."""
    waived_by: Texts = []
    """Who may waive it. Left out, nobody."""
    four_eyes: bool = False
    """Whoever filed a document may not accept it."""
    applies_if: Words | None = None
    """An expression. The condition is imposed unless it is false."""
    after: Requirements = []
    """What must hold before it may be cleared."""
    evidence: EvidenceSpec | None = None
    per: Words | None = None
    """A list field of the case. There is then one for each unit in it, such as each plot."""
    renamed_from: Name | None = None
    """Its name in the workflow that a database has now. `migrate` carries its rows over."""


class WorkSpec(Part):
    """Rows that are an action's work."""

    table: Words
    where: dict[str, Any] = {}
    """Only rows like this, in a table that several actions share."""
    except_: dict[str, Any] = Field({}, alias="except")
    """Rows like this are not work, such as a cancelled booking."""
    at: Words | None = None
    """The field that says when the work happens. Evidence must last until then."""
    unit: Words | None = None
    """For an action that has `per`, the field that says which unit the work is for."""


WorkEntry = Annotated[WorkSpec, shorthand("table", str | WorkSpec)]


class ActionSpec(Part):
    never_empty = frozenset({"requires", "work", "per"})

    title: str = ""
    description: str = ""
    requires: Requirements = []
    """What must hold, on an approved case, for the gate to be open."""
    released_by: Texts = []
    """Who may release and complete it. Left out, nobody."""
    work: Annotated[list[WorkEntry], one_or_more(WorkEntry)] = []
    per: Words | None = None
    """A list field of the case. There is then one for each unit in it, such as each plot."""
    renamed_from: Name | None = None
    """Its name in the workflow that a database has now. `migrate` carries its rows over."""


class TableSpec(Part):
    description: str = ""
    fields: Fields = {}
    work: bool | None = None
    """False tells the audit that these rows are never gated work."""


class ToolCheckSpec(Part):
    that: Words
    message: str = ""
    """What the caller is told when the expression is not true."""


class EffectSpec(Part):
    """One of create, update, get and list. A value that starts with = is an expression."""

    never_empty = frozenset({"where"})

    create: Words | None = None
    update: Words | None = None
    get: Words | None = None
    list_: Words | None = Field(None, alias="list")
    id: Words | None = None
    where: dict[str, Any] | None = None
    values: dict[str, Any] | None = None
    set: dict[str, Any] | None = None


class ToolSpec(Part):
    never_empty = frozenset({"checks"})

    description: str = ""
    roles: Texts = []
    """Who may call it. Left out, nobody."""
    params: Fields = {}
    checks: Annotated[list[ToolCheckSpec], one_or_more(ToolCheckSpec)] = []
    effects: Annotated[list[EffectSpec], one_or_more(EffectSpec)] = []


class RuleSpec(Part):
    says: str = ""
    """The rule in words, for the brief and for refusals."""
    that: Words
    table: Words | None = None
    """Judge each `row` written to this table."""
    tools: Texts = []
    """Judge each call to these tools."""
    soft: bool = False
    """Record a breach, and never refuse the call."""


class TransitionSpec(Part):
    never_empty = frozenset({"when", "for", "by"})

    from_: Annotated[list[Name], one_or_more(Name)] = Field(alias="from", min_length=1)
    to: Annotated[list[Name], one_or_more(Name)] = Field(min_length=1)
    by: Texts | None = None
    """Who may make it. By default, `decided_by`."""
    for_: Texts | None = Field(None, alias="for")
    """Only these kinds of condition."""
    when: Words | None = None
    """An expression. The transition fires by itself when it is true, and never by a call."""


class CaseLifecycleSpec(Part):
    transitions: list[TransitionSpec] = []
    before_approval: Texts = []
    """Further statuses in which, as in `submitted`, `applies_if` can make a condition `not_applicable`."""


class ConditionLifecycleSpec(Part):
    transitions: list[TransitionSpec] = []
    clears: Texts = []
    """New statuses that count as cleared."""


class LifecyclesSpec(Part):
    case: CaseLifecycleSpec = Field(default_factory=CaseLifecycleSpec)
    condition: ConditionLifecycleSpec = Field(default_factory=ConditionLifecycleSpec)


class CalendarSpec(Part):
    """Which days are working days."""

    never_empty = frozenset({"holidays", "weekend"})

    holidays: Texts = []
    """A country or subdivision that the `holidays` package knows, such as GB-ENG, or a list of dates."""
    closed: Texts = []
    """Further days off."""
    weekend: Texts = ["sat", "sun"]


class ClockSpec(Part):
    """A time allowed, driven by a row's status."""

    never_empty = frozenset({"paused_in", "from"})

    of: Annotated[Texts, Field(min_length=1)]
    """`case`, or kinds of condition. Each such row has a clock of its own."""
    runs_in: Annotated[Texts, Field(min_length=1)]
    paused_in: Texts = []
    allow: Words
    """An expression for a length of time, such as weeks(8) or working_days(15)."""
    from_: Words | None = Field(None, alias="from")
    """An expression for the start, in place of the day on which it first ran."""
    renamed_from: Name | None = None
    description: str = ""


class ActivitySpec(Part):
    """What one activity in the log does to its case."""

    clears: Texts = []
    """The conditions that it meets. To a clock, their status becomes `satisfied`."""
    reopens: Texts = []
    """The conditions that it makes unmet again, with the status `open`. A row that names no unit reopens every unit."""
    starts: Words | None = None
    """The action whose work it starts, which is judged before this activity's own `clears` and `reopens` apply.

    The event also completes the action, for other actions that require it.
    """
    precision: Literal["day"] | None = None
    """Say `day` if only the date can be relied on. The date is taken in the timestamp's own offset."""
    sets: dict[Name, Words] = {}
    """The status that it gives `case`, or a kind of condition, as in {drainage: under_review}.

    A status that does not clear a condition reopens it. After a timed move, a status counts only if the lifecycle
    allows it, so a late query does not undo a deeming.
    """
    extends: dict[Name, Words] = {}
    """The clock of `case`, or of a kind of condition, that it extends to the date in the `due` column.

    The extension counts only if `set_clock` would accept it.
    """
    drops: Words | None = None
    """The list of units from which it removes the row's unit, until a later mapped event names that unit."""


class ColumnsSpec(Part):
    """The log's headings, or its keys in JSON Lines and XES. They match ignoring case, spaces and punctuation."""

    case: Words | None = None
    """The heading of the case's id, if it is not a usual one such as `Case ID` or `case:concept:name`.

    Ids must match exactly, apart from spaces round them, so `007` and `7` are two cases.
    """
    activity: Words | None = None
    """The heading of the activity's name, if it is not a usual one such as `Activity`, `Event` or `concept:name`."""
    time: Words | None = None
    """The heading of the event's time, if it is not a usual one such as `Timestamp` or `time:timestamp`.

    Separate `Date` and `Time` columns are read together without being named.
    """
    fields: dict[Name, Words] = {}
    """The heading for each case field: a link, a field that a clock reads, or a list of units.

    A list's column holds the one unit that the row is about. NULL, NaN, N/A, a dash and a backslash followed by N are
    read as blank, unless the field's `one_of` has them.
    """
    due: Words | None = None
    """The heading of the date that an activity with `extends` agrees."""


class LogSpec(Part):
    """How another system's event log maps to this workflow."""

    activities: dict[str, ActivitySpec] = {}
    """What each activity means, by its name in the log. Names match ignoring case and extra spaces.

    An activity that is not listed is counted, but not audited.
    """
    columns: ColumnsSpec = Field(default_factory=ColumnsSpec)
    """Which column is which. It can be left out if the log has the usual headings and no further column is needed."""


class LetterSpec(Part):
    """Templates for one kind of notice. Whichever is left out is the built-in one."""

    subject: str = ""
    body: str = ""


class WorkflowSpec(Part):
    """A gatekit workflow: conditions, the actions that they gate, and the tools that can start work."""

    gatekit: int
    """The format version."""
    workflow: Words
    """Its name."""
    title: str = ""
    description: str = ""
    timezone: Words = "UTC"
    """Where a day ends, such as Europe/London."""
    dates: Literal["day-first", "month-first"] | None = None
    """How to read 03/04/2026. Left out, it is unreadable."""
    policy: str = ""
    """What an agent is told about the job."""
    roles: Texts = []
    case: CaseSpec = Field(default_factory=CaseSpec)
    reasons: dict[Name, str | None] = {}
    """Reason codes and what they mean."""
    documents: dict[Name, DocumentSpec] = {}
    conditions: dict[Name, ConditionSpec] = {}
    actions: dict[Name, ActionSpec] = {}
    tables: dict[Name, TableSpec] = {}
    tools: dict[Name, ToolSpec] = {}
    rules: dict[Name, RuleSpec] = {}
    unenforced: dict[str, Texts] = {}
    """For each rule, the tools that do not enforce it. Describes a legacy system; never live."""
    lifecycles: LifecyclesSpec = Field(default_factory=LifecyclesSpec)
    log: LogSpec = Field(default_factory=LogSpec)
    calendar: CalendarSpec = Field(default_factory=CalendarSpec)
    clocks: dict[Name, ClockSpec] = {}
    letters: dict[NoticeName, Annotated[LetterSpec, shorthand("body", str | LetterSpec)]] = {}
    """The wording of notices, such as a referral."""
    sees: dict[str, Words] = {}
    """For each role that may see only some cases, which: case.applicant == actor.id."""
