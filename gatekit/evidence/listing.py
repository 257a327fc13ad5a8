"""Every label and value in a file, for somebody who is writing a workflow from a sample."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gatekit.evidence.check_files import open_files
from gatekit.evidence.files import Document
from gatekit.evidence.finder.find import pairs_in
from gatekit.evidence.finder.found import Found
from gatekit.evidence.finder.labels import Label, key_of, reads_as_label, reads_as_value
from gatekit.evidence.finder.notation import Notation
from gatekit.evidence.finder.values import Field
from gatekit.evidence.pages import shown
from gatekit.model.problems import Fault
from gatekit.model.values import Type

_HEADINGS = 3


def list_files(paths: Sequence[Path]) -> list[dict[str, Any]]:
    """`{file, unread, headings, pairs: [{label, value, missing, place}]}` for each document. Raises `LoadError`."""
    return [_listed(each) for documents in open_files(paths) for each in documents]


def _listed(document: Document) -> dict[str, Any]:
    notation = Notation(document.pages, datetime.now(UTC).year)
    pairs = [_pair(label, found, notation) for label, found in pairs_in(document.pages)]
    used = {each[part] for each in pairs for part in ("label", "value")}
    phrases = [each for page in document.pages[:1] for each in page.phrases[:30] if each.shown not in used]
    plain = (
        each
        for each in phrases
        if 3 < len(each.text) < 80 and not reads_as_label(each.text) and not reads_as_value(each.text)
    )
    largest = sorted(plain, key=lambda each: (round(each.box.top - each.box.bottom), not each.bold))
    return {
        "file": document.name,
        "unread": document.unread and str(document.unread),
        "headings": [each.shown for each in largest[:_HEADINGS]],
        "pairs": pairs,
    }


def _pair(label: str, found: Found, notation: Notation) -> dict[str, Any]:
    try:
        value, why = Field("", Type("text"), (), notation).read(found, Label(key_of(label))), None
    except Fault as fault:
        value, why = None, fault.cause
    return {
        "label": shown(label).strip(),
        "value": value,
        "missing": why,
        "place": {**found.place, "quote": found.quote},
    }
