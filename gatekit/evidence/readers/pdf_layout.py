"""Lays a PDF page's runs of text out in lines.

pypdf's layout mode decodes fonts and measures text, but it skips embedded forms, mixes a slanted
watermark into the lines that it crosses, and only estimates the gap between two text objects. Within
one text object it measures the gap, and a gap is what tells a table's cells from a sentence's words.
So it is given the page set afresh: one text object, upright, in reading order.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf import PageObject, Transformation
from pypdf.generic import ArrayObject, ByteStringObject, ContentStream, DictionaryObject, FloatObject, NameObject

from gatekit.evidence.readers.pdf_runs import Run, TextState

Operation = tuple[list[Any], bytes]

MARKER = re.compile(r"\{~(\d+)~\}")
_COURIER = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Courier"}
_MARKER_STATE = TextState(font=DictionaryObject({NameObject(k): NameObject(v) for k, v in _COURIER.items()}), size=10)
# Two control codes, drawn with next to no width, bracket the gap between two text objects.
_BRACKET_STATE = TextState(font=_MARKER_STATE.font, size=10, stretch=1)
_GAP = re.compile("\x01( *)\x02")
_SAME_DIRECTION_DEGREES = 15
# Further apart than any type is tall, so that pypdf joins no lines of its own.
_LINE_PITCH = 10_000


class _Upright(NamedTuple):
    x: float
    y: float
    scale: float
    run: Run

    @property
    def height(self) -> float:
        return abs(self.run.pieces[0][0].size) * self.scale


def marker(number: int, x: float, y: float) -> Run:
    """Text that matches `MARKER`, to learn where in the lines a point of the page falls."""
    return Run(Transformation().translate(x, y), [(_MARKER_STATE, [ByteStringObject(b"{~%d~}" % number)])])


def lay_out(page: PageObject, runs: list[Run]) -> str:
    """A page's text in lines. The text that runs in the commonest direction comes first."""
    directions: dict[int, list[_Upright]] = {}
    for run in runs:
        across, up, *_ = run.start.ctm
        angle = round(math.degrees(math.atan2(up, across)) / _SAME_DIRECTION_DEGREES) * _SAME_DIRECTION_DEGREES % 360
        *_, x, y = run.start.rotate(-angle).ctm
        directions.setdefault(angle, []).append(_Upright(x, y, math.hypot(across, up), run))
    lines = [line for same in sorted(directions.values(), key=len, reverse=True) for line in _lines(same)]
    text = _set_afresh(page, lines).extract_text(extraction_mode="layout", layout_mode_space_vertically=False)
    # Where spaces are typed, even a narrow gap ends a cell. Where each word is placed by itself, it is the space.
    typed = len(re.findall(r"\w \w", text)) > _GAP.findall(text).count(" ")
    text = _GAP.sub(lambda gap: gap[1] * (2 if typed else 1), text).replace("\x01", "").replace("\x02", "")
    # The width of a gap means nothing, and a wide one would only use up the limit on text.
    return "\n".join(re.sub(" {4,}", "    ", line.strip()) for line in text.splitlines())


def _lines(runs: list[_Upright]) -> list[list[_Upright]]:
    """Groups runs into lines. A superscript, or a cell that sits a little low, stays on its line."""
    lines: list[list[_Upright]] = []
    for run in sorted(runs, key=lambda run: -run.y):
        if lines and lines[-1][0].y - run.y < 0.7 * min(run.height, lines[-1][0].height):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.x) for line in lines]


def _set_afresh(page: PageObject, lines: list[list[_Upright]]) -> PageObject:
    fresh, fonts, content = PageObject(page.pdf), DictionaryObject(), ContentStream(None, page.pdf)
    content.operations = [([], b"BT"), *_operations(lines, fonts), ([], b"ET")]
    fresh[NameObject("/Contents")] = content
    fresh[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    return fresh


def _operations(lines: list[list[_Upright]], fonts: DictionaryObject) -> Iterator[Operation]:
    current = None

    def show(state: TextState, shown: list[Any]) -> Iterator[Operation]:
        nonlocal current
        if state is not current:
            current = state
            fonts[name := NameObject(f"/F{id(state.font)}")] = state.font
            yield [name, FloatObject(state.size)], b"Tf"
            for value, operator in ((state.letter_gap, b"Tc"), (state.word_gap, b"Tw"), (state.stretch, b"Tz")):
                yield [FloatObject(value)], operator
        # pypdf moves past a string only when a number follows it.
        ending = [FloatObject(0)] if shown and isinstance(shown[-1], bytes) else []
        yield [ArrayObject([*shown, *ending])], b"TJ"

    for number, line in enumerate(lines):
        for x, _, scale, run in line:
            if bracketed := run.opens and run is not line[0].run:
                yield from show(_BRACKET_STATE, [ByteStringObject(b"\x01")])
            yield list(map(FloatObject, (scale, 0, 0, scale, x, (len(lines) - number) * _LINE_PITCH))), b"Tm"
            if bracketed:
                yield from show(run.pieces[0][0], [ByteStringObject(b"")])
                yield from show(_BRACKET_STATE, [ByteStringObject(b"\x02")])
            for state, shown in run.pieces:
                yield from show(state, shown)
