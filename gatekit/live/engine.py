"""The engine that programs use for live cases."""

from __future__ import annotations

import contextlib
import functools
import os
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from gatekit.core.arguments import as_name
from gatekit.core.concerned import cases_changed
from gatekit.core.events import Event, Reply, reply_to
from gatekit.core.kernel import Kernel, Precondition
from gatekit.core.pending import PendingWorld
from gatekit.core.present import present
from gatekit.core.rows import thaw
from gatekit.core.sight import restrict
from gatekit.core.versions import refuse_stale
from gatekit.live import keys, releases, work
from gatekit.live.filing import Filing
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.live.storage.journal import STORAGE_FIELDS, UNFINISHED, Entry, key_mark, outcome_mark, without_large_result
from gatekit.live.storage.memory import MemoryStore
from gatekit.loading.files import read_bytes
from gatekit.loading.source import Source
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault, LoadError, listed
from gatekit.model.workflow import Workflow

if TYPE_CHECKING:
    from gatekit.evidence.files import Document
    from gatekit.live.storage.store import Store

Clock = Callable[[], datetime]

_WIDE_READS = frozenset({"list_cases", "search_documents"})
_BULK_EVENTS = 2_000


class Engine:
    """Runs a workflow's cases with every rule enforced. Threads may share one.

    `db` is a SQLite file's path or a PostgreSQL URL. With it, a call returns only once it is on disk, and
    raises `StoreError` if the database fails. Without it, the cases are kept in memory.

    `clock` is a function that returns the current time, in place of the system's clock. A time with no zone is taken
    to be in the workflow's time zone.
    """

    def __init__(
        self, workflow: Workflow, *, db: str | os.PathLike[str] | None = None, clock: Clock | None = None
    ) -> None:
        if not isinstance(workflow, Workflow):
            raise TypeError("Engine needs a workflow: pass it what gatekit.load_workflow(path) returns")
        if clock is not None and not callable(clock):
            raise TypeError("clock must be a function that returns the time, such as lambda: datetime(2026, 7, 1)")
        refuse_unenforced(workflow)
        self._workflow = workflow
        self._now = time_source(workflow, clock)
        self._bound: dict[str, work.BoundFunction] = {}
        self._bound_releases: dict[str, work.BoundFunction] = {}
        self._store: MemoryStore | Store
        if db is None:
            self._store = MemoryStore(workflow)
        else:
            from gatekit.live.storage import store

            self._store = store.Store(db, workflow)
            self._workflow = self._store.world.workflow  # With the holidays that the database keeps.
        self._kernel = Kernel(self._workflow, self._store.world)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        (self.close if kind is None else self._store.close)()

    def close(self) -> None:
        """Close the connections to the database. A later call connects again."""
        try:
            if not isinstance(self._store, MemoryStore):
                _index_after_bulk_work(self._store, self._now)
        finally:
            self._store.close()

    def actor(self, name: str, role: str) -> Caller:
        """Return a `Caller` that makes calls under this name and role. Both are trusted, and recorded in each event."""
        return Caller(self, Actor(as_name(name), as_name(role)))

    def bind(self, tool: str, function: Callable[..., object]) -> None:
        """Do a tool's real work with `function(**arguments)`, once the call has been allowed and saved.

        The function gets the arguments as the gate read them, so a date is `2026-07-01` however it was written. It
        runs in the caller's thread, at most once for a key, and may not be async or a generator.

        What it returns becomes the reply's `result`, and `recorded` holds what the tool alone would have answered. If
        it raises, the error is `work_failed`. If its outcome cannot be saved, the error is `unfinished`. The call's
        rows stay in either case.

        While the gate is shut, a call that writes to a work table is refused unless it only cancels work.
        """
        if tool not in self._workflow.tools:
            raise ValueError(str(Fault.unknown("tool", as_name(tool), self._workflow.tools)))
        work.check_bindable(self._workflow.tools[tool], function)
        self._bound[tool] = function

    def bind_release(self, action: str, function: Callable[[dict[str, Any]], object]) -> None:
        """Do real work with `function(release)` each time that a call releases an action of this kind, by any tool.

        `release` is a dict of `action_id`, `case_id`, `unit` and `seq`. No other release has that `seq`, so it can be
        a key for the other system. The guarantees are those of `bind`, and the action stays released if the work fails.

        The function runs again when halted work is released again, but not for a second booking or an import. It runs
        after any function that is bound to the tool. The reply gains `work`, with the outcome of each function.
        """
        if action not in self._workflow.actions:
            raise ValueError(str(Fault.unknown("action", as_name(action), self._workflow.actions)))
        releases.check_bindable(action, function)
        self._bound_releases[action] = function

    def _bindings(self) -> dict[str, work.BoundFunction]:
        return self._bound | {f"the release of {kind}": each for kind, each in self._bound_releases.items()}

    def journal(self) -> list[dict[str, Any]]:
        """Return a copy of every event so far, oldest first."""
        return list(map(_copied, self._store.committed()))

    def unfinished(self) -> list[dict[str, Any]]:
        """Return the events whose bound work has not reported back, because it is running or was interrupted."""
        return list(map(_copied, self._store.committed(UNFINISHED)))

    def _call(self, actor: Actor, tool: object, args: object, key: str | None = None, version: object = None) -> Reply:
        if key is not None and (refusal := keys.refuse_bad_key(key)):
            return refusal
        store = self._store
        unchanged = None if version is None else functools.partial(refuse_stale, as_name(version), store.history)
        event: Any
        function = self._bound.get(as_name(tool)) if self._bound else None
        deadline = waiting.deadline() if function is not None or self._bound_releases else 0
        read = self._read_widely(actor, tool, args, unchanged) if type(tool) is str and tool in _WIDE_READS else None
        with store.writing:
            if key is not None and (used := store.marked(key_mark(key))):
                return keys.refuse_other_call(used[0], actor, tool, args) or self._stored_reply(used[0])
            if read is None:
                # The time is read under the lock, so that waiting for it cannot carry a call past an expiry.
                event = self._kernel.call(
                    actor, tool, args, self._now(), bound=function is not None, precondition=unchanged
                )
            else:
                event = read | {"seq": store.world.seq + 1, "at": self._workflow.calendar.stamp(self._now())}
                store.world.commit(event)
            if function is not None and event["ok"]:
                event["bound"] = True
            jobs = releases.jobs_of(event, self._bound_releases) if self._bound_releases else ()
            if jobs:
                event["releases"] = [job.event["args"]["action_id"] for job in jobs]
            if key is not None:
                event["key"] = key
            # A key promises the same reply again, so it keeps even a large one.
            is_read = "result" in event and not self._workflow.tools[event["tool"]].writes and key is None
            store.append(without_large_result(event) if is_read else event)
            for job in jobs:
                store.append_outcome(job.event)
        if function is None or not event["ok"]:
            if not jobs:
                return reply_to(event)
            own, *rest = reply_to(event), *self._do_work(jobs, actor, deadline)
        else:
            first = work.job_of(self._workflow.tools[event["tool"]], function, event)
            own, *rest = self._do_work([first, *jobs], actor, deadline)
        return releases.reply_to_all(event, own, rest) if rest else own

    def _read_widely(self, actor: Actor, tool: str, args: object, unchanged: Precondition | None) -> Event | None:
        """The event of a call that reads every case or document, judged without the lock and not yet journalled."""
        if isinstance(self._store, MemoryStore) or unchanged:
            return None
        with self._store.snapshot() as world:
            now = self._now()
            return Kernel(self._workflow, PendingWorld(world, self._workflow, now)).call(actor, tool, args, now)

    def _file(self, actor: Actor, filing: Filing, key: str | None) -> list[Reply]:
        if refusal := keys.refuse_bad_key(key):
            return [refusal]
        store, function, deadline = self._store, self._bound.get(Filing.TOOL), waiting.deadline()
        with store.writing:
            if key is not None and (used := keys.parts_stored(key, store.marked)):
                if refusal := keys.refuse_other_filing(used, actor, filing):
                    return [refusal]
                return [self._stored_reply(each) if each["ok"] else filing.refusal(each) for each in used]
            now = self._now()
            events: list[Any] = self._kernel.call_together(actor, filing.calls, now, filing.readings(now))
            if key is not None:
                keys.give_key(key, events, filing)
            if not events[0]["ok"]:
                store.append(events[0])
                return [filing.refusal(events[0])]
            for event, part in zip(events, filing.parts, strict=True):
                event["original"] = {"sha256": part.sha256, "bytes": len(part.data)}
                if function is not None:
                    event["bound"] = True
                store.keep_original(part.sha256, part.data)
                store.append(event)
        if function is None:
            return list(map(reply_to, events))
        tool = self._workflow.tools[Filing.TOOL]
        return self._do_work([work.job_of(tool, function, event) for event in events], actor, deadline)

    def _do_work(self, jobs: Iterable[work.Job], actor: Actor, deadline: float) -> list[Reply]:
        """For events that are on disk. A failure stops no later one, which would be left unfinished yet never begun."""
        replies = []
        for job in jobs:
            event, began = job.event, time.monotonic()
            try:
                outcome = work.perform(job)
                deadline += time.monotonic() - began  # Working is not waiting.
                replies.append(work.reply_to_work(event, self._record(event, actor, outcome, deadline)))
            except work.Unfinished as unfinished:
                replies.append(work.reply_to_unfinished(event, str(unfinished)))
        return replies

    def _record(self, started: Entry, actor: Actor, outcome: dict[str, Any], deadline: float) -> Entry:
        try:
            with waiting.until(deadline), self._store.writing_unchecked:
                return self._finish(started, actor, outcome)
        except Exception as error:
            # Raised as it is, this would say that the call was not made.
            raise work.Unfinished(work.not_recorded(outcome, error)) from error

    def _has_used(self, key: str | None) -> bool:
        """If so, a call with it gets a stored reply or a refusal, and starts no work."""
        if key is None or keys.refuse_bad_key(key):
            return False
        return bool(self._store.committed(key_mark(key)))

    def _stored_reply(self, first: Any) -> Reply:
        own = self._stored_outcome(first) if "bound" in first else reply_to(first)
        seqs = (first["seq"] + n for n, _ in enumerate(first.get("releases", ()), 1))
        rest = [self._stored_outcome({"seq": seq, "result": None}) for seq in seqs]
        return releases.reply_to_all(first, own, rest) if rest else own

    def _stored_outcome(self, started: Entry) -> Reply:
        outcomes = self._store.marked(outcome_mark(started["seq"]))
        return work.reply_to_work(started, outcomes[-1] if outcomes else None)

    def _finish(self, started: Entry, actor: Actor, outcome: dict[str, Any]) -> Entry:
        event = work.outcome_event(started, actor, outcome, self._workflow.calendar.stamp(self._now()))
        self._store.append_outcome(event)
        return event

    def _resolve(self, actor: Actor, seq: int, done: bool, note: str) -> Reply:
        with self._store.writing:
            started = next((event for event in self._store.marked(UNFINISHED) if event["seq"] == seq), None)
            sight = restrict(present(self._store.world, self._workflow, self._now()), actor)
            if started and sight and not all(map(sight.shows_case, self._cases_of(started))):
                started = None
            if refusal := work.refuse_resolving(self._workflow, started, seq, actor, done, note):
                return refusal
            assert started is not None
            return {"ok": True, "result": _copied(self._finish(started, actor, work.resolution(done, note)))}

    def _cases_of(self, started: Entry) -> Iterable[str]:
        """An event for a release changes nothing itself, and nor need a bound tool."""
        return [*started.get("cases", ()), *cases_changed(self._workflow, started["changes"])]


