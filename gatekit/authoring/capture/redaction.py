"""Replaces personal values word by word, so that what matched still matches and a near miss stays near."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

from gatekit.authoring.capture.personal import Personal, strings_in
from gatekit.authoring.capture.shapes import DATE, PHONE, RUN, Found, Reach, personal_words
from gatekit.authoring.capture.stand_ins import PhoneNumbers, is_near, stand_ins
from gatekit.evidence.finder.names import HOW_SIGNED
from gatekit.model.text import bare, contains, plain, text_key, words_in

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_CAMEL_PART = re.compile(r".+?(?:(?<=[a-z])(?=[A-Z])|$)")
_ROW = re.compile(r"\b[a-z_]+-\d+\b")
_ENDING = re.compile(r"(?:ing|ed|er|ly)s?\b")
_GAP = re.compile(r"[-\u2010\u2011'’]?\s*")
_SIGNING = re.compile(rf"(?<![\w/])(?:{HOW_SIGNED.pattern}|o['’])(?=[^\W\d_])", re.IGNORECASE)
"""What stands before a name and is no part of it, such as /s/."""
_PHONE_FIELD = re.compile("phone|mobile|fax|contact|(^|_)tel($|_)")
_ACCENTS = "\u0301\u0308\u0300\u0302\u0303\u0304"
_YEAR = re.compile(r"(19|20)\d\d")
_LONGEST_NAME = 10
"""In words. A longer value is prose, of which only the capitalised words are replaced."""
_DISTINCTIVE = 5
"""A word of so many letters is replaced inside a longer one, and when it is misspelt."""


class _Word(NamedTuple):
    """A run of letters or of digits, part of one, or several that a space or a line's end has parted."""

    start: int
    end: int
    key: str


