"""Brings the index up to date with the journal and the clock, in small transactions that any number of readers share.

follow the journal, marking the cases that it concerns -> list again each case that is marked, or has run out
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from gatekit.core.concerned import cases_changed
from gatekit.core.dependants import LinkWatch, watches_of
from gatekit.core.draft import Draft
from gatekit.core.present import present
from gatekit.live.caseload.lists import Listing, listing_of
from gatekit.live.caseload.milestones import Milestones
from gatekit.live.caseload.search import search_text
from gatekit.live.caseload.tables import FORMAT, TEXT_TABLE, IndexTables
from gatekit.live.caseload.work import CaseWork, inbox_task
from gatekit.live.standing import unfinished_by_case
from gatekit.live.storage import schema
from gatekit.live.storage.database import StoreError, to_json
from gatekit.live.storage.journal import GENESIS
from gatekit.live.storage.store import Store
from gatekit.live.storage.times import REMINDERS, as_column
from gatekit.model.dates import read_stamp
from gatekit.model.workflow import Workflow

EVENTS_AT_ONCE = 2_000
CASES_AT_ONCE = 300
_STEPS_OF_A_LONG_UPDATE = 3
_MARKED = ""
"""As `holds_until`, it is before every instant."""
_RUN_OUT = (
    "SELECT tbl, id FROM (SELECT tbl, id FROM gatekit_index_rows WHERE holds_until <= ? LIMIT ?) ended UNION "
    "SELECT tbl, id FROM (SELECT tbl, id FROM gatekit_index_rows WHERE holds_from > ? LIMIT ?) early"
)

# A table and an id: of a case, or of a document in the inbox.
Holder = tuple[str, str]
Changes = list[Mapping[str, Any]]


class _Held(NamedTuple):
    n: int | None = None
    milestones: str = "{}"
    counts: str = "{}"
    text_of: str = ""


class Updater:
    def __init__(self, store: Store, tables: IndexTables, now: datetime) -> None:
        self._store, self._tables, self._index, self._now = store, tables, tables.database, now

    def run(self, on_long_update: Callable[[], None]) -> None:
        with self._store.reading:
            head, built_for = self._store.journal.head, self._built_for()
        with self._tables.reading:
            if self._state() == (built_for, *head) and not self._run_out(1):
                return
        steps, times_closed = 0, self._tables.times_closed
        while self._step():
            if self._tables.times_closed != times_closed:
                raise StoreError(f"{self._index.name}: it was closed while the cases were being indexed")
            if (steps := steps + 1) == _STEPS_OF_A_LONG_UPDATE:
                on_long_update()
        if steps >= _STEPS_OF_A_LONG_UPDATE:
            with self._tables.writing:
                self._index.tune("gatekit_index_rows", "gatekit_index_lists", TEXT_TABLE)

    def _built_for(self) -> str:
        return f"{FORMAT} {schema.RELEASE} {self._store.digest}"

    def _state(self) -> tuple[str, int, str] | None:
        rows = self._index.all("SELECT built_for, seq, hash FROM gatekit_index") if self._tables.exist() else None
        return tuple(rows[0]) if rows else None

    def _run_out(self, most: int) -> list[Holder]:
        return self._index.all(_RUN_OUT, (as_column(self._now), most) * 2)

    def _step(self) -> bool:
        """False once nothing is left. The index is locked first, so it is never written from an older view."""
        with self._tables.writing, self._store.reading:
            state, journal = self._state(), self._store.journal
            # A database that was restored, or made again, may have another history under the same numbers.
            if state is None or state[0] != self._built_for() or state[2] != journal.hash_of(state[1]):
                self._tables.make_afresh()
                self._index.run("INSERT INTO gatekit_index VALUES (?, ?, ?)", state := (self._built_for(), 0, GENESIS))
            # Rows are listed only with all their history, so the step that lists them reads on to the present.
            if events := journal.page(None, state[1], EVENTS_AT_ONCE):
                self._follow(events)
                if events[-1]["seq"] < journal.head[0]:
                    return True
            holders = self._run_out(CASES_AT_ONCE)
            if holders:
                self._list_again(holders)
            return len(holders) >= CASES_AT_ONCE

    def _held(self, holders: Iterable[Holder]) -> dict[Holder, _Held]:
        held = dict.fromkeys(holders, _Held())
        for table in {table for table, _ in held}:
            query = "SELECT id, n, milestones, counts, text_of FROM gatekit_index_rows WHERE tbl = ? AND id IN ({})"
            for row_id, *columns in self._index.among(query, [table], [each for name, each in held if name == table]):
                held[table, row_id] = _Held(*columns)
        return held

    def _follow(self, events: Sequence[Mapping[str, Any]]) -> None:
        workflow = self._store.world.workflow
        concerned = [(event, _by_holder(workflow, event)) for event in events]
        held = self._held(holder for _, holders in concerned for holder in holders)
        milestones = {holder: Milestones(**json.loads(each.milestones)) for holder, each in held.items()}
        for event, holders in concerned:
            for holder, changes in holders.items():
                milestones[holder].add(workflow, event, changes)
        self._index.run_many(
            "INSERT INTO gatekit_index_rows VALUES (?, ?, NULL, ?, '{}', '', NULL, ?) ON CONFLICT (tbl, id)"
            " DO UPDATE SET milestones = excluded.milestones, holds_until = excluded.holds_until",
            [(*holder, to_json(vars(each)), _MARKED) for holder, each in milestones.items()],
        )
        # A clock's date may come from any row of such a table, and no case changes when that row does.
        read = {lookup.table for clock in workflow.clocks.values() for lookup in clock.lookups}
        if read and any(change["table"] in read for event in events for change in event["changes"]):
            self._index.run("UPDATE gatekit_index_rows SET holds_until = ?", (_MARKED,))
        self._index.run("UPDATE gatekit_index SET seq = ?, hash = ?", (events[-1]["seq"], events[-1]["hash"]))

    def _list_again(self, holders: list[Holder]) -> None:
        world = self._store.world
        view, cases = present(world, world.workflow, self._now), [each for table, each in holders if table == "cases"]
        for case_id in cases:
            view.case_file(case_id)
        cases += cases_changed(world.workflow, view.settled)
        cases += _linked_to(view, cases)
        for case_id in cases:
            view.case_file(case_id)
        by_the_clock = _by_holder(world.workflow, {"changes": view.settled})
        held = self._held([*holders, *(("cases", case_id) for case_id in cases)])
        unfinished, writer = unfinished_by_case(self._store), _Writer(self._tables, self._now)
        ids = {table: [each for name, each in held if name == table] for table in ("cases", "documents")}
        positions = {table: world.positions(table, each) for table, each in ids.items()}
        for (table, row_id), was in held.items():
            milestones, n = Milestones(**json.loads(was.milestones)), positions[table][row_id]
            if table == "documents":
                listing, row = Listing(), world.get(table, row_id)
                if row and row["case_id"] is None and "withdrawn" not in row:
                    listing.add_tasks([inbox_task(world.workflow, row, milestones)])
                writer.put((table, row_id), n, was, listing, "")
                continue
            moves = by_the_clock.get((table, row_id), [])
            milestones.add(world.workflow, {"tool": "", "at": view.at}, moves)
            work = CaseWork(view, world, row_id, milestones, unfinished.get(row_id, []))
            listing = listing_of(work, n)
            listing.turns += (read_stamp(move["due"]) for move in moves)
            if due := view.due(row_id):
                listing.turns.append(max(due, self._now + timedelta.resolution))
            sources = [work.standing["fields"], [document["id"] for document in work.documents]]
            if (text_of := hashlib.sha256(to_json(sources).encode()).hexdigest()[:16]) != was.text_of:
                writer.put_text(n, was, search_text(world.workflow, work.file.case, work.documents))
            writer.put((table, row_id), n, was, listing, text_of)
        writer.flush()


def _by_holder(workflow: Workflow, event: Mapping[str, Any]) -> dict[Holder, Changes]:
    """An event's changes, under each case or inbox document whose lists it may alter."""
    holders: dict[Holder, Changes] = defaultdict(list)
    for change in event["changes"]:
        if (table := change["table"]) not in workflow.tables:
            continue  # A migration has removed it since.
        for row in (row for row in (change["before"], change["after"]) if row):
            case_id = row.get(workflow.tables[table].case_column)
            holder = ("cases", case_id) if case_id else (table, row["id"]) if table == "documents" else None
            if holder and holders[holder][-1:] != [change]:
                holders[holder].append(change)
    changes_no_row = (
        "bound" in event or "finishes" in event or (event.get("tool"), event.get("ok")) == ("set_condition", True)
    )
    changes_no_row |= event.get("tool") in REMINDERS
    for case_id in (*event.get("next_due", ()), *(event["cases"] if changes_no_row else ())):
        holders.setdefault(("cases", case_id), [])
    return holders


