"""Numbers and dates as one document writes them, put into the forms that a type reads."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from gatekit.evidence.finder.labels import FOOTNOTE_MARKS
from gatekit.evidence.pages import Page
from gatekit.model import limits
from gatekit.model.problems import Fault, quote
from gatekit.model.text import plain

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER = re.compile(
    rf"(?<![\d.,])(?:(?P<times>\d[\d.,]*) ?[x×*·] ?)?10(?P<power>[⁺⁻]?[{_RAISED}]{{1,2}}"
    rf"|\^[+-]?\d\d?)(?![\d˒{_RAISED}])"
)
# The 2 of m² is part of its unit.
_FOOTNOTE_MARK = re.compile(rf"(?:(?<!m)|(?![²³]))[{_RAISED}˒]+|[*†‡①-⑨]+")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(?:\d+,\d\d?|0,\d+|\d{4,},\d+|\d{1,3}(?:\.\d{3})+,\d+)(?![\d]|[,.]\d)")
_ONLY_DECIMAL = re.compile(r"-?(?:0,\d|\d+,\d ?[^\W\d]|\d{4,},\d)")
_THREE_AFTER = re.compile(r"(?<![\d,.])[1-9]\d{0,2}[.,]\d{3}(?![\d]|[,.]\d)")
_SPACED_THOUSANDS = re.compile(r"(?<![\d,.])[1-9][0-9]{0,2}(?:\s[0-9]{3})+(?![0-9])")
_NOTE = re.compile(rf"\(?([{FOOTNOTE_MARKS}]+|\d\d?(?=[.)]? [A-Z][a-z]+ ))[.)]? ?(.*)")
_SHORT_YEAR = re.compile(
    r"((?:[a-z]+,? )?(?:\d\d?([-/.])\d\d?\2|\d\d?(?:st|nd|rd|th)?[-/. ]?[a-z]{3,9}[-/. ]?"
    r"|[a-z]{3,9} \d\d?, ))'?(\d\d)(?= |$)",
    re.IGNORECASE,
)


class Notation:
    def __init__(self, pages: Sequence[Page], year: int) -> None:
        self._pages = pages
        self._year = year

    @functools.cached_property
    def _texts(self) -> list[str]:
        return [phrase.text for page in self._pages for phrase in page.phrases]

    @functools.cached_property
    def _decimal_commas(self) -> int:
        """How many of its numbers can only have a decimal comma."""
        return sum(len(_DECIMAL_COMMA.findall(text)) for text in self._texts if "," in text)

    @functools.cached_property
    def _spaced_thousands(self) -> set[str]:
        """Only those on one line: two lines of a cell are two numbers."""
        return {each for text in self._texts for each in _SPACED_THOUSANDS.findall(text)}

    def footnote(self, mark: str) -> str | None:
        """The words of the first note that has this mark."""
        return self._notes.get(plain(mark))

    @functools.cached_property
    def _notes(self) -> dict[str, str]:
        notes = (_NOTE.match(text) for text in reversed(self._texts))
        return {plain(note[1]): note[2] for note in notes if note}

    def quantity(self, text: str) -> str:
        """`1 250 kW`. With no unit, such digits could be two counts."""
        if (spaced := _SPACED_THOUSANDS.match(text)) and spaced[0] in self._spaced_thousands:
            return "".join(spaced[0].split()) + text[spaced.end() :]
        return text

    def number(self, text: str) -> str:
        if len(text) > limits.VALUE_CHARACTERS:
            return text
        if power := _POWER.search(text):
            exponent = plain(power["power"]).lstrip("^")
            if not power["times"] and (exponent in self._notes or exponent == "1") and "^" not in power[0]:
                raise Fault(f"{power[0]} could be a power of ten, or 10 with a footnote mark", "")
            text = f"{text[: power.start()]}{power['times'] or 1}e{exponent}{text[power.end() :]}"
        if re.search(rf"\d[{_RAISED}]+\d|[⁺⁻]", text) and not re.search(rf"[^\W\d{_RAISED}]⁻", text):
            raise Fault(f"{quote(text)} has a raised digit inside its number", "")
        text = plain(_FOOTNOTE_MARK.sub("", text) if "⁻" not in text else text).strip()
        if "," not in text and "." not in text:
            return text
        if self._decimal_commas and (unclear := _THREE_AFTER.search(text)):
            either = unclear[0].replace(",", ".")
            raise Fault(
                f"the document has decimal commas, so {unclear[0]} could be {either} or {either.replace('.', '')}", ""
            )
        # By itself, 1,25 could be a slip for 1,250. Nothing else is written as 0,75 or 1,5.
        if (comma := _DECIMAL_COMMA.search(text)) and (self._decimal_commas > 1 or _ONLY_DECIMAL.match(text)):
            return text.replace(comma[0], comma[0].replace(".", "").replace(",", "."))
        return text

    def date(self, text: str, order: str | None) -> str:
        """With a year of two digits as the nearest such year, where the order of its parts is known."""
        if order is None or not (short := _SHORT_YEAR.match(text)):
            return text
        year = self._year + (int(short[3]) - self._year + 50) % 100 - 50
        return f"{short[1]}{year}{text[short.end() :]}"
