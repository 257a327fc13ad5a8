"""Which of one workflow's names carry on in another."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from gatekit.loading.workflow_schema import ActionSpec, ClockSpec, ConditionSpec, FieldSpec

Renamable = ConditionSpec | ActionSpec | FieldSpec | ClockSpec


def renames(old: Collection[str], new: Mapping[str, Renamable]) -> dict[str, str]:
    """The new name of each old one that stays. `renamed_from` can stay in a file once it has done its work."""
    names = {name: name for name in old if name in new}
    return names | {
        part.renamed_from: name
        for name, part in new.items()
        if part.renamed_from and part.renamed_from in old and name not in old
    }
