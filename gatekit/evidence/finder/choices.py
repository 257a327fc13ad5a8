"""Which option is chosen, among tick boxes and radio buttons."""

from __future__ import annotations

import re

from gatekit.evidence.finder.found import Found, Wanted
from gatekit.evidence.finder.labels import HINT
from gatekit.evidence.finder.layout import Item, Layout
from gatekit.evidence.pages import CROSS, PICTURE, STRUCK, TICK, TICKED
from gatekit.model.problems import listed, quote

_MOST_LINES = 60


def ticked_before(layout: Layout, label: Item) -> Found | None:
    """For a label that is itself the caption of a box, as in `☒ Coffee`."""
    if label.rest is not None or not (before := layout.before(label)):
        return None
    box = before[0]
    if not box.is_box or not (box.cell == label.cell or box.whole) or label.box.left - box.box.right > 3 * label.height:
        return None
    row = [each for each in layout.row(label) if each.text]
    if not row[-1].is_box:
        return _yes_or_blank(layout, box)
    return Found.at(layout, [box], doubt="a box stands on each side of it") if row[0].is_box else None


def choice_from(
    layout: Layout, label: Item, line: list[Item], wanted: Wanted, *, one_line: bool = False
) -> Found | None:
    """The choice among the options that start on `line`, or None if there are no boxes there."""
    items = _up_to_a_label(line) if one_line or label.whole else _options(layout, label, line)
    if not any(_is_box(each) for each in items):
        return None
    boxes = [each for each in items if _is_box(each)]
    if all(_is_box(each) or not each.text for each in items):
        return _under_headings(layout, items, boxes, wanted)
    is_grid = all(each.whole for each in items) and not any(
        each.text not in (TICK, CROSS) and each.is_box for each in items
    )
    groups = _grouped([each for each in items if each.text or is_grid])
    pattern = "".join("b" if _is_box(group[0]) or not group[0].text else "c" for group in groups)
    # What follows the last caption after a gap, with no box of its own, is something else.
    found = re.fullmatch(r"((?:bc)+)c*|((?:cb)+)", pattern)
    if found is None:
        return Found.at(layout, items, doubt="it is not clear which box goes with which words")
    pairs = list(zip(groups[: found.end(1) if found[1] else None : 2], groups[1::2], strict=False))
    options = [(box[0], words) for box, words in (pair if found[1] else pair[::-1] for pair in pairs)]
    chosen = [(box, words) for box, words in options if is_ticked(box)]
    if not chosen:
        return Found.at(layout, items, "", doubt="no option is chosen")
    if len(chosen) > 1:
        names = listed(quote(words[0].text) for _, words in chosen[:5])
        return Found.at(layout, items, doubt=f"several options are chosen: {names}")
    ((box, words),) = chosen
    if box.text == CROSS and (len(options) == 1 or not box.whole):
        return Found.at(layout, items, doubt="a cross can choose it or refuse it")
    return Found.at(layout, [*words, box], " ".join(each.text for each in words).strip(" ,;/"))


def _is_box(item: Item) -> bool:
    return item.is_box or item.text in ("X", "x")


def is_ticked(box: Item) -> bool:
    return box.text in (TICKED, TICK, CROSS, "X", "x")


def _yes_or_blank(layout: Layout, box: Item) -> Found:
    # An empty box is a blank. Any word for it would count as a signature being present.
    doubt = "a cross can mean yes or no" if box.text == CROSS else ""
    return Found.at(layout, [box], "Yes" if is_ticked(box) else "", doubt=doubt)


def _up_to_a_label(line: list[Item]) -> list[Item]:
    row = [each for each in line if not HINT.fullmatch(each.text) and each.text not in ("/", "or", PICTURE)]
    ends = (n for n, each in enumerate(row) if each.is_label and (each.rest is not None or not _follows_box(row, n)))
    return row[: next(ends, None)]


def _options(layout: Layout, label: Item, line: list[Item]) -> list[Item]:
    """Up to the next label, and on through the lines below that have only options."""
    items = line = _up_to_a_label(line)
    for _ in range(_MOST_LINES if any(map(_is_box, items)) else 0):
        below = layout.below(line[0], 1.6) or layout.below(line[-1], 0.7)
        if below is None or below in items or below.whole or below.is_label:
            break
        before = [each for each in layout.before(below)[::-1] if each.box.right > label.box.left]
        if not all(each.is_box for each in before):
            break
        line = _up_to_a_label([*before, below, *layout.after(below)])
        if not any(map(_is_box, line)) and not (line and line[0].text[:1].islower()):
            break
        items = items + line
    return items


def _follows_box(row: list[Item], at: int) -> bool:
    """Whether words that could be a label are an option's caption."""
    return at % 2 == 1 and _is_box(row[0]) and _is_box(row[at - 1]) and row[at].label is None


def _grouped(items: list[Item]) -> list[list[Item]]:
    """A caption's lines are one group."""
    groups: list[list[Item]] = []
    for item in items:
        last = groups[-1][-1] if groups else None
        wraps = (
            last
            and last.text
            and item.text
            and last.cell == item.cell
            and item.box.top > last.box.top + last.height / 2
        )
        if last and wraps and not _is_box(last) and not _is_box(item) and item.text[:1].islower():
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _under_headings(layout: Layout, items: list[Item], boxes: list[Item], wanted: Wanted) -> Found:
    """Boxes with no captions. The options may head their columns."""
    chosen = [each for each in boxes if is_ticked(each)]
    if len(chosen) != 1:
        return Found.at(layout, boxes, "", doubt="several boxes are ticked" if chosen else "")
    heading: Item | None = chosen[0]
    for _ in range(_MOST_LINES):
        if (heading := heading and layout.above(heading, 30)) is None or (heading.text and not _is_box(heading)):
            break
    if heading and heading.text != STRUCK:
        others = [*layout.before(heading)[:1], *layout.after(heading)[:1]]
        if not heading.is_label and any(wanted.are_alternatives(heading.text, each.text) for each in others):
            is_answer = not any(each.is_label and each.rest is not None for each in layout.before(heading))
            return Found.at(layout, chosen, heading.text, doubt="" if is_answer else "the box has no caption")
    if len(boxes) > 1 or (len(items) > 1 and heading):
        return Found.at(layout, boxes, doubt="the boxes have no captions")
    return _yes_or_blank(layout, chosen[0]) if chosen[0].is_box else Found.at(layout, chosen)
