"""Which cases read which rows, in both directions, by index.

A case *depends on* a row if an expression that can move the case looks that row up, if a requirement follows a link to
it, or if it is a document that could supersede the case's evidence. Only keys that settling cannot change are used, so
the answer may be too wide but is never too narrow. A look-up with no such key makes every case depend on its table.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Protocol

from gatekit.core.rows import Row
from gatekit.evidence.facts import reading_of
from gatekit.model.expressions import Expression, Rows, Scope
from gatekit.model.expressions.lookups import Lookup
from gatekit.model.requirements import Link
from gatekit.model.tables import MOVING_FIELDS, Index, Key, Record, index_on
from gatekit.model.text import reference_key
from gatekit.model.values import Type
from gatekit.model.workflow import Case, Condition, Workflow

if TYPE_CHECKING:
    from gatekit.core.draft import Draft
    from gatekit.core.world import CaseFile, View

CONDITIONS_BY_EVIDENCE = Index(
    "conditions by evidence", "conditions", lambda row: [(cited,) for cited in row["evidence"]]
)
_NO_TIME = datetime.min.replace(tzinfo=UTC)


class Watch(Protocol):
    """One way in which cases read the rows of one table."""

    table: str
    rows: Index
    """The rows that are read, by key."""
    can_move: bool
    """Whether settling can change what is read."""
    is_keyed: bool

    def indexes(self) -> Iterable[Index]: ...

    def seen(self, row: Record | None) -> object:
        """All that can be told of a row in this way. None if it cannot be found."""

    def may_answer_differently(self, draft: Draft) -> bool: ...

    def readers(self, view: View, key: Key) -> Iterable[str]:
        """The cases that may read the rows that have this key."""

    def cases_read(self, view: View, file: CaseFile) -> Iterable[str]:
        """The cases whose rows this case may read. Only for a keyed watch on a table that can move."""


class LinkWatch:
    """The rows of one table in the case at the end of a path of links."""

    can_move = is_keyed = True

    def __init__(self, workflow: Workflow, path: tuple[Link, ...], table: str) -> None:
        fields, column = workflow.case.fields, "id" if table == "cases" else "case_id"
        self.table = table
        self.rows = index_on(table, {column: Type("case")})
        self._by_link = [index_on("cases", {link.field: fields[link.field]}) for link in path]
        self._fields = [link.field for link in path]
        self._kinds = frozenset(path[-1].needs.kinds())
        self._onward = [link.field for link in path[-1].needs.links()]

    def indexes(self) -> Iterable[Index]:
        return self._by_link

    def seen(self, row: Record | None) -> object:
        if row is None or (self.table != "cases" and row["kind"] not in self._kinds):
            return None
        return row["status"], *(row.get(field) for field in self._onward if self.table == "cases")

    def may_answer_differently(self, draft: Draft) -> bool:
        return True

    def readers(self, view: View, key: Key) -> Iterable[str]:
        cases, keys = [], [key]
        for index in reversed(self._by_link):
            cases = [case["id"] for each in keys for case in view.find(index, each)]
            keys = [(reference_key(case_id),) for case_id in cases]
        return cases

    def cases_read(self, view: View, file: CaseFile) -> Iterable[str]:
        case: Record | None = file.case
        for field in self._fields:
            case = view.get("cases", case[field]) if case and case.get(field) else None
        return [case["id"]] if case else []


class LookupWatch:
    """One look-up in one expression."""

    def __init__(
        self, workflow: Workflow, owner: Case | Condition, that: Expression, lookup: Lookup, name: str
    ) -> None:
        self._workflow, self._owner, self._lookup = workflow, owner, lookup
        self.table, fields = lookup.table, workflow.tables[lookup.table].fields
        moving = MOVING_FIELDS.get(self.table, ())
        self.can_move = any(field in moving for field in lookup.fields)
        self._constants = {f: part.run(Scope(Rows(), _NO_TIME)) for f, part in lookup.keys.items() if not part.record}
        parts = {field: part for field, part in lookup.keys.items() if field not in moving}
        evidence = owner.evidence if isinstance(owner, Condition) else None
        # `dated_by` is also worked out for documents that nothing cites, and so that lead to no case.
        usable = ("case", "row") if evidence and that is evidence.dated_by else ("case", "row", "doc")
        record = next((each for each in usable if any(part.record == each for part in parts.values())), None)
        self._parts = {field: part.run for field, part in parts.items() if part.record in (None, record)}
        self._kind = evidence.document if evidence else None
        self.rows = index_on(self.table, {field: fields[field] for field in self._parts})
        self.is_keyed = record is not None or not self._parts.keys().isdisjoint(("id", "case_id"))
        self._holder = (
            "cases" if isinstance(owner, Case) else {"row": "conditions", "doc": "documents"}.get(record or "", "cases")
        )
        self.holders = Index(name, self._holder, self._keys_of_holder) if record else None
        """The cases, conditions or documents that give a key, by that key."""

    def indexes(self) -> Iterator[Index]:
        if self.holders:
            yield from (self.holders, *[CONDITIONS_BY_EVIDENCE] * (self._holder == "documents"))
        if self.can_move and self.is_keyed:
            yield self.rows

    def _keys_of_holder(self, holder: Record) -> list[Key]:
        scope = Scope(Rows(), _NO_TIME, case=holder, row=holder)
        if self._holder == "documents":
            reading = reading_of(self._workflow, holder)
            if reading.kind is not self._kind:
                return []
            scope.doc = reading.facts
        elif self._holder == "conditions" and self._workflow.condition_of(holder) is not self._owner:
            return []
        key = tuple(run(scope) for run in self._parts.values())
        return [] if None in key else [key]

    def seen(self, row: Record | None) -> tuple[object, ...] | None:
        fields = self._workflow.tables[self.table].fields
        if row is None or any(fields[field].key(row.get(field)) != key for field, key in self._constants.items()):
            return None
        return tuple(row.get(field) for field in self._lookup.fields)

    def may_answer_differently(self, draft: Draft) -> bool:
        """False while a comparison that is common to all cases has given one answer since before the draft."""
        common = self._lookup.common
        if common and self not in draft.answers_changed:
            if common(Scope(draft, draft.now)) == common(Scope(draft.unplanned(), draft.now)):
                return False
            draft.answers_changed |= {self}
        return True

    def readers(self, view: View, key: Key) -> Iterable[str]:
        if any(part != self._constants.get(field, part) for field, part in zip(self._parts, key, strict=True)):
            return ()
        holders = view.find(self.holders, key) if self.holders else view.scan("cases")
        if self._holder == "documents":
            return _citing(view, holders)
        return [holder["id" if self._holder == "cases" else "case_id"] for holder in holders]

    def cases_read(self, view: View, file: CaseFile) -> Iterator[str]:
        holders: Iterable[Record | None] = [file.case]
        if self._holder == "conditions":
            holders = file.conditions.values()
        elif self._holder == "documents":
            holders = (view.get("documents", cited) for row in file.conditions.values() for cited in row["evidence"])
        for key in {key for holder in holders if holder for key in self._keys_of_holder(holder)}:
            yield from (row["id" if self.table == "cases" else "case_id"] for row in view.find(self.rows, key))


@functools.lru_cache(maxsize=64)
def watches_of(workflow: Workflow) -> dict[str, list[Watch]]:
    """By the table that each reads."""
    watches: dict[str, list[Watch]] = {}
    seen = set()
    for owner, expression in workflow.settled_by:
        for lookup in expression.lookups:
            # A `when` is shared by kinds of condition, and needs a watch for each only if it is keyed by the row.
            by_row = any(part.record == "row" for part in lookup.keys.values())
            if (identity := (lookup, id(owner) if by_row else None)) not in seen:
                seen.add(identity)
                watch = LookupWatch(workflow, owner, expression, lookup, f"dependants {len(seen)}")
                watches.setdefault(lookup.table, []).append(watch)
    for path in workflow.link_paths:
        kinds = set(path[-1].needs.kinds())
        tables = {
            "cases": True,
            "conditions": kinds & workflow.conditions.keys(),
            "actions": kinds & workflow.actions.keys(),
        }
        for table in (table for table, is_read in tables.items() if is_read):
            watches.setdefault(table, []).append(LinkWatch(workflow, path, table))
    return watches


@functools.lru_cache(maxsize=64)
def moving_watches(workflow: Workflow) -> tuple[Watch, ...]:
    """Those that read what settling can change."""
    return tuple(watch for watches in watches_of(workflow).values() for watch in watches if watch.can_move)


def dependant_indexes(workflow: Workflow) -> Iterator[Index]:
    if workflow.documents:
        yield CONDITIONS_BY_EVIDENCE
    if workflow.dates_evidence:
        yield documents_by_series(workflow)
    for watch in (watch for watches in watches_of(workflow).values() for watch in watches):
        yield from watch.indexes()


def dependants(workflow: Workflow, view: Draft, table: str, before: Record | None, after: Record) -> Iterator[str]:
    """The cases that must settle again because of one change. It may name a case more than once."""
    for watch, key in changed_keys(workflow, table, before, after):
        if watch.may_answer_differently(view):
            yield from watch.readers(view, key)
    if table == "documents" and before:  # It has been attested, moved or withdrawn.
        yield from (row["case_id"] for row in conditions_citing(workflow, view, after["id"]))
    for version in (before, after) if table == "documents" and workflow.dates_evidence else ():
        if version and (series := reading_of(workflow, version).series):
            yield from _citing_series(workflow, view, series, version["case_id"])


def _citing_series(workflow: Workflow, view: View, series: str, case_id: str | None) -> list[str]:
    """Those whose evidence a document of this series could supersede: its own case, or from the inbox any case."""
    if case_id is None:
        return _citing(view, view.find(documents_by_series(workflow), (series,)))
    conditions = view.case_file(case_id).conditions.values()
    cited = (view.get("documents", each) for row in conditions for each in row["evidence"])
    return [case_id] if any(each and reading_of(workflow, each).series == series for each in cited) else []


def conditions_citing(workflow: Workflow, view: View, document_id: str) -> Sequence[Row]:
    """A workflow with no kinds of document seldom cites one, so it is spared the index."""
    if workflow.documents:
        return view.find(CONDITIONS_BY_EVIDENCE, (document_id,))
    return [row for row in view.scan("conditions") if document_id in row["evidence"]]


def changed_keys(workflow: Workflow, table: str, before: Record | None, after: Record) -> Iterator[tuple[Watch, Key]]:
    """The look-ups whose answer one change may alter."""
    for watch in watches_of(workflow).get(table, ()):
        if watch.seen(before) != watch.seen(after):
            rows = (row for row in (before, after) if row and watch.seen(row) is not None)
            yield from ((watch, key) for key in {key for row in rows for key in watch.rows.keys(row)})


def _citing(view: View, documents: Iterable[Record]) -> list[str]:
    return [row["case_id"] for document in documents for row in view.find(CONDITIONS_BY_EVIDENCE, (document["id"],))]


@functools.lru_cache(maxsize=64)
def documents_by_series(workflow: Workflow) -> Index:
    def keys(document: Record) -> list[Key]:
        series = reading_of(workflow, document).series
        return [(series,)] if series else []

    return Index("documents by series", "documents", keys)
