"""Requirements: what an action's gate, or a condition's `after`, asks for.

The live gate, the graders and the log audit all decide with `unmet`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gatekit.model.problems import listed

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
