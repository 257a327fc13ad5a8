"""How rows that were written under one workflow must look under another, and when they cannot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gatekit.core.rows import NO_ITEMS, Row
from gatekit.core.world import View
from gatekit.model.lifecycles import BLOCKED, NOT_APPLICABLE, OPEN, READY
from gatekit.model.problems import Fault
from gatekit.model.tables import BUILT_IN_TABLES, LIFECYCLE_TABLES
from gatekit.model.values import Fields, Type
from gatekit.model.workflow import Workflow

_KEEP_IT = "Keep it in the workflow"


class Reshaper:
    """Each method raises `Fault` where data would be lost. A fault's cause is the same for every row that has it."""

    def __init__(self, old: Workflow, new: Workflow, world: View, at: str) -> None:
        self._old = old
        self._new = new
        self._world = world
        self._at = at

    def row(self, table: str, row: Row) -> Row | None:
        """None if the row goes. The journal still holds all that it said."""
        new = self._new
        if table not in new.tables:
            raise Fault(f"the table {table} is gone, but has rows", f"{_KEEP_IT}.")
        if table == "actions":
            return self._action(row)
        if table == "conditions":
            return self._condition(row)
        if table == "cases":
            self._check_status("case", row)
            return self._fields("case field", row, self._old.case.fields, new.case.fields, may_lack=True)
        if table in BUILT_IN_TABLES:
            return row
        return self._fields(f"{table} field", row, self._old.tables[table].own_fields, new.tables[table].own_fields)

    def additions(self, case_id: str) -> Iterator[tuple[str, Row]]:
        """A row of each new kind."""
        for kind, condition in self._new.conditions.items():
            if kind not in self._old.conditions:
                # Settling imposes it, unless its applies_if is false.
                status = str(NOT_APPLICABLE if condition.applies_if else OPEN)
                blank = {"reason": None, "evidence": NO_ITEMS, "note": None, "since": self._at}
                yield "conditions", self._added(case_id, kind, status=status, **blank)
        for kind in self._new.actions:
            if kind not in self._old.actions:
                yield "actions", self._added(case_id, kind, status=str(BLOCKED))

    def _added(self, case_id: str, kind: str, **values: Any) -> Row:
        row_id = f"{case_id}:{kind}"
        if self._world.holds(LIFECYCLE_TABLES, row_id):
            raise Fault(f"the id that {kind} would have is already in use", "Give the new kind another name.")
        return Row(id=row_id, case_id=case_id, kind=kind, **values)

    def _action(self, row: Row) -> Row | None:
        if row["kind"] in self._new.actions:
            return row
        if row["status"] not in (BLOCKED, READY):
            advice = f"{_KEEP_IT}. With no 'released_by', nobody can release it again."
            raise Fault(f"the action {row['kind']} is gone, but has been released", advice)
        return None

    def _condition(self, row: Row) -> Row | None:
        if row["kind"] is not None and row["kind"] not in self._new.conditions:
            return None
        self._check_status("condition", row)
        if row["status"] == NOT_APPLICABLE and self._new.condition_of(row).applies_if is None:
            return Row(row, status=str(OPEN), since=self._at)  # Settling has no rule left that would impose it.
        return row

    def _check_status(self, lifecycle: str, row: Row) -> None:
        if row["status"] not in self._new.lifecycles[lifecycle].statuses:
            advice = f"{_KEEP_IT}, or first move each to another status."
            raise Fault(f"the {lifecycle} status {row['status']} is gone, but is in use", advice)

    def _fields(self, what: str, row: Row, old: Fields, new: Fields, *, may_lack: bool = False) -> Row:
        """A case may lack a new field: whatever reads it is unknown, and so stays shut, until the case is amended."""
        for name in old:
            if name not in new and row[name] is not None:
                raise Fault(f"the {what} {name} is gone, but has values", f"{_KEEP_IT}, with 'optional: true'.")
        values = {name: value for name, value in row.items() if name in new or name not in old}
        for name, declared in new.items():
            try:
                values[name] = None if row.get(name) is None else self._value(row[name], old[name], declared)
            except Fault:
                cause = f"the {what} {name} has values that its new declaration does not allow"
                raise Fault(cause, "Change those first, or add a new field beside the old one.") from None
            if values[name] is None and not declared.optional and not may_lack:
                raise Fault(f"the {what} {name} is required, but has no value", "Give it 'optional: true'.")
        return Row(values)

    def _value(self, stored: Any, old: Type, new: Type) -> Any:
        if old == new:
            return stored
        if (old.name, new.name) == ("datetime", "date"):
            raise Fault("the time of day would be lost")
        # As it would be written, so that 600 kW becomes 0.6 MW and never 600 MW.
        value = new.read(old.show(stored) if old.unit or new.name in ("text", "reference") else stored)
        if new.name == "case" and not self._world.get("cases", value):
            raise Fault("there is no such case")
        return value
