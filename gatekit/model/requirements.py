"""Requirements: what an action's gate, or a condition's `after`, asks for.

`decide` is the only statement of when one is met. The engine, the baselines, the generator and both audits call it,
and differ only in where they learn how each condition and action stands.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType

from gatekit.model.problems import listed


class Standing(Enum):
    """How one condition or action stands. `Workflow.standing` gives it for a status."""

    MET = "met"
    UNMET = "not met"
    NOT_APPLICABLE = "does not apply"
    DOUBTED = "recorded as met, but not to be relied on"


_MET, _NOT_APPLICABLE = Standing.MET, Standing.NOT_APPLICABLE


@dataclass(slots=True)
class Decision:
    unmet: Mapping[str | Link, Standing]
    """Why not: every unmet member of every unmet group, once each and in declared order, with how it stands."""

    @property
    def met(self) -> bool:
        return not self.unmet


_YES = Decision(MappingProxyType({}))


# Given a link, and whether it stands among alternatives. An empty one does not apply.
Follow = Callable[["Link", bool], Standing]


def decide(
    requirement: Group,
    standing_of: Callable[[str], Standing],
    among_alternatives: bool = False,
    follow: Follow | None = None,
) -> Decision:
    """Whether a requirement is met, and why not. `among_alternatives` is for a part of an `any_of` or `at_least`.

    What does not apply asks for nothing. But among alternatives it is unmet: a route that does not apply is not a
    route that has been taken. `follow` says how a link stands, and without it a link is unmet.
    """
    enough = requirement.at_least
    among_alternatives = among_alternatives or enough is not None
    unmet: dict[str | Link, Standing] = {}
    met = 0
    for member in requirement.members:
        if isinstance(member, str):
            standing = standing_of(member)
        elif isinstance(member, Link):
            standing = follow(member, among_alternatives) if follow else Standing.UNMET
        else:
            inner = decide(member, standing_of, among_alternatives, follow)
            unmet |= inner.unmet
            met += inner.met
            continue
        if standing is _MET or (standing is _NOT_APPLICABLE and not among_alternatives):
            met += 1
        else:
            unmet[member] = standing
    return _YES if not unmet or (enough is not None and met >= enough) else Decision(unmet)


@dataclass(frozen=True, slots=True)
class Link:
    """What is needed of the case that a field names."""

    field: str
    needs: Group

    def __str__(self) -> str:
        return f"{self.needs} on the case in {self.field}"


@dataclass(frozen=True, slots=True)
class Group:
    """Kinds of condition and action, links, and further groups. `at_least` is None when all are needed."""

    members: tuple[str | Link | Group, ...] = ()
    at_least: int | None = None

    def kinds(self) -> Iterator[str]:
        """Those of the case's own."""
        return (leaf for leaf in self._leaves() if isinstance(leaf, str))

    def links(self) -> Iterator[Link]:
        return (leaf for leaf in self._leaves() if isinstance(leaf, Link))

    def _leaves(self) -> Iterator[str | Link]:
        for member in self.members:
            yield from member._leaves() if isinstance(member, Group) else (member,)

    @property
    def label(self) -> str:
        if self.at_least is None:
            return "all of"
        return "any of" if self.at_least == 1 else f"at least {self.at_least} of"

    def __bool__(self) -> bool:
        return bool(self.members)

    def __str__(self) -> str:
        members = (f"{m.label} ({m})" if isinstance(m, Group) else str(m) for m in self.members)
        return listed(members) if self.at_least is None else ", ".join(members)


def needs_every_member(group: Group) -> bool:
    """Whether one unmet member leaves the group unmet. Members count alike, so stand-ins will do for them."""
    stand_ins = Group(("unmet", *["met"] * (len(group.members) - 1)), group.at_least)
    return not decide(stand_ins, lambda name: Standing.MET if name == "met" else Standing.UNMET).met


def always_needed(group: Group) -> Iterator[str]:
    """The kinds in a requirement that have no alternative."""
    for member in group.members if needs_every_member(group) else ():
        if not isinstance(member, Link):
            yield from [member] if isinstance(member, str) else always_needed(member)
