"""Is the journal whole, and is everything else in the database what the journal says it should be?"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import re
from collections.abc import Iterable
from typing import Any

from gatekit.live.storage import schema
from gatekit.live.storage.database import Damaged
from gatekit.live.storage.journal import BATCH, GENESIS, UNFINISHED, case_marks, link, marks_of
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import TimesFromJournal, is_migration
from gatekit.live.storage.world import StoredWorld, call_entries
from gatekit.model.problems import Fault, counted, quote
from gatekit.model.tables import LIFECYCLE_TABLES

MOST_PROBLEMS = 50
"""Limit on the problems that `gatekit verify` lists. The rest are only counted."""
# What reading a record that somebody has edited may raise.
_MALFORMED = (AttributeError, LookupError, RecursionError, TypeError, ValueError)
_DIGEST = re.compile(r"(\d{1,18}):([0-9a-f]{64})")
_sorted_json = json.JSONEncoder(sort_keys=True).encode


def verify(db: Location, earlier: str | None = None) -> dict[str, Any]:
    """`earlier` is a digest that this gave before. The journal must still hold everything that it covered."""
    kept = _DIGEST.fullmatch(earlier.strip().lower()) if earlier is not None else None
    if earlier is not None and not kept:
        raise Fault(f"{quote(earlier)} is not a digest", "Give one that verify printed: a number, a colon and a hash.")
    verification = _Verification((int(kept[1]), kept[2]) if kept else None)
    try:
        with contextlib.closing(Store(db, as_it_is=True)) as store, store.unchecked:
            verification.run(store)
    except Damaged as damage:
        verification.report(f"The database is too damaged to check any further: {damage.cause}.")
    return verification.verdict()


def _fingerprint(value: object) -> int:
    return int.from_bytes(hashlib.sha256(_sorted_json(value).encode()).digest())


class _Tally:
    """Compares two large sets without holding either: what is added and taken away must cancel out."""

    def __init__(self) -> None:
        self._sum = 0

    def add(self, items: Iterable[object]) -> None:
        self._sum += sum(int.from_bytes(hashlib.sha256(ascii(item).encode()).digest()) for item in items)

    def matches(self, items: Iterable[object]) -> bool:
        other = _Tally()
        other.add(items)
        return other._sum == self._sum


class _Verification:
    def __init__(self, earlier: tuple[int, str] | None) -> None:
        self._earlier = earlier
        self._problems: list[str] = []
        self._more = 0
        self._head = (0, GENESIS)
        self._events = 0
        self._world: StoredWorld | None = None
        self._times: TimesFromJournal | None = None
        # What the journal leads to.
        self._rows: dict[tuple[str, str], tuple[int, int]] = {}
        """Each row's place in the order in which they were made, and its fingerprint."""
        self._places = itertools.count(1)
        self._row_count = 0
        self._workflows: list[str] = []
        self._marks, self._lookups = _Tally(), _Tally()
        self._batch: list[tuple[str, int]] = []
        self._calls: set[tuple[str, str]] = set()
        self._unfinished: set[int] = set()
        self._originals: dict[str, str] = {}

    def run(self, store: Store) -> None:
        self._store, self._database = store, store.database
        meta = schema.read_meta(self._database)
        for table in sorted(schema.TABLES - self._database.tables()):
            self.report(f"The table {table} is missing.")
        for line in self._database.damage():
            self.report(f"The database's file is damaged: {line}")
        try:
            self._world = StoredWorld(self._database, self._store.kept(meta["workflow"]))
            self._times = TimesFromJournal(self._world.workflow, self._store.kept)
        except Damaged:
            self.report("The stored workflow is missing, or does not match its hash.")
        self._check_chain()
        self._check_workflows(meta["workflow"])
        self._row_count = len(self._rows)
        self._check_counters()
        self._check_rows()
        self._check_originals()
        if not self._problems:  # Any other problem would be reported here a second time.
            self._check_indexes(with_lookups=meta.get("indexed_by") == schema.RELEASE)

    def verdict(self) -> dict[str, Any]:
        return {
            "ok": not self._problems,
            "events": self._events,
            "rows": self._row_count,
            "digest": "{}:{}".format(*self._head),
            "unfinished": sorted(self._unfinished),
            "problems": self._problems + ([f"And {counted(self._more, 'more problem')}."] if self._more else []),
        }

    def report(self, problem: str) -> None:
        if len(self._problems) < MOST_PROBLEMS:
            self._problems.append(problem)
        else:
            self._more += 1

    def _check_chain(self) -> None:
        holds_earlier = self._earlier in (None, self._head)
        for seq, text, digest in self._database.stream("SELECT seq, event, hash FROM gatekit_events ORDER BY seq"):
            expected = self._head[0] + 1
            if seq != expected:
                gap = f"Event {expected} is" if seq <= expected + 1 else f"Events {expected} to {seq - 1} are"
                self.report(f"{gap} missing.")
            elif not isinstance(text, str) or link(self._head[1], text) != digest:
                self.report(f"Event {seq} does not match its hash: it was edited, or is out of order.")
            self._head, self._events = (seq, str(digest)), self._events + 1
            holds_earlier |= self._head == self._earlier
            try:
                self._replay(seq, json.loads(text))
            except _MALFORMED:
                self.report(f"Event {seq} cannot be read as an event.")
        if self._earlier and not holds_earlier:
            seq = self._earlier[0]
            cause = f"now ends at event {self._head[0]}" if self._head[0] < seq else "has been rewritten"
            self.report(f"The digest was taken at event {seq}, but the journal {cause}.")

    def _replay(self, seq: int, event: dict[str, Any]) -> None:
        if event["seq"] != seq:
            self.report(f"Event {quote(event['seq'])} is stored in place {seq}.")
        if event["workflow"] not in self._workflows[-1:]:
            if self._workflows and not is_migration(event):
                self.report(f"Event {seq} names another workflow, and is no migration.")
            self._workflows.append(str(event["workflow"]))
        for change in event["changes"]:
            key = (str(change["table"]), str(change["id"]))
            before = None if change["before"] is None else _fingerprint(change["before"])
            place, left = self._rows.pop(key, None) or (next(self._places), None)
            if left != before and not self._problems:
                self.report(f"Event {seq} changes {key[0]} row {key[1]} from a state that no event left it in.")
            if change["after"] is not None:
                self._rows[key] = (place, _fingerprint(change["after"]))
        self._marks.add((mark, seq) for mark in marks_of(event) if mark != UNFINISHED)
        self._batch += case_marks([event])
        if seq % BATCH == 0:
            self._marks.add(self._batch)
            self._batch = []
        if "bound" in event:
            self._unfinished.add(seq)
        self._unfinished.discard(event.get("finishes", 0))
        if "original" in event:
            self._originals[str(event["original"]["sha256"])] = event["result"]["id"]
        if self._world:
            self._calls.update(call_entries(self._world.workflow, event))  # type: ignore[arg-type]
        if self._times:
            with contextlib.suppress(Damaged):  # An earlier workflow that is missing is reported by itself.
                self._times.add(event)

    def _check_workflows(self, current: str) -> None:
        if self._workflows and self._workflows[-1] != current:
            self.report("The database's workflow is not the one that its last event names.")
        for digest in dict.fromkeys(each for each in self._workflows if each != current):
            try:
                self._store.kept(digest if digest.isalnum() else "")
            except Damaged:
                self.report(f"The earlier workflow {digest[:12]} is missing, or does not match its hash.")

    def _check_counters(self) -> None:
        stored = dict(self._database.all("SELECT tbl, taken FROM gatekit_counters"))
        for table in sorted(({table for table, _ in self._rows} | set(map(str, stored))) - LIFECYCLE_TABLES):
            taken = 0
            while (table, f"{table}-{taken + 1}") in self._rows:
                taken += 1
            if stored.get(table, 0) != taken:
                self.report(f"The counter that numbers the rows of {table} disagrees with the journal.")

    def _check_rows(self) -> None:
        query, last_place = "SELECT tbl, id, case_id, body FROM gatekit_rows ORDER BY n", 0
        for table, row_id, case_id, body in self._database.stream(query):
            place, expected = self._rows.pop((table, row_id), (last_place, None))
            if place < last_place:  # Lists follow this order, and so does an update of many rows.
                self.report(f"The {table} row {row_id} is out of order.")
            last_place = place
            try:
                row = json.loads(body)
                agrees = _fingerprint(row) == expected
                if agrees and self._world:
                    agrees = self._world.workflow.case_of(table, row) == case_id
                    self._lookups.add((entry, row_id) for entry in self._world.entries(table, row))
            except _MALFORMED:
                agrees = False
            if not agrees:
                cause = "disagrees with the journal" if expected else "was made by no event"
                self.report(f"The {table} row {row_id} {cause}.")
        for table, row_id in self._rows:
            self.report(f"The {table} row {row_id} is missing.")

    def _check_originals(self) -> None:
        for sha256, document_id in self._originals.items():
            data = self._store.original(sha256 if sha256.isalnum() else "")
            if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != sha256:
                self.report(f"The original of {document_id} is {'missing' if data is None else 'not what was filed'}.")

    def _check_indexes(self, *, with_lookups: bool) -> None:
        """Look-ups that another release built are not checked: an engine builds them again before it uses them."""
        self._marks.add((UNFINISHED, seq) for seq in self._unfinished)
        if not self._marks.matches(self._database.stream("SELECT mark, seq FROM gatekit_marks")):
            self.report("The table gatekit_marks disagrees with the journal: an event or a mark was removed or added.")
        self._lookups.add(self._calls)
        if with_lookups and not self._lookups.matches(self._database.stream("SELECT entry, id FROM gatekit_lookups")):
            self.report("The table gatekit_lookups disagrees with the rows.")
        elif with_lookups and self._world and self._times:
            for case_id, times in self._times.times(self._world):
                if self._world.times(case_id) != times:
                    self.report(f"The floor or the due time of the case {case_id} disagrees with the journal.")
