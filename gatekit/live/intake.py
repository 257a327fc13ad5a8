"""Files what a scanner or a mail rule drops in a folder. The folder is only read.

A file is known by its bytes, as the key of its filing. So it is filed once, whatever it is called, however often
intake runs, and however many run at once.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypedDict

from gatekit.evidence.facts import read_document
from gatekit.evidence.files import FILE_BYTES, Document, documents_in
from gatekit.live import keys
from gatekit.live.caseload.search import is_written_in, own_references, references_of
from gatekit.live.engine import Engine
from gatekit.live.filing import Filing
from gatekit.live.reader import Reader
from gatekit.live.storage.journal import Entry
from gatekit.loading.files import read_bytes, unopenable
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault, LoadError
from gatekit.model.tables import Record

STILL_SECONDS = 2
"""A file that changed less than this long ago may still be being written."""
_NOT_DOCUMENTS = re.compile(
    r"(\.|~\$).*|.*(\.(part|partial|tmp|crdownload|filepart|lock)|~)|thumbs\.db|desktop\.ini", re.IGNORECASE | re.DOTALL
)


class Taken(TypedDict):
    file: str
    outcome: Literal["filed", "already_filed", "still_changing", "refused"]
    documents: list[dict[str, Any]]
    """Each with its `id`, `filename`, `case_id`, and any `unread` cause."""
    cause: str | None


class Intake:
    """`reader` must show only what the actor may see."""

    def __init__(self, engine: Engine, reader: Reader, actor: Actor) -> None:
        self._engine, self._reader, self._actor, self._workflow = engine, reader, actor, reader.workflow
        if actor.role not in self._workflow.roles:
            raise Fault.unknown("role", actor.role, self._workflow.roles)

    def take(self, folder: Path) -> Iterator[Taken]:
        """Oldest first, since a later document can supersede an earlier one."""
        found = sorted((mark, path) for path in self._files_in(folder) if (mark := _last_change(path)))
        if found and (age := time.time() - found[-1][0][0] / 1e9) < STILL_SECONDS:
            time.sleep(min(STILL_SECONDS, STILL_SECONDS - age))
        for mark, path in found:
            taken = Taken(file=str(path.relative_to(folder)), outcome="refused", documents=[], cause=None)
            try:
                data = read_bytes(path, FILE_BYTES)
                yield self._file(path.name, data, taken) if _last_change(path) == mark else _as("still_changing", taken)
            except LoadError as error:
                yield {
                    **taken,
                    "cause": " ".join(f"{each.cause}. {each.suggestion}" for each in error.problems).strip(),
                }

    def _files_in(self, folder: Path) -> Iterator[Path]:
        """No link is followed, or whoever can drop one could have any file on the machine filed."""

        def refuse(error: OSError) -> None:
            raise unopenable(Path(error.filename), error)

        database = os.path.realpath(self._reader.name)
        for parent, folders, names in os.walk(folder, onerror=refuse):
            folders[:] = (name for name in folders if not _NOT_DOCUMENTS.fullmatch(name))
            for path in (Path(parent, name) for name in names if not _NOT_DOCUMENTS.fullmatch(name)):
                is_ours = re.fullmatch(rf"{re.escape(database)}(-\w+)*", os.path.realpath(path))
                if path.is_file() and not path.is_symlink() and not is_ours:
                    yield path

    def _file(self, name: str, data: bytes, taken: Taken) -> Taken:
        # To somebody with limited sight, that others have filed the same bytes must not show.
        whose = self._actor.id.encode() + b"\0" if self._actor.role in self._workflow.sees else b""
        key = f"intake {hashlib.sha256(whose + data).hexdigest()}"
        documents, events = list[Document](), list[Entry]()
        # What a rule keeps off its case goes to the inbox, where somebody will see it.
        for attempt, is_sorted in ((key, True), (f"{key} inbox", False)):
            is_new = not (events := self._stored(attempt))
            if is_new:
                documents = documents or documents_in(name, data)
                cases = self._cases_of(documents) if is_sorted else [None] * len(documents)
                # Somebody whose key is another may have put the same bytes on the case.
                copies = [
                    case and self._reader.copy_on(case, each.text, each.data)
                    for each, case in zip(documents, cases, strict=True)
                ]
                if all(copies):
                    return _as("already_filed", {**taken, "documents": [_filed(row) for row in copies if row]})
                new = [n for n, copy in enumerate(copies) if not copy]
                documents, cases = [documents[n] for n in new], [cases[n] for n in new]
                self._engine._file(self._actor, Filing(self._workflow, documents, cases, by_intake=True), attempt)
                events = self._stored(attempt)
            if events[0]["ok"]:
                taken["documents"] = [_filed(event["result"]) for event in events]
                return _as("filed" if is_new else "already_filed", taken)
            taken["cause"] = events[0]["error"]["message"]
        return taken

    def _stored(self, key: str) -> list[Entry]:
        return keys.parts_stored(key, self._engine._store.committed)

    def _cases_of(self, documents: list[Document]) -> list[str | None]:
        """Only what a document says counts: neither its name, nor what was recognised in a scan."""
        today = self._reader.today
        rows = [
            {"filename": "", "text": each.text, **read_document(self._workflow, each, today)}
            for each in documents
            if each.unread is None
        ]
        found = map(self._case_of, rows, self._reader.caseload.cases_named_in(rows))
        return [next(found) if each.unread is None else None for each in documents]

    def _case_of(self, document: Record, named: list[str]) -> str | None:
        """`named` has the cases that it may name, however loosely. When in doubt, it has no case."""
        workflow = self._workflow
        cases = {each: {"id": each, **case["fields"]} for each, case in self._reader.outlines(named).items()}
        written = {each for each, case in cases.items() if is_written_in(workflow, case, document["text"])}
        if own := own_references(workflow, document):
            given = {each for each, case in cases.items() if all(some & references_of(workflow, case) for some in own)}
            return given.pop() if len(given) == 1 and written <= given else None
        return named[0] if len(named) == 1 and written else None


def _as(outcome: Literal["filed", "already_filed", "still_changing"], taken: Taken) -> Taken:
    return {**taken, "outcome": outcome}


def _filed(result: Record) -> dict[str, Any]:
    return {name: result[name] for name in ("id", "filename", "case_id", "unread") if name in result}


def _last_change(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # It has been taken away.
        return None
    return status.st_mtime_ns, status.st_size
