"""Moves a database to a changed workflow, in one transaction. A dry run is the same work, on a copy.

settle the clock under the old workflow -> reshape the rows -> rebuild the look-ups -> settle under the new one
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from gatekit.core import gate, views
from gatekit.core.concerned import cases_changed
from gatekit.core.dependants import watches_of
from gatekit.core.draft import Draft
from gatekit.core.due import changed_due
from gatekit.core.present import present
from gatekit.core.rows import Row, freeze
from gatekit.core.settling import settle
from gatekit.core.subject import NO_FIELDS
from gatekit.core.world import CaseFile
from gatekit.evidence.rereading import reread
from gatekit.live.engine import Clock, refuse_unenforced, time_source
from gatekit.live.filing import original_of
from gatekit.live.migration.past import Past
from gatekit.live.migration.renaming import renames_between
from gatekit.live.migration.reshaping import Reshaper
from gatekit.live.standing import Json
from gatekit.live.storage.copies import temporary_copy
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import MIGRATE, MIGRATION_ARGUMENTS
from gatekit.live.storage.world import StoredWorld
from gatekit.model.clocks import ClockState
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import COMPLETED
from gatekit.model.problems import Fault, LoadError, Problem, counted, listed
from gatekit.model.units import row_key
from gatekit.model.workflow import Workflow

CHANGES_IN_AN_EVENT = DUE_TIMES_IN_AN_EVENT = 1_000
"""A larger migration is journalled as several events, so that a case's history stays quick to read."""

_PARTS = {"conditions": "condition", "actions": "action", "documents": "document", "tables": "table"}
_PARTS |= {"tools": "tool", "rules": "rule", "reasons": "reason", "lifecycles": "lifecycle", "fields": "case field"}
_PARTS |= {"clocks": "clock", "letters": "letter"}


class _Undo(Exception):
    pass


def migrate(db: Location, workflow: Workflow, actor: Actor, *, dry_run: bool, clock: Clock | None = None) -> Json:
    """What changes, and which gates open or close. Raises `LoadError`, and changes nothing, if data would be lost."""
    refuse_unenforced(workflow)
    opened = temporary_copy(db) if dry_run else contextlib.closing(Store(db))
    with opened as store, contextlib.suppress(_Undo), store.writing:
        now = time_source(workflow, clock)()
        plan = _Migration(store, workflow, actor, now).run()
        plan["applied"] = not dry_run and plan["from"] != plan["to"]
        if not plan["applied"]:
            raise _Undo
    return plan


