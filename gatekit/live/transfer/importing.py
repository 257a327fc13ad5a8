"""Imports a caseload in one transaction, with an event for each case. If any row is bad, nothing is kept."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from gatekit.core.arguments import as_name
from gatekit.core.call import need
from gatekit.core.case_rows import CaseRow, differences, row_of
from gatekit.core.concerned import cases_changed
from gatekit.core.draft import Draft
from gatekit.core.events import Event
from gatekit.core.import_rules import check_importer, faults_in
from gatekit.core.importing import plan_import
from gatekit.core.present import present
from gatekit.core.sight import restrict, shown
from gatekit.live.engine import Clock, refuse_unenforced, time_source
from gatekit.live.storage.copies import temporary_copy
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Location, Store
from gatekit.live.transfer.columns import Headings
from gatekit.live.transfer.rows import Rows
from gatekit.live.transfer.waiting import WaitingRows
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import Progress, check_encoding, rereadable
from gatekit.loading.sheets.table import TableFile
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import HALTED, SATISFIED
from gatekit.model.problems import Fault, blaming, counted, listed, quote
from gatekit.model.tables import IMPORTED_MARK
from gatekit.model.workflow import Workflow

_MOST_DIFFERENCES = 5
_SECONDS_IDLE = 10
_TUNED_AT = (256, 4_096, 65_536)
"""After so many cases. A query that was planned for a nearly empty table would otherwise go on scanning it."""


def import_cases(
    db: Location,
    workflow: Workflow,
    path: Path,
    actor: Actor,
    *,
    dry_run: bool = False,
    dates: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    ignore: Collection[str] = (),
    progress: Progress = lambda done: None,
    clock: Clock | None = None,
) -> dict[str, Any]:
    """`{imported, unchanged, halted, applied, notes}`. Raises `LoadError`, with every bad row, if there is one."""
    refuse_unenforced(workflow)
    if encoding is not None:
        check_encoding(encoding, "--encoding")
    with blaming("--role"):
        check_importer(workflow, actor.role)
    remarks, keep_alive = Remarks(path, most_faults=None), _KeepAlive(progress)
    calendar = replace(workflow.calendar, order=dates or workflow.calendar.order)
    with contextlib.ExitStack() as stack:
        file = TableFile(stack.enter_context(rereadable(path)), Headings(workflow).likeness, sheet, encoding)
        table = stack.enter_context(file.open(remarks, keep_alive.report))
        rows = Rows(workflow, calendar, file, table, ignore, remarks, lambda done: keep_alive.ping())
        waiting = stack.enter_context(contextlib.closing(WaitingRows()))
        store = stack.enter_context(
            temporary_copy(db, workflow) if dry_run else contextlib.closing(Store(db, workflow))
        )
        with store.writing:
            keep_alive.store = store
            run = _Import(store, actor, time_source(workflow, clock)(), remarks, waiting, rows.bad_ids)
            for line, row in rows:
                run.add(line, row)
            run.finish()
            remarks.raise_faults()
    counts = {name: run.counts[name] for name in ("imported", "unchanged", "halted")}
    return counts | {"applied": not dry_run, "notes": [*remarks.notes, *run.notes()]}


class _KeepAlive:
    """PostgreSQL cuts off a writer that is silent for a minute, as one is while it reads on with nothing to write."""

    def __init__(self, progress: Progress) -> None:
        self.store: Store | None = None
        self._progress, self._last = progress, time.monotonic()

    def report(self, done: float) -> None:
        self._progress(done)
        self.ping()

    def ping(self) -> None:
        if self.store and time.monotonic() - self._last >= _SECONDS_IDLE:
            self._last = time.monotonic()
            self.store.database.one("SELECT 1")


class _Import:
    def __init__(
        self, store: Store, actor: Actor, now: datetime, remarks: Remarks, waiting: WaitingRows, bad_ids: set[str]
    ) -> None:
        self._store, self._world, self._workflow = store, store.world, store.world.workflow
        self._actor, self._now, self._remarks = actor, now, remarks
        self._waiting, self._bad_ids = waiting, bad_ids
        self._file_name = as_name(remarks.file.name)
        self._case_fields = [name for name, declared in self._workflow.case.fields.items() if declared.name == "case"]
        self._expiring = {
            kind for kind, each in self._workflow.conditions.items() if each.evidence and each.evidence.valid_until
        }
        self.counts: Counter[str] = Counter()
        self._endless: Counter[str] = Counter()

    def add(self, line: int, row: CaseRow) -> None:
        if self._world.get("cases", row.id):
            self._compare(line, row)
        elif faults := [*faults_in(self._workflow, self._actor, row, self._now)]:
            self._refuse(line, row, *faults)
        elif self._try(line, row):
            self._take_those_waiting_for(row.id)

    def finish(self) -> None:
        """Decides the rows that still wait. Cases may name one another in a ring, unless it is a ring of links."""
        for line, row in self._waiting:
            if all(name not in self._workflow.links and self._waiting.has(other) for name, other in self._missing(row)):
                self._waiting.remove(line)
                if self._import(line, row):
                    self._take_those_waiting_for(row.id)
        for line, row in self._waiting:
            for name, other in self._missing(row):
                if other not in self._bad_ids and not self._waiting.has(other):
                    self._refuse(line, row, self._no_such_case(name, other))
        bad = [*self._bad_ids]
        while bad:  # Nothing may be wrong with these, apart from the row that they wait for.
            while taken := self._waiting.take(bad[-1]):
                self._bad_ids.add(taken[1].id)
                bad.insert(0, taken[1].id)
            bad.pop()
        for line, row in self._waiting:
            if row.id not in self._bad_ids:
                name, other = next(self._missing(row))
                cause = f"{name}: {quote(other)} leads round to a case that would wait for itself"
                self._remarks.fault(line, cause, "Link it to another case.")

    def notes(self) -> Iterator[str]:
        for kind, rows in self._endless.items():
            yield f"{kind} is satisfied with no {kind}.until in {counted(rows, 'case')}, where it will never expire."

    def _missing(self, row: CaseRow) -> Iterator[tuple[str, str]]:
        """The fields that name a case which is not here yet, or is hidden from the importer, each with that case."""
        named = ((name, row.fields[name]) for name in self._case_fields if row.fields[name] is not None)
        return ((name, other) for name, other in named if not self._is_shown(other))

    def _is_shown(self, case_id: str) -> bool:
        if self._actor.role in self._workflow.sees:
            return shown(self._view(), "cases", case_id) is not None
        return self._world.get("cases", case_id) is not None

    def _view(self) -> Draft:
        restrict(view := present(self._world, self._workflow, self._now), self._actor)
        return view

    def _try(self, line: int, row: CaseRow) -> bool:
        if self._case_fields and (missing := next(self._missing(row), None)):
            self._waiting.add(line, row, missing[1])
            return False
        return self._import(line, row)

    def _take_those_waiting_for(self, case_id: str) -> None:
        arrived = [case_id]
        while arrived:
            if (taken := self._waiting.take(arrived[-1])) is None:
                arrived.pop()
            elif self._try(*taken):
                arrived.append(taken[1].id)

    def _import(self, line: int, row: CaseRow) -> bool:
        if self._case_fields and self._world.get("cases", row.id):  # It is in the file twice, and both waited.
            self._compare(line, row)
            return False
        try:
            source = {"file": self._file_name, "line": line}
            event = plan_import(self._world, self._workflow, self._actor, row, self._now, source)
        except Fault as fault:
            self._refuse(line, row, fault)
            return False
        self._world.commit(event, {row.id: None} | cases_changed(self._workflow, event["changes"]), self._now)
        self._store.append(cast(Entry, event))
        self._count(row, event)
        if self.counts["imported"] in _TUNED_AT:
            self._store.database.tune("gatekit_rows", "gatekit_lookups")
        return True

    def _count(self, row: CaseRow, event: Event) -> None:
        actions = {each["id"]: each["after"] for each in event["changes"] if each["table"] == "actions"}
        self.counts["imported"] += 1
        self.counts["halted"] += sum(
            each["status"] == HALTED and each["case_id"] == row.id for each in actions.values()
        )
        endless = {kind for (kind, _), each in row.parts.items() if each.status == SATISFIED and not each.until}
        self._endless.update(sorted(endless & self._expiring))

    def _compare(self, line: int, row: CaseRow) -> None:
        """A known case may have the row that it was imported from, or one that says how it stands now."""
        if not self._is_shown(row.id):
            self._remarks.fault(line, f"the id {quote(row.id)} is already in use", "Choose another.")
            return
        view = self._view()
        file, found = view.case_file(row.id), []
        if file.case.get(IMPORTED_MARK, {}).get("row") != row.fingerprint():
            found = [*differences(self._workflow, row, row_of(view, file))]
        if found:
            cause = f"the case {quote(row.id)} already exists, and its {listed(found[:_MOST_DIFFERENCES])}"
            self._remarks.fault(line, cause, "An import only creates cases. Change this one by a call.")
        else:
            self.counts["unchanged"] += 1

    def _no_such_case(self, name: str, other: str) -> Fault:
        advice = "Give its id exactly."
        try:
            need(self._view(), "cases", other)
        except Fault as fault:
            advice = fault.suggestion
        return Fault(f"{name}: there is no case {quote(other)}, in the database or in this file", advice)

    def _refuse(self, line: int, row: CaseRow, *faults: Fault) -> None:
        self._bad_ids.add(row.id)
        for fault in faults:
            self._remarks.fault(line, fault.cause, fault.suggestion)
