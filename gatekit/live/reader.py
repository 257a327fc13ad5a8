"""Looking at live cases. Nothing here writes, yet whatever the clock has changed shows at once."""

from __future__ import annotations

import contextlib
import functools
import heapq
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from typing import Any, TypeVar

from gatekit.core import views
from gatekit.core.breaches import Breach
from gatekit.core.builtins import PLANNERS
from gatekit.core.call import Call, need
from gatekit.core.documents import document_breaches
from gatekit.core.draft import Draft
from gatekit.core.events import Error
from gatekit.core.judge import Judge
from gatekit.core.present import present
from gatekit.core.rows import thaw
from gatekit.core.sight import is_shown, restrict, shown
from gatekit.core.versions import Versions
from gatekit.core.world import CaseFile
from gatekit.live.caseload.milestones import Milestones
from gatekit.live.caseload.queries import Caseload, Filters
from gatekit.live.caseload.search import Match, match_in
from gatekit.live.engine import Clock, time_source
from gatekit.live.filing import original_of
from gatekit.live.migration.present_names import with_present_names
from gatekit.live.notices.outbox import Outbox
from gatekit.live.seen_events import seen_arguments, seen_event
from gatekit.live.standing import Json, standing, unfinished_by_case
from gatekit.live.storage.journal import UNFINISHED, Entry, outcome_mark
from gatekit.live.storage.store import Location, Store
from gatekit.live.storage.times import is_migration
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import REFERRED_BACK
from gatekit.model.problems import Fault
from gatekit.model.tables import Record
from gatekit.model.values import Type, read_fields
from gatekit.model.workflow import Workflow

_EVENTS_AT_ONCE = 200
_FILES_AT_ONCE = 500
_T = TypeVar("_T")
_HISTORIES_MERGED = 100
"""For more cases than this, it takes less memory to go through the whole journal."""
_SEQ = operator.itemgetter("seq")

Viewer = Callable[[], Actor | None]


