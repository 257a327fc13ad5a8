"""What is next to what on a page."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator

from gatekit.evidence.finder.labels import BOXES, OUTCOMES, Label, Labels, reads_as_label, reads_as_value, split_pair
from gatekit.evidence.pages import TICK, Box, Page, Phrase

_BAND = 12
_MOST_BANDS = 400
_MOST_IN_A_BAND = 400
_AT_BOXES = re.compile(f"[{''.join(BOXES)}]|[^{''.join(BOXES)} ](?:[^{''.join(BOXES)}]*[^{''.join(BOXES)} ])?")
_NEXT_LABEL = re.compile(r"(?<=[\d_])[,;]? (?=[^\W\d_][^:\d]{0,60}:)|[,;] (?=[^\W\d_][^:\d,;]{0,60}:)")
_NO_LABELS = Labels(())


class Item:
    """A phrase, a tick box, or the whole of a table's cell."""

    def __init__(self, phrase: Phrase, labels: Labels, room: Box | None = None, *, mixed: bool = False) -> None:
        self.text, self.ink, self.line, self.cell, self.bold, self.style, self.entered = phrase
        self.whole = room is not None
        self.box = room or self.ink
        self.mixed = mixed
        """Its first line looks different from the rest, as a caption does from what is written under it."""
        self.height = min(self.ink.bottom - self.ink.top, 14) if room else self.ink.bottom - self.ink.top
        self.head, self.rest = (self.text, None) if self.entered else split_pair(self.text)
        self.label: Label | None = None if self.entered else labels.match(self.head)
        self.is_box = self.text in BOXES
        self.is_broken = False
        """One of its lines may end in the middle of a word."""

    def part(self, text: str, left: float) -> Item:
        """The end of it, as a value."""
        ink = self.ink if self.whole else Box(left, *self.ink[1:])
        return Item(Phrase(text, ink, self.line, self.cell, style=self.style, entered=True), _NO_LABELS)

    @functools.cached_property
    def is_label(self) -> bool:
        return self.label is not None or (not self.entered and reads_as_label(self.text))

    @functools.cached_property
    def is_value(self) -> bool:
        return self.entered or (not self.is_label and reads_as_value(self.text))


