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
    """A field or parameter. It can be written as just the name of its type."""

    type: TypeName
    """The type, which decides how values are read and compared."""
    optional: bool = False
    """Whether the value may be left out."""
    unit: Words | None = None
    """The unit of a quantity, such as kW."""
    one_of: Annotated[list[Any], one_or_more(Any)] = []
    """The only values that a text field may take."""
    examples: Annotated[list[Any], one_or_more(Any)] = []
    """Sample values, which the scenario generator and the route audit use to make up cases."""
    description: str = ""
    """What the value means. Agents see this for a tool's parameters."""
    of: ItemName | None = None
    """The type of a list's items. `unit` and `one_of` then apply to each item."""
    renamed_from: Name | None = None
    """Its previous name, so that `gatekit migrate` keeps the stored values."""


class FactSpec(FieldSpec):
    """A fact that is read from a document. It can be written as just the name of its type."""

    labels: Texts = []
    """What the document calls this fact. By default, the field's name with spaces for underscores."""


Fields = dict[Name, Annotated[FieldSpec, shorthand("type", TypeName | FieldSpec)]]


class CaseSpec(Part):
    """What a case records, and who decides it."""

    decided_by: Texts = []
    """The roles that may open, decide and amend a case, and add conditions to it. If left out, nobody may."""
    fields: Fields = {}
    """The values that each case records, by name."""
    imported_by: Texts = []
    """The roles that may import cases with any status, including statuses that only other roles could decide."""
    usually: Texts = Field(default=[], exclude=True)  # Not dumped, so no part of the digest.
    """Expressions that are usually true of a case's fields. They guide the scenario generator, and
    affect no decision.
    """


class DocumentSpec(Part):
    """A kind of document."""

    titles: Annotated[Texts, Field(min_length=1)]
    """The titles by which it is recognised. A title must be a line or cell of its own, though it may carry a number, a
    form code or a revision. The file name never counts.
    """
    fields: dict[Name, Annotated[FactSpec, shorthand("type", TypeName | FactSpec)]] = {}
    """The facts to read from it, by name."""
    attested_by: Texts = []
    """The roles that may use `attest` to record what they read in such a document. If left out, nobody may."""


class EvidenceCheckSpec(Part):
    """A test that a document must pass."""

    that: Words
    """An expression that must be true of each cited document."""
    reason: Words
    """The reason code to give when the expression is false or unknown, as it is when a look-up finds no row. If it is
    unknown for want of a document's fact, or of another condition's evidence, the reason is `incomplete_evidence`.
    """


class EvidenceSpec(Part):
    """The documents that satisfy a condition."""

    never_empty = frozenset({"checks", "valid_until", "dated_by", "count", "latest"})

    document: Words
    """The kind of document, from `documents`."""
    count: int = Field(1, ge=1)
    """How many documents with different text are needed. With `dated_by`, the newest that many are
    the ones that count.
    """
    dated_by: Words | None = None
    """An expression for the document's date. A later document of the same kind with the same `reference` facts, on the
    case or in the inbox, supersedes this one unless it is dated in the future. One that intake or a role in `sees` put
    in the inbox supersedes nothing until it is moved to a case.
    """
    valid_until: Words | None = None
    """An expression for the last day or moment at which the document is valid. A day lasts to its end in the workflow's
    `timezone`.
    """
    checks: Annotated[list[EvidenceCheckSpec], one_or_more(EvidenceCheckSpec)] = []
    """The tests that every cited document must pass."""
    latest: bool = False
    """Whether the last document filed supersedes the earlier ones. Use it for documents that have no date."""
    usually: Texts = Field(default=[], exclude=True)  # Not dumped, so no part of the digest.
    """Expressions that are usually true of such a document. They guide the scenario generator, and
    affect no decision.
    """


class RequirementSpec(Part):
    """A condition that must be cleared, an action that must be completed, or a group of requirements."""

    name: Words | None = None
    """The name of one condition or action. It is usually written on its own, without this key."""
    any_of: Requirements | None = None
    """Requirements of which at least one must be met. A condition that is not applicable does not count."""
    all_of: Requirements | None = None
    """Requirements that must all be met."""
    at_least: int | None = Field(None, ge=1)
    """How many of the requirements in `of` must be met. A condition that is not applicable does not count."""
    of: Requirements | None = None
    """The requirements that `at_least` counts."""
    case: Words | None = None
    """A case field of type `case`, which links to the case that must meet `needs`. Links cannot form a cycle."""
    needs: Requirements | None = None
    """What the linked case must meet. Its conditions count only while it is approved or closed, but a completed action
    always counts.
    """


