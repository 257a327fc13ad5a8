"""As much of a document as a reader needs, with the deciding words marked."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from gatekit.evidence.truth import line_of_sentence
from gatekit.model.tables import Record
from gatekit.model.text import contains, text_key
from gatekit.model.workflow import DocumentKind

_LINES_SHOWN_WHOLE = 40
_LINES_AROUND = 3
_LINES_OF_A_HEADING = 10

Span = tuple[int, int]


@dataclass(frozen=True)
class Line:
    number: int
    parts: list[tuple[str, bool]]
    """Its text in pieces, each with whether it is deciding."""
    after_gap: bool


@dataclass(frozen=True)
class Passage:
    document: Record
    lines: list[Line]
    cut_short: bool


def passage(document: Record, deciding: Iterable[int], sentences: Iterable[str] = ()) -> Passage:
    """A short document whole, and of a long one its start and what surrounds the `deciding` lines and `sentences`."""
    written = document["text"].splitlines()
    marked = {number: [(0, len(written[number - 1]))] for number in deciding if 0 < number <= len(written)}
    for sentence in sentences:
        for number, span in _spans_of(written, sentence).items():
            marked.setdefault(number, []).append(span)
    if len(written) <= _LINES_SHOWN_WHOLE:
        kept = set(range(1, len(written) + 1))
    else:
        centres = [1, *sorted(marked)[:_LINES_SHOWN_WHOLE]]
        around = {centre + step for centre in centres for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
        kept = {number for number in around if 1 <= number <= len(written)}
    lines = [Line(n, _parts(written[n - 1], marked.get(n, [])), n > 1 and n - 1 not in kept) for n in sorted(kept)]
    return Passage(document, lines, len(written) > max(kept, default=0))


def title_line(document: Record, kind: DocumentKind | None, wanted: DocumentKind) -> list[int]:
    """The line that says what a document is, which is seldom its first if it has a letterhead."""
    lines = {number: line for number, line in enumerate(document["text"].splitlines(), 1) if line.strip()}
    top = [*lines][:_LINES_OF_A_HEADING]

    def naming(named: DocumentKind | None) -> list[int]:
        """A heading comes before a sentence that only mentions the title."""
        found = [n for n in lines if named and any(contains(lines[n], title) for title in named.titles)]
        return sorted(found, key=lambda n: len(lines[n].strip()) if n in top else math.inf)

    subjects = [n for n in top if text_key(lines[n]).startswith(("subject:", "re:"))]
    capitals = [n for n in top[1:] if lines[n].isupper() and not re.search(r"[\d:]", lines[n])]
    # A quotation for a certificate has the certificate's title in its own.
    borrowed = naming(wanted)
    return [*naming(kind), *subjects, *(n for n in borrowed if n in top), *capitals, *borrowed, *lines][:1]


def _spans_of(written: list[str], sentence: str) -> dict[int, Span]:
    """For each line that it runs over. If its punctuation is not the text's, the whole line on which it starts."""
    text = "\n".join(written)
    if not (found := re.search(r"\s+".join(map(re.escape, sentence.split())), text, re.IGNORECASE)):
        number = line_of_sentence(text, sentence)
        return {number: (0, len(written[number - 1]))} if number else {}
    first, start = text.count("\n", 0, found.start()) + 1, found.start() - text.rfind("\n", 0, found.start()) - 1
    pieces = enumerate(found[0].split("\n"), first)
    return {n: (start, start + len(piece)) if n == first else (0, len(piece)) for n, piece in pieces}


def _parts(text: str, spans: list[Span]) -> list[tuple[str, bool]]:
    parts, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            parts += [(text[done:start], False), (text[max(start, done) : end], True)]
            done = end
    return [part for part in (*parts, (text[done:], False)) if part[0]]