def differences(old: Workflow, new: Workflow) -> list[str]:
    """Such as `added condition drainage`."""
    before, after = _parts(old), _parts(new)
    renamed = []
    for (part, was), name in renames_between(old, new).items():
        renamed.append(f"renamed {_PARTS[part]} {was} to {name}")
        before[f"{_PARTS[part]} {name}"] = [before.pop(f"{_PARTS[part]} {was}")[0] | {"renamed_from": was}]
    if old.holidays is not None and new.holidays is not None:
        before |= {f"holiday {day}": [] for day in sorted(old.holidays)}
        after |= {f"holiday {day}": [] for day in sorted(new.holidays)}
    return renamed + [
        f"{'added' if name not in before else 'removed' if name not in after else 'changed'} {name}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def _parts(workflow: Workflow) -> Json:
    spec = workflow.spec.model_dump(mode="json")
    spec["fields"] = spec["case"].pop("fields")
    parts = {name: [value] for name, value in spec.items() if name not in _PARTS}
    return parts | {f"{noun} {name}": [value] for part, noun in _PARTS.items() for name, value in spec[part].items()}


class _Migration:
    def __init__(self, store: Store, new: Workflow, actor: Actor, now: datetime) -> None:
        self._store = store
        self._old, self._new = store.world.workflow, new
        self._actor = actor
        self._now, self._at = now, new.calendar.stamp(now)
        self._changes: list[Mapping[str, Any]] = []
        self._cases: dict[str, None] = {}
        self._next_due: Json = {}
        self._faults: dict[tuple[str, str], list[str]] = {}
        self._was_open: set[str] = set()
        self._was: dict[str, str] = {}
        self._was_due: dict[tuple[str, str], str | None] = {}
        self._plan: Json = {"from": store.digest, "to": new.version, "differences": differences(self._old, new)}
        self._plan |= {"opens": [], "closes": [], "conditions": [], "cases": [], "clocks": [], "decisions_dropped": 0}

    def run(self) -> Json:
        store, old_world = self._store, self._store.world
        if store.digest == self._new.version:
            return self._plan
        if self._old.name != self._new.name:
            cause = f"this is the workflow {self._new.name}, but the database keeps {self._old.name}"
            raise LoadError.of(self._new.path, cause, "Give each workflow its own database, and keep its name.")
        store.keep(self._new)
        for view, file in self._settled(old_world):
            self._was |= {row["id"]: row["status"] for row in (file.case, *file.conditions.values())}
            self._was_open |= {row["id"] for row in file.actions.values() if not gate.blocked_by(self._old, view, row)}
            self._was_due |= {(each["subject"], each["clock"]): each["due"] for each in _live_clocks(view, file)}
        store.world.forget()  # Each of the two worlds has a cache of its own.
        self._reshape(store.world)
        store.rebuild_lookups()
        for view, file in self._settled(store.world):
            self._compare(view, file)
        self._plan["conditions"] += [_moved(row_id, status, None) for row_id, status in self._was.items()]
        self._journal({name: len(self._plan[name]) for name in ("opens", "closes")})
        return self._plan

    def _settled(self, world: StoredWorld) -> Iterator[tuple[Draft, CaseFile]]:
        workflow = world.workflow
        ids = (row["id"] for _, row in world.walk("cases"))
        # Cases that read one another settle together, or one could act on a status that is about to change.
        together = any(watch.can_move for watches in watches_of(workflow).values() for watch in watches)
        for batch in [[*ids]] if together else ([case_id] for case_id in ids):
            before = present(world, workflow, self._now)
            settle(draft := before.overlay(), dict.fromkeys(batch, NO_FIELDS))
            changes, next_due = before.settled + draft.settled, changed_due(world, draft)
            if workflow.moves_unprompted or self._old.moves_unprompted:
                next_due = {case_id: _stamp(workflow, draft.next_due.get(case_id)) for case_id in batch} | next_due
            files = [draft.case_file(case_id) for case_id in batch]
            world.write(changes)
            world.write_times((), self._now, next_due)
            self._record(workflow, changes, next_due)
            yield from ((draft, file) for file in files)

    def _reshape(self, world: StoredWorld) -> None:
        past = Past(self._old, self._new, self._store.journal.events)
        reshaper = Reshaper(self._old, self._new, world, past, self._at)
        for table in reshaper.in_order():
            declared, made = self._old.tables[table], set()
            for _, row in world.walk(table):
                with self._catching(row["id"]):
                    after = row if row["id"] in made else reshaper.row(table, row)
                    after = self._reread(after) if after and table == "documents" else after
                    if after and after["id"] != row["id"]:
                        self._change(world, table, row, None)
                        self._change(world, table, None, after)
                        made.add(after["id"])  # The walk may yet come to it.
                    # As text, because Python holds True and 1 to be equal.
                    elif repr(after) != repr(row):
                        self._change(world, table, row, after)
                    elif declared.fields.get("case_id") != self._new.tables[table].fields.get("case_id"):
                        world.put(table, row, row)  # It is the same row, but may now belong to a case.
        for _, case in world.walk("cases"):
            rows = (row for table in ("conditions", "actions") for row in world.rows_of_case(table, case["id"]))
            has = {row_key(row["kind"], row.get("unit")) for row in rows if row["kind"]}
            with self._catching(case["id"]):
                for table, row in reshaper.additions(case, has):
                    self._change(world, table, None, row)
        self._plan["decisions_dropped"] = reshaper.decisions_dropped + past.extensions_dropped
        self._was_due = {
            (reshaper.new_ids.get(row_id, row_id), past.clock_names.get(name, name)): due
            for (row_id, name), due in self._was_due.items()
        }
        self._was = {reshaper.new_ids.get(row_id, row_id): status for row_id, status in self._was.items()}
        self._was_open = {reshaper.new_ids.get(row_id, row_id) for row_id in self._was_open}
        if self._faults:
            raise LoadError(
                Problem(str(self._new.path), None, f"{cause} ({_some(ids)})", advice)
                for (cause, advice), ids in self._faults.items()
            )

    def _reread(self, document: Row) -> Row:
        reading = reread(self._old, self._new, document, lambda: original_of(self._store, document["id"]))
        return document if reading in (None, document.get("reading")) else Row(document, reading=freeze(reading))

    @contextlib.contextmanager
    def _catching(self, row_id: str) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self._faults.setdefault((fault.cause, fault.suggestion), []).append(row_id)

    def _change(self, world: StoredWorld, table: str, before: Row | None, after: Row | None) -> None:
        row = after or before
        assert row is not None
        if after is None:
            world.remove(table, row)
        else:
            world.put(table, before, after)
        self._record(
            self._new if table in self._new.tables else self._old,
            [{"table": table, "id": row["id"], "before": before, "after": after, "auto": False}],
            {},
        )

    def _record(self, workflow: Workflow, changes: Iterable[Mapping[str, Any]], next_due: Json) -> None:
        for change in changes:
            if len(self._changes) >= CHANGES_IN_AN_EVENT:
                self._journal({"continues": True})
            self._changes.append(change)
            self._cases |= cases_changed(workflow, [change])
        for case_id, due in next_due.items():
            if len(self._next_due) >= DUE_TIMES_IN_AN_EVENT:
                self._journal({"continues": True})
            self._next_due[case_id] = due

    def _journal(self, result: Json) -> None:
        event: Json = {"seq": self._store.journal.head[0] + 1, "at": self._at}
        event |= {"actor": self._actor.id, "role": self._actor.role, "tool": MIGRATE}
        event |= {"args": {name: self._plan[name] for name in MIGRATION_ARGUMENTS}}
        event |= {"ok": True, "result": result, "changes": self._changes, "starts": [], "violations": []}
        self._store.world.forget()  # The old world may have written since.
        self._store.world.write_times(self._cases, self._now, {})
        self._store.append(event | {"next_due": self._next_due, "cases": [*self._cases]})
        self._changes, self._cases, self._next_due = [], {}, {}

    def _compare(self, view: Draft, file: CaseFile) -> None:
        if (status := self._was.pop(file.case["id"])) != file.case["status"]:
            self._plan["cases"].append(_moved(file.case["id"], status, file.case["status"]))
        for row in file.conditions.values():
            if (was := self._was.pop(row["id"], None)) != row["status"]:
                self._plan["conditions"].append(_moved(row["id"], was, row["status"], row["reason"]))
        for clock in _live_clocks(view, file):
            if (due := self._was_due.get((clock["subject"], clock["clock"]))) != clock["due"]:
                moved = {name: clock[name] for name in ("subject", "clock", "overdue")}
                self._plan["clocks"].append(moved | {"before": due, "after": clock["due"]})
        for row in file.actions.values():
            blockers = gate.blocked_by(self._new, view, row)
            if row["status"] != COMPLETED and bool(blockers) == (row["id"] in self._was_open):
                moved = {"action": row["id"], "status": row["status"], "blocked_by": blockers}
                self._plan["closes" if blockers else "opens"].append(moved)


def _live_clocks(view: Draft, file: CaseFile) -> list[Json]:
    shown = views.clocks(view, file) if view.workflow.clocks else ()
    return [each for each in shown if each["state"] != ClockState.STOPPED]


def _stamp(workflow: Workflow, due: datetime | None) -> str | None:
    return workflow.calendar.stamp(due) if due else None


def _moved(row_id: str, before: str | None, after: str | None, reason: str | None = None) -> Json:
    return {"id": row_id, "before": before, "after": after, "reason": reason}


def _some(ids: list[str]) -> str:
    return listed(ids if len(ids) <= 3 else [*ids[:3], counted(len(ids) - 3, "other")])