Requirement = Annotated[RequirementSpec, shorthand("name", str | RequirementSpec)]
Requirements = Annotated[list[Requirement], one_or_more(Requirement)]


class ConditionSpec(Part):
    """Something that must be cleared before work may start."""

    never_empty = frozenset({"evidence", "after", "four_eyes", "per"})

    title: str = ""
    """The name that people see."""
    description: str = ""
    """A longer explanation of the condition."""
    decided_by: Texts = []
    """The roles that may satisfy it, refer it back or reopen it. If left out, nobody may."""
    waived_by: Texts = []
    """The roles that may waive it. If left out, nobody may."""
    four_eyes: bool = False
    """Whether a document must be accepted by somebody other than the person who filed it. Two names are one person's if
    they differ only in letter case, spacing, invisible characters or Unicode form. Names that differ in an accent, or
    in a letter of another alphabet, are two people's.
    """
    applies_if: Words | None = None
    """An expression that says whether a case has this condition. The condition is imposed unless the expression is
    false.
    """
    after: Requirements = []
    """What must be met before this condition may be cleared or waived."""
    evidence: EvidenceSpec | None = None
    """The documents that satisfy it. If left out, a decision is enough."""
    per: Words | None = None
    """A required list field of the case, such as its plots. The case gets one copy of the condition for each unit in
    the list, with the id `CASE:KIND:UNIT`.
    """
    renamed_from: Name | None = None
    """Its previous name, so that `gatekit migrate` keeps the decisions."""


class WorkSpec(Part):
    """The rows that count as an action's work. Creating or updating one must pass the gate."""

    table: Words
    """The table that holds the work. It needs the field `case_id: case`."""
    where: dict[str, Any] = {}
    """A pattern that picks out this action's rows, in a table that several actions share. A row that lacks a tested
    value counts as work, unless the pattern tests for that with `$exists` or `null`.
    """
    except_: dict[str, Any] = Field({}, alias="except")
    """A pattern for rows that are not work, such as a cancelled booking. It takes plain values, or the operators of a
    scenario's `where`, such as `$in`. A row that lacks a tested value counts as work.
    """
    at: Words | None = None
    """The field that says when the work happens. The evidence must last until then."""
    unit: Words | None = None
    """For an action that has `per`, the field that says which unit the work is for."""


WorkEntry = Annotated[WorkSpec, shorthand("table", str | WorkSpec)]


class ActionSpec(Part):
    """Work that must wait until its gate is open."""

    never_empty = frozenset({"requires", "work", "per"})

    title: str = ""
    """The name that people see."""
    description: str = ""
    """A longer explanation of the action."""
    requires: Requirements = []
    """What must be met, on an approved case, for the gate to be open. If left out, approval is enough. A kind with
    `per` is needed for the same unit if this action has the same `per`, and otherwise for every unit.
    """
    released_by: Texts = []
    """The roles that may release and complete it. If left out, nobody may."""
    work: Annotated[list[WorkEntry], one_or_more(WorkEntry)] = []
    """The rows that count as starting this action, such as bookings."""
    per: Words | None = None
    """A required list field of the case, such as its plots. The case gets one copy of the action for each unit in the
    list, with the id `CASE:KIND:UNIT`.
    """
    renamed_from: Name | None = None
    """Its previous name, so that `gatekit migrate` keeps its status."""


class TableSpec(Part):
    """A table of your own records, such as bookings. Rows are numbered `TABLE-1`, `TABLE-2` and so on."""

    description: str = ""
    """What the table holds."""
    fields: Fields = {}
    """Its columns, by name. Every row also has an `id`."""
    work: bool | None = None
    """Set this to false to tell the route audit that these rows are never gated work."""


class ToolCheckSpec(Part):
    """A test that a call must pass. It sees the tables as they were before the call."""

    that: Words
    """An expression that must be true. Otherwise the call is refused with `failed_check`."""
    message: str = ""
    """What the caller is told when the expression is not true."""


