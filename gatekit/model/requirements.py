"""Requirements: what an action's gate, or a condition's `after`, asks for.

The live gate, the graders and the log audit all decide with `unmet`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import RequirementSpec
from gatekit.model.problems import counted, listed

# Is this condition or action met? The flag says that it stands among alternatives.
IsMet = Callable[[str, bool], bool]


@dataclass(frozen=True, slots=True)
class Group:
    """Kinds of condition and action, and further groups. `at_least` is None when all are needed."""

    members: tuple[str | Group, ...] = ()
    at_least: int | None = None

    def unmet(self, is_met: IsMet, among_alternatives: bool = False) -> list[str]:
        """Every unmet member of every unmet group, in declared order. Empty when this one holds."""
        among_alternatives = among_alternatives or self.at_least is not None
        missing: list[str] = []
        met = 0
        for member in self.members:
            if isinstance(member, str):
                if is_met(member, among_alternatives):
                    met += 1
                else:
                    missing.append(member)
            elif inner := member.unmet(is_met, among_alternatives):
                missing += inner
            else:
                met += 1
        return [] if self.at_least is not None and met >= self.at_least else missing

    def kinds(self) -> Iterator[str]:
        for member in self.members:
            yield from (member,) if isinstance(member, str) else member.kinds()

    @property
    def label(self) -> str:
        if self.at_least is None:
            return "all of"
        return "any of" if self.at_least == 1 else f"at least {self.at_least} of"

    def __bool__(self) -> bool:
        return bool(self.members)

    def __str__(self) -> str:
        members = (m if isinstance(m, str) else f"{m.label} ({m})" for m in self.members)
        return listed(members) if self.at_least is None else ", ".join(members)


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