def _tidy(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def _places(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {n for span in spans for n in range(*span)}


def _matched(pattern: re.Pattern[str], text: str) -> set[int]:
    return _places(each.span() for each in pattern.finditer(text))


def _accented(word: str, accents: str) -> str:
    at = max(map(word.rfind, "aeiou")) + 1 or len(word)
    return unicodedata.normalize("NFC", word[:at] + accents + word[at:])


class Redactor:
    def __init__(self, personal: Personal, rng: Random) -> None:
        self._personal, self._phones = personal, PhoneNumbers(rng)
        self._kept = personal.always_kept | personal.workflow_words
        self._needed = {_tidy(line): [*map(_tidy, written)] for line, written in personal.needed.items()}
        declared = {_SIGNING.sub(" ", _tidy(each)): where for each, where in personal.values.items()}
        values = [each for each in (*declared, *map(_tidy, personal.guesses)) if not personal.is_kept_whole(each)]
        texts = [*map(_tidy, personal.texts)]
        others = (each for each, where in declared.items() if not _PHONE_FIELD.search(where))
        self._in_references = {run for each in others for run in re.findall(r"\d{4,}", each)}
        self._found: dict[str, list[Found]] = {}
        self._names = {word for each in values for word in self._identifying(each, is_certain=each in declared)}
        """Without accents. Each is replaced wherever it stands."""
        self._weak_names = set[str]()
        self._inside = self._pattern_of_parts()
        for found in (each for text in texts for each in self._found_in(text) if each.reach is not Reach.NOWHERE):
            if not (found.word.islower() and self._inside.search(found.word)):  # As in an email address.
                is_strong = found.reach is Reach.EVERYWHERE or found.word.isdigit()
                (self._names if is_strong else self._weak_names).update(self._identifying(found.word))
        self._inside = self._pattern_of_parts()
        self._run_together = dict(each for value in values for each in self._without_gaps(value))
        self._phrases: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for each in values:
            if 0 < len(keys := tuple(bare(word.key) for word in self._words(each))) <= _LONGEST_NAME:
                self._phrases[keys[0]].add(keys)
        self._declared = {tuple(bare(word.key) for word in self._words(each)) for each in declared}
        self._stand_ins = self._drawn(texts, rng)

    def _drawn(self, texts: list[str], rng: Random) -> dict[str, str]:
        hits = {(word.key, text[word.start : word.end]) for text in texts for word in self._hits(text)}
        in_use = {word for text in texts for word in words_in(text) if len(word) > 2}
        names = {bare(key) for key, written in hits if len(written) > 1 and written.istitle()}
        taken = self._kept | self._names | self._weak_names | in_use
        drawn = stand_ins({bare(key) for key, _ in hits}, taken, rng, names)
        # Checks tell Siobhán from Siobhan, so their stand-ins differ too, by an accent.
        accented = sorted({key for key, _ in hits if key != bare(key)}, key=lambda key: (bare(key), key))
        for root, keys in itertools.groupby(accented, bare):
            for n, key in enumerate(keys):
                drawn[key] = _accented(drawn[root], _ACCENTS[n % len(_ACCENTS)] * (1 + n // len(_ACCENTS)))
        return drawn

    def _identifying(self, value: str, *, is_certain: bool = True) -> Iterator[str]:
        """The words of a value that would give it away by themselves."""
        runs = RUN.findall(value)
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

    def _without_gaps(self, value: str) -> Iterator[tuple[str, int]]:
        """Each two words of a value as one, such as `liwu`, with where to part them again."""
        for one, other in itertools.pairwise(map(bare, RUN.findall(value))):
            is_a_name = not self._names.isdisjoint((one, other)) and min(len(one), len(other)) > 1
            if is_a_name and one + other not in self._personal.ordinary:
                yield one + other, len(one)

    def _read_in(self, text: str) -> set[int]:
        """The places of the workflow's own terms, and of the amounts and outcomes that are read from a document."""
        spans = [each.span() for each in _ROW.finditer(text) if self._personal.is_term(each[0])]
        for line in re.finditer(r"^.*$", text, re.MULTILINE):
            for kept in (*self._needed.get(line[0], ()), *self._personal.numbered_terms):
                whole = re.compile(rf"(?<!\w){re.escape(kept)}(?!\w)", re.IGNORECASE)
                spans += [each.span() for each in whole.finditer(text, *line.span())]
        return _places(spans)

    def _found_in(self, text: str) -> list[Found]:
        if text not in self._found:
            spared, read = _matched(DATE, text) | _matched(_SIGNING, text), self._read_in(text)
            self._found[text] = [
                each
                for each in personal_words(text, self._personal.ordinary)
                if each.start not in spared and text_key(each.word) not in self._kept
                if each.start not in read or (each.reach is Reach.EVERYWHERE and each.word.isalpha())
            ]
        return self._found[text]

    def _phones_in(self, text: str) -> list[re.Match[str]]:
        """A number that is part of a reference is none, and is replaced as that is."""
        found = [each for each in PHONE.finditer(text) if self._in_references.isdisjoint(RUN.findall(each[0]))]
        spared = _matched(DATE, text) | self._read_in(text) if found else set()
        return [each for each in found if spared.isdisjoint(range(*each.span()))]

    def _words(self, text: str) -> list[_Word]:
        """Its runs of letters and of digits, joined where a name is parted, and split where one is joined."""
        words, runs = [], [*RUN.finditer(text)]
        n = 0
        while n < len(runs):
            run = runs[n]
            if parts := next((each for size in (3, 2) if self._is_parted(each := runs[n : n + size])), None):
                words.append(_Word(run.start(), parts[-1].end(), text_key("".join(each[0] for each in parts))))
                n += len(parts)
                continue
            cuts, n = {0, len(run[0])}, n + 1
            if bare(run[0]) not in self._names and text_key(run[0]) not in self._kept:
                parts = [each for each in _CAMEL_PART.finditer(run[0]) if bare(each[0]) in self._names]
                cuts.update(end for each in parts or self._inside.finditer(run[0]) for end in each.span())
                cuts.add(min(self._run_together.get(bare(run[0]), 0), len(run[0])))
            ends = sorted(run.start() + each for each in cuts)
            words += [_Word(a, b, text_key(text[a:b])) for a, b in itertools.pairwise(ends)]
        return words

    def _is_parted(self, runs: list[re.Match[str]]) -> bool:
        key = bare("".join(each[0] for each in runs))
        if len(runs) < 2 or len(key) < _DISTINCTIVE or (key not in self._names and key not in self._weak_names):
            return False
        gaps = [one.string[one.end() : other.start()] for one, other in itertools.pairwise(runs)]
        is_prose = all(each[0] in self._personal.ordinary for each in runs) and set(gaps) == {" "}
        return not is_prose and all(map(_GAP.fullmatch, gaps))

    def _hits(self, text: str) -> list[_Word]:
        """The words to replace."""
        words = self._words(text)
        keys = [bare(word.key) for word in words]
        dates, read, is_file_name = _matched(DATE, text), self._read_in(text), " " not in text
        found = _places((each.start, each.start + len(each.word)) for each in self._found_in(text))
        hits = set()
        for n, word in enumerate(words):
            written = text[word.start : word.end]
            is_weak = keys[n] in self._weak_names and word.start not in read and (is_file_name or not written.islower())
            # In a sentence, `room` and `crossing` owe nothing to Boiler Room and Mill Cross.
            is_english = written in self._personal.ordinary or (written.islower() and _ENDING.match(text, word.end))
            is_name = is_weak or (self._is_name(written) and (is_file_name or not is_english))
            if word.start in found or (word.start not in dates and is_name):
                hits.add(n)
            for phrase in (each for each in self._phrases.get(keys[n], ()) if each == tuple(keys[n : n + len(each)])):
                span = range(n, n + len(phrase))
                if any(words[each].start not in dates for each in span):
                    # A guess may have run on into a label or a date.
                    spared = [each for each in span if words[each].key in self._kept or words[each].start in dates]
                    hits.update(each for each in span if phrase in self._declared or each not in spared)
        others = _places(each.span() for each in self._phones_in(text)) | _matched(_SIGNING, text)
        wanted = (words[n] for n in sorted(hits) if words[n].key not in self._personal.always_kept)
        return [each for each in wanted if each.start not in others]

    def _is_name(self, word: str) -> bool:
        if text_key(word) in self._kept:
            return False
        if (key := bare(word)) in self._names:
            return True
        is_capitalised = len(key) >= _DISTINCTIVE and word[0].isupper() and key not in self._personal.ordinary
        return is_capitalised and any(len(each) >= _DISTINCTIVE and is_near(key, each) for each in self._names)

    def text(self, text: str) -> str:
        if self._personal.is_term(text):
            return text
        text, parts, at = _tidy(text), [], 0
        edits = [edit for word in self._hits(text) for edit in self._edits(text, word)]
        for phone in self._phones_in(text):
            start = max(phone.start(), phone.end("country"), phone.end("trunk"))
            edits.append((start, phone.end(), self._phones.stand_in(text[start : phone.end()])))
        for start, end, new in sorted(edits):
            parts += [text[at:start], new]
            at = end
        return "".join([*parts, text[at:]])

    def _edits(self, text: str, word: _Word) -> Iterator[tuple[int, int, str]]:
        """A word that was parted has its stand-in parted, so that what differed by a space still does."""
        left, runs = self._stand_ins.get(word.key, word.key), [*RUN.finditer(text, word.start, word.end)]
        for to_come, run in zip(range(len(runs) - 1, -1, -1), runs, strict=True):
            size = min(len(run[0]), len(left) - 2 * to_come if left.isalpha() else len(left)) if to_come else len(left)
            old, new, left = plain(run[0]), left[: max(size, 1)], left[max(size, 1) :]
            yield *run.span(), new.upper() if old.isupper() else new if old.islower() else new.capitalize()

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
            if any(contains(DATE.sub(" date ", text), value) for text in suspects):
                return f"the value of {where}"
        return None
