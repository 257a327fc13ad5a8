"""The words of one split. The two splits share no template, phrasing or invented name."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from importlib.resources import files
from random import Random

from gatekit.authoring.generate.documents import in_full
from gatekit.loading.yaml_reader import read_yaml

_EITHER = re.compile(r"\[([^][|]*(?:\|[^][|]*)+)]")
_SLOT = re.compile(r"(\b[Aa] )?{(\w+)}")
_NAMES = ("firm", "street", "town", "person")


@functools.cache
def phrases(split: str) -> Mapping[str, list[str]]:
    name = f"{split}.yaml"
    data, problems = read_yaml(files(__package__).joinpath(name).read_text("utf-8"), name)
    assert not problems, problems
    return dict(data)


@dataclass(frozen=True)
class Writer:
    """Fills templates. A slot that it is not given gets a made-up name, number, or date before `before`."""

    split: str
    rng: Random
    before: date
    slots: Mapping[str, object] = field(default_factory=dict)

    def knowing(self, **slots: object) -> Writer:
        return replace(self, slots={**self.slots, **slots})

    def one(self, key: str, **slots: object) -> str:
        return self.fill(self.rng.choice(phrases(self.split)[key]), **slots)

    def each(self, key: str, **slots: object) -> Iterator[str]:
        """Every entry, in a random order."""
        entries = phrases(self.split)[key]
        return (self.fill(each, **slots) for each in self.rng.sample(entries, len(entries)))

    def fill(self, template: str, **slots: object) -> str:
        person, other = self.rng.sample(phrases(self.split)["person"], 2)
        known = {"person": person, "other": other, **self.slots, **slots}

        def filled(slot: re.Match[str]) -> str:
            text = str(known[slot[2]]) if slot[2] in known else self._made_up(slot[2])
            article = slot[1] or ""
            return (f"{article[0]}n " if article and text[:1].lower() in tuple("aeiou") else article) + text

        return _SLOT.sub(filled, _EITHER.sub(lambda either: self.rng.choice(either[1].split("|")), template))

    def _made_up(self, slot: str) -> str:
        rng = self.rng
        if slot in _NAMES:
            return rng.choice(phrases(self.split)[slot])
        if slot == "date":
            return in_full(
                self.before - timedelta(weeks=rng.randint(3, 40), days=self.before.weekday() - rng.randrange(5))
            )
        if slot == "ref":
            return f"{rng.choice('BFHMRV')}{rng.choice('ANUX')}/{rng.randrange(1000, 9999)}"
        return str(rng.randrange(*{"house": (2, 180), "digits": (1_000_000, 9_999_999)}[slot]))
