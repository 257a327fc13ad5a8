"""Documents that are filed together, such as an email and its attachments. One left out could be what says no."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from gatekit.core.events import Reply
from gatekit.core.rows import thaw
from gatekit.evidence.facts import read_document
from gatekit.live.storage.database import Damaged
from gatekit.live.storage.journal import Entry, original_mark
from gatekit.model.problems import quote
from gatekit.model.tables import OUTSIDER_MARK
from gatekit.model.workflow import Workflow

if TYPE_CHECKING:
    from gatekit.evidence.files import Document
    from gatekit.live.storage.store import Store


class Part(NamedTuple):
    args: dict[str, str]
    data: bytes
    sha256: str


class Filing:
    TOOL = "add_document"

    def __init__(
        self, workflow: Workflow, documents: Sequence[Document], cases: Sequence[str | None], *, by_intake: bool = False
    ) -> None:
        """`cases` has each document's, or None for the inbox."""
        marks = [{OUTSIDER_MARK: True} if by_intake and case_id is None else {} for case_id in cases]
        self.parts = [
            Part(_arguments(each, case_id), each.data, hashlib.sha256(each.data).hexdigest())
            for each, case_id in zip(documents, cases, strict=True)
        ]
        self.calls = [(self.TOOL, part.args) for part in self.parts]
        self._read_in = functools.cache(
            lambda year: [
                read_document(workflow, each, date(year, 1, 1)) | mark
                for each, mark in zip(documents, marks, strict=True)
            ]
        )
        # Facts are found before the lock is taken, so that a long document holds nobody up. The engine's clock is read
        # only under the lock, and will almost always give the same year.
        self._read_in(datetime.now(UTC).year)

    def readings(self, now: datetime) -> list[dict[str, Any]]:
        return self._read_in(now.year)

    def refusal(self, event: Entry) -> Reply:
        """Says which document was refused. Only the first release kept the ones before it."""
        error = thaw(event["error"])
        if len(self.parts) > 1 and ("filing" in event or "key" not in event):
            name = quote(event["args"]["filename"])
            error["message"] += f" {name} was refused, so none of the {len(self.parts)} documents was filed."
        return {"ok": False, "error": error}


def _arguments(document: Document, case_id: str | None) -> dict[str, str]:
    return {"filename": document.name, "text": document.text} | ({} if case_id is None else {"case_id": case_id})


def original_of(store: Store, document_id: str) -> bytes | None:
    """The bytes that were filed, or None for a document that was filed as text."""
    if not (filed := store.marked(original_mark(document_id))):
        return None
    sha256 = filed[0]["original"]["sha256"]
    data = store.original(sha256)
    if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != sha256:
        raise Damaged(store.database.name, f"the original of {document_id} is missing or changed")
    return data
