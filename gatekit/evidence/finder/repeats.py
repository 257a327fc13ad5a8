"""Labels that give a field again, such as `Result (retest)`. They supply no fact, but can contradict one."""

from __future__ import annotations

import re

from gatekit.evidence.finder.labels import Label, Labels
from gatekit.evidence.finder.layout import Item

_AGAIN = (
    r"(?:re-?(?:test|check|inspect|measur|sampl|run|visit|issu|assess)\w*|repeat(?:ed)?|corrected|correction|revised"
    r"|amended|updated|final|latest|second|third|2nd|3rd|actual|measured|now|follow-up)"
)
_SAYS_AGAIN = re.compile(rf"\b(?:{_AGAIN}|after|following|later|again|attempt)\b", re.IGNORECASE)
_SAYS_EARLIER = re.compile(r"\b(?:previous|prior|last (?:year|time))\b", re.IGNORECASE)
_RETEST = re.compile(r"re-?(?:test|check|inspection)(?: (?:outcome|result|verdict))?", re.IGNORECASE)
_ON_RETEST = re.compile(rf"\b(?:on|at|after) {_RETEST.pattern}", re.IGNORECASE)
_NUMBERED = re.compile(r"(.+) #?\d")
_BEFORE = re.compile(rf"{_AGAIN}(?: test)? (.+)", re.IGNORECASE)
_AFTER = re.compile(rf"(.+?)(?: [-–]|,)? (?:(?:(?:on|of|at) (?:the )?)?{_AGAIN}|after|following)\b.*", re.IGNORECASE)


def is_a_retest(words: str) -> bool:
    """Whether they tell what a second test found."""
    return bool(_ON_RETEST.search(words[:200]))


def says_again(words: str) -> bool:
    return bool(_SAYS_AGAIN.search(words))


def names_a_retest(item: Item) -> bool:
    """`Retest`, which does not say of what."""
    return not item.label and len(item.head) < 40 and bool(_RETEST.fullmatch(item.head.strip()))


def repeated_label(item: Item, labels: Labels) -> tuple[Label, bool] | None:
    """The label that it varies, and whether its words say that this is the same thing again."""
    if item.label:
        aside = item.label.aside
        return (item.label, bool(_SAYS_AGAIN.search(aside))) if aside and not _SAYS_EARLIER.search(aside) else None
    if item.entered or len(item.head) > 80:
        return None
    if item.rest is not None and (parts := _NUMBERED.fullmatch(item.head)) and (label := labels.match(parts[1])):
        return label, False
    for form in (_BEFORE, _AFTER) if _SAYS_AGAIN.search(item.head) else ():
        if (parts := form.fullmatch(item.head.strip())) and (label := labels.match(parts[1])):
            return label, True
    return None
