"""A compiled workflow: everything checked, typed and ready for the engine. Nothing here changes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gatekit.model.clocks import Clock
from gatekit.model.dates import Calendar
from gatekit.model.expressions import Expression
from gatekit.model.expressions.compiler import UnitTest
from gatekit.model.knowledge import Knowledge
from gatekit.model.lifecycles import COMPLETED, NOT_APPLICABLE, ByCall, Lifecycle
from gatekit.model.matching import Pattern
from gatekit.model.requirements import Group, Link, Standing
from gatekit.model.tables import APPROVED_MARK, BUILT_IN_TABLES, Index, Record, Table
from gatekit.model.tools import Tool
from gatekit.model.values import Fields, Type

if TYPE_CHECKING:
    from gatekit.loading.workflow_schema import WorkflowSpec

# In the order in which they rank, each with its error code.
BUILT_IN_RULES = {"role": "not_allowed", "gate": "blocked", "evidence": "bad_evidence", "four_eyes": "not_allowed"}

BUILT_IN_REASONS = {
    "wrong_document_type": "It is not the kind of document that the condition needs.",
    "incomplete_evidence": "A fact that a check needs is missing or unreadable.",
    "expired_evidence": "The document is no longer valid.",
    "future_dated": "The document is dated after today.",
    "superseded_evidence": "It was withdrawn, or a later document of the same kind and references replaces it.",
    "insufficient_evidence": "There are too few different documents.",
}

# Pairs of a rule and a tool that does not enforce it.
Unenforced = frozenset[tuple[str, str]]

_MET, _UNMET = Standing.MET, Standing.UNMET


@dataclass(frozen=True, eq=False)
class DocumentKind:
    name: str
    titles: tuple[str, ...]
    fields: Fields
    labels: Mapping[str, tuple[str, ...]]
    attested_by: frozenset[str] = frozenset()
    unit_facts: set[str] = field(default_factory=set)
    """The facts that a check compares with `unit`. They are found as the conditions compile."""


@dataclass(frozen=True)
class EvidenceCheck:
    that: Expression
    reason: str


@dataclass(frozen=True)
class Evidence:
    document: DocumentKind
    count: int
    dated_by: Expression | None
    valid_until: Expression | None
    checks: tuple[EvidenceCheck, ...]
    latest: bool = False

    @property
    def unit_tests(self) -> list[UnitTest]:
        """The comparisons in its checks that say which unit a document is about."""
        return [test for check in self.checks for test in check.that.unit_tests]

    @property
    def can_be_superseded(self) -> bool:
        return self.latest or self.dated_by is not None

    @property
    def expressions(self) -> list[Expression]:
        return [*(check.that for check in self.checks), *filter(None, (self.dated_by, self.valid_until))]

    @cached_property
    def reads_other_rows(self) -> bool:
        return any(each.lookups or each.relies_on or each.clocks for each in self.expressions)

    @property
    def own_tables(self) -> list[str]:
        """The workflow's own tables that it reads."""
        return sorted({lookup.table for each in self.expressions for lookup in each.lookups} - BUILT_IN_TABLES)

    @cached_property
    def case_fields(self) -> frozenset[str]:
        return frozenset().union(*(each.fields_of("case", "cases") for each in self.expressions))

    @cached_property
    def relies_on(self) -> frozenset[str]:
        """The kinds of condition whose evidence the checks read."""
        return frozenset().union(*(check.that.relies_on for check in self.checks))


@dataclass(frozen=True)
class Relation:
    """Something that is usually true. It guides the making of samples, and decides nothing."""

    kind: str | None
    """The condition whose documents it is about. None if it is about the case."""
    that: Expression
    line: int | None = None
    """None if the file only implies it."""


@dataclass(frozen=True)
class Case:
    fields: Fields
    decided_by: frozenset[str]
    by_call: ByCall
    lifecycle: Lifecycle
    before_approval: frozenset[str]
    clocks: tuple[Clock, ...]
    imported_by: frozenset[str]


