"""Finds a quotation in the material.

Layout, case and punctuation may differ. Words, numbers and signs such as < and £ may not, and nothing may be skipped.
"""

from __future__ import annotations

import bisect
import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gatekit.authoring.draft.material import Line, Material
from gatekit.evidence.pages import CELL_BREAK
from gatekit.model.problems import Fault, quote
from gatekit.model.text import plain

FEWEST_WORDS = 5
MOST_WORDS = 150

# Thai, Lao, kana and Chinese characters, which have no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"(?P<number>(?:(?<![\w.,)%])[-−.])?\d+(?:[.,:/]\d+)*)|(?P<word>[^\W\d_{_UNSPACED}]+)"
    rf"|(?P<unspaced>[{_UNSPACED}])|!=|\S"
)
# Between two parts of what may be one word. A hyphen may end a line.
_INSIDE_A_WORD = re.compile(r"[-\u2010\u2011\u00ad]\s*|['’\u200b\u2060]")
_MARKUP = re.compile(rf"^(?:\s*>(?!=|\s*\d+(?![.)]\s|\d)))+|^\s*\+ |{CELL_BREAK}")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*\)")
_ELLIPSIS = re.compile(r"\w\W*(?:\.\s?\.\s?\.|…)\W*\w")


class Citation(NamedTuple):
    place: str
    words: str
    """As the source has them."""

    def __str__(self) -> str:
        return f'{self.place}: "{self.words}"'


class _Words:
    """A text's words, numbers and signs, run together, with the points at which each begins."""

    def __init__(self, lines: Sequence[str]) -> None:
        lines = [_MARKUP.sub(" ", unicodedata.normalize("NFC", line)) for line in lines]
        self.text = "\n".join(lines)
        self._line_ends = [*itertools.accumulate(len(line) + 1 for line in lines)]
        self.tokens = [each for each in _TOKEN.finditer(self.text) if each.lastgroup or _is_a_sign(each[0])]
        self.keys = [plain(each[0]).casefold() for each in self.tokens]
        self.joined = "".join(self.keys)
        self.starts = [0, *itertools.accumulate(map(len, self.keys))]
        self.breaks = set(self.starts)
        self.firm_breaks = self.breaks - {
            self.starts[n]
            for n, (last, token) in enumerate(itertools.pairwise(self.tokens), 1)
            if last.lastgroup == token.lastgroup == "word"
            and _INSIDE_A_WORD.fullmatch(self.text, last.end(), token.start())
        }

    @property
    def count(self) -> float:
        """Signs are not words, and two characters of an unspaced script make one."""
        firsts = (token for token, at in zip(self.tokens, self.starts, strict=False) if at in self.firm_breaks)
        return sum({None: 0, "unspaced": 0.5}.get(token.lastgroup, 1) for token in firsts)

    def find(self, wanted: _Words) -> tuple[int, int] | None:
        """The first and last token of the passage."""
        for at in _occurrences(self.joined, wanted.joined):
            end = at + len(wanted.joined)
            if (
                {at, end} <= self.firm_breaks
                and all(at + each in self.breaks for each in wanted.firm_breaks)
                and all(each - at in wanted.breaks for each in range(at, end) if each in self.firm_breaks)
            ):
                return bisect.bisect_left(self.starts, at), bisect.bisect_left(self.starts, end) - 1
        return None

    def line_of(self, token: int) -> int:
        return bisect.bisect(self._line_ends, self.tokens[token].start())

    def passage(self, first: int, last: int) -> str:
        text = self.text[self.tokens[first].start() : self.tokens[last].end()]
        return " ".join(re.sub(r"(?<=\w-)\n\s*|\u00ad\s*", "", text).split())


def _is_a_sign(character: str) -> bool:
    """A bullet or a table's rule is not, and a vowel mark is."""
    if character == "!=" or character in "%‰°☒☐✓✗":
        return True
    return character not in "|~∙→" and unicodedata.category(character) in ("Sm", "Sc", "Mn", "Mc")


def _occurrences(text: str, part: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


class _Reading(NamedTuple):
    name: str
    lines: Sequence[Line]
    words: _Words

    def citation(self, first: int, last: int) -> Citation:
        start, end = (self.lines[self.words.line_of(token)].place for token in (first, last))
        place = start if start == end else f"{start.replace(' ', 's ', 1)} to {end.partition(' ')[2]}"
        return Citation(f"{self.name}, {place}", self.words.passage(first, last))


class Citations:
    def __init__(self, material: Material) -> None:
        self._readings = []
        for text in material.texts:
            unlinked = [Line(_LINK_TARGET.sub("", line.text), line.place) for line in text.lines]
            for lines in filter(None, dict.fromkeys(map(tuple, (text.lines, text.by_column, unlinked)))):
                self._readings.append(_Reading(text.name, lines, _Words([line.text for line in lines])))

    def find(self, quotation: str) -> Citation:
        """Raises `Fault` if the material does not say this, or if it is too short or long to point at anything."""
        wanted, named = _Words(quotation.splitlines()), f"the quotation {quote(quotation)}"
        if wanted.count < FEWEST_WORDS:
            raise Fault(f"{named} is too short to show anything", f"Quote at least {FEWEST_WORDS} words in a row.")
        if wanted.count > MOST_WORDS:
            raise Fault(f"{named} is longer than {MOST_WORDS} words", "Quote only the sentences that matter.")
        for reading in self._readings:
            if found := reading.words.find(wanted):
                return reading.citation(*found)
        if _ELLIPSIS.search(quotation):
            raise Fault(f"{named} is not in the source", "Skip no words. Give each part as a quotation of its own.")
        nearest = self._nearest(wanted)
        advice = f"Copy it exactly. The nearest passage is in {nearest}" if nearest else "Copy a passage word for word."
        raise Fault(f"{named} is not in the source", advice)

    def _nearest(self, wanted: _Words) -> Citation | None:
        """The passage round the longest run of words in common."""
        matcher = difflib.SequenceMatcher(None, b=wanted.keys, autojunk=False)
        longest, nearest = 2, None
        for reading in self._readings:
            matcher.set_seq1(reading.words.keys)
            at, into, size = matcher.find_longest_match()
            if size > longest:
                last = min(at - into + len(wanted.keys) + 1, len(reading.words.keys) - 1)
                longest, nearest = size, reading.citation(max(at - into - 1, 0), last)
        return nearest
