"""What stands beside a value that seems whole, and shows that it is not one."""

from __future__ import annotations

import re

from gatekit.evidence.finder.found import Found, Wanted
from gatekit.evidence.finder.labels import RULED
from gatekit.evidence.finder.layout import Item, Layout, overlap
from gatekit.evidence.pages import HANDWRITING
from gatekit.model.problems import quote

# A deed sets a column of brackets between its clause and the place to sign.
_BRACE = re.compile(r"^[^({]*(?<!\S)[)}](?!\w)")
_EMPTY_LINE = re.compile(rf"(?:[xX] ?)?{RULED}(?: {RULED})*(?: ?\(?(?:[Ss]ignature|[Ss]ign here)\)?)?")


def in_its_setting(layout: Layout, label: Item, found: Found, wanted: Wanted) -> Found:
    if found.doubt or not found.text or not (wanted.signs or len(found.text) == 1):
        return found
    near = layout.between(label.box.top, label.box.bottom + 4 * label.height)
    holder = next((each for each in near if each.line == found.line and _holds(each, label, found.text)), None)
    if holder is None:
        return found
    if len(found.text) == 1 and found.text.isalnum() and _is_in_a_comb(layout, holder):
        return found._replace(doubt=f"{quote(found.quote)} may be one of a row of boxes, each with one character")
    if wanted.signs and HANDWRITING not in found.text and _is_in_the_clause(layout, label, holder):
        return found._replace(doubt=f"{quote(found.quote)} may only say who is to sign in the space beside it")
    return found


def _holds(item: Item, label: Item, text: str) -> bool:
    own = (item.rest or "") if item is label else item.text
    return bool(own) and item.box.right > label.box.left and (own.startswith(text) or text.startswith(own))


def _is_in_a_comb(layout: Layout, first: Item) -> bool:
    """Only a printed page has widths to tell such boxes from columns, so elsewhere they must have no headings."""
    other = next((each for each in layout.after(first) if each.text), None)
    if other is None or len(other.text) > 1 or other.is_box:
        return False
    if layout.page.number:
        return other.ink.left - first.ink.right < 2.5 * first.height
    return not ((heading := layout.above(other)) and heading.text and heading is not layout.above(first))


def _is_in_the_clause(layout: Layout, label: Item, name: Item) -> bool:
    room = label.box.joined(name.box)
    top, bottom = (room if name.cell is None else room.joined(layout.page.cells[name.cell].box))[1::2]
    right = [
        each
        for each in layout.between(top, bottom)
        if each is not label and each.box.left >= name.ink.right - 1 and top + 1 < each.box.bottom
        if each.box.top < bottom - 1
    ]
    nearest = min(right, key=lambda each: each.box.left, default=None)
    texts = [each.text for each in right if nearest and overlap(each.box, nearest.box) > 0]
    if any(map(_BRACE.match, (name.text, *texts))):
        return True
    if texts and not any(texts):
        return name.cell == label.cell
    return bool(texts) and all(_EMPTY_LINE.fullmatch(each) for each in texts if each)
