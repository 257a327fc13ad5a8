"""Numbers and dates as one document writes them, put into the forms that a type reads."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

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
_THREE_AFTER = re.compile(r"(?<![\d,.])[1-9]\d{0,2}[.,]\d{3}(?![\d]|[,.]\d)")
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
    def _footnotes(self) -> set[str]:
        starts = (re.match(rf"[{_RAISED}]+|\d\d?(?=[.)]? [A-Z][a-z]+ )", text) for text in self._texts)
        return {plain(start[0]) for start in starts if start}

    def number(self, text: str) -> str:
        if len(text) > limits.VALUE_CHARACTERS:
            return text
        if power := _POWER.search(text):
            exponent = plain(power["power"]).lstrip("^")
            if not power["times"] and (exponent in self._footnotes or exponent == "1") and "^" not in power[0]:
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
        if (comma := _DECIMAL_COMMA.search(text)) and self._decimal_commas > 1:
            return text.replace(comma[0], comma[0].replace(".", "").replace(",", "."))
        return text

    def date(self, text: str, order: str | None) -> str:
        """With a year of two digits as the nearest such year, where the order of its parts is known."""
        if order is None or not (short := _SHORT_YEAR.match(text)):
            return text
        year = self._year + (int(short[3]) - self._year + 50) % 100 - 50
        return f"{short[1]}{year}{text[short.end() :]}"
