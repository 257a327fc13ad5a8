"""A stand-in for each word and number. They are drawn at random and owe nothing to the originals but their nearness."""

from __future__ import annotations

import functools
import itertools
import string
from collections.abc import Collection, Iterable, Iterator
from random import Random

from gatekit.authoring.generate.expert.phrasebook import phrases
from gatekit.evidence.finder.names import is_a_name
from gatekit.evidence.finder.values import is_no_signature
from gatekit.model.text import bare, words_in
from gatekit.synthesis.samples import SURNAMES

_CONSONANTS, _VOWELS = "bdfghklmnprstvz", "aeiou"
_ENDINGS = ("by", "don", "field", "ford", "ham", "ley", "low", "more", "son", "ton", "well", "wick", "worth")
_SHORTEST_WORD = 4
_DRAWS_OF_A_SAMPLE = 10
_DRAWS_AT_A_LENGTH = 200


def is_near(one: str, other: str) -> bool:
    """Whether a slip makes one of the other: a character wrong, added or dropped, or two of them swapped."""
    if len(one) == len(other):
        wrong = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
        return len(wrong) <= 1 or (len(wrong) == 2 and wrong[0] == wrong[1][::-1])
    short, long = sorted((one, other), key=len)
    is_one_longer = len(long) == len(short) + 1 >= _SHORTEST_WORD
    return is_one_longer and any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


def stand_ins(words: Iterable[str], taken: Collection[str], rng: Random, names: Collection[str] = ()) -> dict[str, str]:
    """All differ, and none is `taken` or one of the `words`, each of which is a run of letters or of digits.

    A short word gets as many letters, unless it is one of the `names`.
    """
    found: dict[str, str] = {}
    unusable = {*taken, *(words := sorted(words))}
    codes = {each for each in words if each.isascii() and (each.isdigit() or len(each) < _SHORTEST_WORD)} - {*names}
    for group in _near_groups(words, codes):
        for draw in itertools.count():
            drawn = _codes(group, rng, draw // _DRAWS_AT_A_LENGTH) if group[0] in codes else _names(group, rng, draw)
            if len({*drawn}) == len(group) and unusable.isdisjoint(drawn) and all(map(_could_sign, drawn)):
                break
        found |= zip(group, drawn, strict=True)
        unusable.update(drawn)
    return found


class PhoneNumbers:
    """Each place from the right has its own shuffle, so a number gets the same digits however it is written."""

    def __init__(self, rng: Random) -> None:
        self._rng, self._shuffles = rng, list[dict[str, str]]()

    def stand_in(self, number: str) -> str:
        digits = [str(int(each)) for each in number if each.isdecimal()]
        while len(self._shuffles) < len(digits):
            order = self._rng.sample(string.digits, len(string.digits))
            self._shuffles.append(dict(zip(order, [*order[1:], order[0]], strict=True)))
        new = [shuffle[each] for each, shuffle in zip(reversed(digits), self._shuffles, strict=False)]
        return "".join(new.pop() if each.isdecimal() else each for each in number)


def _could_sign(word: str) -> bool:
    """A signature must still read as one, which `Na` or `Tbc` would not."""
    return len(word) == 1 or word.isdigit() or (is_a_name(word.capitalize()) and not is_no_signature(word))


def _near_groups(words: list[str], codes: set[str]) -> Iterator[list[str]]:
    left = {word: ((word.isdigit(), word in codes), bare(word)) for word in words}
    while left:
        group = [left.popitem()]
        for _, (sort, key) in group:
            near = [word for word, other in left.items() if other[0] == sort and is_near(key, other[1])]
            group += [(word, left.pop(word)) for word in near]
        yield [word for word, _ in group]


@functools.cache
def _sample_names() -> list[str]:
    samples = words_in(" ".join([*SURNAMES, *phrases("train")["person"], *phrases("train")["town"]]))
    return [each for each in samples if len(each) >= _SHORTEST_WORD]


def _names(group: list[str], rng: Random, draw: int) -> list[str]:
    """One of the generator's names, lengthened once those run short, and then misspellings of it."""
    name = rng.choice(_sample_names())
    if draw >= _DRAWS_OF_A_SAMPLE:
        name = name[:_SHORTEST_WORD] + "".join(rng.choices(_ENDINGS, k=1 + draw // _DRAWS_AT_A_LENGTH))
    size = 1 + len(group) // len(_CONSONANTS)
    others = (name[:-size] + "".join(rng.choices(_CONSONANTS, k=size)) for _ in range(20 * len(group)))
    return [*dict.fromkeys([name, *others])][: len(group)]


def _codes(group: list[str], rng: Random, longer: int) -> list[str]:
    """`longer` makes room where nearly every short stand-in is taken."""
    alphabet = string.digits if group[0].isdigit() else string.ascii_lowercase
    start = "".join(rng.choices(alphabet[1:], k=longer))
    # Where the members differ, one shuffle of the alphabet serves them all. So they go on differing just as they did.
    shuffled = dict(zip(alphabet, rng.sample(alphabet, len(alphabet)), strict=True))
    columns = [{*column} for column in itertools.zip_longest(*group)]
    is_aligned = len({*map(len, group)}) == 1
    fresh = [alphabet[1:], alphabet] if group[0].isdigit() else [_CONSONANTS, _VOWELS]
    shared = [rng.choice(fresh[n % 2]) if is_aligned and len(each) == 1 else "" for n, each in enumerate(columns)]
    return [start + "".join(shared[n] or shuffled[each] for n, each in enumerate(word)) for word in group]