class Reader:
    """Reads an existing database, under whichever workflow it keeps. Threads may share one.

    Given a workflow, it reads under only that one, and raises `StoreError` once the database has been migrated.
    An unknown id or filter raises `Fault`.

    `viewer` says who is looking. All that the workflow's `sees` hides from them is then absent from every answer.
    """

    def __init__(
        self,
        db: Location,
        workflow: Workflow | None = None,
        *,
        clock: Clock | None = None,
        viewer: Viewer = lambda: None,
    ) -> None:
        self._store = Store(db, workflow)
        self._clock = clock
        self._caseload = Caseload(self._store, lambda: self.now)
        self._viewer = viewer
        self._kept = functools.cache(self._store.kept)

    def close(self) -> None:
        self._caseload.close()
        self._store.close()

    @property
    def caseload(self) -> Caseload:
        if self._viewer() is None:
            return self._caseload
        with self._store.reading:
            if (sight := (view := self._present()).sight) is None:
                return self._caseload
            ids = {"cases": sight.cases(), "documents": [row["id"] for row in views.documents_of(view, None)]}
            positions = [self._store.world.positions(table, each) for table, each in ids.items()]
        return self._caseload.only(position for each in positions for position in each.values())

    @property
    def name(self) -> str:
        return self._store.database.name

    @property
    def workflow(self) -> Workflow:
        with self._store.reading:
            return self._store.world.workflow

    @property
    def now(self) -> datetime:
        with self._store.reading:
            return self._now(None)

    @property
    def today(self) -> date:
        with self._store.reading:
            return self._store.world.workflow.calendar.day_of(self._now(None))

    def _present(self, case_id: str | None = None) -> Draft:
        view = present(self._store.world, self._store.world.workflow, self._now(case_id))
        restrict(view, self._viewer())
        return view

    def _call(self, case_id: str | None, actor: Actor) -> Call:
        """A call that is only tried, and never committed."""
        call = Call(self._store.world, self._store.world.workflow, self._now(case_id), actor)
        call.limit_sight()
        return call

    def _now(self, case_id: str | None) -> datetime:
        """With a case, the time at which a call on it would be judged."""
        world = self._store.world
        now = time_source(world.workflow, self._clock)()
        floor = world.floor(case_id) if case_id and world.get("cases", case_id) else None
        return max(now, floor or now)

    def _need(self, view: Draft, table: str, row_id: str) -> Any:
        return need(view, table, Type("id").read(row_id))

    def cases(
        self, *, after: int = 0, limit: int = 50, blocked: bool = False, blocked_by: str | None = None, **filters: Any
    ) -> tuple[list[Json], int | None]:
        """The oldest cases that meet all the `Filters`, and the `after` of the next page or None at the end."""
        wanted = Filters("blocked" if blocked else "all", waits_for=blocked_by, **filters)
        ids, position = self.caseload.find_oldest(wanted, after=after, limit=limit)
        return self.summaries(ids), position

    def summaries(self, ids: Iterable[str]) -> list[Json]:
        """Where each of these cases stands."""
        with self._store.reading:
            view, world = self._present(), self._store.world
            unfinished, seen = self._unfinished(view), (each for each in ids if shown(view, "cases", each))
            return [thaw(standing(view, world, each) | {"unfinished": unfinished.get(each, [])}) for each in seen]

    def _unfinished(self, view: Draft) -> dict[str, list[Json]]:
        by_case = unfinished_by_case(self._store)
        for event in (event for events in by_case.values() for event in events) if view.sight else ():
            event["args"] = seen_arguments(view, event)
        return by_case

    def outlines(self, ids: Iterable[str]) -> dict[str, Json]:
        """The `id`, `status` and `fields` of each of these cases."""
        with self._store.reading:
            view = self._present()
            return {each: thaw(views.case_summary(view, self._need(view, "cases", each))) for each in ids}

    def open_questions(self, ids: Iterable[str]) -> dict[str, list[Record]]:
        with self._store.reading:
            rows = functools.partial(self._store.world.rows_of_case, "questions")
            return {
                case["id"]: [row for row in rows(case["id"]) if row["answer"] is None] for case in self._stored(ids)
            }

    def found_in(self, ids: Iterable[str], search: str) -> dict[str, Match]:
        """Where a search found these cases, for those of which `match_in` can say."""
        with self._store.reading:
            world, found = self._store.world, {}
            for case in self._stored(ids if search else ()):
                if match := match_in(world.workflow, case, world.rows_of_case("documents", case["id"]), search):
                    found[case["id"]] = match
            return found

    def _stored(self, ids: Iterable[str]) -> list[Record]:
        """The rows of those that may be seen, without the cost of bringing their statuses up to now."""
        view, rows = self._present(), (self._store.world.get("cases", each) for each in ids)
        return [row for row in rows if row and is_shown(view, "cases", row)]

    def every_case(self, **filters: Any) -> Iterator[Json]:
        after: int | None = 0
        while after is not None:
            page, after = self.cases(after=after, limit=500, **filters)
            yield from page

    def each_file(self, read: Callable[[Draft, CaseFile], _T]) -> Iterator[_T]:
        """What `read` makes of each case, oldest first. No transaction stays open while the caller is slow."""
        after = 0
        while True:
            with self._store.reading:
                view, rows = self._present(), itertools.islice(self._store.world.walk("cases", after), _FILES_AT_ONCE)
                page = list(rows)
                made = [read(view, view.case_file(row["id"])) for _, row in page if is_shown(view, "cases", row)]
            if not page:
                return
            yield from made
            after = page[-1][0]

    def case(self, case_id: str) -> Json:
        """What `get_case` shows, with all that `cases` does."""
        with self._store.reading:
            case: Json = thaw(self._case(self._present(case_id), case_id)[0])
            return case

    @contextlib.contextmanager
    def at_case(self, case_id: str) -> Iterator[tuple[Draft, Json]]:
        """At one moment: the world, and what `case` gives, with its own tables' `rows` and `row_versions`.

        Each condition has `referred`: the documents that its referral is about, if it is referred back.
        """
        with self._store.reading:
            view, world = self._present(case_id), self._store.world
            case, versions = self._case(view, case_id)
            rows = {table: world.rows_of_case(table, case_id) for table in view.workflow.spec.tables}
            of_rows = {table: {row["id"]: versions.of(table, row) for row in each} for table, each in rows.items()}
            of_rows["questions"] = {row["id"]: versions.of("questions", row) for row in case["questions"]}
            self._add_referred(view, case)
            yield view, case | {"rows": rows, "row_versions": of_rows}

    def _add_referred(self, view: Draft, case: Json) -> None:
        """A referral that cites nothing is about all that was on the case when it was made."""
        milestones, uncited = Milestones(), []
        for each in case["conditions"]:
            each["referred"] = each["evidence"] if each["status"] == REFERRED_BACK else []
            uncited += [each] * (each["status"] == REFERRED_BACK and not each["evidence"])
        for event in self._store.history(case["id"]) if uncited else ():
            own = [change for change in event["changes"] if (change["after"] or {}).get("case_id") == case["id"]]
            milestones.add(view.workflow, event, own)
        for each in uncited:
            each["referred"] = [
                row["id"] for row in case["documents"] if not milestones.is_new_to(each["id"], row["id"])
            ]

    def _case(self, view: Draft, case_id: str) -> tuple[Json, Versions]:
        self._need(view, "cases", case_id)
        case = views.whole_case(view, case_id) | standing(view, self._store.world, case_id)
        versions, row = Versions(view, self._store.history, case_id), view.case_file(case_id).case
        for table in ("conditions", "actions", "documents"):
            case[table] = [
                each | {"version": versions.of(table, need(view, table, each["id"]))} for each in case[table]
            ]
        case["version"] = versions.of("cases", row)
        ahead = view.at if view.now == view.floor(case_id) and view.now > self._now(None) else None
        return case | {"unfinished": self._unfinished(view).get(case_id, []), "dated_ahead": ahead}, versions

    def history(self, case_id: str | None = None, *, after: int = 0, unfinished: bool = False) -> Iterator[Entry]:
        """Events, oldest first. One with bound work says what came of it in `work`: done, failed or unfinished."""
        with self._store.reading:
            view = self._present()
            cases = [self._need(view, "cases", case_id)["id"]] if case_id is not None else None
            if view.sight and cases is None:
                cases = view.sight.cases()
        journal = self._store.journal
        if cases is not None and len(cases) <= _HISTORIES_MERGED and not unfinished:
            each = (self._events(functools.partial(journal.page_of_case, one), after) for one in cases)
            merged = itertools.groupby(heapq.merge(*each, key=_SEQ), key=_SEQ)
            events: Iterator[Entry] = (next(same) for _, same in merged)
        else:
            events = self._events(functools.partial(journal.page, UNFINISHED if unfinished else None), after)
            wanted = set(cases or ())
            events = (event for event in events if cases is None or not wanted.isdisjoint(event["cases"]))
        return self._as_seen(events) if view.sight else events

    def history_with_present_names(self, case_id: str) -> list[Entry]:
        history = [*self.history(case_id)]
        if not any(map(is_migration, history)):
            return history
        with self._store.reading:
            return with_present_names(history, self._kept)

    def _as_seen(self, events: Iterator[Entry]) -> Iterator[Entry]:
        while page := list(itertools.islice(events, _EVENTS_AT_ONCE)):
            with self._store.reading:
                view = self._present()
                seen = [seen_event(view, view.sight, event) if view.sight else event for event in page]
            yield from filter(None, seen)

    def _events(self, read_page: Callable[[int, int], list[Entry]], after: int) -> Iterator[Entry]:
        # A transaction for each page, so that none stays open while the caller is slow.
        while True:
            with self._store.unchecked:
                page = read_page(after, _EVENTS_AT_ONCE)
                for event in page:
                    if "bound" in event:
                        outcomes = self._store.marked(outcome_mark(event["seq"]))
                        event["work"] = ("done" if outcomes[-1]["ok"] else "failed") if outcomes else "unfinished"
            yield from page
            if len(page) < _EVENTS_AT_ONCE:
                return
            after = page[-1]["seq"]

    def document(self, document_id: str) -> Json:
        """A document's row and its `version`."""
        with self._store.reading:
            row = self._need(view := self._present(), "documents", document_id)
            return {**row, "version": Versions(view, self._store.history, row["case_id"]).of("documents", row)}

    def need_document(self, document_id: str) -> Record:
        """A document's row, without the cost of working out its version."""
        with self._store.reading:
            row: Record = self._need(self._present(), "documents", document_id)
            return row

    def original(self, document_id: str) -> tuple[str, bytes]:
        """A document's file name and the bytes that were filed. One that was filed as text gives that, in UTF-8."""
        document, data = self.need_document(document_id), self.file_of(document_id)
        return document["filename"], document["text"].encode() if data is None else data

    def file_of(self, document_id: str) -> bytes | None:
        """The bytes that were filed, or None for a document that was filed as text."""
        document = self.need_document(document_id)
        with self._store.unchecked:
            return original_of(self._store, document["id"])

    def copy_on(self, case_id: str, text: str, data: bytes) -> Record | None:
        """The row of a document on a case that was filed from these bytes, which have this text."""
        with self._store.reading:
            alike = [row for row in views.documents_of(self._present(), case_id) if row["text"] == text]
            return next((row for row in alike if original_of(self._store, row["id"]) == data), None)

    def inbox(self) -> list[Record]:
        """The rows of the documents that are on no case, oldest first, each with its `version`."""
        with self._store.reading:
            versions = Versions(view := self._present(), self._store.history, None)
            return [{**row, "version": versions.of("documents", row)} for row in views.documents_of(view, None)]

    def bars_to_attesting(self, document: Record, actor: Actor, kind: str, facts: Json) -> list[Breach]:
        """The rules about who may attest that such an attestation would break."""
        after = {**document, "attested": {"by": actor.id, "role": actor.role, "kind": kind, "facts": facts}}
        with self._store.reading:
            call = self._call(None, actor)
            return list(document_breaches(call, "attest", document, after))

    def undelivered_notices(self) -> int:
        """How many notices are still to be sent. It counts those of hidden cases too."""
        return Outbox(self._store).count()

    def referral_letter(self, condition_id: str) -> str:
        """For the last time that a condition was referred back, as it was sent."""
        from gatekit.live.notices.content import Composer  # Jinja is slow to import.

        with self._store.reading:
            return Composer(self._store).referral_letter(self._need(self._present(), "conditions", condition_id))

    def refusal(self, actor: Actor, name: str, args: Json) -> Error | None:
        """How a call of a built-in tool would be refused now, or None if it would be kept. It leaves no event."""
        with self._store.reading:
            world, tool = self._store.world, self._store.world.workflow.tools[name]
            rows = ((table, world.get(table, str(args.get(param)))) for param, table in tool.row_params)
            case_id = next((world.workflow.case_of(table, row) for table, row in rows if row), None)
            call = self._call(case_id, actor)
            try:
                call.args = read_fields(tool.params, args, "argument")
                PLANNERS[name](call)
            except Fault as fault:
                return {"code": "invalid_call", "message": str(fault)}
            return Judge(call, tool, frozenset()).verdict().error

    def review(self, condition_id: str, evidence: list[str]) -> Json:
        """What `review_evidence` would answer, with no event."""
        with self._store.reading:
            condition = self._store.world.get("conditions", condition_id)
            call = self._call(condition["case_id"] if condition else None, self._viewer() or Actor("", ""))
            call.args = {"condition_id": condition_id, "evidence": evidence}
            reviewed: Json = thaw(PLANNERS["review_evidence"](call)())
            return reviewed
