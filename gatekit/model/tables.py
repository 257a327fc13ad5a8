"""Tables, and the indexes that keep a look-up as quick among a million rows as among ten."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gatekit.model.text import reference_key
from gatekit.model.values import Fields, Type

Record = Mapping[str, Any]
Key = tuple[Hashable, ...]

LIFECYCLE_TABLES = frozenset({"cases", "conditions", "actions"})
BUILT_IN_TABLES = LIFECYCLE_TABLES | {"documents", "notes", "questions"}
# The engine's own marks on rows. No field's name can start with this sign.
MARK = "#"
CLOCKS_MARK, APPROVED_MARK, STARTED_MARK, DROPPED_MARK = "#clocks", "#approved", "#started", "#dropped"
OWNER_MARK = "#owner"
IMPORTED_MARK = "#imported"
OUTSIDER_MARK = "#outsider"
"""On a document that intake, or a role with limited sight, put in the inbox. There it supersedes nothing."""
TRUTH_MARK = "#truth"
"""On a scenario's document: the reading that the scenario gives it, which no tool shows."""
STOOD_MARK = "#stood"
"""On a scenario's document, until it is placed: what was read in its original, which becomes its reading."""
FILED_MARK = "#filed"
"""Sorts documents into the order in which they were filed. One from the first release lacks it."""
# The columns that settling writes.
MOVING_FIELDS: Mapping[str, tuple[str, ...]] = {
    "cases": ("status",),
    "conditions": ("status", "reason", "note"),
    "actions": ("status",),
}


@dataclass(frozen=True)
class Table:
    name: str
    fields: Fields
    """Every column that a file may name, `id` included."""
    work: bool | None = None
    description: str = ""

    @property
    def own_fields(self) -> Fields:
        return {name: declared for name, declared in self.fields.items() if name != "id"}

    @cached_property
    def case_column(self) -> str | None:
        """The column that says which case a row belongs to, if one does."""
        name = "id" if self.name == "cases" else "case_id"
        return name if name in self.fields and self.fields[name].name == "case" else None


@dataclass(frozen=True, eq=False)
class Index:
    """A way to find rows. `name` identifies it in a store, and a key holds only JSON scalars."""

    name: str
    table: str
    keys: Callable[[Record], Sequence[Key]]
    fields: tuple[str, ...] = ()
    fixed: bool = False
    """A row's keys never change once it is written."""


def index_on(table: str, fields: Fields) -> Index:
    typed = tuple(fields.items())

    def keys(row: Record) -> Sequence[Key]:
        return (tuple([declared.key(row.get(name)) for name, declared in typed]),)

    return Index(f"{table}({','.join(fields)})", table, keys, tuple(fields))


def _by_case(table: str) -> Index:
    return Index(f"{table} by case", table, lambda row: ((row["case_id"],),), ("case_id",), fixed=True)


CASES_BY_REFERENCE = Index("cases by reference", "cases", lambda row: ((reference_key(row["id"]),),), ("id",), True)
DOCUMENTS_BY_CASE = replace(_by_case("documents"), fixed=False)
DOCUMENTS_BY_PLACE = Index(
    "documents by place", "documents", lambda row: [(place,) for place in row.get(FILED_MARK, ())[:1]], fixed=True
)
NOTES_BY_CASE = _by_case("notes")
QUESTIONS_BY_CASE = _by_case("questions")


def is_imported(row: Record) -> bool:
    """Whether a case came by an import, or a condition's or action's status still rests on one."""
    if (mark := row.get(IMPORTED_MARK)) is None:
        return False
    return row["status"] in (mark.get("status", row["status"]), "expired", "halted")


def place_in_filing(document: Record) -> list[int]:
    return list(document.get(FILED_MARK, ()))


def built_in_tables(
    case_fields: Fields,
    statuses: Mapping[str, Iterable[str]],
    kinds: Mapping[str, Iterable[str]],
    reasons: Iterable[str],
    roles: Iterable[str],
    *,
    has_units: bool,
) -> dict[str, Table]:
    def one_of(choices: Iterable[str], optional: bool = False) -> Type:
        return Type("text", optional, one_of=tuple(choices))

    text, maybe_text, case = Type("text"), Type("text", True), Type("case")
    row_id, maybe_id = Type("id"), Type("id", True)
    columns: dict[str, Fields] = {
        "cases": {"id": case, "status": one_of(statuses["case"]), **case_fields},
        "conditions": {
            "id": row_id,
            "case_id": case,
            "kind": one_of(kinds["condition"], True),
            "status": one_of(statuses["condition"]),
            "reason": one_of(reasons, True),
            "evidence": Type("ids", True),
            "note": maybe_text,
        },
        "actions": {
            "id": row_id,
            "case_id": case,
            "kind": one_of(kinds["action"]),
            "status": one_of(statuses["action"]),
        },
        "documents": {"id": row_id, "case_id": Type("case", True), "filename": text, "text": text, "added_by": text},
        "notes": {"id": row_id, "case_id": case, "condition_id": maybe_id, "text": text},
        "questions": {
            "id": row_id,
            "case_id": case,
            "condition_id": maybe_id,
            "to": one_of(roles),
            "text": text,
            "answer": maybe_text,
        },
    }
    for name in ("conditions", "actions") if has_units else ():
        columns[name] = {**columns[name], "unit": maybe_text}
    return {name: Table(name, fields) for name, fields in columns.items()}
