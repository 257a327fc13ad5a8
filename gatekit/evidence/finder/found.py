"""What a page gives for a label, before it is read as a type."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gatekit.evidence.finder.labels import OUTCOMES
from gatekit.evidence.finder.layout import Item, Layout
from gatekit.evidence.pages import Box, shown
from gatekit.model.problems import quote
from gatekit.model.text import text_key

QUOTE_CHARACTERS = 200
_NEGATIONS = ("un", "not ", "non-", "non ", "in", "dis")
_GOOD = re.compile(r"\b(?:pass(?:ed)?|satisfactory|approved|accepted|acceptable|compliant|safe|granted|ok)\b")
_TAKES_BACK = re.compile(
    r"(?:subject to|provided that|unless|except|but|pending|conditional|provisional|withdrawn|void|cancelled|revoked"
    r"|superseded)\b(?!.*:)",
    re.IGNORECASE,
)
_BAD = re.compile(
    rf"\b(?:fail(?:s|ed|ure|ing)?|rejected|refused|dangerous|defective)\b|\b(?:not |non-?|un)(?:{_GOOD.pattern[2:]})"
)


class Found(NamedTuple):
    text: str
    line: int
    place: dict[str, Any]
    more: str = ""
    """A line that may or may not go on with it."""
    doubt: str = ""
    """Why it must not be taken, if there is another honest reading."""
    in_column: bool = False

    @classmethod
    def at(
        cls, layout: Layout, items: Sequence[Item], text: str | None = None, more: str = "", doubt: str = ""
    ) -> Found:
        box, first = functools.reduce(Box.joined, (each.ink for each in items)), items[0]
        line = first.line or max(each.line for each in layout.row(first))
        text = " ".join(each.text for each in items) if text is None else text
        if text and not doubt and (broken := next((each for each in items if each.is_broken), None)):
            doubt = f"a word of {quote(broken.text)} may be broken at the edge of its cell"
        return cls(text, line, layout.page.place(box, line, first.cell), more, doubt)

    @property
    def quote(self) -> str:
        return " ".join(shown(self.text).split())[:QUOTE_CHARACTERS]


class Wanted(NamedTuple):
    """What is known of the field that a label stands for."""

    fits: Callable[[str], bool]
    """Whether text is plainly such a value, as a date is, and so cannot be a heading."""
    is_unit: Callable[[str], bool]
    options: frozenset[str] = frozenset()
    is_list: bool = False
    signs: bool = False
    is_number: bool = False

    def are_alternatives(self, one: str, other: str) -> bool:
        a, b = sorted([text_key(one).strip("*.,_ "), text_key(other).strip("*.,_ ")], key=len)
        known = (a in OUTCOMES or a in self.options) and (b in OUTCOMES or b in self.options)
        return bool(a) and a != b and (known or (b.endswith(a) and b.removesuffix(a) in _NEGATIONS))

    def contradicts(self, value: str, words: str) -> bool:
        """Whether the words hold another outcome, as `Fail on retest` does for `Pass`."""
        return self.are_alternatives(value, words) or are_opposed(value, words) or takes_back(value, words)


def is_an_outcome(value: str) -> bool:
    return text_key(value[:200]) in OUTCOMES


def tells_of_failure(words: str) -> bool:
    return bool(_BAD.search(text_key(words[:200])))


def has_a_verdict(item: str) -> bool:
    """`Pass`, `Unsatisfactory (C2)` or `Marginal fail`, but not `Approved drawings`."""
    key = text_key(item[:200])
    first = re.split(r"[^\w -]| -", key)[0].strip()
    return bool(_GOOD.fullmatch(first) or _BAD.fullmatch(first) or re.search(r"\bfail\b", key))


def takes_back(value: str, words: str) -> bool:
    """Whether words that follow an outcome qualify it, even as a sentence of their own."""
    return bool(_TAKES_BACK.match(words[:200])) and is_an_outcome(value)


def are_opposed(value: str, words: str) -> bool:
    """Whether the value is a pass and the words tell of a failure, or the other way about."""
    value, words = text_key(value[:200]), text_key(words[:200])
    if _GOOD.fullmatch(value):
        return bool(_BAD.search(words))
    return bool(_BAD.fullmatch(value) and _GOOD.search(words) and not _BAD.search(words))


ANYTHING = Wanted(lambda _: False, lambda _: False)
