"""How rows that were written under one workflow must look under another, and when they cannot."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from gatekit.core import gate
from gatekit.core.cases import new_row
from gatekit.core.rows import Items, Row
from gatekit.core.world import View
from gatekit.live.migration.past import Past
from gatekit.live.migration.renaming import renames
from gatekit.model.lifecycles import COMPLETED, HALTED, NOT_APPLICABLE, OPEN, RELEASED
from gatekit.model.problems import Fault
from gatekit.model.tables import BUILT_IN_TABLES, DROPPED_MARK, LIFECYCLE_TABLES
from gatekit.model.units import check_units, find_unit, row_key, rows_of, units_of
from gatekit.model.values import Fields, Type
from gatekit.model.workflow import Workflow

_KEEP_IT = "Keep it in the workflow"


class Reshaper:
    """Each method raises `Fault` where data would be lost. A fault's cause is the same for every row that has it."""

    def __init__(self, old: Workflow, new: Workflow, world: View, past: Past, at: str) -> None:
        self._old = old
        self._new = new
        self._world = world
        self._past = past
        self._at = at
        self._kinds = {
            "conditions": renames(old.conditions, new.spec.conditions),
            "actions": renames(old.actions, new.spec.actions),
        }
        self._case_fields = renames(old.case.fields, new.spec.case.fields)
        self.new_ids: dict[str, str] = {}
        """For each condition and action that a renaming has given another id."""
        self.decisions_dropped = 0
        self._regrouped: set[str] = set()
        """The actions that go while their kind stays."""

    def row(self, table: str, row: Row) -> Row | None:
        """None if the row goes. The journal still holds all that it said. Give it the tables in `in_order`."""
        old, new = self._old, self._new
        if table not in new.tables:
            raise Fault(f"the table {table} is gone, but has rows", f"{_KEEP_IT}.")
        if table == "cases":
            return self._case(row)
        if table in LIFECYCLE_TABLES:
            return self._action(row) if table == "actions" else self._condition(row)
        if table == "documents":
            return self._attested(row) if "attested" in row else row
        if table in BUILT_IN_TABLES:
            renamed = self.new_ids.get(row.get("condition_id", ""))
            return Row(row, condition_id=renamed) if renamed else row
        names = renames(old.tables[table].own_fields, new.spec.tables[table].fields)
        after = self._fields(f"{table} field", row, old.tables[table].own_fields, new.tables[table].own_fields, names)
        self._check_unit(table, after)
        return after

    def in_order(self) -> list[str]:
        """The old tables, each after those whose rows it names."""
        return [*dict.fromkeys(["cases", "actions", "conditions", *self._old.tables])]

    def additions(self, case: Row, has: Collection[str]) -> Iterator[tuple[str, Row]]:
        """A row for each kind and unit that the case lacks. `has` holds the keys of its rows."""
        new = self._new
        for table, kinds in (("conditions", new.conditions), ("actions", new.actions)):
            for kind, unit in rows_of(new, case, kinds):
                if (key := row_key(kind, unit)) not in has:
                    values = new_row(table, case["id"], kind, self._at) | ({} if unit is None else {"unit": unit})
                    if table == "conditions" and new.conditions[kind].applies_if:
                        values["status"] = NOT_APPLICABLE.text  # Settling imposes it, unless its applies_if is false.
                    yield table, Row(id=self._free(f"{case['id']}:{key}", kind), **values)

    def _free(self, row_id: str, kind: str) -> str:
        if self._world.holds(LIFECYCLE_TABLES, row_id):
            raise Fault(f"the id that {kind} would have is already in use", "Give the new kind another name.")
        return row_id

    def _case(self, row: Row) -> Row:
        old, new = self._old, self._new
        self._check_status("case", row)
        after = self._fields("case field", row, old.case.fields, new.case.fields, self._case_fields, may_lack=True)
        for field in {field for field in new.per.values() if after[field] is not None}:
            try:
                check_units(new, field, after[field])
            except Fault:
                raise Fault(f"the case field {field} has values that cannot be units", "Amend those first.") from None
        return self._past.marked("cases", row, after, after)

    def _of_its_kind(self, table: str, row: Row) -> Row | None:
        """Under its kind's new name. None if the kind is gone, or no longer has a row like this."""
        old, new, kind = self._old, self._new, self._kinds[table].get(row["kind"])
        per = old.per.get(row["kind"])
        if kind is None or new.per.get(kind) != (per and self._case_fields.get(per, "")):
            return None
        if per and DROPPED_MARK not in row and row["unit"] not in units_of(self._case_of(row), new.per[kind]):
            return None
        if kind == row["kind"] or row["id"] != f"{row['case_id']}:{row_key(row['kind'], row.get('unit'))}":
            return Row(row, kind=kind)
        self.new_ids[row["id"]] = self._free(f"{row['case_id']}:{row_key(kind, row.get('unit'))}", kind)
        return Row(row, kind=kind, id=self.new_ids[row["id"]])

    def _case_of(self, row: Row) -> Row:
        case = self._world.get("cases", row["case_id"])
        assert case is not None
        return case

    def _action(self, row: Row) -> Row | None:
        after = self._of_its_kind("actions", row)
        if after is None and row["status"] in (RELEASED, HALTED, COMPLETED):
            advice = f"{_KEEP_IT} with the same 'per', or name it in 'renamed_from'."
            advice += " With no 'released_by', nobody can release it again."
            raise Fault(f"the action {row['kind']} is gone, but has been released", advice)
        if after is None and row["kind"] in self._kinds["actions"]:
            self._regrouped.add(row["id"])
        return after

    def _condition(self, row: Row) -> Row | None:
        after = self._added_condition(row) if row["kind"] is None else self._of_its_kind("conditions", row)
        if DROPPED_MARK in row:
            return after
        if after is None:
            self.decisions_dropped += row["status"] not in (OPEN, NOT_APPLICABLE)
            return None
        self._check_status("condition", row)
        if row["status"] == NOT_APPLICABLE and self._new.condition_of(after).applies_if is None:
            after = Row(after, status=OPEN.text, since=self._at)  # Settling has no rule left that would impose it.
        return self._past.marked("conditions", row, after, self._case_of(row))

    def _added_condition(self, row: Row) -> Row:
        blocks = [self.new_ids.get(action_id, action_id) for action_id in row["blocks"]]
        if not self._regrouped.isdisjoint(row["blocks"]):
            raise Fault("an added condition blocks an action whose 'per' has changed", f"{_KEEP_IT} as it was.")
        after = Row(row, blocks=Items(blocks))
        if "like" not in row:
            return after
        if row["like"] not in self._kinds["conditions"]:
            raise Fault(f"the condition {row['like']} is gone, but an added condition is like it", f"{_KEEP_IT}.")
        return Row(after, like=self._kinds["conditions"][row["like"]])

    def _attested(self, row: Row) -> Row:
        """An attested fact is converted as a field is. One that cannot be is no longer attested."""
        attested = row["attested"]
        kinds = (each.documents.get(attested["kind"]) for each in (self._old, self._new))
        old, new = (kind.fields if kind else {} for kind in kinds)
        facts = {}
        for name, value in ((name, value) for name, value in attested["facts"].items() if name in old and name in new):
            with contextlib.suppress(Fault):
                facts[name] = None if value is None else self._value(value, old[name], new[name])
        return Row(row, attested=Row(attested, facts=Row(facts)))

    def _check_unit(self, table: str, row: Row) -> None:
        for start in gate.work_in(self._new, table, row):
            field = self._new.per.get(start.kind)
            if field and find_unit(self._new, self._case_of(row), field, start.unit) is None:
                cause = f"{table} has work for {start.kind} that names none of its case's {field}"
                raise Fault(cause, "Migrate to a workflow with the new fields first, and fill them in.")

    def _check_status(self, lifecycle: str, row: Row) -> None:
        if row["status"] not in self._new.lifecycles[lifecycle].statuses:
            advice = f"{_KEEP_IT}, or first move each to another status."
            raise Fault(f"the {lifecycle} status {row['status']} is gone, but is in use", advice)

    def _fields(
        self, what: str, row: Row, old: Fields, new: Fields, names: Mapping[str, str], *, may_lack: bool = False
    ) -> Row:
        """A case may lack a new field: whatever reads it is unknown, and so stays shut, until the case is amended."""
        for name in old:
            if name not in names and row[name] is not None:
                advice = f"{_KEEP_IT}, with 'optional: true', or name it in 'renamed_from'."
                raise Fault(f"the {what} {name} is gone, but has values", advice)
        values = {names.get(name, name): value for name, value in row.items() if name in names or name not in old}
        types = {names[name]: declared for name, declared in old.items() if name in names}
        for name, declared in new.items():
            try:
                values[name] = None if values.get(name) is None else self._value(values[name], types[name], declared)
            except Fault:
                cause = f"the {what} {name} has values that its new declaration does not allow"
                raise Fault(cause, "Change those first, or add a new field beside the old one.") from None
            if values[name] is None and not declared.optional and not may_lack:
                raise Fault(f"the {what} {name} is required, but has no value", "Give it 'optional: true'.")
        return Row(values)

    def _value(self, stored: Any, old: Type, new: Type) -> Any:
        if old == new:
            return stored
        if new.of:
            return Items(self._value(item, old.of or old, new.of) for item in (stored if old.of else [stored]))
        if (old.name, new.name) == ("datetime", "date"):
            raise Fault("the time of day would be lost")
        # As it would be written, so that 600 kW becomes 0.6 MW and never 600 MW.
        value = new.read(old.show(stored) if old.unit or new.name in ("text", "reference") else stored)
        if new.name == "case" and not self._world.get("cases", value):
            raise Fault("there is no such case")
        return value
