"""Compiles an action's `requires`, or a condition's `after`."""

from __future__ import annotations

from gatekit.loading.compile.context import Context
from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import RequirementSpec
from gatekit.model.problems import counted
from gatekit.model.requirements import Group, Link


def compile_group(context: Context, place: Place, specs: list[RequirementSpec], at_least: int | None = None) -> Group:
    members: list[str | Link | Group] = []
    for n, spec in enumerate(specs):
        member = _member(context, place / n, spec)
        if (at_least or 1) > 1 and member in members:
            (place / n).report(f"{member} is listed twice, so it would count twice", "Remove one.")
        if member:
            members.append(member)
    return Group(tuple(members), at_least)


def _member(context: Context, place: Place, spec: RequirementSpec) -> str | Link | Group | None:
    keys = {key for key, value in spec if value is not None}
    if spec.name and keys == {"name"}:
        return spec.name if place.known("condition or action", spec.name, context.kinds) else None
    if spec.case and spec.needs and keys == {"case", "needs"}:
        needs = compile_group(context, place / "needs", spec.needs)
        return Link(spec.case, needs) if _is_link(context, place / "case", spec.case) else None
    if keys not in ({"any_of"}, {"all_of"}, {"at_least", "of"}):
        place.report("this is not a requirement", "Write a name, any_of, all_of, at_least with of, or case with needs.")
        return None
    key = max(keys)
    specs, at_least = getattr(spec, key), 1 if key == "any_of" else spec.at_least
    if len(specs) < (at_least or 1):
        place.report(f"the group has {counted(len(specs), 'member')} and needs {at_least or 1}", "Add more.")
    return compile_group(context, place / key, specs, at_least)


def _is_link(context: Context, place: Place, name: str) -> bool:
    fields = context.vocabulary.tables["cases"].fields
    if not place.known("case field", name, context.spec.case.fields) or name not in fields:
        return False
    if fields[name].name != "case":
        place.report(f"a link must be of type case, and {name} is of type {fields[name]}", "Give it 'type: case'.")
    return fields[name].name == "case"
