"""Checks files against a condition before there is a store: they are all that their case holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gatekit.evidence.checks import DocumentReview, review
from gatekit.evidence.facts import read_document, reading_of
from gatekit.evidence.files import Document, read_file
from gatekit.evidence.readers import Unopenable
from gatekit.model.expressions import Rows, Scope
from gatekit.model.problems import LoadError, Problem
from gatekit.model.tables import Record
from gatekit.model.workflow import Evidence, Workflow


@dataclass(frozen=True)
class Checked:
    workflow: Workflow
    evidence: Evidence
    scope: Scope
    documents: tuple[DocumentReview, ...]
    """Each row also has `attached_to`, and says whether it is `cited`."""
    reasons: list[str]

    def as_json(self) -> dict[str, Any]:
        return {"passed": not self.reasons, "reasons": self.reasons, "documents": [*map(_as_json, self.documents)]}


def _as_json(reviewed: DocumentReview) -> dict[str, Any]:
    reading, proposed = reviewed.reading, reviewed.reading.proposed
    kind = (proposed or reading).kind
    return {
        "file": reviewed.document["filename"],
        "kind": kind and kind.name,
        "facts": dict.fromkeys(proposed.facts) if proposed else dict(reading.facts),
        "reasons": reviewed.reasons,
        "attached_to": reviewed.document["attached_to"],
        "cited": reviewed.document["cited"],
        "places": (proposed or reading).places,
        "missing": dict((proposed or reading).missing),
        "unread": reading.unread,
        "proposed": dict(proposed.facts) if proposed else {},
    }


def check_files(
    workflow: Workflow, evidence: Evidence, paths: Sequence[Path], case: Record, now: datetime, unit: str | None = None
) -> Checked:
    """Reviews files as a condition's evidence. Raises `LoadError`."""
    opened = zip(paths, open_files(paths), strict=True)
    rows = [row for path, documents in opened for row in _rows(workflow, evidence, path, documents, case, now)]
    scope = Scope(Rows(documents=rows), now, case, condition=None if unit is None else {"unit": unit})
    cited = review(workflow, evidence, [row for row in rows if row["cited"]], scope)
    return Checked(workflow, evidence, scope, review(workflow, evidence, rows, scope).documents, cited.reasons)


def open_files(paths: Sequence[Path]) -> Iterator[list[Document]]:
    """Each file's documents. At the end it raises `LoadError`, with every file that nobody could open."""
    problems: list[Problem] = []
    for path in paths:
        try:
            documents = read_file(path)
            if isinstance(fault := documents[0].unread, Unopenable):
                raise LoadError.of(path, fault.cause, fault.suggestion)
        except LoadError as error:
            problems += error.problems
        if not problems:
            yield documents
    if problems:
        raise LoadError(problems)


def _rows(
    workflow: Workflow, evidence: Evidence, path: Path, documents: list[Document], case: Record, now: datetime
) -> list[Record]:
    """A file's documents as rows.

    Of an email that brings the right kind of document, the covering note and other papers are not cited.
    """
    rows = [
        {
            "case_id": case["id"],
            "filename": each.name if number else str(path),
            "attached_to": str(path) if number else None,
            "text": each.text,
            **read_document(workflow, each, now),
        }
        for number, each in enumerate(documents)
    ]
    readings = [reading_of(workflow, row) for row in rows]
    wanted = [(each.proposed or each).kind is evidence.document for each in readings]
    return [row | {"cited": is_wanted or not any(wanted)} for row, is_wanted in zip(rows, wanted, strict=True)]
