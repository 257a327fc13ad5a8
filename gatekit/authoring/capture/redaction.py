"""Replaces personal values word by word, so that what matched still matches and a near miss stays near."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from gatekit.authoring.capture.personal import EMAIL, Personal, strings_in
from gatekit.authoring.capture.stand_ins import is_near, stand_ins
from gatekit.model.text import bare, contains, plain, text_key, words_in

_RUN = re.compile(r"[^\W\d_]+|\d+")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_CAMEL_PART = re.compile(r".+?(?:(?<=[a-z])(?=[A-Z])|$)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{{2,4}}|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH}\b(?:,?[ -]\d{{2,4}})?"
    rf"|{_MONTH}\.? (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}|\d\d?:\d\d(?::\d\d)?)",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_NAME = 10
"""In words. A longer value is prose, of which only the capitalised words are replaced."""
_DISTINCTIVE = 5
"""A word of so many letters is replaced inside a longer one, and when it is misspelt."""


class _Word(NamedTuple):
    start: int
    end: int
    key: str


def _tidy(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


class Redactor:
    def __init__(self, personal: Personal, rng: Random) -> None:
        self._personal = personal
        self._kept = personal.always_kept | personal.workflow_words
        values = [_tidy(each) for each in (*personal.values, *personal.guesses) if not personal.is_kept_whole(each)]
        texts = [*map(_tidy, personal.texts)]
        declared = {*map(_tidy, personal.values)}
        self._names = {
            word for each in values for word in self._identifying(EMAIL.sub(" ", each), is_certain=each in declared)
        }
        """Without accents. Each is replaced wherever it stands."""
        self._inside = self._pattern_of_parts()
        for address in (each for text in texts for each in EMAIL.findall(text)):
            self._names.update(each for each in self._identifying(address) if not self._inside.search(each))
        self._phrases: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for each in values:
            if 0 < len(keys := tuple(bare(word.key) for word in self._words(each))) <= _LONGEST_NAME:
                self._phrases[keys[0]].add(keys)
        self._declared = {tuple(bare(word.key) for word in self._words(each)) for each in declared}
        hits = {word.key for text in texts for word in self._hits(text)}
        in_use = {word for text in texts for word in words_in(text) if len(word) > 2}
        self._stand_ins = stand_ins(hits, self._kept | self._names | in_use, rng)

    def _identifying(self, value: str, *, is_certain: bool = True) -> Iterator[str]:
        """The words of a value that would give it away by themselves."""
        runs = _RUN.findall(value)
        is_prose = len(runs) > _LONGEST_NAME or not is_certain
        for run in (run for run in runs if text_key(run) not in self._kept):
            if run.isdigit():
                if len(run) > 3 and not _YEAR.fullmatch(run) and run not in self._personal.numbers:
                    yield run
            elif len(run) > 1 and not (is_prose and run.islower()):
                yield bare(run)

    def _pattern_of_parts(self) -> re.Pattern[str]:
        # Chinese, among others, has short names and no spaces.
        long = (each for each in self._names if each.isalpha() and (len(each) >= _DISTINCTIVE or not each.islower()))
        return re.compile("|".join(sorted(long, key=lambda each: (-len(each), each))) or "(?!)", re.IGNORECASE)

    def _words(self, text: str) -> list[_Word]:
        """Its runs of letters and of digits, split where a name is joined to something else."""
        words = []
        for run in _RUN.finditer(text):
            cuts = {0, len(run[0])}
            if bare(run[0]) not in self._names and text_key(run[0]) not in self._kept:
                parts = [each for each in _CAMEL_PART.finditer(run[0]) if bare(each[0]) in self._names]
                cuts.update(end for each in parts or self._inside.finditer(run[0]) for end in each.span())
            ends = sorted(run.start() + each for each in cuts)
            words += [_Word(a, b, text_key(text[a:b])) for a, b in itertools.pairwise(ends)]
        return words

    def _hits(self, text: str) -> list[_Word]:
        """The words to replace."""
        words = self._words(text)
        keys = [bare(word.key) for word in words]
        dates, emails = ({n for each in it.finditer(text) for n in range(*each.span())} for it in (_DATE, EMAIL))
        hits = set()
        for n, word in enumerate(words):
            if word.start in emails or (word.start not in dates and self._is_name(text[word.start : word.end])):
                hits.add(n)
            for phrase in (each for each in self._phrases.get(keys[n], ()) if each == tuple(keys[n : n + len(each)])):
                span = range(n, n + len(phrase))
                if any(words[each].start not in dates for each in span):
                    # A guess may have run on into a label or a date.
                    spared = [each for each in span if words[each].key in self._kept or words[each].start in dates]
                    hits.update(each for each in span if phrase in self._declared or each not in spared)
        return [words[n] for n in sorted(hits) if words[n].key not in self._personal.always_kept]

    def _is_name(self, word: str) -> bool:
        if text_key(word) in self._kept:
            return False
        if (key := bare(word)) in self._names:
            return True
        is_capitalised = len(key) >= _DISTINCTIVE and word[0].isupper()
        return is_capitalised and any(len(each) >= _DISTINCTIVE and is_near(key, each) for each in self._names)

    def text(self, text: str) -> str:
        if self._personal.is_term(text):
            return text
        text, parts, at = _tidy(text), [], 0
        for start, end, key in self._hits(text):
            old, new = plain(text[start:end]), self._stand_ins.get(key, key)
            parts += [text[at:start], new.upper() if old.isupper() else new if old.islower() else new.capitalize()]
            at = end
        return "".join([*parts, text[at:]])

    def data(self, data: Any) -> Any:
        """A copy of plain data. A key is replaced only if it is one of the texts, as an id is."""
        if isinstance(data, dict):
            return {self.text(k) if k in self._personal.texts else k: self.data(v) for k, v in data.items()}
        if isinstance(data, list):
            return [*map(self.data, data)]
        return self.text(data) if isinstance(data, str) else data

    def left_in(self, data: Any) -> str | None:
        """Where a value came from that redacted data still has, however it is spaced or cased."""
        texts = [(each, bare(each)) for each in set(strings_in(data)) if not self._personal.is_term(each)]
        for value, where in self._personal.values.items():
            is_replaced = not self._personal.is_kept_whole(value) and len(words_in(value)) <= _LONGEST_NAME
            key = bare(value)
            suspects = (text for text, letters in texts if key in letters) if is_replaced and len(key) > 3 else ()
            if any(contains(_DATE.sub(" date ", text), value) for text in suspects):
                return f"the value of {where}"
        return None
