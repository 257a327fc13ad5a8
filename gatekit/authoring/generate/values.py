"""One wrong value in a document that otherwise passes. Each is tried on the workflow's own checks."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from gatekit.authoring.generate.documents import SampleDocument, other_units
from gatekit.authoring.generate.references import next_door, transposed
from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.model.expressions import Scope
from gatekit.model.matching import ORDERED_TYPES
from gatekit.model.numbers import as_number, conversion, exact, units_like
from gatekit.model.problems import Fault
from gatekit.model.units import units_of
from gatekit.model.workflow import Evidence
from gatekit.synthesis.relations import unmet_by
from gatekit.synthesis.samples import condition_needing, evidence_goal, evidence_goals
from gatekit.synthesis.solver import Slot, candidates, has_too_many_places, slots, solve

# The document that passes, and the one that does not.
Twins = tuple[SampleDocument, SampleDocument]

NEIGHBOURING_UNIT = "neighbouring-unit"

_UNLIKELY_UNITS = ("mW", "mWh", "mWp", "mVA", "mvar", "mHz")
_DRAFT = re.compile(r"draft|provisional|preliminary|interim|for (comment|review)", re.IGNORECASE)
_FAILED = re.compile(r"fail|reject|refus|\bun\w+|\bnot\b", re.IGNORECASE)


class NearMissMaker:
    """Makes a document fail one goal: a check, `valid_until` or `dated_by`, numbered as in `evidence_goals`."""

    def __init__(self, setting: Setting, evidence: Evidence, number: int) -> None:
        self._setting, self._evidence, self._number = setting, evidence, number
        self._goals = evidence_goals(setting.workflow, evidence, setting.lasting)
        self._goal = self._goals[number]
        self._slots = [slot for slot in slots("doc", evidence.document.fields) if self._goal.reads(slot)]

    def make_twins(self, document: SampleDocument, way: str) -> Twins:
        """Gives a document that passes and one that fails the goal.

        The bad twin fails nothing else, and both are otherwise as documents usually are, if that can be done.
        """
        made = WAYS[way](self, document)
        if way == "past-limit" and not self._setting.aims.at_limits:
            made = ((document, bad) for good, bad in made if not self._failing(good))
        found = [
            ((len(failing), *map(self._usuals_broken, twins)), twins)
            for twins in made
            if self._number in (failing := self._failing(twins[1])) and not self._failing(twins[0])
        ]
        if not found:
            raise NoFairPair("no value of the document was found that fails it")
        fewest = min(count for count, _ in found)
        return self._setting.rng.choice([twins for count, twins in found if count == fewest])

    def _failing(self, document: SampleDocument) -> list[int]:
        scope = self._setting.scope_for(self._evidence, document.facts)
        return [number for number, each in enumerate(self._goals) if each.result(scope) is not True]

    def _usuals_broken(self, document: SampleDocument) -> int:
        """How many of the workflow's `usually` it breaks, on its own."""
        setting, workflow = self._setting, self._setting.workflow
        if not workflow.usually or not (condition := condition_needing(workflow, self._evidence)):
            return 0
        return len([*unmet_by(workflow, workflow.usually, setting.sample(str(condition.kind), document.facts))])

    def _scope(self, document: SampleDocument) -> Scope:
        """With a copy of the facts, which a search may change."""
        return self._setting.scope_for(self._evidence, dict(document.facts))

    def _each(
        self, document: SampleDocument, types: tuple[str, ...], values: Callable[[Slot, Any], list[Any]]
    ) -> Iterator[Twins]:
        for slot in self._slots:
            if slot.type.name in types and (value := document.facts[slot.name]) is not None:
                yield from ((document, document.but(**{slot.name: wrong})) for wrong in values(slot, value))

    def _transposed(self, document: SampleDocument) -> Iterator[Twins]:
        return self._each(document, ("reference", "case"), lambda _, value: transposed(value)[-3:])

    def _neighbour(self, document: SampleDocument) -> Iterator[Twins]:
        """The next reference along, or another case's name."""
        fields = self._setting.workflow.case.fields
        compared = [fields[name] for name in sorted(self._goal.that.fields_of("case")) if name in fields]
        names = [example for each in compared if each.name == "text" for example in each.examples]
        yield from self._each(document, ("reference", "case"), lambda _, value: next_door(value))
        yield from self._each(document, ("text",), lambda _, value: [*names, f"{value} (North)"] if names else [])

    def _neighbouring_unit(self, document: SampleDocument) -> Iterator[Twins]:
        """A document that is in order for the unit next to this one in the list, or else for the next number along."""
        setting, scope = self._setting, self._scope(document)
        if not (condition := condition_needing(setting.workflow, self._evidence)) or not condition.per:
            return
        units, own = units_of(setting.fields, condition.per), setting.units[condition.per]
        at = units.index(own)
        for unit in [*units[max(at - 1, 0) : at], *units[at + 1 : at + 2]] or next_door(own)[2:]:
            facts = {**document.facts, **{slot.name: None for slot in self._slots if slot.type.of}}
            theirs = replace(scope, doc=facts, condition={**(scope.condition or {}), "unit": unit})
            if solve([self._goal], self._slots, theirs, setting.rng):
                yield document, replace(document, facts=facts)

    def _out_of_order(self, document: SampleDocument) -> Iterator[Twins]:
        """A date a little on the wrong side of the one in another condition's evidence."""
        either_side = (twins for twins in self._past_limit(document) if self._number in self._failing(twins[1]))
        for good, bad in (twins for twins in either_side if self._number not in self._failing(twins[0])):
            for slot in (slot for slot in self._slots if slot.type.is_date):
                right, wrong = (slot.type.load(each.facts[slot.name]) for each in (good, bad))
                if right != wrong:
                    further = timedelta(self._setting.rng.randint(1, 3) * (1 if wrong > right else -1))
                    yield document, document.but(**{slot.name: slot.type.store(wrong + further)})

    def _blank(self, document: SampleDocument) -> Iterator[Twins]:
        return ((document, document.but(**{slot.name: None})) for slot in self._slots)

    def _other_word(self, document: SampleDocument) -> Iterator[Twins]:
        yield from self._each(document, ("boolean",), lambda _, value: [not value])
        listed = list(self._each(document, ("text",), lambda slot, _: [*slot.type.examples, *slot.type.one_of]))
        if any(self._number in self._failing(bad) for _, bad in listed):
            yield from listed
        else:
            yield from self._each(document, ("text",), lambda slot, value: self._unlisted_words(document, slot, value))

    def _unlisted_words(self, document: SampleDocument, slot: Slot, value: str) -> list[Any]:
        found = candidates(slot, [self._goal], self._scope(document))
        words = [f"Not {value.lower()}", *(word for word in found if word not in (None, "Other")), "Withdrawn"]
        return [word for word in words if self._number in self._failing(document.but(**{slot.name: word}))][:1]

    def _past_limit(self, document: SampleDocument) -> Iterator[Twins]:
        """The last value that passes, and the first that does not."""
        for slot in (slot for slot in self._slots if slot.type.name in ORDERED_TYPES):
            found = candidates(slot, self._goals, self._scope(document))
            values = sorted(
                (value for value in found if value is not None and not has_too_many_places(value)), key=slot.type.load
            )
            for one, other in itertools.pairwise(values):
                # A count of -1 would give itself away.
                if isinstance(one, str) or one >= 0 or (document.facts[slot.name] or 0) < 0 or other < 0:
                    twins = document.but(**{slot.name: one}), document.but(**{slot.name: other})
                    yield from (twins, twins[::-1])

    def _wrong_unit(self, document: SampleDocument) -> Iterator[Twins]:
        """The same digits, with kW for MW."""
        for slot in (slot for slot in self._slots if slot.type.unit and document.facts[slot.name]):
            value, own = document.facts[slot.name], slot.type.unit
            for right, wrong in itertools.product([own, *other_units(slot.type, value)], units_like(own)):
                factor = conversion(wrong, right)
                if factor and own in (right, wrong) and 0.001 <= float(factor) <= 1000 and wrong not in _UNLIKELY_UNITS:
                    bad = document.but(**{slot.name: as_number(round(exact(value) * factor, 9))})
                    if has_too_many_places(bad.facts[slot.name]):  # 14 minutes, in hours, would not read back as 14.
                        continue
                    yield (
                        replace(document, units={**document.units, slot.name: right}),
                        replace(bad, units={**document.units, slot.name: wrong}),
                    )

    def _any_way(self, document: SampleDocument) -> Iterator[Twins]:
        """Has the solver find facts that fail, for a check that no one value decides, such as `a or b`."""
        setting, facts = self._setting, dict(document.facts)
        try:
            opposite = evidence_goal(setting.workflow, self._evidence, f"not ({self._goal.that})")
        except Fault:  # The expression was already at a limit of length or depth.
            return
        others = [each for each in self._goals if each is not self._goal]
        if solve([*others, opposite], self._slots, setting.scope_for(self._evidence, facts), setting.rng):
            yield document, replace(document, facts=facts)


