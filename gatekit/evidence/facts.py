"""A document's one reading: made when it is filed, stored in its row, and asked for with `reading_of`.

The row's `reading` is `{kind, facts, places, missing, year, fingerprint, proposed?}`, and its `unread` is the cause if
no reader could read it. A row with no `reading` was filed by the first release. A scenario's `truth` is a second
reading, under a mark, which stands in place of that one and of any attestation.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from gatekit.evidence.pages import CELL_BREAK
from gatekit.model.tables import TRUTH_MARK, Record
from gatekit.model.text import reference_key, text_key
from gatekit.model.workflow import DocumentKind, Workflow

if TYPE_CHECKING:
    from gatekit.evidence.files import Document

Json = dict[str, Any]


class Mention(NamedTuple):
    """One place where a document gives a field."""

    field: str
    line: int
    written: str


@dataclass(frozen=True)
class Reading:
    kind: DocumentKind | None
    facts: Mapping[str, Any]
    """A stored value for each of the kind's fields, or None where it is missing."""
    fingerprint: str
    """The same for copies that differ only in case and spacing, or, if unread, for the same bytes."""
    found: Mapping[str, Any]
    """As it is stored."""
    unread: str | None = None
    proposed: Reading | None = None
    """What the `ocr` extra recognised in an unread document. It counts for nothing."""
    attested: Mapping[str, str] = field(default_factory=dict)
    """For each fact that rests on a person's reading, who read it."""

    @property
    def missing(self) -> Mapping[str, str]:
        """For each field with no value, why."""
        why: Mapping[str, str] = self.found["missing"]
        return why

    @property
    def places(self) -> dict[str, Json]:
        """For each field that is given, even as a blank, where it first is: `{page?, box?, cell?, line?, quote}`."""
        firsts = {name: dict(places[0]) for name, places in self.found["places"].items()}
        for place in firsts.values():
            place.pop("item", None)
            if "page" in place or "cell" in place:
                del place["line"]
        return firsts

    @property
    def mentions(self) -> list[Mention]:
        places = self.found["places"]
        return [Mention(name, each["line"], each["quote"]) for name in places for each in places[name]]

    @functools.cached_property
    def series(self) -> str | None:
        """A key that is shared by the documents that can supersede one another: their kind, references and unit."""
        if self.kind is None:
            return None
        references = [(name, type_) for name, type_ in self.kind.fields.items() if type_.name in ("reference", "case")]
        units = [reference_key(str(self.facts[name] or "")) for name in sorted(self.kind.unit_facts)]
        return "|".join(
            [self.kind.name, *(str(type_.key(self.facts[name]) or "") for name, type_ in references), *units]
        )


_REMEMBERED = 4096
_readings: dict[int, tuple[Json, Workflow, Reading]] = {}


def reading_of(workflow: Workflow, document: Record) -> Reading:
    """The reading of a row of `documents`. Nothing else says what a document's kind and facts are."""
    if TRUTH_MARK in document:
        return _remembered(workflow, document[TRUTH_MARK], None)
    reading = as_filed(workflow, document)
    return _as_attested(workflow, reading, document["attested"]) if "attested" in document else reading


def withdrawal_of(document: Record) -> Record | None:
    """`{by, note}`, if a person withdrew it, or its scenario says that a letter does."""
    if TRUTH_MARK in document and (quoted := document[TRUTH_MARK].get("withdrawn")):
        return {"by": quoted["document"] or document["id"], "note": quoted["text"]}
    return document.get("withdrawn")


def _as_attested(workflow: Workflow, reading: Reading, attested: Record) -> Reading:
    """A person's facts stand in front of the program's, which count only if both took it for the same kind."""
    if (kind := workflow.documents.get(attested["kind"])) is None:
        return reading
    given = {name: value for name, value in attested["facts"].items() if name in kind.fields}
    facts = {**(reading.facts if kind is reading.kind else dict.fromkeys(kind.fields)), **given}
    found: Record = reading.found if kind is reading.kind else {"kind": kind.name, "places": {}, "missing": {}}
    missing = {name: found["missing"].get(name, "nobody has attested it") for name in facts if facts[name] is None}
    who = dict.fromkeys(map(str, given), str(attested["by"]))
    return replace(reading, kind=kind, facts=facts, found={**found, "missing": missing}, attested=who)


def as_filed(workflow: Workflow, document: Record) -> Reading:
    """What the program read, without any attestation."""
    if (stored := document.get("reading")) is None:
        text = document["text"]
        return (_as_first_released if len(text) < 10_000 else _long_as_first_released)(workflow, text)
    return _remembered(workflow, stored, document.get("unread"))


def _remembered(workflow: Workflow, stored: Json, unread: str | None) -> Reading:
    # Settling asks on every call. What is stored never changes, so it is known by its identity while it is kept here.
    known = _readings.get(id(stored))
    if known is None or known[1] is not workflow:
        if len(_readings) >= _REMEMBERED:
            _readings.clear()
        known = _readings[id(stored)] = (stored, workflow, _reading(workflow, stored, unread))
    return known[2]


def _reading(workflow: Workflow, stored: Json, unread: str | None = None) -> Reading:
    kind = workflow.documents.get(stored["kind"])
    facts = {name: stored["facts"].get(name) for name in kind.fields} if kind else {}
    proposed = _reading(workflow, stored["proposed"]) if "proposed" in stored else None
    return Reading(kind, facts, stored.get("fingerprint", ""), stored, unread, proposed)


def _read_as_first_released(workflow: Workflow, text: str) -> Reading:
    from gatekit.evidence import first_release

    return _reading(workflow, first_release.find(workflow, text) | {"fingerprint": _fingerprint(text)})


_as_first_released, _long_as_first_released = (
    functools.lru_cache(size)(_read_as_first_released) for size in (4096, 64)
)


def _fingerprint(text: str) -> str:
    """Bars and breaks between cells are spacing too, so a table is the same however it was written out."""
    return hashlib.sha256(
        text_key(text.replace(CELL_BREAK, " ").replace("|", " ")).encode(errors="replace")
    ).hexdigest()


def read_text(workflow: Workflow, text: str, today: date) -> Json:
    """What to store in the row of a document that is filed as text. It is shared, so it must not be changed."""
    return (_short_text if len(text) < 10_000 else _long_text)(workflow, text, today.year)


def _read_text(workflow: Workflow, text: str, year: int) -> Json:
    # The finder is slow to import, and many commands read no document.
    from gatekit.evidence.finder.find import find
    from gatekit.evidence.readers.flow import from_text

    found = find(workflow, from_text(text).pages, year)
    return {"reading": found | {"year": year, "fingerprint": _fingerprint(text)}}


# Trials and audits file the same texts many times.
_short_text, _long_text = (functools.lru_cache(size)(_read_text) for size in (4096, 16))


def read_document(workflow: Workflow, document: Document, today: date) -> Json:
    """What to store in the row of a document that is filed from a file."""
    from gatekit.evidence.finder.find import find

    found = find(workflow, document.pages, today.year)
    if document.unread is None:
        return {"reading": found | {"year": today.year, "fingerprint": _fingerprint(document.text)}}
    nothing = find(workflow, (), today.year) | {"year": today.year}
    reading = nothing | {"fingerprint": f"bytes {hashlib.sha256(document.data).hexdigest()}"}
    return {"reading": reading | ({"proposed": found} if found["kind"] else {}), "unread": str(document.unread)}


def text_row(workflow: Workflow, text: str, today: date) -> Json:
    """As much of a row as a review needs, for text that has not been filed."""
    return {"text": text, **read_text(workflow, text, today)}
