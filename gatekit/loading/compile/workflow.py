"""Compiles a whole workflow."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from gatekit.loading.compile.calendar import Holidays, compile_calendar
from gatekit.loading.compile.clocks import compile_clocks
from gatekit.loading.compile.conditions import (
    compile_action,
    compile_added_condition,
    compile_condition,
    compile_likeness,
)
from gatekit.loading.compile.context import Context
from gatekit.loading.compile.fields import compile_documents, compile_fields, compile_tables, is_free
from gatekit.loading.compile.letters import check_letters
from gatekit.loading.compile.lifecycles import check_settles, compile_before_approval, compile_lifecycle, statuses_of
from gatekit.loading.compile.log import check_log
from gatekit.loading.compile.rules import compile_rule, compile_unenforced
from gatekit.loading.compile.sees import compile_sees
from gatekit.loading.compile.tools import compile_tool
from gatekit.loading.compile.usually import compile_usually
from gatekit.loading.schema import FORMAT_VERSION, check_version, validate
from gatekit.loading.source import Place, Source
from gatekit.loading.workflow_schema import ActionSpec, ClockSpec, ConditionSpec, FieldSpec, WorkflowSpec
from gatekit.model.builtin_tools import BUILT_IN_TOOLS, built_in_params, built_in_tools
from gatekit.model.dates import Calendar
from gatekit.model.dependencies import cycles
from gatekit.model.expressions import Vocabulary
from gatekit.model.lifecycles import STATUSES
from gatekit.model.requirements import Group
from gatekit.model.tables import built_in_tables
from gatekit.model.values import Fields
from gatekit.model.workflow import BUILT_IN_REASONS, BUILT_IN_RULES, Case, Workflow


def compile_workflow(source: Source, holidays: Holidays | None = None) -> Workflow:
    """Raises `LoadError` with every problem in the file. `holidays` are those that were stored with it."""
    check_version(source, "workflow")
    spec = validate(source, WorkflowSpec, {"gatekit": str(FORMAT_VERSION), "workflow": source.path.stem})
    top = source.top
    calendar, holidays = compile_calendar(top, spec, holidays)
    case_fields = compile_fields(top / "case" / "fields", spec.case.fields, calendar, ("id", "status", "since"))
    reasons = _reasons(spec)
    context = Context(top, spec, _vocabulary(top, spec, calendar, case_fields, reasons))
    vocabulary = context.vocabulary

    compile_clocks(context)
    lifecycles = {name: compile_lifecycle(context, name) for name in STATUSES}
    decided_by = context.roles(top / "case" / "decided_by", spec.case.decided_by)
    case = Case(
        fields=case_fields,
        decided_by=decided_by,
        by_call=lifecycles["case"].by_call(decided_by),
        lifecycle=lifecycles["case"],
        before_approval=compile_before_approval(context, lifecycles["case"]),
        clocks=tuple(clock for clock in vocabulary.clocks.values() if clock.kinds is None),
        imported_by=context.roles(top / "case" / "imported_by", spec.case.imported_by),
    )
    check_settles(context, case.lifecycle)
    documents = compile_documents(top / "documents", spec.documents, calendar, vocabulary.roles)
    context.evidence_fields.update(
        (kind, documents[each.evidence.document].fields)
        for kind, each in spec.conditions.items()
        if each.evidence and each.evidence.document in documents
    )
    conditions = {
        kind: compile_condition(context, kind, lifecycles["condition"], documents) for kind in spec.conditions
    }
    added = compile_added_condition(context, lifecycles["condition"], decided_by)
    actions = {kind: compile_action(context, kind, lifecycles["action"]) for kind in spec.actions}

    built_in = {
        name: params for name, params in vocabulary.params.items() if name in BUILT_IN_TOOLS or name not in spec.tools
    }
    tools = built_in_tools(
        built_in, spec.roles, case, [*conditions.values(), added], [*actions.values()], [*documents.values()]
    )
    tools |= {name: compile_tool(context, name) for name in spec.tools if name not in BUILT_IN_TOOLS}
    rules = tuple(rule for name in spec.rules for rule in compile_rule(context, name))
    workflow = Workflow(
        name=spec.workflow,
        title=spec.title or spec.workflow,
        policy=spec.policy,
        path=source.path,
        text=source.text,
        spec=spec,
        calendar=calendar,
        roles=vocabulary.roles,
        reasons=reasons,
        lifecycles=lifecycles,
        cleared=lifecycles["condition"].cleared,
        case=case,
        documents=documents,
        conditions=conditions,
        added_condition=added,
        added_like=functools.cache(lambda kind: compile_likeness(added, conditions[kind], lifecycles["condition"])),
        clocks=vocabulary.clocks,
        holidays=holidays,
        actions=actions,
        tables=vocabulary.tables,
        tools=tools,
        rules=rules,
        sees=compile_sees(context),
        unenforced=compile_unenforced(top / "unenforced", spec.unenforced, [*BUILT_IN_RULES, *spec.rules], tools),
        indexes=tuple(vocabulary.indexes.values()),
        call_indexes=tuple(vocabulary.call_indexes.values()),
        usually=compile_usually(context, conditions),
    )
    _check_cycles(top, workflow)
    _check_renames(top, spec)
    check_log(top / "log", workflow)
    check_letters(top / "letters", workflow)
    source.raise_problems()
    return workflow


def _reasons(spec: WorkflowSpec) -> dict[str, str]:
    own = {code: meaning or BUILT_IN_REASONS.get(code, "") for code, meaning in spec.reasons.items()}
    return own | {code: meaning for code, meaning in BUILT_IN_REASONS.items() if code not in own}


def _vocabulary(
    top: Place, spec: WorkflowSpec, calendar: Calendar, case_fields: Fields, reasons: dict[str, str]
) -> Vocabulary:
    statuses = {name: statuses_of(spec, name) for name in STATUSES}
    kinds = {"condition": list(spec.conditions), "action": list(spec.actions)}
    unit_lists = [each.per for each in spec.conditions.values() if each.per]
    unit_lists += [each.per for each in spec.actions.values() if each.per]
    tables = built_in_tables(case_fields, statuses, kinds, reasons, spec.roles, has_units=bool(unit_lists))
    tables |= compile_tables(top / "tables", spec.tables, calendar)
    params = built_in_params(tables, calendar, [*spec.clocks], [*dict.fromkeys(unit_lists)], [*spec.documents])
    for name, tool in spec.tools.items():
        if is_free(top / "tools" / name, name, BUILT_IN_TOOLS, "tool"):
            params[name] = compile_fields(top / "tools" / name / "params", tool.params, calendar)
    return Vocabulary(calendar, tuple(dict.fromkeys(spec.roles)), tables, params)


def _check_renames(top: Place, spec: WorkflowSpec) -> None:
    sections: list[tuple[Place, Mapping[str, ConditionSpec | ActionSpec | FieldSpec | ClockSpec]]] = [
        (top / "clocks", spec.clocks),
        (top / "conditions", spec.conditions),
        (top / "actions", spec.actions),
        (top / "case" / "fields", spec.case.fields),
        *((top / "tables" / name / "fields", table.fields) for name, table in spec.tables.items()),
    ]
    for place, parts in sections:
        taken = set(parts)
        for name, old in ((name, part.renamed_from) for name, part in parts.items() if part.renamed_from):
            if old in taken:
                (place / name / "renamed_from").report(
                    f"the name {old!r} is still in use", "Rename one thing to one other."
                )
            taken.add(old)


def _check_cycles(top: Place, workflow: Workflow) -> None:
    # A check that reads another condition's evidence waits for that condition as well.
    waits = dict(workflow.requirements)
    for kind, condition in workflow.conditions.items():
        if condition.evidence and condition.evidence.relies_on:
            waits[kind] = Group((condition.after, *sorted(condition.evidence.relies_on)))
    for cycle in cycles(waits):
        first = cycle[0]
        place = (
            top / "actions" / first / "requires" if first in workflow.actions else top / "conditions" / first / "after"
        )
        cause = f"a cycle, in which each waits for the next: {' -> '.join(cycle)}"
        place.report(cause, "Remove one link from 'requires', 'after' or a check.")
