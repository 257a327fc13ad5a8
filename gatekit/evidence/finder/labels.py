"""What is a label, and what is a value, from its words alone."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from gatekit.evidence.pages import CROSS, HANDWRITING, PICTURE, STRUCK, TICK, TICKED, UNTICKED
from gatekit.model.text import plain, text_key

BOXES = frozenset((TICKED, UNTICKED, TICK, CROSS))
RULED = r"(?:_{3,}|\.{4,}|…{2,})[_.…]*"
FOOTNOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹˒*†‡①②③④⑤⑥⑦⑧⑨"
HINT = re.compile(
    r"[(\[]?\*?\s*(?:please )?\b(?:(?:tick|check|circle|select|choose|mark) (?:only )?(?:one|all|as|the|a|box|if)"
    r"|(?:delete|strike out|cross out) (?:one|as|where|which))\b[^()\[\]☒☐:]{0,40}[)\]:]?",
    re.IGNORECASE,
)
OUTCOMES = frozenset(
    [
        "yes",
        "no",
        "y",
        "n",
        "n/a",
        "na",
        "not applicable",
        "pass",
        "fail",
        "passed",
        "failed",
        "satisfactory",
        "unsatisfactory",
        "approved",
        "rejected",
        "refused",
        "accepted",
        "compliant",
        "non-compliant",
        "safe",
        "unsafe",
        "true",
        "false",
        "ok",
        "granted",
        "acceptable",
        "unacceptable",
    ]
)

# What forms commonly print beside a blank.
_HEADINGS = re.compile(
    r"(?:(?:print(?:ed)?|full|first|last|job|company|site|contact|e-?mail|phone|telephone) )?"
    r"(?:name|title|address|number)|date(?: signed| of \w+)?|dated|time|position|role|designation|signature"
    r"|signed(?: by)?"
    r"|witness(?:ed by)?|company|organi[sz]ation|tel|telephone|phone|mobile|fax|e-?mail|postcode|comments?|notes?"
    r"|remarks|observations|initials|stamp|place|location|description|ref|reference|status|qualifications?"
    r"|(?:checked|approved|prepared|reviewed|issued|tested|inspected|authori[sz]ed) by|(?:for )?offic(?:e"
    r"|ial) use(?: only)?"
    r"|page \d+(?: ?(?:of|/) ?\d+)?"
)
_LONGEST_LABEL = 200
_NUMBERING = re.compile(
    r"(?:\(?(?:\d{1,2}[a-z]?(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)] ?|[a-z]?\d{1,2}(?:\.\d{1,2})* |[•·*-] )(?=[^\W\d])"
)
# Starts with a letter or its numbering, and its colon is not that of a time or a web address.
_PAIR = re.compile(r"(?:[\d.()]{1,8} ?)?[^\W\d_][^:]{0,200}(?:(?<!\d):(?!//)|:(?![\d/]))")
_ASIDE = re.compile(r"(.+?)(?: ?[(\[]([^()\[\]]+)[)\]]|(?:,| in| /) (\S{1,10}))")
_HARMLESS_ASIDE = re.compile(
    r"(?:please )?print(?: name)?|(?:in )?(?:block )?capitals|if (?:any|known|applicable)|optional|required|y"
    r"(?:es)?/no?|see note ?\w*"
)
_ORDERS = {
    "day-first": re.compile(r"dd?\Wmm?\Wy{2,4}|day\W+month\W+year"),
    "month-first": re.compile(r"mm?\Wdd?\Wy{2,4}|month\W+day\W+year"),
}
_RULE_AFTER = re.compile(rf"([^_…]*?\w[).]?) ?(?={RULED})")
_NO_MARKS = str.maketrans("", "", STRUCK + PICTURE)
_VALUE = re.compile(
    rf"[{TICKED}{UNTICKED}{TICK}{CROSS}{STRUCK}{HANDWRITING}@]|^\W*\d|\d{{3}}|^(?:[A-Z]\. ?){{1,3}}[A-Z][a-z]"
)


class Label(NamedTuple):
    key: str
    aside: str = ""
    """What follows it in brackets, which may be a unit. Anything else there makes it another label."""
    order: str | None = None
    """Of day and month, where the label shows one."""


def key_of(text: str) -> str:
    """Without spaces, which scans lose and letter-spaced titles gain."""
    return text_key(text if text.isascii() else text.translate(_NO_MARKS)).replace(" ", "")


class Labels:
    def __init__(self, labels: Iterable[str]) -> None:
        self._keys = frozenset(map(key_of, labels))
        self._openings = frozenset(key[:size] for key in self._keys for size in range(2, len(key)))
        self._remembered = functools.lru_cache(maxsize=1024)(self._match)  # A form prints the same words every time.

    def match(self, head: str) -> Label | None:
        return self._remembered(head) if len(head) <= _LONGEST_LABEL else None

    def _match(self, head: str) -> Label | None:
        if (key := key_of(head)) in self._keys:
            return Label(key)
        bare = plain(head.rstrip(FOOTNOTE_MARKS + " .?=-–"))
        bare = HINT.sub("", bare).strip() if len(bare) > 12 else bare
        numbering = _NUMBERING.match(bare.lower())
        for text in (bare, bare[numbering.end() :]) if numbering else (bare,):
            if (key := key_of(text)) in self._keys:
                return Label(key)
            if (parts := _ASIDE.fullmatch(text)) and (key := key_of(parts[1].rstrip("*"))) in self._keys:
                aside = (parts[2] or parts[3]).strip()
                order = next((name for name, form in _ORDERS.items() if form.fullmatch(aside.lower())), None)
                return Label(
                    key, "" if order or _HARMLESS_ASIDE.fullmatch(aside.lower()) else aside.removeprefix("in "), order
                )
        return None

    def opens_with(self, text: str) -> bool:
        """Whether a label starts with this, and goes on."""
        return len(text) < _LONGEST_LABEL and key_of(text) in self._openings


def split_pair(text: str) -> tuple[str, str | None]:
    """What is before and after its colon, or the ruled line or box that does for one."""
    head, colon, rest = text.replace("：", ":").partition(":")
    if ("__" in head or "...." in head or "…" in head) and (ruled := _RULE_AFTER.match(head[:_LONGEST_LABEL])):
        return ruled[1], text[ruled.end() :]
    return (head, rest.strip()) if colon else (text, None)


def reads_as_label(text: str) -> bool:
    """Whether it is a label or a pair in any workflow."""
    if ":" in text and _PAIR.match(text):
        return True
    head, rest = split_pair(text)
    if len(head) > 80 or (rest is None and head[:1].islower() and head[1:2] not in (".", ")")):
        return False
    key = text_key(head)
    if rest is not None and ":" not in text:
        return not rest.strip("_.… ") and key.replace(" ", "").isalpha() and len(key) > 2
    return bool(
        _HEADINGS.fullmatch(re.sub(r" ?\(.*\)$", "", key).rstrip(".*"))
        or re.match(r"(?:\d\d?[a-z]?|[a-z])[.)] [A-Z][a-zA-Z]+\b(?! \d{4})", head)
    ) or key.endswith("?")


def reads_as_value(text: str) -> bool:
    """Whether it could not be a heading."""
    return bool(_VALUE.search(text)) or text_key(text) in OUTCOMES
