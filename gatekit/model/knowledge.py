"""A scenario's pages of guidance, and their ranking by BM25."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from gatekit.model.text import words_in

MOST_RESULTS = 10
# The constants, and the least weight of a word, are those of SQLite's FTS5.
_K1, _B, _LEAST_IDF = 1.2, 0.75, 1e-6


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
        """The best pages that have any of the words, with their scores. Equals keep the order of the pages."""
        known = (self._index[word] for word in dict.fromkeys(words_in(query)) if word in self._index)
        words = sorted(known, key=lambda word: -word.most)
        totals: dict[int, float] = {}
        for place, word in enumerate(words):
            # Once the words that are left could not lift a new page among the best, their pages need not be visited.
            best = heapq.nlargest(MOST_RESULTS, totals.values())
            if len(best) == MOST_RESULTS and sum(each.most for each in words[place:]) < best[-1]:
                for number in totals:
                    totals[number] += word.scores.get(number, 0)
            else:
                for number, score in word.scores.items():
                    totals[number] = totals.get(number, 0) + score
        ranked = heapq.nsmallest(MOST_RESULTS, totals, key=lambda number: (-totals[number], number))
        return [(self.pages[number], totals[number]) for number in ranked]
