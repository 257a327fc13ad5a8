"""Follows a PDF page's drawing operations, to find where each run of text starts and which way it goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pypdf import PageObject, Transformation
from pypdf.generic import ContentStream

from gatekit.evidence.readers import damaged
from gatekit.model.problems import Fault

PDF_OPERATIONS = 500_000
PDF_PAGE_STEPS = 50_000
PDF_CONTENT_BYTES = 20_000_000
_STEPS_FOR_A_TEXT_OBJECT = 8

_SETTINGS = {b"Tc": "letter_gap", b"Tw": "word_gap", b"Tz": "stretch", b"TL": "leading"}


@dataclass(frozen=True)
class TextState:
    """The part of the graphics state that bears on text."""

    space: Transformation = field(default_factory=Transformation)
    font: Any = None
    size: float = 1
    letter_gap: float = 0
    word_gap: float = 0
    stretch: float = 100
    leading: float = 0


@dataclass
class Run:
    """Text that is shown from one starting point: strings, and the kerning between them."""

    start: Transformation
    pieces: list[tuple[TextState, list[Any]]]
    opens: bool = True
    """It is the first in its text object."""


class RunFinder:
    """For one file, whose pages share its limits."""

    def __init__(self) -> None:
        self._operations = self._bytes = 0

    def runs_on(self, page: PageObject) -> list[Run]:
        if "/Contents" not in page:
            return []
        runs = list(self._runs(page, page["/Contents"], _entry(page, "/Resources"), TextState()))
        # Laying text out costs much more than tracing it, in memory as well as time.
        work = sum(_STEPS_FOR_A_TEXT_OBJECT * run.opens + sum(len(shown) for _, shown in run.pieces) for run in runs)
        if work > PDF_PAGE_STEPS:
            raise Fault(f"a page's text takes more than the limit of {PDF_PAGE_STEPS:,} steps", "Leave that page out.")
        self.spend(work, 0)
        return runs

    def _operations_in(self, page: PageObject, stream: Any) -> list[tuple[Any, bytes]]:
        parts = stream if isinstance(stream, list) else [stream]
        if any(part is None or part.get_object() is None for part in parts):
            raise damaged("PDF", "part of a page is missing")
        content = ContentStream(stream, page.pdf, "bytes")
        self.spend(0, len(content.get_data()))
        self.spend(len(content.operations), 0)
        return content.operations

    def spend(self, operations: int, size: int) -> None:
        self._operations += operations
        self._bytes += size
        if self._operations > PDF_OPERATIONS or self._bytes > PDF_CONTENT_BYTES:
            cause = f"the PDF draws more than the limit of {PDF_OPERATIONS:,} steps or {PDF_CONTENT_BYTES:,} bytes"
            raise Fault(cause, "Keep only the pages that are needed.")

    def _runs(self, page: PageObject, stream: Any, resources: Any, state: TextState) -> Iterator[Run]:
        saved: list[TextState] = []
        line, run, opens = Transformation(), None, True
        for operands, operator in _simplified(self._operations_in(page, stream)):
            match operator:
                case b"q":
                    saved.append(state)
                case b"Q" if saved:
                    state = saved.pop()
                case b"cm":
                    state = _moved(state, operands)
                case b"Tf":
                    state = replace(
                        state, font=_entry(_entry(resources, "/Font"), operands[0]), size=float(operands[1])
                    )
                case b"Tc" | b"Tw" | b"Tz" | b"TL":
                    state = replace(state, **{_SETTINGS[operator]: float(operands[0])})  # type: ignore[arg-type]
                case b"BT" | b"Tm":
                    line, run, opens = _matrix(operands), None, opens or operator == b"BT"
                case b"Td" | b"T*":
                    line, run = _matrix([1, 0, 0, 1, *(operands or (0, -state.leading))]).transform(line), None
                case b"TJ" if state.font:
                    if run is None:
                        yield (run := Run(line.transform(state.space), [], opens))
                        opens = False
                    run.pieces.append((state, operands[0]))
                case b"Do":  # An embedded form, where flattened fields and stamps live, or a picture.
                    form = _entry(_entry(resources, "/XObject"), operands[0])
                    if form.get("/Subtype") == "/Form":
                        inner = _entry(form, "/Resources") or resources
                        yield from self._runs(page, form, inner, _moved(state, _entry(form, "/Matrix")))


def _simplified(operations: list[tuple[Any, bytes]]) -> Iterator[tuple[Any, bytes]]:
    """The drawing operations, with each shorthand spelt out."""
    for operands, operator in operations:
        if operator == b"TD":
            yield from (([-operands[1]], b"TL"), (operands, b"Td"))
        elif operator in (b"Tj", b"'", b'"'):
            yield from zip(([gap] for gap in operands[:-1]), (b"Tw", b"Tc"), strict=False)
            if operator != b"Tj":
                yield [], b"T*"
            yield [operands[-1:]], b"TJ"
        else:
            yield operands, operator


def _entry(holder: Any, key: str) -> Any:
    return (holder[key] if key in holder else None) or {}  # noqa: SIM401 (only [] follows a reference)


def _moved(state: TextState, operands: Sequence[Any]) -> TextState:
    return replace(state, space=_matrix(operands).transform(state.space))


def _matrix(operands: Sequence[Any]) -> Transformation:
    a, b, c, d, e, f = map(float, operands or (1, 0, 0, 1, 0, 0))
    return Transformation((a, b, c, d, e, f))