class Layout:
    def __init__(self, page: Page, labels: Labels, earlier: Layout | None) -> None:
        self.page = page
        self.earlier = earlier
        self._labels = labels
        self.items = list(self._items())
        self._rows: dict[int, list[Item]] = {}
        self.top_rows: dict[Item, list[Item]] = {}
        """For an item in a table, the row that may head it, so that a long table is searched once."""
        self.limit_tables: list[tuple[list[Item], Item]] | None = None
        """Each row of headings that has a limit, and the first label under it, once they have been looked for."""
        self._index()
        if self._join_wrapped_labels():
            self._index()

    def _index(self) -> None:
        self._bands: dict[int, list[Item]] = {}
        self._rows = {}
        self._order = {id(item): number for number, item in enumerate(self.items)}
        for item in self.items:
            for band in _bands(item.box.top, item.box.bottom):
                if len(held := self._bands.setdefault(band, [])) < _MOST_IN_A_BAND:
                    held.append(item)

    def _items(self) -> Iterator[Item]:
        by_cell: dict[int | None, list[Item]] = {}
        for phrase in self.page.phrases:
            inside = by_cell.setdefault(phrase.cell, [])
            for part in _parts(phrase):
                inside.append(Item(part, self._labels))
        yield from by_cell.get(None, ())
        # A cell that holds another is a frame round a part of the page, and no value.
        corners = {(cell.box.left, cell.box.top): number for number, cell in enumerate(self.page.cells)}
        for number, cell in enumerate(self.page.cells):
            if inside := by_cell.get(number, []):
                yield from self._as_one(inside, cell.box) or inside
            elif corners[cell.box.left, cell.box.top] == number and not self._holds_next(number):
                yield Item(Phrase("", cell.box, 0, number), self._labels, cell.box)

    def _holds_next(self, number: int) -> bool:
        return any(self.page.cells[number].box.holds(each.box) for each in self.page.cells[number + 1 : number + 2])

    def _as_one(self, inside: list[Item], room: Box) -> list[Item] | None:
        """A cell is one item, with all of its lines, unless it has labels or columns of its own."""
        first = inside[0]
        if len(inside) > 40 or any(a.box.bottom - b.box.top > a.height / 2 for a, b in itertools.pairwise(inside)):
            return None
        text, ink = " ".join(each.text for each in inside), functools.reduce(Box.joined, (each.ink for each in inside))
        is_broken = bool(self.page.number) and any(_may_be_cut(*each, room) for each in itertools.pairwise(inside))
        if is_broken and (word := text.replace(" ", "")).lower() in OUTCOMES:
            text, is_broken = word, False
        text = TICK if text in ("X", "x", "√") else text
        phrase = Phrase(text, ink, first.line, first.cell, first.bold, first.style, first.entered)
        one = Item(phrase, self._labels, room, mixed=first.style != inside[-1].style)
        one.height, one.is_broken = first.height, is_broken
        if len(inside) == 1 or (one.label and not one.rest):
            return [one]
        if first.label and first.rest and not any(each.is_label or each.is_box for each in inside[1:]):
            return None if len(inside) > 4 or self.page.number is None else [one]
        return (
            None
            if any(each.label or each.is_box or (each.rest is not None and each.is_label) for each in inside)
            else [one]
        )

    def _join_wrapped_labels(self) -> bool:
        joined: dict[int, Item | None] = {}
        for item in self.items:
            if item.whole or item.rest is not None or id(item) in joined or not self._labels.opens_with(item.text):
                continue
            if (below := self.below(item, 0.7)) and below.cell == item.cell:
                phrase = Phrase(
                    f"{item.text} {below.text}", item.ink.joined(below.ink), item.line, item.cell, item.bold, item.style
                )
                if (both := Item(phrase, self._labels)).label:
                    both.height = item.height
                    joined |= {id(item): both, id(below): None}
        self.items = [kept for item in self.items if (kept := joined.get(id(item), item))]
        return bool(joined)

    def between(self, top: float, bottom: float) -> list[Item]:
        held: list[Item] = []
        for band in _bands(top, bottom):
            held += self._bands.get(band, ())
        return [*dict.fromkeys(held)] if len(held) > 1 else held

    def downwards(self, top: float) -> Iterator[Item]:
        """The items that start below `top`, the highest first."""
        ordered = self._from_the_top
        return map(ordered.__getitem__, range(bisect.bisect_left(ordered, top, key=_top), len(ordered)))

    @functools.cached_property
    def _from_the_top(self) -> list[Item]:
        return sorted(self.items, key=_top)

    def row(self, item: Item) -> list[Item]:
        """What is level with it, itself included, from the left. A cell that holds several items keeps its own."""
        if (row := self._rows.get(id(item))) is None:
            level = self.level_with(item)
            if item.cell is not None and not item.whole and not self._is_one_line(item, level):
                level = [each for each in level if each.cell == item.cell]
            row = self._rows[id(item)] = level if level == [item] else sorted({*level, item}, key=self._reading_order)
        return row

    def level_with(self, item: Item) -> list[Item]:
        return [each for each in self.between(item.box.top, item.box.bottom) if _are_level(each.box, item.box)]

    def _is_one_line(self, item: Item, level: list[Item]) -> bool:
        return len(self._in_cells[item.cell]) == sum(each.cell == item.cell for each in level)

    @functools.cached_property
    def _in_cells(self) -> dict[int | None, list[Item]]:
        found: dict[int | None, list[Item]] = {}
        for item in self.items:
            found.setdefault(item.cell, []).append(item)
        return found

    def _reading_order(self, item: Item) -> tuple[float, int]:
        if item.cell is None:
            return item.box.left, 0
        return self.page.cells[item.cell].box.left, self._order[id(item)]

    def after(self, item: Item) -> list[Item]:
        row = self.row(item)
        return row[row.index(item) + 1 :]

    def before(self, item: Item) -> list[Item]:
        """The nearest first."""
        row = self.row(item)
        return row[: row.index(item)][::-1]

    def below(self, item: Item, lines: float = 1.6) -> Item | None:
        """The nearest item under it, within so many times its height. From a cell, only the next cell."""
        edge, reach = item.box.bottom, 3 if item.whole else lines * item.height
        near = [
            each for each in self.between(edge, edge + reach) if edge - item.height / 3 <= each.box.top <= edge + reach
        ]
        return self._nearest(item, near, 1)

    def above(self, item: Item, lines: float = 1.6) -> Item | None:
        edge, reach = item.box.top, 3 if item.whole else lines * item.height
        near = [
            each
            for each in self.between(edge - reach, edge)
            if edge - reach <= each.box.bottom <= edge + item.height / 3
        ]
        return self._nearest(item, near, -1)

    def _nearest(self, item: Item, near: list[Item], direction: int) -> Item | None:
        near = [each for each in near if each is not item and overlap(each.box, item.box) > 1]
        if item.cell is not None and not item.whole:
            near = [each for each in near if each.cell == item.cell]
        if len(near) < 2:
            return near[0] if near else None
        return min(near, key=lambda each: (round(direction * each.box.top / 4), each.box.left))

    @functools.cached_property
    def labelled(self) -> list[Item]:
        return [item for item in self.items if item.label]

    @functools.cached_property
    def has_captions_in_cells(self) -> bool:
        """Whether values are written under their labels, in the same cell."""
        tops = (each for each in self.labelled if each.cell is not None and not each.whole and not each.rest)
        return any((below := self.below(each)) and not below.is_label for each in tops if not self.above(each))

    @functools.cached_property
    def margin(self) -> float:
        """Where full lines end."""
        return max([0.75 * self.page.size[0], *(each.ink.right for each in self.items)])


