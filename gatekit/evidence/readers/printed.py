"""Joins the words of a printed page into lines and phrases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gatekit.evidence.pages import BLANK, PICTURE, Box, Cell, Phrase
from gatekit.evidence.readers.symbols import raised, with_marks
from gatekit.evidence.transcript import transcribe

SCANNED = "scanned"
"""The style of words that were recognised in a picture, whose sizes and spaces are only estimates."""
_BAND = 20


class Word(NamedTuple):
    text: str
    box: Box
    size: float
    bold: bool = False
    style: str = ""
    entered: bool = False
    spaced: bool = False
    """A space was typed after it."""


def phrases_of(words: list[Word], cells: list[Cell], written: list[str]) -> list[Phrase]:
    """Also adds the page's lines to the document's text, which is `written`."""
    bands: dict[int, list[int]] = {}
    for number in sorted(range(len(cells)), key=lambda n: _area(cells[n].box)):
        for band in range(
            max(0, int(cells[number].box.top // _BAND)), min(1_000, int(cells[number].box.bottom // _BAND)) + 1
        ):
            bands.setdefault(band, []).append(number)

    def cell_of(word: Word) -> int | None:
        near = bands.get(int((word.box.top + word.box.bottom) / 2 // _BAND), ())
        return next((number for number in near if cells[number].box.holds(word.box)), None)

    lines = [[*_join(line, [*map(cell_of, line)])] for line in map(_tidied, _lines(words))]
    return transcribe(lines, cells, written)


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    lines: list[tuple[Word, list[Word]]] = []
    # A raised mark stays with the word that it follows, however the lines of other columns fall.
    groups: list[list[Word]] = []
    for word in words:
        if groups and _is_raised(word, groups[-1][0]) and abs(word.box.left - groups[-1][-1].box.right) < word.size / 2:
            groups[-1].append(word)
        else:
            groups.append([word])
    for group in sorted(groups, key=lambda each: each[0].box.top + each[0].box.bottom):
        word = group[0]
        if lines:
            largest, line = lines[-1]
            shared = min(largest.box.bottom, word.box.bottom) - max(largest.box.top, word.box.top)
            small, large = sorted((largest.size, word.size))
            if shared > (0.35 if 0.5 * large < small < 0.85 * large else 0.55) * small:
                line += group
                # A title is no guide to the lines of small print beside it.
                lines[-1] = (word if largest.size < word.size < 2 * largest.size else largest, line)
                continue
        lines.append((word, group))
    return (sorted(line, key=lambda each: each.box.left) for _, line in lines)


def _tidied(line: list[Word]) -> list[Word]:
    """Without what is printed twice to look bold, and without a ruled line that has been written on."""
    kept: list[Word] = []
    for word in line:
        last = kept[-1] if kept else None
        if last and last.text == word.text and word.box.left - last.box.left < 0.3 * (word.box.right - word.box.left):
            kept[-1] = last._replace(bold=True, style=f"{last.style.removesuffix(' twice')} twice")
        else:
            kept.append(word)
    if not (ruled := [each for each in kept if len(each.text) > 2 and not each.text.strip("_.…") and not each.entered]):
        return kept
    others = [each.box for each in kept if each not in ruled]
    covered = [r for r in ruled if any(min(o[2], r.box[2]) - max(o[0], r.box[0]) > 0.5 * r.size for o in others)]
    return [each for each in kept if each not in covered]


def _join(line: list[Word], cells: list[int | None]) -> Iterator[Phrase]:
    words: list[Word] = []
    cell = None
    for word, its_cell in zip(line, cells, strict=True):
        if words and (its_cell != cell or _are_apart(words, word)):
            yield _phrase(words, cell)
            words = []
        words.append(word)
        cell = its_cell
    yield _phrase(words, cell)


def _phrase(words: list[Word], cell: int | None) -> Phrase:
    """It has no line number yet: `transcribe` gives that."""
    first, box = words[0], words[0].box
    if len(words) == 1:
        return Phrase(with_marks(first.text), box, 0, cell, first.bold, first.style, first.entered)
    if _is_raised(first, words[1]):
        box = words[1].box._replace(left=box.left)
    text, lifted, base, last = "", "", words[1] if _is_raised(first, words[1]) else first, first
    for word in words:
        space = " " * (word.box.left - last.box.right > 0.13 * min(word.size, last.size))
        if _is_raised(word, base):
            lifted += word.text
        else:
            text, lifted, base = text + (lifted and raised(lifted)) + space + word.text, "", word
        last = word
    text += lifted and raised(lifted)
    return Phrase(with_marks(text), box._replace(right=last.box.right), 0, cell, first.bold, first.style)


def _is_raised(word: Word, base: Word) -> bool:
    lift = (base.box.bottom - 0.2 * base.size) - (word.box.bottom - 0.2 * word.size)
    if (
        lift <= (0.15 if word.size < 0.9 * base.size else 0.25) * base.size
        or lift > 0.75 * base.size
        or word.size > base.size
    ):
        return False
    is_near = max(word.box.left - base.box.right, base.box.left - word.box.right) < 1.5 * base.size
    return is_near and word.style not in (SCANNED, "drawn") and len(word.text) < 6 and base.style != "drawn"


def _are_apart(words: list[Word], word: Word) -> bool:
    last = words[-1]
    if last.entered or word.entered or PICTURE in (last.text, word.text) or (word.style, word.text) == ("drawn", BLANK):
        return True
    gap, size = word.box.left - last.box.right, max(min(last.size, word.size), 0.7 * max(last.size, word.size))
    if gap < 0.13 * size:
        return gap < -0.6 * size
    # A space in a typewriter font is wider than two in any other.
    is_fixed = "mono" in word.style.lower() or "courier" in word.style.lower()
    if gap > (1.3 if word.style == SCANNED else 0.95 if is_fixed else 0.72) * size:
        return True
    if word.bold and not last.bold and any(":" in each.text for each in words[:-1]):
        return True  # The next label.
    # Where spaces are typed, a gap without one is between two cells.
    if last.spaced or last.size != word.size or word.style == SCANNED or word.text[0].islower():
        return False
    return any(each.spaced for each in words) and not any(":" in each.text for each in words)
