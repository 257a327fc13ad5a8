"""A scenario's pages of guidance, and their ranking by BM25."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from gatekit.model.text import words_in

MOST_RESULTS = 10
"""Limit on the results of a search of `knowledge`. The best are returned."""
# The constants, and the least weight of a word, are those of SQLite's FTS5.
_K1, _B, _LEAST_IDF = 1.2, 0.75, 1e-6
_FEW_PAGES = 50


class Page(NamedTuple):
    id: str
    title: str
    text: str


class _Word(NamedTuple):
    most: float
    """The highest of its scores."""
    scores: dict[int, float]
    """By the number of each page that has the word."""


class Knowledge:
    """It never changes, so every trial of every scenario that has these pages shares it, and its index."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self.pages = tuple(pages)
        self.by_id = {page.id: page for page in self.pages}

    @cached_property
    def _index(self) -> dict[str, _Word]:
        counts = [Counter(words_in(f"{page.title}\n{page.text}")) for page in self.pages]
        usual_length = sum(each.total() for each in counts) / len(counts) or 1
        weights: dict[str, dict[int, float]] = {}
        for number, words in enumerate(counts):
            damping = _K1 * (1 - _B + _B * words.total() / usual_length)
            for word, times in words.items():
                weights.setdefault(word, {})[number] = times * (_K1 + 1) / (times + damping)
        index = {}
        for word, pages in weights.items():
            idf = max(math.log((len(counts) - len(pages) + 0.5) / (len(pages) + 0.5)), _LEAST_IDF)
            index[word] = _Word(idf * max(pages.values()), {n: idf * weight for n, weight in pages.items()})
        return index

    def search(self, query: str) -> list[tuple[Page, float]]:
        """The best pages, with their scores. Equals keep the order of the pages.

        A word that is on most of many pages weighs next to nothing, and finds no page unless no other word does.
        """
        known = (self._index[word] for word in dict.fromkeys(words_in(query)) if word in self._index)
        words = sorted(known, key=lambda word: -word.most)
        totals: dict[int, float] = {}
        for place, word in enumerate(words):
            is_everywhere = len(word.scores) > max(len(self.pages) / 2, _FEW_PAGES)
            # The words that are left may be unable to lift a new page among the best.
            if totals and (is_everywhere or sum(each.most for each in words[place:]) < _least_of_the_best(totals)):
                totals = {number: total + word.scores.get(number, 0) for number, total in totals.items()}
            else:
                totals |= {number: totals.get(number, 0) + score for number, score in word.scores.items()}
        least = _least_of_the_best(totals)
        ranked = sorted((-total, number) for number, total in totals.items() if total >= least)
        return [(self.pages[number], -negated) for negated, number in ranked[:MOST_RESULTS]]


def _least_of_the_best(totals: dict[int, float]) -> float:
    return sorted(totals.values())[-MOST_RESULTS] if len(totals) >= MOST_RESULTS else 0
