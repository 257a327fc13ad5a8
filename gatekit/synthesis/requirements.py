"""What it would take to meet a requirement, found by asking `decide`."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.model.requirements import Group, Standing, decide


def needs_every_member(group: Group) -> bool:
    """Whether one unmet member leaves the group unmet. Members count alike, so stand-ins will do for them."""
    stand_ins = Group(("unmet", *["met"] * (len(group.members) - 1)), group.at_least)
    return not decide(stand_ins, lambda name: Standing.MET if name == "met" else Standing.UNMET).met


def always_needed(group: Group) -> Iterator[str]:
    """The kinds in a requirement that have no alternative."""
    for member in group.members if needs_every_member(group) else ():
        yield from [member] if isinstance(member, str) else always_needed(member)
