"""Which further lines belong to a value that no cell encloses."""

from __future__ import annotations

import re

from gatekit.evidence.finder.found import Found, takes_back
from gatekit.evidence.finder.labels import HINT, OUTCOMES, RULED
from gatekit.evidence.finder.layout import Item, Layout
from gatekit.model.problems import quote
from gatekit.model.text import text_key

_MOST_LINES = 30
_UNFINISHED = re.compile(r"(?:[,&/]|\w-| (?:and|or|of|to|the|for|with|but|not|if|subject))$")
_QUALIFIES = re.compile(r"(?:subject to|but|if|once|unless|except|provided|pending|only|and|with)\b")
_NOT_WORDS = re.compile(rf"{RULED}.*|\W*|[*⁰¹²³⁴⁵⁶⁷⁸⁹†].*|https?://.*|www\..*")


def with_its_lines(layout: Layout, label: Item, holder: Item, value: Item) -> Found:
    """`holder` is the item that the value is in, which is the label's own for `Label: value`."""
    lines, last = [value], holder
    if holder.whole or _NOT_WORDS.fullmatch(value.text):
        return Found.at(layout, lines)
    while holder is not label and len(lines) < _MOST_LINES and (above := _line_above(layout, label, lines[0])):
        lines.insert(0, above)
    under = layout.below(label, 1.3)
    below = under if holder is label else layout.below(holder, 1.3)
    if under and not layout.after(under) and not _QUALIFIES.match(under.text) and takes_back(value.text, under.text):
        return Found.at(layout, lines, doubt=f"{quote(value.text)} goes on with {quote(under.text)}")
    while len(lines) < _MOST_LINES and below and _is_free(layout, label, below):
        if (is_sure := _goes_on(layout, label, value, last, below)) is None:
            break
        if not is_sure:
            return Found.at(layout, lines, more=below.text)
        lines.append(last := below)
        below = layout.below(last, 1.3)
    return Found.at(layout, lines)


def _is_free(layout: Layout, label: Item, line: Item) -> bool:
    """Whether it has words, and no label of its own."""
    if line.is_label or line.is_box or line.whole or line.entered or (line.cell != label.cell and not label.whole):
        return False
    if _NOT_WORDS.fullmatch(line.text) or HINT.fullmatch(line.text):
        return False
    owners = [each for each in layout.before(line) if each.box.right > label.box.left - 1 and each is not label]
    return not owners or (
        len(owners) == 1 and owners[0].text[:1].islower() and label.text[:1].isupper() and not owners[0].is_label
    )


def _goes_on(layout: Layout, label: Item, value: Item, last: Item, below: Item) -> bool | None:
    """True if it does, False if it may, and None if it does not."""
    gap, is_lower = below.box.top - last.box.bottom, below.text[:1].islower()
    is_close = gap < 0.6 * last.height
    is_indented = below.box.left > label.box.left + 0.9 * label.height
    if is_close and re.fullmatch(r"(?:19|20)\d\d", below.text):
        return False
    if below.style != last.style and not (last is label and label.bold and not below.bold):
        return False if is_lower and is_close else None
    if not is_indented and layout.after(below) and not layout.after(last):
        return None  # It is a label with no colon.
    if is_close and (_UNFINISHED.search(last.text) or _QUALIFIES.match(below.text)):
        return True
    if is_close and is_lower:
        return is_indented or layout.page.number is not None
    if is_close and ((not is_indented and text_key(below.text) in OUTCOMES) or takes_back(value.text, below.text)):
        return False
    if is_indented and below.box.left < value.box.right:
        further = layout.below(below, 1.3)
        if further and not _is_free(layout, label, further) and further.box.top - below.box.bottom < gap - 1.5:
            return None  # It is nearer to the next value, whose label stands at its middle or foot.
        return is_close
    # A line of several words may have been ended by the next column.
    next_column = [each.box.left for each in layout.after(last)[:1] if last.text.count(" ") > 3]
    if is_close and (layout.page.number or next_column):
        next_word = (below.box.right - below.box.left) * len(below.text.split()[0]) / len(below.text)
        if last.box.right + next_word + last.height > min(
            [layout.margin, *(each - last.height for each in next_column)]
        ):
            return False
    is_aside = below.text.startswith("(") and is_close
    return False if is_aside or (is_lower and layout.page.number and gap < last.height) else None


def _line_above(layout: Layout, label: Item, first: Item) -> Item | None:
    """Where a label stands at the middle or foot of its value."""
    above = layout.above(first, 0.6)
    if above is None or above.style != first.style or abs(above.box.left - first.box.left) > 2:
        return None
    if not _is_free(layout, label, above):
        return None
    earlier, gap = above, first.box.top - above.box.bottom
    for _ in range(_MOST_LINES):
        higher = layout.above(earlier, 1.3)
        if higher is None or earlier.box.top - higher.box.bottom > gap + 1.5:
            return above
        if not _is_free(layout, label, higher):
            return None
        earlier = higher
    return None
