"""Where a document's facts stand: in boxes on its pages, or else in its text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from gatekit.evidence.facts import Reading
from gatekit.live.standing import Json
from gatekit.model.problems import Fault
from gatekit.report.tones import Tone
from gatekit.serve.board.pictures import Pictures
from gatekit.wording.check_words import WordedCheck

if TYPE_CHECKING:
    from gatekit.evidence.readers.pictures import PageImage

PAGES_AT_ONCE = 4
_WIDTH = 600
"""Every page is drawn in units of which it has this many across, so that marks are one size on all."""
_MARGIN = 2


@dataclass(frozen=True)
class Mark:
    """One place where a fact is given. Its number is the fact's, in the list beside it."""

    number: int
    field: str
    tone: Tone
    place: Json
    is_first: bool


@dataclass(frozen=True)
class ShownPage:
    number: int
    width: int
    height: float
    boxes: list[tuple[Mark, float, float, float, float]]
    """Each with its left, top, width and height."""


class Stretch(NamedTuple):
    text: str
    marks: list[Mark]


def marks_in(reading: Reading, failures: Iterable[WordedCheck]) -> list[Mark]:
    """A proposed fact is marked while its kind is not ruled out."""
    read = reading.proposed if reading.unread else reading
    if read is None or read.kind is None or reading.kind not in (None, read.kind):
        return []

    failed, items = set[str](), set[tuple[str, int]]()
    for check in failures:
        # A person's list need not have the items of the page.
        items.update(named := [each for each in check.items if each[0] not in reading.attested])
        failed |= {*(check.expression.fields_of("doc") if check.expression else ())} - {name for name, _ in named}

    def tone(name: str, place: Json) -> Tone:
        if reading.unread and reading.facts.get(name) is None:
            return "warn"
        is_bad = (name, place["item"]) in items if "item" in place else any(name == each for each, _ in items)
        return "bad" if is_bad or name in failed or reading.facts[name] is None else "action"

    marks = []
    for number, name in enumerate(read.kind.fields, 1):
        toned = [(tone(name, place), place) for place in read.found["places"].get(name, ())]
        shown = [each for each in toned if each[0] == "bad"] or toned
        marks += [Mark(number, name, each, place, n == 0) for n, (each, place) in enumerate(shown)]
    return marks


async def pages_shown(pictures: Pictures, document_id: str, marks: list[Mark], first: int) -> Json:
    """A few pages from `first`, or with 0 from where the facts start, or those that fail.

    `undrawn` says why any is left out.
    """
    if not first:
        bad = [mark for mark in marks if mark.tone == "bad"]
        first = min((mark.place.get("page", 1) for mark in bad or marks), default=1)
        first = 1 if first < PAGES_AT_ONCE else first
    pages: list[ShownPage] = []
    count, undrawn = first, ""
    try:
        while len(pages) < PAGES_AT_ONCE and (number := first + len(pages)) <= count:
            image = await pictures.page(document_id, number)
            pages.append(_shown(number, image, marks))
            count = image.pages
    except Fault as fault:
        undrawn = fault.cause
    return {"pages": pages, "page_count": count, "undrawn": undrawn, "earlier": max(first - PAGES_AT_ONCE, 1)}


def _shown(number: int, image: PageImage, marks: list[Mark]) -> ShownPage:
    scale, boxes = _WIDTH / image.width, []
    for mark in (each for each in marks if each.place.get("page") == number):
        left, top, right, bottom = (each * scale for each in mark.place["box"])
        box = (left - _MARGIN, top - _MARGIN, right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN)
        boxes.append((mark, round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)))
    return ShownPage(number, _WIDTH, round(image.height * scale, 1), boxes)


def marked_text(text: str, marks: list[Mark]) -> Iterator[Stretch]:
    """The whole text in order. A fact's own words are marked where its line has them once, and otherwise the line."""
    by_line: dict[int, list[Mark]] = {}
    for mark in marks:
        by_line.setdefault(mark.place["line"], []).append(mark)
    plain: list[str] = []
    for number, line in enumerate(text.splitlines(keepends=True), 1):
        if number in by_line:
            yield Stretch("".join(plain), [])
            yield from _marked_line(line, by_line[number])
            plain = []
        else:
            plain.append(line)
    yield Stretch("".join(plain), [])


def _marked_line(line: str, marks: list[Mark]) -> list[Stretch]:
    stretches, done = [], 0
    for mark in sorted(marks, key=lambda each: line.find(each.place["quote"])):
        quote = mark.place["quote"]
        if not quote or line.count(quote) != 1 or (start := line.find(quote)) < done:
            whole = line.rstrip("\r\n")
            return [Stretch(whole, marks), Stretch(line[len(whole) :], [])]
        stretches += [Stretch(line[done:start], []), Stretch(quote, [mark])]
        done = start + len(quote)
    return [*stretches, Stretch(line[done:], [])]