class EffectSpec(Part):
    """One step of a tool, with one of `create`, `update`, `get` and `list`. A value that starts with `=` is an
    expression.
    """

    never_empty = frozenset({"where"})

    create: Words | None = None
    """The table to add a row to."""
    update: Words | None = None
    """The table in which to change rows. Of the built-in tables, only a case's fields and a condition's `status`,
    `evidence`, `reason` and `note` can be changed, under the same rules as with the built-in tools.
    """
    get: Words | None = None
    """The table to read one row from."""
    list_: Words | None = Field(None, alias="list")
    """The table to read the matching rows from."""
    id: Words | None = None
    """The id of the row to update or get."""
    where: dict[str, Any] | None = None
    """The values that rows must have to be listed or updated. If one is an optional argument that was left out, `list`
    ignores it and `update` matches nothing.
    """
    values: dict[str, Any] | None = None
    """The new row's values, for `create`."""
    set: dict[str, Any] | None = None
    """The values to change, for `update`. An optional argument that was left out changes nothing. Setting a condition's
    `status` clears its reason and note, unless they are set too.
    """


class ToolSpec(Part):
    """An operation of your own, such as booking a crew."""

    never_empty = frozenset({"checks"})

    description: str = ""
    """What the tool does, as agents and people are told."""
    roles: Texts = []
    """The roles that may call it. If left out, nobody may."""
    params: Fields = {}
    """Its parameters, by name. Expressions read them as `args.NAME`."""
    checks: Annotated[list[ToolCheckSpec], one_or_more(ToolCheckSpec)] = []
    """The tests that a call must pass."""
    effects: Annotated[list[EffectSpec], one_or_more(EffectSpec)] = []
    """What it does, in order. Each effect sees the earlier ones, and the tool returns the last one's row or rows."""


class RuleSpec(Part):
    """A rule of your own, on a table or on some tools. It sees the tables as they were before the call."""

    says: str = ""
    """The rule in words. Agents are told it, and so is a caller who is refused."""
    that: Words
    """An expression that must be true."""
    table: Words | None = None
    """The table that the rule applies to. It is judged for each `row` that is written there."""
    tools: Texts = []
    """The tools that the rule applies to. It is judged for each call to them."""
    soft: bool = False
    """Whether a violation is only recorded, and does not refuse the call."""


class TransitionSpec(Part):
    """A change of status. Listing a built-in one adds to the roles that may make it."""

    never_empty = frozenset({"when", "for", "by"})

    from_: Annotated[list[Name], one_or_more(Name)] = Field(alias="from", min_length=1)
    """The statuses that it leads from."""
    to: Annotated[list[Name], one_or_more(Name)] = Field(min_length=1)
    """The statuses that it leads to. Naming a new status declares it, with only the transitions that you list."""
    by: Texts | None = None
    """The roles that may make it. By default, `decided_by`, or `waived_by` for a waiver."""
    for_: Texts | None = Field(None, alias="for")
    """The kinds of condition that it applies to. By default, all of them."""
    when: Words | None = None
    """An expression. The transition happens by itself when this is true, and never by a call. It clears a condition
    only on an approved case, once the condition's `after` is met.
    """


class CaseLifecycleSpec(Part):
    """Additions to a case's statuses."""

    transitions: list[TransitionSpec] = []
    """Further changes of status that a case can make."""
    before_approval: Texts = []
    """Further statuses in which, as in `submitted`, `applies_if` can make a condition `not_applicable`."""


class ConditionLifecycleSpec(Part):
    """Additions to a condition's statuses."""

    transitions: list[TransitionSpec] = []
    """Further changes of status that a condition can make."""
    clears: Texts = []
    """New statuses that count as cleared. A call needs passing documents to reach one, but they are not checked again
    afterwards.
    """


class LifecyclesSpec(Part):
    """Statuses and transitions to add to the built-in ones."""

    case: CaseLifecycleSpec = Field(default_factory=CaseLifecycleSpec)
    """Additions to a case's statuses."""
    condition: ConditionLifecycleSpec = Field(default_factory=ConditionLifecycleSpec)
    """Additions to a condition's statuses."""