@dataclass(frozen=True)
class Condition:
    kind: str | None
    """None stands for every condition that `add_condition` makes."""
    title: str
    decided_by: frozenset[str]
    waived_by: frozenset[str]
    by_call: ByCall
    lifecycle: Lifecycle
    four_eyes: bool = False
    applies_if: Expression | None = None
    after: Group = field(default_factory=Group)
    evidence: Evidence | None = None
    reads: frozenset[str] = frozenset()
    """The case fields that it depends on. Amending one ends a waiver."""
    per: str | None = None
    """The case's list of units, if there is a row for each."""
    clocks: tuple[Clock, ...] = ()


@dataclass(frozen=True)
class Work:
    """Which rows of a table are one action's work."""

    action: str
    table: str
    where: Pattern
    unless: Pattern
    at: str | None
    unit: str | None
    by_case: Index | None
    """Of the table, where the work has units."""

    def claims(self, row: Record) -> bool:
        """Leaving a value out never gets a row past the gate."""
        return self.where.decides(row) is not False and not (self.unless and self.unless.decides(row))


@dataclass(frozen=True)
class Action:
    kind: str
    title: str
    requires: Group
    released_by: frozenset[str]
    work: tuple[Work, ...]
    per: str | None
    by_call: ByCall
    lifecycle: Lifecycle


@dataclass(frozen=True)
class Rule:
    """A workflow's own rule, compiled for one table or one tool."""

    name: str
    says: str
    that: Expression
    soft: bool
    table: str | None = None
    tool: str | None = None


@dataclass(frozen=True)
class Sees:
    """Which cases one role can see."""

    that: Expression
    finders: tuple[tuple[Index, Type], ...] | None
    """Between them they give every such case by the actor's name, as that type. None if all have to be tried."""


