"""What an expression may name when it is compiled, and what those names hold when it runs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple, Protocol

from gatekit.model.dates import Calendar
from gatekit.model.tables import FILED_MARK, Index, Key, Record, Table, index_on
from gatekit.model.values import Fields, Type

if TYPE_CHECKING:
    from gatekit.model.clocks import Clock


class Actor(NamedTuple):
    id: str
    role: str


class Readable(Protocol):
    """The part of the world that an expression can see."""

    def get(self, table: str, row_id: str) -> Record | None: ...
    def find(self, index: Index, key: Key) -> Sequence[Record]: ...
    def count(self, index: Index, key: Key) -> int: ...
    def has_called(self, index: Index, actor: str, key: Key) -> bool: ...


class Rows:
    """A small world for expressions to read: just these rows, by table. Documents are in the order filed."""

    def __init__(self, **tables: Sequence[Record]) -> None:
        filed = [{**row, FILED_MARK: [n]} for n, row in enumerate(tables.get("documents", ()))]
        self._tables: Mapping[str, Sequence[Record]] = {**tables, "documents": filed}

    def get(self, table: str, row_id: str) -> Record | None:
        return next((row for row in self._tables.get(table, ()) if row["id"] == row_id), None)

    def find(self, index: Index, key: Key) -> Sequence[Record]:
        return [row for row in self._tables.get(index.table, ()) if key in index.keys(row)]

    def count(self, index: Index, key: Key) -> int:
        return len(self.find(index, key))

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return False


@dataclass(slots=True)
class Scope:
    world: Readable
    now: datetime
    case: Record | None = None
    doc: Record | None = None
    row: Record | None = None
    args: Record | None = None
    actor: Actor | None = None
    since: str | None = None
    condition: Record | None = None
    """The condition that the expression is about. Its unit and its own clocks are read from this."""
    relied_on: Mapping[str, Sequence[Record]] | None = None
    """For kinds of condition, the facts of each document on which it is satisfied. An expression reads the first."""


@dataclass
class Vocabulary:
    """What all of a workflow's expressions share. It collects the indexes that they need."""

    calendar: Calendar
    roles: tuple[str, ...]
    tables: Mapping[str, Table]
    params: Mapping[str, Fields]
    indexes: dict[str, Index] = field(default_factory=dict)
    call_indexes: dict[str, Index] = field(default_factory=dict)
    clocks: dict[str, Clock] = field(default_factory=dict)

    def index(self, table: str, names: Iterable[str]) -> Index:
        made = index_on(table, {name: self.tables[table].fields[name] for name in sorted(names)})
        return self.indexes.setdefault(made.name, made)

    def call_index(self, tool: str, names: Iterable[str]) -> Index:
        """An index of successful calls: its table is the tool, and its rows are the arguments."""
        made = index_on(tool, {name: self.params[tool][name] for name in sorted(names)})
        return self.call_indexes.setdefault(made.name, made)

    def names(
        self,
        *,
        case: bool = False,
        doc: Fields | None = None,
        row: Fields | None = None,
        args: Fields | None = None,
        actor: bool = False,
        since: bool = False,
        condition: bool = False,
        unit: Type | None = None,
        evidence: Mapping[str, Fields] | None = None,
    ) -> Names:
        records = {
            "case": self.tables["cases"].fields if case else None,
            "doc": doc,
            "row": row,
            "args": args,
            "actor": {"id": Type("text"), "role": Type("text", one_of=self.roles)} if actor else None,
        }
        given = {name: fields for name, fields in records.items() if fields is not None}
        return Names(self, given, since, condition, unit, evidence)


@dataclass(frozen=True)
class Names:
    """The names that mean something where one expression stands."""

    vocabulary: Vocabulary
    records: Mapping[str, Fields]
    since: bool
    condition: bool = False
    """Whether it can be about one condition, and so can read that condition's clocks."""
    unit: Type | None = None
    evidence: Mapping[str, Fields] | None = None
    """In a check, the facts that each kind of condition can rest on."""
