"""Which of one workflow's names carry on in another."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gatekit.loading.workflow_schema import ActionSpec, ClockSpec, ConditionSpec, FieldSpec
from gatekit.model.workflow import Workflow

Renamable = ConditionSpec | ActionSpec | FieldSpec | ClockSpec
Name = tuple[str, str]
"""A part of a workflow, which is `fields`, `conditions`, `actions` or `clocks`, and a name in it."""


def renames(old: Collection[str], new: Mapping[str, Renamable]) -> dict[str, str]:
    """The new name of each old one that stays. `renamed_from` can stay in a file once it has done its work."""
    names = {name: name for name in old if name in new}
    return names | {
        part.renamed_from: name
        for name, part in new.items()
        if part.renamed_from and part.renamed_from in old and name not in old
    }


def renames_between(old: Workflow, new: Workflow) -> dict[Name, str]:
    """Only the names that change."""
    parts = {
        "fields": renames(old.case.fields, new.spec.case.fields),
        "conditions": renames(old.conditions, new.spec.conditions),
        "actions": renames(old.actions, new.spec.actions),
        "clocks": renames(old.clocks, new.spec.clocks),
    }
    return {(part, was): name for part, names in parts.items() for was, name in names.items() if was != name}
