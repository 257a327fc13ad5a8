"""Documents that are filed together, such as an email and its attachments. One left out could be what says no."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from gatekit.core.events import Reply
from gatekit.core.rows import thaw
from gatekit.live.storage.journal import Entry
from gatekit.model.problems import quote

if TYPE_CHECKING:
    from gatekit.evidence.files import Document


class Part(NamedTuple):
    args: dict[str, str]
    data: bytes
    sha256: str


class Filing:
    TOOL = "add_document"

    def __init__(self, documents: Iterable[Document], case_id: str | None) -> None:
        place = {} if case_id is None else {"case_id": case_id}
        self.parts = [
            Part({"filename": each.name, "text": each.text, **place}, each.data, hashlib.sha256(each.data).hexdigest())
            for each in documents
        ]
        self.calls = [(self.TOOL, part.args) for part in self.parts]

    def refusal(self, event: Entry) -> Reply:
        """Says which document was refused. Only the first release kept the ones before it."""
        error = thaw(event["error"])
        if len(self.parts) > 1 and ("filing" in event or "key" not in event):
            name = quote(event["args"]["filename"])
            error["message"] += f" {name} was refused, so none of the {len(self.parts)} documents was filed."
        return {"ok": False, "error": error}