class CalendarSpec(Part):
    """Which days are working days."""

    never_empty = frozenset({"holidays", "weekend"})

    holidays: Texts = []
    """A country or subdivision that the `holidays` package knows, such as GB-ENG, or a list of dates."""
    closed: Texts = []
    """Further dates that are not worked."""
    weekend: Texts = ["sat", "sun"]
    """The days of the week that are not worked. The default is the same for every country."""


class ClockSpec(Part):
    """The time allowed for a case or a condition. It starts, pauses and stops as the status changes."""

    never_empty = frozenset({"paused_in", "from"})

    of: Annotated[Texts, Field(min_length=1)]
    """Either `case` or some kinds of condition. Each such case or condition has a clock of its own."""
    runs_in: Annotated[Texts, Field(min_length=1)]
    """The statuses in which it runs. It stops in any status that is not here or in `paused_in`, and a condition's clock
    also stops when its case ends.
    """
    paused_in: Texts = []
    """The statuses in which it is paused. When a pause ends, the due date moves by its length, counted in working days
    if `allow` is. A clock that was overdue stays overdue.
    """
    allow: Words
    """An expression for the time allowed, in days or longer units, such as `weeks(8)` or `working_days(15)`. It can
    read the case's fields, your own tables and the dates of a clock that is declared above.
    """
    from_: Words | None = Field(None, alias="from")
    """An expression for the start, such as `latest(applications, condition_id=row.id).received_on`. If it is left out
    or has no value, the clock starts on the day on which it first ran.
    """
    renamed_from: Name | None = None
    """Its previous name, so that `gatekit migrate` keeps agreed extensions."""
    description: str = ""
    """What the time is allowed for."""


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
    """The templates for one kind of notice. A template that is left out is the built-in one."""

    subject: str = ""
    """The template for the subject line."""
    body: str = ""
    """The template for the text."""


class WorkflowSpec(Part):
    """A gatekit workflow: conditions, the actions that they gate, and the tools that can start work."""

    gatekit: int
    """The version of the format, which is 1."""
    workflow: Words
    """The workflow's name."""
    title: str = ""
    """The name that people see."""
    description: str = ""
    """A longer explanation of the process."""
    timezone: Words = "UTC"
    """The time zone, such as Europe/London. It decides when a day ends, and applies to times that name no zone."""
    dates: Literal["day-first", "month-first"] | None = None
    """How to read a date such as 03/04/2026. If left out, such a date is unreadable."""
    policy: str = ""
    """What an agent is told about the job."""
    roles: Texts = []
    """Every role that the workflow uses."""
    case: CaseSpec = Field(default_factory=CaseSpec)
    """What a case records, and who decides it."""
    reasons: dict[Name, str | None] = {}
    """The codes for referring a condition back, each with its meaning. The built-in codes are always available."""
    documents: dict[Name, DocumentSpec] = {}
    """The kinds of document, by name."""
    conditions: dict[Name, ConditionSpec] = {}
    """The kinds of condition, by name. Opening a case creates one of each."""
    actions: dict[Name, ActionSpec] = {}
    """The kinds of action, by name. Opening a case creates one of each."""
    tables: dict[Name, TableSpec] = {}
    """Your own tables, by name."""
    tools: dict[Name, ToolSpec] = {}
    """Your own tools, by name."""
    rules: dict[Name, RuleSpec] = {}
    """Your own rules, by name."""
    unenforced: dict[str, Texts] = {}
    """For each rule, the tools that may break it without being refused. Use it to describe an old system. A workflow
    that has it cannot run live cases.
    """
    lifecycles: LifecyclesSpec = Field(default_factory=LifecyclesSpec)
    """Statuses and transitions to add to the built-in ones."""
    log: LogSpec = Field(default_factory=LogSpec)
    """How another system's event log maps to this workflow, for the log audit."""
    calendar: CalendarSpec = Field(default_factory=CalendarSpec)
    """Which days are working days."""
    clocks: dict[Name, ClockSpec] = {}
    """The times allowed for cases and conditions, by name."""
    letters: dict[NoticeName, Annotated[LetterSpec, shorthand("body", str | LetterSpec)]] = {}
    """The wording of each kind of notice, such as a referral."""
    sees: dict[str, Words] = {}
    """For each role that may see only some cases, an expression that says which, such as
    `case.applicant == actor.id`.
    """