@dataclass(frozen=True, eq=False, repr=False)
class Workflow:
    name: str
    title: str
    policy: str
    path: Path
    text: str
    spec: WorkflowSpec
    calendar: Calendar
    roles: tuple[str, ...]
    reasons: Mapping[str, str]
    lifecycles: Mapping[str, Lifecycle]
    cleared: frozenset[str]
    case: Case
    documents: Mapping[str, DocumentKind]
    conditions: Mapping[str, Condition]
    added_condition: Condition
    added_like: Callable[[str], Condition]
    """An added condition that is like a kind."""
    clocks: Mapping[str, Clock]
    holidays: frozenset[date] | None
    """As resolved for the region that its calendar names, if it names one."""
    actions: Mapping[str, Action]
    tables: Mapping[str, Table]
    tools: Mapping[str, Tool]
    rules: tuple[Rule, ...]
    sees: Mapping[str, Sees]
    """A role that is not here sees every case."""
    unenforced: Unenforced
    indexes: tuple[Index, ...]
    call_indexes: tuple[Index, ...]
    usually: tuple[Relation, ...]
    moves_when_noticed: bool = False
    """Only for grading a trial of the first release, which made a timed move when a call noticed it."""
    knowledge: Knowledge | None = None
    """Only as a scenario with `knowledge` has it, along with the tools that read it."""
    # Every call reads these, and a plain field is quicker to read than a cached property.
    moves_unprompted: bool = field(init=False)
    """Whether a case can move with no call on it: with the clock, or with other rows."""
    settles_decisions: bool = field(init=False)
    """Whether a case or a condition can ever move by itself."""
    condition_standings: Mapping[str, Standing] = field(init=False)
    per: Mapping[str, str] = field(init=False)
    """For each kind of condition or action that has units, the case's list of them."""
    links: tuple[str, ...] = field(init=False)
    """The case's fields that some requirement follows to another case."""
    marks_approval: bool = field(init=False)
    """Whether anything depends on a case having once been approved."""

    def __post_init__(self) -> None:
        kinds: list[Case | Condition] = [self.case, *self.conditions.values(), self.added_condition]
        standings = {each: _MET if each in self.cleared else _UNMET for each in self.lifecycles["condition"].statuses}
        per = {kind: each.per for rows in (self.conditions, self.actions) for kind, each in rows.items() if each.per}
        links = tuple(dict.fromkeys(path[-1].field for path in self.link_paths))
        derived = {
            "per": per,
            "links": links,
            "marks_approval": bool(per or links or self.case.before_approval),
            "moves_unprompted": self.can_fall_due or bool(links) or any(each.lookups for _, each in self.settled_by),
            "settles_decisions": any(each.lifecycle.by_itself or each.clocks for each in kinds),
            "condition_standings": standings | {str(NOT_APPLICABLE): Standing.NOT_APPLICABLE},
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"<Workflow {self.name}>"

    def condition_of(self, row: Record) -> Condition:
        if (kind := row["kind"]) in self.conditions:
            return self.conditions[kind]
        return self.added_like(row["like"]) if row.get("like") in self.conditions else self.added_condition

    def has_built_in(self, tool: str) -> bool:
        """False if it has no such tool, or one of its own has taken the name."""
        return tool in self.tools and self.tools[tool].built_in

    def is_outsider(self, role: str) -> bool:
        """Whether a role sees only some cases and decides nothing on them, as an applicant does."""
        kinds: list[Case | Condition | Action] = [self.case, *self.conditions.values(), *self.actions.values()]
        return role in self.sees and not any(role in roles for kind in kinds for roles in kind.by_call.values())

    def entering(self, status: str) -> Mapping[str, bool]:
        """The mark that a case takes with this status."""
        return {APPROVED_MARK: True} if self.marks_approval and status in self.case.lifecycle.after_approval else {}

    def standing(self, kind: str, status: str) -> Standing:
        """Of a condition or action in this status. Any other kind is taken for an added condition."""
        if kind in self.actions:
            return _MET if status == COMPLETED else _UNMET
        return self.condition_standings[status]

    def case_of(self, table: str, row: Record) -> str | None:
        column = self.tables[table].case_column
        return row[column] if column else None

    @cached_property
    def digest(self) -> str:
        """The same for two files that differ only in comments, layout and `usually`."""
        return hashlib.sha256(self.spec.model_dump_json(exclude_defaults=True).encode()).hexdigest()

    @cached_property
    def version(self) -> str:
        """What a database or a run knows it by: its digest, and the holidays that its region had when it was loaded."""
        days = "".join(map(str, sorted(self.holidays or ())))
        return self.digest if self.holidays is None else hashlib.sha256(f"{self.digest}{days}".encode()).hexdigest()

    @cached_property
    def rule_names(self) -> tuple[str, ...]:
        return (*BUILT_IN_RULES, *self.spec.rules)

    @cached_property
    def requirements(self) -> Mapping[str, Group]:
        return {
            **{kind: condition.after for kind, condition in self.conditions.items()},
            **{kind: action.requires for kind, action in self.actions.items()},
        }

    @cached_property
    def link_paths(self) -> list[tuple[Link, ...]]:
        """Each link in a requirement, after the links that lead to it."""

        def paths(group: Group, before: tuple[Link, ...]) -> Iterator[tuple[Link, ...]]:
            for link in group.links():
                yield (*before, link)
                yield from paths(link.needs, (*before, link))

        return [*dict.fromkeys(path for group in self.requirements.values() for path in paths(group, ()))]

    @cached_property
    def work_by_table(self) -> Mapping[str, list[Work]]:
        by_table: dict[str, list[Work]] = {}
        for action in self.actions.values():
            for work in action.work:
                by_table.setdefault(work.table, []).append(work)
        return by_table

    @cached_property
    def dates_evidence(self) -> bool:
        """Whether one document can supersede another."""
        return any(
            condition.evidence and condition.evidence.can_be_superseded for condition in self.conditions.values()
        )

    @cached_property
    def can_fall_due(self) -> bool:
        """Whether time alone can move a case or a condition."""
        evidence = [each.evidence for each in self.conditions.values() if each.evidence]
        dated = any(each.dated_by or each.valid_until for each in evidence)
        return dated or any(expression.turns for _, expression in self.settled_by)

    @cached_property
    def has_timers(self) -> bool:
        """Whether any transition has a `when`."""
        return any(move.when for lifecycle in self.lifecycles.values() for move in lifecycle.moves)

    @cached_property
    def settled_by(self) -> list[tuple[Case | Condition, Expression]]:
        """Every expression that can move a case or a condition, with what it can move."""
        found: list[tuple[Case | Condition, Expression | None]] = []
        found += ((self.case, move.when) for move in self.case.lifecycle.moves)
        for each in (*self.conditions.values(), self.added_condition):
            whens = [move.when for move in each.lifecycle.moves]
            found += (
                (each, e) for e in (*whens, each.applies_if, *(each.evidence.expressions if each.evidence else ()))
            )
        return [(owner, expression) for owner, expression in found if expression]