class Caller:
    """An actor in a role, as `Engine.actor` returns it."""

    def __init__(self, engine: Engine, actor: Actor) -> None:
        self._engine = engine
        self._actor = actor

    def call(self, tool: str, /, **args: Any) -> Reply:
        """Call a tool, and return `{"ok": True, "result": ...}` or `{"ok": False, "error": ...}`.

        A bad or refused call returns an error and does not raise.
        """
        return self._engine._call(self._actor, tool, args)

    def call_once(self, key: str | None, tool: str, /, **args: Any) -> Reply:
        """As `call`, but repeating it with the same key gives the first reply again, and does nothing.

        Keys never expire. Using one for another call, or from another caller, is an `invalid_call`. A key of `None`
        makes an ordinary call.
        """
        return self._engine._call(self._actor, tool, args, key)

    def call_if(self, version: str, tool: str, /, **args: Any) -> Reply:
        """As `call`, but refused with the code `stale` unless the call's subject still has this `version`.

        The subject is the condition or action that the call changes. For any other call, give the version of its case
        or of a row that it names.
        """
        return self._engine._call(self._actor, tool, args, None, str(version))

    def _call(self, tool: str, args: dict[str, Any], key: str | None, version: str | None) -> Reply:
        return self._engine._call(self._actor, tool, args, key, version)

    def file(
        self,
        path: str | os.PathLike[str],
        *,
        case_id: str | None = None,
        data: bytes | None = None,
        key: str | None = None,
    ) -> list[Reply]:
        """Call `add_document` for each document in a file, such as an email's attachments, and keep their bytes.

        All are filed, with a reply for each, or none is, and the only reply is the refusal.
        With `data`, `path` is only its name. Raises `LoadError`, and files nothing, if it is empty or past a
        limit. A document that cannot be read is filed, and its reply says why it is `unread`.
        """
        from gatekit.evidence.files import FILE_BYTES, documents_in

        if isinstance(data, str):
            raise TypeError("data must be bytes: encode the text, or call add_document with it")
        path = Path(path)
        return self._file(documents_in(path.name, read_bytes(path, FILE_BYTES) if data is None else data), case_id, key)

    def _file(self, documents: list[Document], case_id: str | None, key: str | None) -> list[Reply]:
        engine = self._engine
        return engine._file(self._actor, Filing(engine._workflow, documents, [case_id] * len(documents)), key)

    def resolve(self, seq: int, *, done: bool, note: str) -> Reply:
        """Record whether the unfinished work of event `seq` was done, and in `note` how you know. Nothing is run."""
        return self._engine._resolve(self._actor, seq, done, note)


