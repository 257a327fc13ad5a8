"""One action's gate in one case, over that case's parts and those of the cases that it is linked to.

The engine's gate decides it. This file only turns statuses into the bits that `analysis` orders, and back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from gatekit.audit.logs.replay.files import Files
from gatekit.audit.logs.replay.steps import CASE, DROPPED, LISTED, Part, part_of
from gatekit.core import gate
from gatekit.core.rows import Row
from gatekit.core.world import CaseFile
from gatekit.model.lifecycles import APPROVED, BLOCKED, CLOSED, COMPLETED, NOT_APPLICABLE, OPEN, SATISFIED, SUBMITTED
from gatekit.model.requirements import Group
from gatekit.model.units import row_key
from gatekit.model.workflow import Workflow

# The statuses that a gate tells apart, each at least as good for it as the last. Any other is as good as the first.
# A part has a bit for each but the first, so a gate never closes because more bits are set.
RANKS: Mapping[str, tuple[str, ...]] = {
    "cases": (SUBMITTED, CLOSED, APPROVED),
    "conditions": (OPEN, NOT_APPLICABLE, SATISFIED),
    "actions": (BLOCKED, COMPLETED),
    "units": (LISTED, DROPPED),
}

Links = tuple[tuple[str, str, str | None], ...]
"""Each case and link field that a gate passes through, with the case that it leads to."""


def links_of(case: str, requirement: Group, leads_to: Callable[[str, str], str | None]) -> Links:
    found: list[tuple[str, str, str | None]] = []
    for link in requirement.links():
        found.append((case, link.field, other := leads_to(case, link.field)))
        found += links_of(other, link.needs, leads_to) if other else ()
    return tuple(found)


@dataclass
class _Needs:
    """What a gate reads of one case."""

    kinds: dict[str, None] = field(default_factory=dict)
    units: dict[str, dict[str, None]] = field(default_factory=dict)
    links: dict[str, str | None] = field(default_factory=dict)


class CaseGate:
    def __init__(
        self, workflow: Workflow, case: str, action: Part, links: Links, units_of: Callable[[str, str], list[str]]
    ) -> None:
        self.action = action.kind
        self._workflow, self._case, self._units_of = workflow, case, units_of
        self._row = Row(id=action.id_in(case), case_id=case, kind=action.kind, unit=action.unit)
        self._leads_to = {(source, name): other for source, name, other in links}
        self._cases: dict[str, _Needs] = {}
        self._add_needs(case, workflow.actions[action.kind].requires, action)
        self.places: dict[tuple[str, Part], int] = {}
        """Where each part's bits begin."""
        self._parts: dict[str, tuple[str, Part]] = {}
        width = 0
        for each, part in self._parts_needed(action):
            self.places[each, part], width = width, width + len(RANKS[part.table]) - 1
            self._parts[self._id(each, part)] = each, part
        self.needs = (1 << width) - 1
        self._decided: dict[int, tuple[str, ...]] = {}

    def effect(self, case: str, part: Part, status: str) -> tuple[int, int]:
        """The bits that a part sets by taking a status, and those that it unsets."""
        ranks, place = RANKS[part.table], self.places[case, part]
        if part.table == "conditions" and status not in ranks and status in self._workflow.cleared:
            status = SATISFIED
        reached = (1 << (ranks.index(status) if status in ranks else 0)) - 1
        return reached << place, (((1 << len(ranks) - 1) - 1) ^ reached) << place

    def blocked_by(self, met: int) -> tuple[str, ...]:
        if met not in self._decided:
            files = Files.of(*(self._file(case, needs, met) for case, needs in self._cases.items()))
            self._decided[met] = tuple(gate.blocked_by(self._workflow, files, self._row))
        return self._decided[met]

    def bits_of(self, kinds: Iterable[str]) -> int:
        """Of what can take these out of the way: their own clearing, or the dropping of their units."""
        bits = 0
        for case, part in map(self.named, kinds):
            listed = Part("units", self._workflow.per.get(part.kind, ""), part.unit)
            for each in (each for each in (part, listed) if (case, each) in self.places):
                bits |= self.effect(case, each, RANKS[each.table][-1])[0]
        return bits

    def named(self, row_id: str) -> tuple[str, Part]:
        return self._parts[row_id]

    def _id(self, case: str, part: Part) -> str:
        # A log's ids may hold colons, so the usual id of a row could be that of another case.
        return case if part == CASE else f"\0{self.places[case, part]}"

    def _add_needs(self, case: str, requirement: Group, waiting: Part | None) -> None:
        needs, per = self._cases.setdefault(case, _Needs()), self._workflow.per
        for kind in requirement.kinds():
            needs.kinds[kind] = None
            if name := per.get(kind):
                own = waiting and waiting.unit if waiting and per.get(waiting.kind) == name else None
                needs.units.setdefault(name, {}).update(dict.fromkeys([own] if own else self._units_of(case, name)))
        for link in requirement.links():
            needs.links[link.field] = other = self._leads_to[case, link.field]
            if other:
                self._add_needs(other, link.needs, None)

    def _parts_needed(self, action: Part) -> Iterator[tuple[str, Part]]:
        own = (self._case, self._workflow.per.get(action.kind), action.unit)
        for case, needs in self._cases.items():
            yield from ((case, part) for part in (CASE, *self._rows(needs)))
            for name, units in needs.units.items():
                yield from ((case, Part("units", name, unit)) for unit in units if (case, name, unit) != own)

    def _rows(self, needs: _Needs) -> Iterator[Part]:
        for kind in needs.kinds:
            name = self._workflow.per.get(kind)
            for unit in needs.units[name] if name else [None]:
                yield part_of(self._workflow, kind, unit)

    def _file(self, case: str, needs: _Needs, met: int) -> CaseFile:
        def status(part: Part) -> str:
            ranks, place = RANKS[part.table], self.places.get((case, part))
            return ranks[0 if place is None else (met >> place & (1 << len(ranks) - 1) - 1).bit_length()]

        lists = {
            name: [unit for unit in units if status(Part("units", name, unit)) == LISTED]
            for name, units in needs.units.items()
        }
        file = CaseFile(Row({**lists, **needs.links}, id=case, status=status(CASE)), {}, {})
        for part in self._rows(needs):
            rows = file.actions if part.table == "actions" else file.conditions
            rows[row_key(part.kind, part.unit)] = Row(id=self._id(case, part), case_id=case, status=status(part))
        return file
