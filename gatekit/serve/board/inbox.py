"""The inbox: documents that are on no case, each with the cases that its references name."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from gatekit.evidence.facts import reading_of
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.expressions import Actor
from gatekit.model.tables import Record
from gatekit.model.workflow import DocumentKind
from gatekit.serve.board.document import may
from gatekit.serve.board.rendering import PAGE_ROWS, link

_SUGGESTIONS = 3


@dataclass(frozen=True)
class Arrival:
    row: Record
    kind: DocumentKind | None
    place: str
    suggested: list[Json]
    others_named: int


def inbox_page(reader: Reader, actor: Actor, after: int) -> dict[str, Any]:
    workflow, rows = reader.workflow, _in_order(reader)
    shown = rows[after : after + PAGE_ROWS]
    named = reader.caseload.cases_named_in(shown)
    cases = reader.outlines(case_id for ids in named for case_id in ids[:_SUGGESTIONS])
    return {
        "arrivals": [
            Arrival(
                row,
                reading_of(workflow, row).kind,
                _place(row["id"]),
                [cases[case_id] for case_id in ids[:_SUGGESTIONS]],
                len(ids[_SUGGESTIONS:]),
            )
            for row, ids in zip(shown, named, strict=True)
        ],
        "waiting": sum("withdrawn" not in row for row in rows),
        "can_move": may(workflow, "move_document", actor.role),
        "next": after + PAGE_ROWS if after + PAGE_ROWS < len(rows) else None,
    }


def place_in_inbox(reader: Reader, document_id: str) -> str:
    """The address of its row, or of its own page if it has left."""
    ids = [row["id"] for row in _in_order(reader)]
    if document_id not in ids:
        return link("/document", id=document_id)
    return link("/inbox", after=ids.index(document_id) // PAGE_ROWS * PAGE_ROWS or None) + f"#{_place(document_id)}"


def _in_order(reader: Reader) -> list[Record]:
    """Newest first, and those that were withdrawn last."""
    return sorted(reader.inbox(), key=lambda row: "withdrawn" not in row)[::-1]


def _place(document_id: str) -> str:
    """From the id, so that a refused form's text goes back to its own row, however the inbox has changed."""
    if re.fullmatch(r"documents-[0-9]+", document_id):
        return document_id
    return f"document-{hashlib.sha256(document_id.encode(errors='replace')).hexdigest()[:12]}"
