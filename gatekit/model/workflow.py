"""A compiled workflow: everything checked, typed and ready for the engine. Nothing here changes."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gatekit.model.dates import Calendar
from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import COMPLETED, NOT_APPLICABLE, ByCall, Lifecycle
from gatekit.model.matching import Pattern
from gatekit.model.requirements import Group, Standing
from gatekit.model.tables import Index, Record, Table
from gatekit.model.tools import Tool
from gatekit.model.values import Fields

if TYPE_CHECKING:
    from gatekit.loading.workflow_schema import WorkflowSpec

# In the order in which they rank, each with its error code.
BUILT_IN_RULES = {"role": "not_allowed", "gate": "blocked", "evidence": "bad_evidence", "four_eyes": "not_allowed"}

BUILT_IN_REASONS = {
    "wrong_document_type": "It is not the kind of document that the condition needs.",
    "incomplete_evidence": "A fact that a check needs is missing or unreadable.",
    "expired_evidence": "The document is no longer valid.",
    "future_dated": "The document is dated after today.",
    "superseded_evidence": "A later document of the same kind, with the same references, replaces it.",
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

    @property
    def expressions(self) -> list[Expression]:
        return [*(check.that for check in self.checks), *filter(None, (self.dated_by, self.valid_until))]

    @cached_property
    def reads_tables(self) -> bool:
        return any(record not in ("case", "doc") for each in self.expressions for record, _ in each.reads)


@dataclass(frozen=True)
class Case:
    fields: Fields
    decided_by: frozenset[str]
    by_call: ByCall
    lifecycle: Lifecycle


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


@dataclass(frozen=True)
class Work:
    """Which rows of a table are one action's work."""

    action: str
    table: str
    where: Pattern
    unless: Pattern
    at: str | None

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
    actions: Mapping[str, Action]
    tables: Mapping[str, Table]
    tools: Mapping[str, Tool]
    rules: tuple[Rule, ...]
    unenforced: Unenforced
    indexes: tuple[Index, ...]
    call_indexes: tuple[Index, ...]

    def __repr__(self) -> str:
        return f"<Workflow {self.name}>"

    def condition_of(self, row: Record) -> Condition:
        return self.conditions.get(row["kind"], self.added_condition)

    def standing(self, kind: str, status: str) -> Standing:
        """Of a condition or action in this status. Any other kind is taken for an added condition."""
        if kind in self.actions:
            return _MET if status == COMPLETED else _UNMET
        return _UNMET if status not in self.cleared else Standing.NOT_APPLICABLE if status == NOT_APPLICABLE else _MET

    @cached_property
    def digest(self) -> str:
        """The same for two files that differ only in comments and layout."""
        return hashlib.sha256(self.spec.model_dump_json(exclude_defaults=True).encode()).hexdigest()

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
    def work_by_table(self) -> Mapping[str, list[Work]]:
        by_table: dict[str, list[Work]] = {}
        for action in self.actions.values():
            for work in action.work:
                by_table.setdefault(work.table, []).append(work)
        return by_table

    @cached_property
    def settles_decisions(self) -> bool:
        """Whether a case or a condition can ever move by itself."""
        conditions = (*self.conditions.values(), self.added_condition)
        return bool(self.case.lifecycle.by_itself) or any(each.lifecycle.by_itself for each in conditions)

    @cached_property
    def dates_evidence(self) -> bool:
        """Whether one document can supersede another."""
        return any(condition.evidence and condition.evidence.dated_by for condition in self.conditions.values())

    @cached_property
    def _settled_by(self) -> list[Expression]:
        """Every expression that can move a case or a condition."""
        found = [move.when for lifecycle in self.lifecycles.values() for move in lifecycle.moves]
        for condition in self.conditions.values():
            found += [condition.applies_if, *(condition.evidence.expressions if condition.evidence else ())]
        return list(filter(None, found))

    @cached_property
    def decisions_read_actions(self) -> bool:
        return any(expression.fields_of("actions") for expression in self._settled_by)

    @cached_property
    def drifts(self) -> bool:
        """Whether a case that no call has changed can still fall out of date."""
        dated = any(c.evidence and (c.evidence.dated_by or c.evidence.valid_until) for c in self.conditions.values())
        return dated or any(expression.drifts for expression in self._settled_by)
