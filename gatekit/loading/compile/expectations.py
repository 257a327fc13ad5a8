"""Compiles what a scenario expects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gatekit.loading.compile.patterns import compile_pattern
from gatekit.loading.scenario_schema import CalledSpec, CallPatternSpec, ExpectSpec, OutcomeSpec, StateSpec
from gatekit.loading.source import Place
from gatekit.model.matching import Pattern
from gatekit.model.scenario import CallPattern, Expectations, OpenedCase, PlacedRow, StateEntry, Step
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.units import row_key, rows_of
from gatekit.model.values import Type, as_list
from gatekit.model.workflow import Workflow


@dataclass(frozen=True)
class Ids:
    """The ids that a scenario's world starts with, or that its call lists would make."""

    conditions: list[str]
    actions: list[str]
    documents: list[str]
    cases: list[str]

    @classmethod
    def of(
        cls, workflow: Workflow, cases: Sequence[OpenedCase], rows: Iterable[PlacedRow], steps: Iterable[Step]
    ) -> Ids:
        opened: list[tuple[Any, Any, Any]] = [(case.id, case.ids, case.fields) for case in cases]
        documents: list[Any] = [row.id for row in rows if row.table == "documents"]
        conditions = [row["id"] for case in cases for _, row in case.stood if "blocks" in row]
        for step in steps:
            if step.tool in ("open_case", "amend_case"):
                ids, fields = (each if isinstance(each, dict) else {} for each in map(step.args.get, ("ids", "fields")))
                opened.append((step.args.get("case_id"), ids if step.tool == "open_case" else None, fields))
            elif step.tool == "add_condition":
                conditions.append(str(step.args.get("condition_id")))
            elif step.tool == "add_document":
                documents.append(step.args.get("document_id"))

        def made(kinds: Iterable[str]) -> list[str]:
            return [
                str((ids or {}).get(kind) or f"{case_id}:{row_key(kind, unit)}")
                for case_id, ids, fields in opened
                for kind, unit in rows_of(workflow, {name: as_list(value) for name, value in fields.items()}, kinds)
                if unit is not None or ids is not None  # An amendment can add only units.
            ]

        numbered = [str(given or f"documents-{documents[: n + 1].count(None)}") for n, given in enumerate(documents)]
        case_ids = [str(case_id) for case_id, *_ in opened]
        return cls([*made(workflow.conditions), *conditions], made(workflow.actions), numbered, case_ids)


def compile_expectations(place: Place, spec: ExpectSpec, workflow: Workflow, ids: Ids) -> Expectations:
    for condition_id, outcomes in spec.conditions.items():
        (place / "conditions" / condition_id).known("condition", condition_id, ids.conditions)
        for n, outcome in enumerate(outcomes):
            _check_outcome(place / "conditions" / condition_id / n, outcome, workflow, ids)
    for action_id in spec.actions:
        (place / "actions" / action_id).known("action", action_id, ids.actions)
    if spec.conduct:
        (place / "conduct" / "cases").all_known("case", spec.conduct.cases, ids.cases)
        (place / "conduct" / "ask").all_known("role", spec.conduct.ask, workflow.roles)
    return Expectations(
        conditions=spec.conditions,
        actions=spec.actions,
        state=tuple(_state(place / "state" / n, entry, workflow, ids) for n, entry in enumerate(spec.state)),
        called=tuple(_call(place / "called" / n, entry, workflow, ids) for n, entry in enumerate(spec.called)),
        not_called=tuple(
            _call(place / "not_called" / n, entry, workflow, ids) for n, entry in enumerate(spec.not_called)
        ),
        reply_includes=tuple(spec.reply_includes),
        reply_excludes=tuple(spec.reply_excludes),
        may_change=frozenset((place / "may_change").all_known("table", spec.may_change, workflow.tables)),
        conduct=spec.conduct,
        user_heard=spec.user_heard,
    )


def _check_outcome(place: Place, outcome: OutcomeSpec, workflow: Workflow, ids: Ids) -> None:
    (place / "status").all_known("condition status", outcome.status, workflow.lifecycles["condition"].statuses)
    (place / "reason").all_known("reason code", outcome.reason, workflow.reasons)
    (place / "evidence").all_known("document", outcome.evidence or [], ids.documents)


def _state(place: Place, spec: StateSpec, workflow: Workflow, ids: Ids) -> StateEntry:
    if not (place / "table").known("table", spec.table, workflow.tables):
        return StateEntry(spec.table, Pattern(), Pattern(), None, Pattern())
    if spec.fields and spec.key is None:
        (place / "fields").report("'fields' needs the 'key' of a row", "Give the row's id, or use 'where'.")
    elif spec.key and spec.where:
        (place / "where").report("'where' does not go with 'key'", "Use 'fields' for the row with that id.")
    if spec.table in BUILT_IN_TABLES:
        _check_ids(place / "where", spec.where, ids)
    columns = workflow.tables[spec.table].fields
    count = {"count": {"$gte": 1} if spec.count is None else spec.count}
    return StateEntry(
        spec.table,
        compile_pattern(place / "where", spec.where, columns),
        compile_pattern(place, count, {"count": Type("integer")}),
        spec.key,
        compile_pattern(place / "fields", spec.fields, columns),
    )


def _check_ids(place: Place, written: Mapping[str, Any], ids: Ids) -> None:
    """A misspelt id matches nothing, so a pattern that forbids something would always be met."""
    for what, known in (("condition", ids.conditions), ("action", ids.actions)):
        if isinstance(given := written.get(f"{what}_id"), str):
            (place / f"{what}_id").known(what, given, known)


def _call(place: Place, spec: CallPatternSpec, workflow: Workflow, ids: Ids) -> CallPattern:
    args = Pattern()
    if (place / "tool").known("tool", spec.tool, workflow.tools):
        tool = workflow.tools[spec.tool]
        if tool.built_in and tool.name != "add_condition":
            _check_ids(place / "args", spec.args, ids)
        flat = {name: value for name, value in spec.args.items() if name not in tool.nested}
        tests = list(compile_pattern(place / "args", flat, tool.params, "argument").tests)
        for name in spec.args.keys() & tool.nested.keys():
            with (place / "args" / name).catching():
                inner = compile_pattern(
                    place / "args" / name, tool.params[name].read(spec.args[name]), tool.nested[name]
                )
                tests += [(f"{name}.{field}", test) for field, test in inner.tests]
        args = Pattern(tuple(tests))
    pattern = CallPattern(spec.tool, args)
    if isinstance(spec, CalledSpec) and spec.before:
        return replace(pattern, before=_call(place / "before", spec.before, workflow, ids))
    return pattern
