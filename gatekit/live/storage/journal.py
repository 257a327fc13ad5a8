"""The journal: events as readable JSON, each with a hash that covers every event before it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gatekit.live.storage.database import Damaged, Database, to_json

Entry = dict[str, Any]
"""An event, with the fields that a live engine adds. docs/reference/database.md lists them."""

STORAGE_FIELDS = ("workflow", "cases", "hash")
GENESIS = "0" * 64
UNFINISHED = "unfinished"
BATCH = 32
"""Events are marked with their cases this many at a time, which spares most calls a page of writing."""
RESULT_BYTES = 10_000
"""Limit on the bytes of a read's result that the journal keeps. Only its size and hash are kept, unless the call has an
idempotency key."""
_PAGE = 500
_IN_EVERY_EVENT = frozenset({"at", "actor", "role", "tool", "args", "ok", "changes", "workflow", "cases"})
_MARK = "INSERT INTO gatekit_marks VALUES (?, ?)"


def link(previous: str, text: str) -> str:
    return hashlib.sha256((previous + text).encode()).hexdigest()


def without_large_result(event: Entry) -> Entry:
    """For a call that only read. What it was shown follows from the events before it, so a fingerprint will do."""
    data = to_json(event["result"]).encode(errors="replace")
    if len(data) <= RESULT_BYTES:
        return event
    return event | {"result": None, "result_left_out": {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}}


def key_mark(key: str) -> str:
    return f"key {key}"


def case_mark(case_id: str) -> str:
    return f"case {case_id}"


def outcome_mark(seq: int) -> str:
    return f"outcome of {seq}"


def original_mark(document_id: str) -> str:
    return f"original of {document_id}"


def marks_of(event: Mapping[str, Any]) -> list[str]:
    """The names under which an event can be found without reading the whole journal, its cases aside."""
    marks = []
    if "key" in event:
        marks.append(key_mark(event["key"]))
    if "original" in event:
        marks.append(original_mark(event["result"]["id"]))
    if "bound" in event:
        marks.append(UNFINISHED)
    if "finishes" in event:
        marks.append(outcome_mark(event["finishes"]))
    return marks


def case_marks(events: Iterable[Mapping[str, Any]]) -> list[tuple[str, int]]:
    return [(case_mark(case_id), event["seq"]) for event in events for case_id in event["cases"]]


class Journal:
    """Used only inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.move_to((0, GENESIS))

    def move_to(self, head: tuple[int, str]) -> None:
        self.head = head
        self._batch: list[Entry] = []

    def read_head(self) -> tuple[int, str]:
        """The last event's number and hash."""
        last = self._database.all("SELECT seq, hash FROM gatekit_events ORDER BY seq DESC LIMIT 1")
        return last[0] if last else (0, GENESIS)

    def hash_of(self, seq: int) -> str | None:
        return self._database.one("SELECT hash FROM gatekit_events WHERE seq = ?", (seq,)) if seq else GENESIS

    def append(self, event: Entry) -> None:
        run, seq, text = self._database.run, event["seq"], to_json(event)
        self.head = (seq, link(self.head[1], text))
        run("INSERT INTO gatekit_events VALUES (?, ?, ?)", (seq, text, self.head[1]))
        for mark in marks_of(event):
            run(_MARK, (mark, seq))
        if "finishes" in event:
            run("DELETE FROM gatekit_marks WHERE mark = ? AND seq = ?", (UNFINISHED, event["finishes"]))
        self._batch.append({"seq": seq, "cases": event["cases"]})
        if seq % BATCH == 0:
            # Others may have written some of the batch.
            batch = self._batch if len(self._batch) == BATCH else self.page(None, seq - BATCH)
            self._database.run_many(_MARK, case_marks(batch))
            self._batch = []

    def page(self, mark: str | None, after: int, limit: int = _PAGE) -> list[Entry]:
        """Oldest first, each with its hash."""
        if mark is None:
            query = "SELECT seq, event, hash FROM gatekit_events WHERE seq > ? ORDER BY seq LIMIT ?"
            found = self._database.all(query, (after, limit))
        else:
            seqs = "SELECT seq FROM gatekit_marks WHERE mark = ? AND seq > ? ORDER BY seq LIMIT ?"
            query = f"SELECT seq, event, hash FROM gatekit_events WHERE seq IN ({seqs}) ORDER BY seq"
            found = self._database.all(query, (mark, after, limit))
        return [{**self._read(text), "seq": seq, "hash": digest} for seq, text, digest in found]

    def _read(self, text: str) -> Entry:
        event: Entry = self._database.from_json(text, _IN_EVERY_EVENT)
        if ("result" if event["ok"] else "error") not in event:
            raise Damaged(self._database.name, "a stored event is damaged")
        return event

    def page_of_case(self, case_id: str, after: int, limit: int) -> list[Entry]:
        events = self.page(case_mark(case_id), after, limit)
        if len(events) < limit:
            unmarked = self.page(None, max(after, self.read_head()[0] // BATCH * BATCH))
            events += [event for event in unmarked if case_id in event["cases"]]
        return events[:limit]

    def marked(self, mark: str) -> list[Entry]:
        return list(self.events(mark))

    def events(self, mark: str | None = None) -> Iterator[Entry]:
        page = self.page(mark, 0)
        yield from page
        while len(page) == _PAGE:
            page = self.page(mark, page[-1]["seq"])
            yield from page