def _linked_to(view: Draft, cases: Sequence[str]) -> list[str]:
    """What blocks a case can change with a case that it links to, while none of its own rows does."""
    watches = [each for each in watches_of(view.workflow).get("cases", ()) if isinstance(each, LinkWatch)]
    keys = [(watch, watch.rows.keys({"id": case_id})[0]) for watch in watches for case_id in cases]
    return [case_id for watch, key in keys for case_id in watch.readers(view.base, key)]


class _Writer:
    """Gathers one step's writes, so that each kind is one statement."""

    def __init__(self, tables: IndexTables, now: datetime) -> None:
        self._index, self._now = tables.database, now
        self._rows: list[tuple[object, ...]] = []
        self._entries: list[tuple[object, ...]] = []
        self._texts: list[tuple[int, str]] = []
        self._old_entries: list[tuple[int]] = []
        self._old_texts: list[tuple[int]] = []
        self._counts: Counter[str] = Counter()

    def put(self, holder: Holder, n: int, was: _Held, listing: Listing, text_of: str) -> None:
        start = max((turn for turn in listing.turns if turn <= self._now), default=None)
        end = min((turn for turn in listing.turns if turn > self._now), default=None)
        self._rows.append((n, to_json(listing.counts), text_of, as_column(start), as_column(end), *holder))
        self._old_entries += [(n,)] * (was.n is not None)
        self._entries += ((name, rank, n, detail) for (name, rank), detail in listing.entries.items())
        self._counts.update(listing.counts)
        self._counts.subtract(json.loads(was.counts))

    def put_text(self, n: int, was: _Held, text: str) -> None:
        self._old_texts += [(n,)] * bool(was.text_of)
        self._texts.append((n, text))

    def flush(self) -> None:
        run = self._index.run_many
        columns = "n = ?, counts = ?, text_of = ?, holds_from = ?, holds_until = ?"
        run(f"UPDATE gatekit_index_rows SET {columns} WHERE tbl = ? AND id = ?", self._rows)
        run("DELETE FROM gatekit_index_lists WHERE n = ?", self._old_entries)
        run("INSERT INTO gatekit_index_lists VALUES (?, ?, ?, ?)", self._entries)
        run(f"DELETE FROM {TEXT_TABLE} WHERE rowid = ?", self._old_texts)
        run(f"INSERT INTO {TEXT_TABLE} (rowid, words) VALUES (?, ?)", sorted(self._texts))
        changed = [(name, by) for name, by in self._counts.items() if by]
        add = "ON CONFLICT (name) DO UPDATE SET total = gatekit_index_counts.total + excluded.total"
        run(f"INSERT INTO gatekit_index_counts VALUES (?, ?) {add}", changed)
        run(
            "DELETE FROM gatekit_index_counts WHERE name = ? AND total = 0", [(name,) for name, by in changed if by < 0]
        )
