"""What the shapes on a page mean: table cells, tick boxes, ticks, strike-outs, ruled blanks and handwriting."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator

from gatekit.evidence.pages import BLANK, CROSS, HANDWRITING, PICTURE, STRUCK, TICK, TICKED, UNTICKED, Box, Cell
from gatekit.evidence.readers.pdf_drawing import Shape
from gatekit.evidence.readers.printed import Word

_NEAR = 2.0
_BOX_SIDES = (5, 22)
_MOST_SHAPES = 5_000
"""A page with more is a drawing, and the smallest are not looked at."""
_TICKS = {TICK, CROSS, "X", "x", "×", "√", "•", "●", "■", "◼", "*", "v", "V", "/"}

# Where it is across its direction, and where it starts and ends along it.
Rule = tuple[float, float, float]


def interpret(words: list[Word], shapes: list[Shape], pictures: list[Box]) -> tuple[list[Word], list[Cell]]:
    if len(shapes) > _MOST_SHAPES:
        shapes = sorted(shapes, key=lambda each: _width(each.box) + _height(each.box))[-_MOST_SHAPES:]
    outlines = [each for each in shapes if _is_box(each)]
    level, upright = _rules([each for each in shapes if not _is_box(each)])
    cells = list(_cells(level, upright))
    # A box can also be drawn as four lines.
    outlines += (Shape(box, "rectangle", True, None, 4, 0) for box in cells if _is_box_sized(box))
    words, used = _tick_boxes(words, outlines, shapes, pictures)
    cells = [box for box in cells if not _is_box_sized(box)]
    strokes = [each for each in shapes if each.form == "stroke" and id(each) not in used]
    words, spent = _strike(words, level, strokes)
    words += _drawn_marks([each for each in strokes if id(each) not in spent])
    words += (
        drawn_word(PICTURE, box)
        for box in pictures
        if _height(box) < 80 and not any(w.box.holds(box, 3) for w in words)
    )
    edges = {round(y) for box in cells for y in (box.top, box.bottom)}
    words += _ruled_blanks(words, [rule for rule in level if round(rule[0]) not in edges])
    return words, [Cell(box) for box in cells]


def _width(box: Box) -> float:
    return box.right - box.left


def _height(box: Box) -> float:
    return box.bottom - box.top


def drawn_word(text: str, box: Box) -> Word:
    middle = (box.top + box.bottom) / 2
    return Word(text, box._replace(top=middle - 4.5, bottom=middle + 4.5), 9, False, "drawn")


def _is_box_sized(box: Box) -> bool:
    return _BOX_SIDES[0] <= _height(box) <= _BOX_SIDES[1] and 0.75 < _width(box) / _height(box) < 1.34


def _is_box(shape: Shape) -> bool:
    return shape.form in ("rectangle", "round") and shape.outlined and _is_box_sized(shape.box)


def _rules(shapes: list[Shape]) -> tuple[list[Rule], list[Rule]]:
    level, upright = [], []
    for (left, top, right, bottom), form, outlined, *_ in shapes:
        if form == "rectangle" and outlined:
            level += [(top, left, right), (bottom, left, right)]
            upright += [(left, top, bottom), (right, top, bottom)]
        elif form == "line" and right - left >= bottom - top:
            level.append(((top + bottom) / 2, left, right))
        elif form == "line":
            upright.append(((left + right) / 2, top, bottom))
    return _joined(level), _joined(upright)


def _joined(rules: list[Rule]) -> list[Rule]:
    """Lines that run into one another are one. In order across."""
    bands: list[list[Rule]] = []
    for rule in sorted(rules):
        if bands and rule[0] - bands[-1][0][0] <= _NEAR / 2:
            bands[-1].append(rule)
        else:
            bands.append([rule])
    joined: list[Rule] = []
    for band in bands:
        at = band[0][0]
        for _, start, end in sorted(band, key=lambda rule: rule[1]):
            if joined and joined[-1][0] == at and start <= joined[-1][2] + _NEAR:
                joined[-1] = (at, joined[-1][1], max(end, joined[-1][2]))
            else:
                joined.append((at, start, end))
    return [rule for rule in joined if rule[2] - rule[1] > 4]


def _cells(level: list[Rule], upright: list[Rule]) -> Iterator[Box]:
    for number, (top, start, end) in enumerate(level):
        sides = [r for r in upright if r[1] - _NEAR <= top < r[2] - 4 and start - _NEAR <= r[0] <= end + _NEAR]
        for left, right in itertools.pairwise(sides):
            for bottom, first, last in itertools.islice(level, number + 1, None) if right[0] - left[0] > 4 else ():
                if bottom > min(left[2], right[2]) + _NEAR:
                    break
                if first <= left[0] + _NEAR and last >= right[0] - _NEAR:
                    if bottom - top > 4:
                        yield Box(left[0], top, right[0], bottom)
                    break


def _tick_boxes(
    words: list[Word], outlines: list[Shape], shapes: list[Shape], pictures: list[Box]
) -> tuple[list[Word], set[int]]:
    """Puts one word for each box and whatever is in it. Also gives the shapes that were ticks."""
    printed = [each for each in words if each.text == UNTICKED and not each.entered]
    boxes = [(each.box, each.fill is not None and each.fill < 0.4, None) for each in outlines]
    found: list[Word] = []
    used: set[int] = set()
    small = [each for each in shapes if max(_width(each.box), _height(each.box)) < 1.6 * _BOX_SIDES[1]]
    short = [each for each in words if _width(each.box) < 1.6 * _BOX_SIDES[1]]
    for box, filled, own in sorted([*boxes, *((w.box, False, w) for w in printed)], key=lambda each: -_width(each[0])):
        if any(each.box.holds(box) for each in found):
            continue  # A second outline, or the dot in a radio button.
        inside = [each for each in short if each is not own and box.holds(each.box) and each.text != UNTICKED]
        if any(each.text not in _TICKS for each in inside) or any(w.entered and box.holds(w.box) for w in short):
            continue  # A box for one letter or digit, or the border of a form field.
        marks = [each for each in small if box.holds(each.box) and _is_mark_in(each, box)]
        stamped = any(box.holds(each) and _width(each) < 2 * _width(box) for each in pictures)
        used |= {id(each) for each in (*marks, *inside, own)}
        found.append(drawn_word(TICKED if filled or marks or inside or stamped else UNTICKED, box))
    # Among empty boxes, one that is filled in may have no outline.
    for shape in small:
        is_solid = shape.form in ("rectangle", "round") and shape.fill is not None and shape.fill < 0.4
        alike = any(abs(_width(each.box) - _width(shape.box)) < 1 for each in outlines)
        if is_solid and alike and _is_box_sized(shape.box) and not any(w.box.holds(shape.box) for w in found):
            found.append(drawn_word(TICKED, shape.box))
            used |= {id(each) for each in small if shape.box.holds(each.box)}
    return [each for each in words if id(each) not in used] + found, used


def _is_mark_in(shape: Shape, box: Box) -> bool:
    if shape.form == "stroke":
        is_bevel = not shape.outlined and shape.points in (6, 7) and _width(shape.box) > 0.75 * _width(box)
        return shape.outlined or ((shape.fill or 0) < 0.45 if is_bevel else (shape.fill or 0) < 0.9)
    is_dark = shape.fill is not None and shape.fill < 0.7
    return shape.form != "line" and is_dark and 0.2 < _width(shape.box) / _width(box) < 0.95


def _strike(words: list[Word], level: list[Rule], strokes: list[Shape]) -> tuple[list[Word], set[int]]:
    """Puts a mark for each word with a line through it. Also gives the strokes that were such lines."""
    heights, spent, kept = [rule[0] for rule in level], set(), []
    strokes = [each for each in strokes if each.outlined and _height(each.box) < 40 and _width(each.box) > 12]
    for word in words:
        left, top, right, bottom = word.box
        through = level[bisect.bisect(heights, top + 0.28 * word.size) : bisect.bisect(heights, top + 0.7 * word.size)]
        if not (through or strokes) or word.entered or not any(map(str.isalnum, word.text)):
            kept.append(word)
            continue
        covered = max((min(right, end) - max(left, start) for _, start, end in through), default=0)
        for stroke in strokes:
            share = min(right, stroke.box.right) - max(left, stroke.box.left)
            if share > 0 and stroke.box.top < top + 0.6 * word.size and stroke.box.bottom > bottom - 0.6 * word.size:
                spent.add(id(stroke))
                covered = max(covered, share)
        if covered > 0.25 * (right - left):
            word = word._replace(text=_struck(word, through))
        kept.append(word)
    return kept, spent


def _struck(word: Word, through: list[Rule]) -> str:
    """Of `Pass/Fail`, only the side that the line crosses."""
    if not through or not re.search(r"[^\W\d]\*?/[^\W\d]", word.text):
        return STRUCK
    step, start, sides = _width(word.box) / len(word.text), word.box.left, []
    for side in word.text.split("/"):
        middle = start + step * len(side) / 2
        sides.append(STRUCK if any(first < middle < last for _, first, last in through) else side)
        start += step * (len(side) + 1)
    return "/".join(sides)


def _drawn_marks(strokes: list[Shape]) -> Iterator[Word]:
    last = None
    for shape in strokes:
        width, height = _width(shape.box), _height(shape.box)
        if shape.outlined and shape.fill is None and shape.points >= 10 and 25 < width < 300 and 5 < height < 70:
            yield drawn_word(HANDWRITING, shape.box)
        elif 4 < width < 25 and 4 < height < 25 and not (last and last.holds(shape.box)):
            # Only the shape of a tick is sure to mean yes.
            yield drawn_word(
                TICK if shape.outlined and shape.points == 3 else CROSS if shape.outlined else PICTURE, shape.box
            )
            last = shape.box


def _ruled_blanks(words: list[Word], level: list[Rule]) -> Iterator[Word]:
    """A line with nothing written on it, level with the foot of a word before it."""
    by_foot = sorted(words, key=lambda word: word.box.bottom)
    feet = [word.box.bottom for word in by_foot]
    for y, start, end in level:
        near = by_foot[bisect.bisect(feet, y - 9) : bisect.bisect(feet, y + 5)]
        if (
            end - start > 20
            and not any(w.box.left < end - 1 and w.box.right > start + 4 for w in near)
            and (before := [word for word in near if word.box.left < start])
        ):
            line = min(before, key=lambda word: start - word.box.right).box
            yield Word(BLANK, Box(start, line.top, end, line.bottom), _height(line), False, "drawn")
