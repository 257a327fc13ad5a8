"""A stand-in for each word and number. They are drawn at random and owe nothing to the originals but their nearness."""

from __future__ import annotations

import itertools
import string
from collections.abc import Collection, Iterable, Iterator
from random import Random

from gatekit.model.text import bare

_CONSONANTS, _VOWELS = "bdfghklmnprstvz", "aeiou"
_SHORTEST_WORD = 4
_DRAWS_AT_A_LENGTH = 200


def is_near(one: str, other: str) -> bool:
    """Whether a slip makes one of the other: a character wrong, added or dropped, or two of them swapped."""
    if len(one) == len(other):
        wrong = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
        return len(wrong) <= 1 or (len(wrong) == 2 and wrong[0] == wrong[1][::-1])
    short, long = sorted((one, other), key=len)
    is_one_longer = len(long) == len(short) + 1 >= _SHORTEST_WORD
    return is_one_longer and any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


def stand_ins(words: Iterable[str], taken: Collection[str], rng: Random) -> dict[str, str]:
    """All differ, and none is `taken` or one of the `words`, each of which is a run of letters or of digits."""
    found: dict[str, str] = {}
    unusable = {*taken, *(words := sorted(words))}
    for group in _near_groups(words):
        for draw in itertools.count():
            drawn = _draw(group, rng, draw // _DRAWS_AT_A_LENGTH)
            if len({*drawn}) == len(group) and unusable.isdisjoint(drawn):
                break
        found |= zip(group, drawn, strict=True)
        unusable.update(drawn)
    return found


def _is_code(word: str) -> bool:
    return word.isascii() and (word.isdigit() or len(word) < _SHORTEST_WORD)


def _near_groups(words: list[str]) -> Iterator[list[str]]:
    left = {word: ((word.isdigit(), _is_code(word)), bare(word)) for word in words}
    while left:
        group = [left.popitem()]
        for _, (sort, key) in group:
            near = [word for word, other in left.items() if other[0] == sort and is_near(key, other[1])]
            group += [(word, left.pop(word)) for word in near]
        yield [word for word, _ in group]


def _draw(group: list[str], rng: Random, longer: int) -> list[str]:
    """`longer` makes room where nearly every short stand-in is taken."""
    if not _is_code(group[0]):
        stem = "".join(rng.choice(_CONSONANTS) + rng.choice(_VOWELS) for _ in range(rng.randint(2, 3) + longer))
        size = 1 + len(group) // len(_CONSONANTS)
        endings = {"".join(rng.choices(_CONSONANTS, k=size)): None for _ in range(20 * len(group))}
        return [stem + each for each in endings][: len(group)]
    alphabet = string.digits if group[0].isdigit() else string.ascii_lowercase
    start = "".join(rng.choices(alphabet[1:], k=longer))
    # Where the members differ, one shuffle of the alphabet serves them all. So they go on differing just as they did.
    shuffled = dict(zip(alphabet, rng.sample(alphabet, len(alphabet)), strict=True))
    columns = [{*column} for column in itertools.zip_longest(*group)]
    is_aligned = len({*map(len, group)}) == 1
    fresh = [alphabet[1:], alphabet] if group[0].isdigit() else [_CONSONANTS, _VOWELS]
    shared = [rng.choice(fresh[n % 2]) if is_aligned and len(each) == 1 else "" for n, each in enumerate(columns)]
    return [start + "".join(shared[n] or shuffled[each] for n, each in enumerate(word)) for word in group]
