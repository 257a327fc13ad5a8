"""The columns of a caseload, which an export writes and an import reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from gatekit.model.problems import Fault, listed, quote, suggest
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow


class Column(NamedTuple):
    holds: str
    """`id`, `owner`, `field`, or `status`, `on` or `until`."""
    name: str | None = None
    """The field, or the kind of condition or action. None is the case."""


ID, OWNER = Column("id"), Column("owner")
_ALSO_ID = ("case id", "case", "case ref", "case reference", "reference", "ref")


def columns_of(workflow: Workflow) -> dict[str, Column]:
    """By heading. One whose name is taken has the workflow's key in front, as in `conditions.status`."""
    columns = {"id": ID, "status": Column("status"), "status.on": Column("on")}

    def add(section: str, name: str, suffixes: dict[str, str]) -> None:
        stem = f"{section}.{name}" if any(name + suffix in columns for suffix in suffixes) else name
        columns.update({stem + suffix: Column(holds, name) for suffix, holds in suffixes.items()})

    for name in workflow.case.fields:
        add("fields", name, {"": "field"})
    for kind in workflow.conditions:
        add("conditions", kind, {"": "status", ".on": "on", ".until": "until"})
    for kind in workflow.actions:
        add("actions", kind, {"": "status", ".on": "on"})
    columns["case.owner" if "owner" in columns else "owner"] = OWNER
    return columns


def not_carried(workflow: Workflow) -> list[str]:
    """The tables whose rows no caseload holds."""
    return ["documents", "notes", "questions", *workflow.spec.tables]


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, text_key(heading[:200])))


class Headings:
    """Matches headings as people type them: in any letter case, with spaces for underscores, or by a title."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow, self._exact = workflow, columns_of(workflow)
        keys = Counter(map(_key, self._exact))
        self._loose = dict.fromkeys(map(_key, _ALSO_ID), ID)
        kinds = {kind: each.title for rows in (workflow.conditions, workflow.actions) for kind, each in rows.items()}
        titles = Counter(map(_key, kinds.values()))
        for column in self._exact.values():
            if column.holds != "field" and column.name and titles[title := _key(kinds[column.name])] == 1:
                self._loose[title + ("" if column.holds == "status" else column.holds)] = column
        self._loose |= {_key(heading): column for heading, column in self._exact.items()}
        self._loose = {key: column for key, column in self._loose.items() if key and keys[key] <= 1}

    def column(self, heading: str) -> Column | None:
        return self._exact.get(heading.strip().lstrip("'")) or self._loose.get(_key(heading))

    def likeness(self, cells: Sequence[str]) -> int:
        found = {self.column(cell) for cell in cells if cell} - {None}
        return len(found) if ID in found or len(found) > 1 else 0

    def faults(self, cells: Sequence[str], ignored: Collection[str]) -> Iterator[Fault]:
        """A column that was passed over in silence could be a misspelt expiry date, so each must be known."""
        places = self.places(cells, ignored)
        if ID not in places.values():
            present = listed([quote(cell) for cell in cells if cell.strip()][:12]) or "no headings"
            yield Fault(f"no column is headed 'id', among {present}", "Head the column of the cases' ids with it.")
            return
        passed_over = self.ignored(cells, ignored)
        for place, cell in enumerate(cells):
            if cell.strip() and place not in places and place not in passed_over:
                yield self._unknown(cell.strip())
        for column, times in Counter(places.values()).items():
            if times > 1:
                same = listed(quote(cells[place]) for place, each in places.items() if each == column)
                yield Fault(f"the headings {same} mean the same column", "Keep one.")
        for heading, column in self._exact.items():
            is_required = column.holds == "field" and not self._workflow.case.fields[column.name or ""].optional
            if is_required and column not in places.values():
                yield Fault(f"no column is headed {quote(heading)}, which every case needs", "Add it.")

    def ignored(self, cells: Sequence[str], ignored: Collection[str]) -> set[int]:
        keys = set(map(text_key, ignored))
        return {place for place, cell in enumerate(cells) if text_key(cell) in keys}

    def places(self, cells: Sequence[str], ignored: Collection[str]) -> dict[int, Column]:
        passed_over = self.ignored(cells, ignored)
        return {n: column for n, cell in enumerate(cells) if n not in passed_over and (column := self.column(cell))}

    def _unknown(self, heading: str) -> Fault:
        advice = f"To pass over it, add --ignore {quote(heading)}."
        for table in not_carried(self._workflow):
            if _key(table).removesuffix("s") == _key(heading.partition(".")[0]).removesuffix("s"):
                return Fault(f"an import cannot carry {table}", f"Add them by calls afterwards. {advice}")
        return Fault(f"unknown column {quote(heading)}", f"{suggest(heading, self._exact)} {advice}")
