"""One call on its way through the engine, and the ways in which a tool plans changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.present import Present
from gatekit.core.rows import NO_ITEMS, Items, Row
from gatekit.core.sight import is_shown, restrict, shown
from gatekit.core.world import World
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import REFERRED_BACK, WAIVED
from gatekit.model.problems import Fault, quote
from gatekit.model.tables import CASES_BY_REFERENCE, DROPPED_MARK, IMPORTED_MARK, LIFECYCLE_TABLES, Record
from gatekit.model.text import reference_key
from gatekit.model.tools import case_parameter
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow

# Works out the result once the call has settled.
Show = Callable[[], Any]
_NO_ARGUMENTS = Row()


class Call:
    """A tool gets this, and no world. All it can do is write a draft, or raise `Fault`."""

    __slots__ = ("_before", "actor", "args", "decided", "draft", "read", "workflow")

    def __init__(self, world: World, workflow: Workflow, now: datetime, actor: Actor) -> None:
        self.workflow = workflow
        self.actor = actor
        self.args: Mapping[str, Any] = _NO_ARGUMENTS
        # For `add_document`, what was read in a file. It is no argument, so no caller can give it.
        self.read: Record | None = None
        at = workflow.calendar.stamp(now)
        # Where the clock can change nothing, reads go straight to the world.
        self._before: Draft | None = Present(world, workflow, now, at) if workflow.moves_unprompted else None
        self.draft = Draft(self._before or world, workflow, now, at)
        # The cases and conditions whose status the call sets, even to what it already was.
        self.decided: set[tuple[str, str]] = set()

    @property
    def before(self) -> Draft:
        """The world as the call found it."""
        if self._before is None:
            self._before = Draft(self.draft.base, self.workflow, self.draft.now, self.draft.at)
        return self._before

    def limit_sight(self) -> None:
        self.draft.sight = restrict(self.before, self.actor)

    def need(self, table: str, row_id: str) -> Row:
        """For a row that the caller names."""
        draft = self.draft
        row = draft.get(table, row_id)
        return row if row and DROPPED_MARK not in row and draft.sight is None else need(draft, table, row_id)

    def row(self, table: str, row_id: str) -> Row:
        """For a row that another row names, and so exists, whoever can see it."""
        row = self.draft.get(table, row_id)
        assert row is not None
        return row

    def need_cases(self, fields: Fields, values: Record) -> None:
        for name, value in values.items():
            if value is not None and fields[name].name == "case":
                self.need("cases", value)

    def create(self, table: str, values: Record, row_id: str | None = None) -> Row:
        if row_id is None:
            row_id = f"{table}-{self.draft.numbered(table) + 1}"
        # `blocked_by` mixes the ids of cases, conditions and actions, so no two may share one.
        elif self.draft.holds(LIFECYCLE_TABLES if table in LIFECYCLE_TABLES else (table,), row_id):
            raise Fault(f"the id {quote(row_id)} is already in use", "Choose another.")
        row = Row({"id": row_id, **values})
        self.draft.plan(table, None, row)
        return row

    def update(self, table: str, row: Row, values: Record) -> Row:
        after = Row(row, **values)
        self.draft.plan(table, row, after)
        return after

    def decide_case(self, case: Row, status: str) -> None:
        self.decided.add(("cases", case["id"]))
        self.update(
            "cases", case, {"status": status, "since": self._since(case, status), **self.workflow.entering(status)}
        )

    def decide_condition(
        self, row: Row, status: str, cited: list[str], reason: str | None, note: str | None, *, decides: bool = True
    ) -> None:
        """Without `decides`, the call only annotates the decision that stands."""
        for document_id in cited:
            if document_id not in row["evidence"]:
                self.need("documents", document_id)
        if status == REFERRED_BACK and reason is None:
            raise Fault("referring back needs a reason", f"Give one of: {', '.join(self.workflow.reasons)}.")
        if status == WAIVED and not (note and note.strip()):
            raise Fault("waiving needs a note", "Say why the condition is waived.")
        after = {**row, "status": status, "reason": reason, "note": note}
        if cited != row["evidence"] and set(cited) != set(
            row["evidence"]
        ):  # The same documents in another order are no change.
            after["evidence"] = Items(cited)
        after["since"] = self._since(row, status)
        if decides:
            self.decided.add(("conditions", row["id"]))
            after.pop("unwarranted", None)
            after.pop(IMPORTED_MARK, None)
        if decides and status == REFERRED_BACK and cited:
            earlier = row.get("rejected", NO_ITEMS)
            rejections = (Row(role=self.actor.role, document=document_id) for document_id in cited)
            after["rejected"] = Items([*earlier, *(each for each in rejections if each not in earlier)])
        self.draft.plan("conditions", row, Row(after))

    def _since(self, row: Row, status: str) -> Any:
        return row["since"] if row["status"] == status else self.draft.at

    def scope(self, view: Draft, params: Fields, row: Record | None = None) -> Scope:
        """For an expression about this call. `case` is the one that its arguments point to."""
        name = case_parameter(params) or ""
        case_id, named = self.args.get(name), None
        if name in ("condition_id", "action_id", "subject_id"):
            named = shown(view, "actions" if name == "action_id" else "conditions", str(case_id))
            case_id = named["case_id"] if named else case_id if name == "subject_id" else None
        case = shown(view, "cases", case_id) if isinstance(case_id, str) else None
        return Scope(view, view.now, case, row=row, args=self.args, actor=self.actor, condition=named)


def need(view: Draft, table: str, row_id: str) -> Row:
    """The row, or a `Fault` that helps to find it."""
    row = shown(view, table, row_id)
    if row is None:
        alike = view.find(CASES_BY_REFERENCE, (reference_key(row_id),)) if table == "cases" else ()
        alike = [each for each in alike if is_shown(view, table, each)]
        advice = f"Did you mean {alike[0]['id']!r}?" if alike else "Give the id exactly as it was shown."
        if table in ("conditions", "actions"):
            is_kind = row_id in view.workflow.requirements
            advice = f"That is a kind. Its id is like <case>:{row_id}." if is_kind else "get_case lists the ids."
            if (kind := row_id.rpartition(":")[2]) in view.workflow.per:
                advice = f"That kind has a row for each unit. Its id is like <case>:{kind}:<unit>."
        raise Fault(f"{table} has no row with the id {quote(row_id)}", advice)
    if DROPPED_MARK in row:
        raise Fault(f"{quote(row_id)} belongs to a unit that has been dropped", "get_case lists the ids.")
    return row
