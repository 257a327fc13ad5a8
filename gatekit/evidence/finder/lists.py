"""The items of a list that is written in one place, as in `Plots: E-1, E-2`."""

from __future__ import annotations

import re
from collections.abc import Callable

from gatekit.evidence.finder.found import Found
from gatekit.evidence.finder.labels import OUTCOMES
from gatekit.evidence.pages import STRUCK
from gatekit.model.problems import quote
from gatekit.model.text import text_key

_LONGEST = 20_000
_BETWEEN = re.compile(r"[,;] ?(?:(?:and|&) )?| (?:and|&|\+|/) ")
_CODE = re.compile(r"(?:[^\W\d_]+ )?(?=\S*\d)[\w/.#-]+")
_ONE_NUMBER = re.compile(r"(?<![\d,])(?:\d+,\d+|\d{1,3}(?:,\d\d)*(?:,\d{3})+)(?!,?\d)")
_RUN = re.compile(r"\d (?:to|through|[-–]) \S*\d|^\d+[-–]\d+$|\betc\b|\.\.\.|…")


def items_of(found: Found, fits: Callable[[str], bool], *, is_text: bool) -> list[Found]:
    """`fits` says whether words are plainly one item."""
    text = found.text.strip(" .") if _BETWEEN.search(found.text) else found.text
    if found.doubt or len(text) > _LONGEST:
        return [found]
    unclear = [found._replace(doubt=f"it is not clear what the items of {quote(found.quote)} are")]
    parts = [each for part in _BETWEEN.split(text) if (each := part.strip(f" {STRUCK}"))]
    if found.more and not found.in_column:
        return unclear
    if fits(text) and not (re.fullmatch(r"\d+(?:,\d+)+", text) and not found.in_column):
        return [found]
    if len(parts) < 2:
        words = text.split()
        are_several = len(words) > 1 and all(_CODE.fullmatch(each) or text_key(each) in OUTCOMES for each in words)
        return unclear if is_text and not found.in_column and (are_several or _RUN.search(text)) else [found]
    are_plain = all(fits(each) or (is_text and _is_plain(each)) for each in parts)
    if is_text and not found.in_column and len(parts) == text.count(";") + 1:
        are_plain = True
    if are_plain and not _ONE_NUMBER.search(text) and not any(map(_RUN.search, parts)) and text[-1] not in ",;":
        return [found._replace(text=each) for each in parts]
    # Where each row is an item, a comma is part of it.
    return [found] if found.in_column and not are_plain else unclear


def _is_plain(item: str) -> bool:
    """Whether it could not be half of a name."""
    return text_key(item) in OUTCOMES or bool(_CODE.fullmatch(item)) or (len(item) == 1 and item.isalpha())