def _index_after_bulk_work(store: Store, now: Clock) -> None:
    """So that the next officer to look does not wait for the caseload's index. They will, if this fails."""
    if store.appended >= _BULK_EVENTS:
        from gatekit.live.caseload.queries import Caseload

        store.appended = 0
        with contextlib.suppress(StoreError, LoadError), contextlib.closing(Caseload(store, now)) as caseload:
            caseload.update()


def time_source(workflow: Workflow, clock: Clock | None) -> Clock:
    """A clock that gives the time in UTC: the caller's, or else the system's."""
    return (lambda: workflow.calendar.instant(clock())) if clock else functools.partial(datetime.now, UTC)


def _copied(event: Entry) -> dict[str, Any]:
    """The same from every store."""
    return {name: thaw(value) for name, value in event.items() if name not in STORAGE_FIELDS}


def refuse_unenforced(workflow: Workflow) -> None:
    if workflow.unenforced:
        gaps = listed(f"{rule} in {tool}" for rule, tool in sorted(workflow.unenforced))
        line = (Source(workflow.text, workflow.path).top / "unenforced").line
        cause = f"live cases cannot run with a rule unenforced ({gaps})"
        raise LoadError.of(workflow.path, cause, "Remove 'unenforced', or move it to a scenario.", line)