def layouts_of(pages: Iterable[Page], labels: Labels) -> list[Layout]:
    layouts: list[Layout] = []
    for page in pages:
        layouts.append(Layout(page, labels, layouts[-1] if layouts else None))
    return layouts


def _parts(phrase: Phrase) -> list[Phrase]:
    """Each box is an item by itself, and so is each of several pairs that are only a space apart."""
    text = phrase.text
    if not text.isascii() and not BOXES.isdisjoint(text):
        spans = [each.span() for each in _AT_BOXES.finditer(text)]
    elif text.count(":") > 1 and not phrase.entered and not text.startswith("Email "):
        cuts = [each.span() for each in _NEXT_LABEL.finditer(text, text.index(":"))]
        edges = [0, *itertools.chain(*cuts), len(text)]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
    else:
        return [phrase]
    if len(spans) == 1:
        return [phrase]
    left, step = phrase.box.left, (phrase.box.right - phrase.box.left) / len(text)
    boxes = [phrase.box._replace(left=left + start * step, right=left + end * step) for start, end in spans]
    return [phrase._replace(text=text[start:end], box=box) for (start, end), box in zip(spans, boxes, strict=True)]


def _may_be_cut(line: Item, following: Item, room: Box) -> bool:
    """Whether it is one word, and its cell had no room for the next character."""
    last, first = line.text[-1:], following.text[:1]
    if " " in line.text or not (last + first).isalnum() or (last.islower() and first.isupper()):
        return False
    padding = min(line.ink.left - room.left, 6)
    return room.right - padding - line.ink.right < 0.8 * line.height


def _top(item: Item) -> float:
    return item.box.top


def overlap(one: Box, other: Box) -> float:
    return min(one.right, other.right) - max(one.left, other.left)


def _are_level(one: Box, other: Box) -> bool:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    return shared > 0.5 * min(one.bottom - one.top, other.bottom - other.top)


def _bands(top: float, bottom: float) -> range:
    first = int(top // _BAND)
    return range(first, min(int(bottom // _BAND), first + _MOST_BANDS) + 1)
