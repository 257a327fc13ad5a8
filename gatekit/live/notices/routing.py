"""Reads the journal on from where each destination has got to, and queues the notices that the routes give it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping

from gatekit.core.draft import Draft
from gatekit.live.notices.content import Composer, subject_of
from gatekit.live.notices.notice import Notice, notices_in
from gatekit.live.notices.outbox import Outbox, Queued, positions
from gatekit.live.notices.turns import Turn
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Store
from gatekit.loading.settings import OWNER
from gatekit.loading.settings_schema import DestinationSpec, NoticesSpec, RouteSpec
from gatekit.model.notices import NoticeKind
from gatekit.model.tables import OWNER_MARK

_EVENTS_AT_ONCE = 200


def queue_notices(store: Store, outbox: Outbox, settings: NoticesSpec, turn: Turn) -> None:
    """The letters are written before the write lock is taken."""
    composer = Composer(store)
    while settings.destinations and turn.wait():
        with store.reading as database:
            was = {name: seq for name, seq in positions(database).items() if name in settings.destinations}
            events = store.journal.page(None, min(was.values()), _EVENTS_AT_ONCE)
            queued = [each for event in events for each in _queued(composer, settings, was, event)]
        if not events:
            return
        with turn:
            outbox.add(queued, was, events[-1]["seq"])
        if len(events) < _EVENTS_AT_ONCE:
            return


def _queued(composer: Composer, settings: NoticesSpec, was: Mapping[str, int], event: Entry) -> Iterator[Queued]:
    for notice in notices_in(composer.workflow_of(event), event):
        routes = [route for route in settings.routes if notice.kind in route.send]
        names = [name for route in routes if _takes(route, composer.view(notice), notice) for name in route.to]
        payload = ""
        for name in (name for name in dict.fromkeys(names) if was[name] < event["seq"]):
            destination = settings.destinations[name]
            addressee = _addressee(composer.view(notice), notice, destination)
            if addressee or destination.webhook or destination.email:
                payload = payload or json.dumps(composer.payload(notice), separators=(",", ":"))
                about = (notice.case_id, event["seq"], notice.place, notice.kind.value, notice.row_id)
                yield Queued(_id(notice, name), name, *about, json.dumps(addressee), payload)


def _id(notice: Notice, destination: str) -> str:
    """The event's hash covers the whole journal before it, so no other database gives the same id."""
    return "msg_" + hashlib.sha256(f"{notice.event['hash']} {notice.place} {destination}".encode()).hexdigest()[:24]


def _takes(route: RouteSpec, view: Draft, notice: Notice) -> bool:
    table, row = subject_of(view, notice)
    kinds = [] if table == "cases" else [row.get("kind"), row.get("like")]
    kinds += [notice.event["args"]["clock"]] if notice.kind is NoticeKind.OVERDUE else []
    return (not route.kinds or any(kind in route.kinds for kind in kinds)) and (
        not route.roles or any(role in route.roles for role in _roles(view, notice))
    )


def _roles(view: Draft, notice: Notice) -> Collection[str]:
    """The roles that can act on what the notice is about."""
    workflow, (table, row) = view.workflow, subject_of(view, notice)
    if notice.kind is NoticeKind.QUESTION:
        return [notice.event["changes"][notice.place]["after"]["to"]]
    if table == "actions":
        return workflow.actions[row["kind"]].released_by if row["kind"] in workflow.actions else ()
    return (workflow.case if table == "cases" else workflow.condition_of(row)).decided_by


def _addressee(view: Draft, notice: Notice, destination: DestinationSpec) -> str | None:
    if (field := destination.email_of) is None:
        return None
    value = view.case_file(notice.case_id).case.get(OWNER_MARK if field == OWNER else field.removeprefix("case."))
    return value if value is None or isinstance(value, str) else json.dumps(value)