WAYS: dict[str, Callable[[NearMissMaker, SampleDocument], Iterator[Twins]]] = {
    "transposed-digits": NearMissMaker._transposed,
    "neighbour": NearMissMaker._neighbour,
    NEIGHBOURING_UNIT: NearMissMaker._neighbouring_unit,
    "out-of-order": NearMissMaker._out_of_order,
    "blank": NearMissMaker._blank,
    "other-word": NearMissMaker._other_word,
    "past-limit": NearMissMaker._past_limit,
    "wrong-unit": NearMissMaker._wrong_unit,
    "wrong-value": NearMissMaker._any_way,
}


def ways_to_fail(evidence: Evidence, number: int) -> list[str]:
    """The ways worth trying to fail a check, going by the types that it reads."""
    that = evidence.checks[number].that
    read = [evidence.document.fields[name] for name in that.fields_of("doc")]
    types = {each.name for each in read}
    if "present(" in that.text and len(that.reads) == 1 and not that.text.startswith("not"):
        return ["blank"]
    if that.unit_tests:
        return [NEIGHBOURING_UNIT]
    worth = {
        "transposed-digits": types & {"reference", "case"},
        "neighbour": types & {"reference", "case"} or ("text" in types and that.fields_of("case")),
        "other-word": "boolean" in types or ("text" in types and not that.fields_of("case")),
        "out-of-order": that.relies_on and types & {"date", "datetime"},
        "past-limit": types & ORDERED_TYPES,
        "wrong-unit": any(len(units_like(each.unit)) > 1 for each in read if each.unit),
    }
    return [way for way, applies in worth.items() if applies]


def name_of(way: str, twins: Twins) -> str:
    """What a person would call the difference."""
    good, bad = twins
    name = next(name for name in good.facts if good.facts[name] != bad.facts[name])
    wrong = str(bad.facts[name])
    if way == "blank" and re.search(r"sign|_by$", name):
        return "unsigned"
    if way == "past-limit" and good.kind.fields[name].name == "integer":
        return "off-by-one"
    if way == "other-word":
        return "draft" if _DRAFT.search(wrong) else "failed-result" if _FAILED.search(wrong) else "wrong-value"
    return way
