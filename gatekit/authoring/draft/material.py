"""What a draft is made from: lines of text, each of which knows where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gatekit.evidence.files import FILE_BYTES, Document, documents_in
from gatekit.evidence.pages import Page, Phrase
from gatekit.evidence.readers import Scan
from gatekit.loading.files import read_bytes
from gatekit.model.problems import LoadError, listed

MOST_CHARACTERS = 200_000

_WIDE_GAP = re.compile(r"(?<=\S) {3,}")
# The right-hand column starts past this share of the page's width.
_MIDDLE = 0.48


class Line(NamedTuple):
    text: str
    place: str
    """Such as `page 3` or `line 12`."""


@dataclass(frozen=True)
class Text:
    """One document or conversation. A quotation cannot run from one into another."""

    name: str
    lines: Sequence[Line]
    by_column: Sequence[Line] = ()
    """The same words, read down each column and cell of a printed page."""

    def __str__(self) -> str:
        return "\n".join(line.text for line in self.lines).strip("\n")


@dataclass(frozen=True)
class Material:
    texts: Sequence[Text]
    unread: Sequence[str] = ()
    """A sentence for each page or attachment that the model will not see."""


def read_procedure(path: Path) -> Material:
    return joined(path, [read_documents(path, path.name, content_of(path))])


def content_of(path: Path) -> bytes:
    data = read_bytes(path, FILE_BYTES)
    if not data.strip():
        raise LoadError.of(path, "the file is empty", "There is nothing to draft from.")
    return data


def read_documents(path: Path, name: str, data: bytes) -> Material:
    """Scans are not recognised: a misread digit would pass for the source's own."""
    documents = documents_in(path.name, data, path, ocr=False)
    faults = [each.unread for each in documents if each.unread]
    if len(faults) == len(documents):
        advice = "Give a copy that has text. If you use OCR to make one, check its numbers first."
        raise LoadError.of(path, faults[0].cause, advice if isinstance(faults[0], Scan) else faults[0].suggestion)
    texts, unread = [], []
    for number, document in enumerate(documents):
        title = f"{name}, attachment {document.name}" if number else name
        if document.unread:
            unread.append(f"{title} was left out: {document.unread.cause}.")
            continue
        printed = [page for page in document.pages if page.number]
        texts.append(Text(title, [*_lines(document)], [line for page in printed for line in _by_column(page)]))
        if blank := [f"page {page.number}" for page in printed if not any(each.shown for each in page.phrases)]:
            unread.append(f"{title} has no text on {listed(blank)}. A scan there was left out.")
    return Material(texts, unread)


def joined(path: Path, parts: Sequence[Material]) -> Material:
    texts = [text for part in parts for text in part.texts]
    if (size := sum(len(str(text)) for text in texts)) > MOST_CHARACTERS:
        cause = f"the text has {size:,} characters, and one request may hold {MOST_CHARACTERS:,}"
        raise LoadError.of(path, cause, "Keep only the parts that matter, or draft from one part at a time.")
    return Material(texts, [each for part in parts for each in part.unread])


def _lines(document: Document) -> Iterator[Line]:
    places: dict[int, str] = {}
    for page in document.pages:
        for phrase in page.phrases:
            kind, where = next(iter(page.place(phrase.box, phrase.line, phrase.cell).items()))
            places.setdefault(phrase.line, f"{kind} {where}")
    place = next(iter(places.values()), "line 1")
    for number, text in enumerate(document.text.splitlines(), 1):
        place = places.get(number, place)
        yield Line(_WIDE_GAP.sub("  ", text.rstrip()), place)


def _by_column(page: Page) -> Iterator[Line]:
    def column(phrase: Phrase) -> tuple[int, int]:
        return (int(phrase.box.left > page.size[0] * _MIDDLE), 0) if phrase.cell is None else (2, phrase.cell)

    return (Line(phrase.shown, f"page {page.number}") for phrase in sorted(page.phrases, key=column))
