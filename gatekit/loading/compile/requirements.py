"""Compiles an action's `requires`, or a condition's `after`."""

from __future__ import annotations

from collections.abc import Collection

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import RequirementSpec
from gatekit.model.problems import counted
from gatekit.model.requirements import Group


def compile_group(
    place: Place, specs: list[RequirementSpec], kinds: Collection[str], at_least: int | None = None
) -> Group:
    members: list[str | Group] = []
    for n, spec in enumerate(specs):
        member = _member(place / n, spec, kinds)
        if (at_least or 1) > 1 and member in members:
            (place / n).report(f"{member} is listed twice, so it would count twice", "Remove one.")
        if member:
            members.append(member)
    return Group(tuple(members), at_least)


def _member(place: Place, spec: RequirementSpec, kinds: Collection[str]) -> str | Group | None:
    keys = {key for key, value in spec if value is not None}
    if spec.name and keys == {"name"}:
        return spec.name if place.known("condition or action", spec.name, kinds) else None
    if keys not in ({"any_of"}, {"all_of"}, {"at_least", "of"}):
        place.report("this is not a requirement", "Write a name, any_of, all_of, or at_least with of.")
        return None
    key = max(keys)
    specs, at_least = getattr(spec, key), 1 if key == "any_of" else spec.at_least
    if len(specs) < (at_least or 1):
        place.report(f"the group has {counted(len(specs), 'member')} and needs {at_least or 1}", "Add more.")
    return compile_group(place / key, specs, kinds, at_least)
