"""Checks files against a condition before there is a store: they are all that their case holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gatekit.evidence.checks import DocumentReview, review
from gatekit.evidence.facts import read
from gatekit.evidence.files import read_documents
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
        documents = [
            {
                "file": each.document["filename"],
                "kind": each.reading.kind and each.reading.kind.name,
                "facts": dict(each.reading.facts),
                "reasons": each.reasons,
                "attached_to": each.document["attached_to"],
                "cited": each.document["cited"],
            }
            for each in self.documents
        ]
        return {"passed": not self.reasons, "reasons": self.reasons, "documents": documents}


def check_files(workflow: Workflow, evidence: Evidence, paths: Sequence[Path], case: Record, now: datetime) -> Checked:
    """Reviews files as a condition's evidence. Raises `LoadError`, with every file that cannot be read."""
    rows: list[Record] = []
    problems: list[Problem] = []
    for path in paths:
        try:
            rows += _rows(workflow, evidence, path, case)
        except LoadError as error:
            problems += error.problems
    if problems:
        raise LoadError(problems)
    scope = Scope(Rows(documents=rows), now, case)
    cited = review(workflow, evidence, [row for row in rows if row["cited"]], scope)
    return Checked(workflow, evidence, scope, review(workflow, evidence, rows, scope).documents, cited.reasons)


def _rows(workflow: Workflow, evidence: Evidence, path: Path, case: Record) -> list[Record]:
    """A file's documents as rows.

    Of an email that brings the right kind of document, the covering note and other papers are not cited.
    """
    documents = read_documents(path)
    wanted = [read(workflow, text).kind is evidence.document for _, text in documents]
    return [
        {
            "case_id": case["id"],
            "filename": name if number else str(path),
            "attached_to": str(path) if number else None,
            "text": text,
            "cited": wanted[number] or not any(wanted),
        }
        for number, (name, text) in enumerate(documents)
    ]
