"""Which notices an event holds. They follow from its changes, so it does not matter by which tool those came."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gatekit.live.caseload.milestones import case_imported
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import FLOOR_LIFTED, REMINDERS, is_migration
from gatekit.model.lifecycles import HALTED, REFERRED_BACK, RELEASED
from gatekit.model.notices import NoticeKind
from gatekit.model.workflow import Workflow

_BY_STATUS: Mapping[tuple[str, str], NoticeKind] = {
    ("conditions", REFERRED_BACK): NoticeKind.REFERRAL,
    ("actions", RELEASED): NoticeKind.RELEASE,
    ("actions", HALTED): NoticeKind.HALT,
}


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    event: Entry
    place: int
    """Among the event's changes."""
    case_id: str
    table: str
    row_id: str
    at: str
    """When it happened, which may be before it was journalled."""
    actor: str | None
    """None if it happened by itself."""


def notices_in(workflow: Workflow, event: Entry) -> Iterator[Notice]:
    """`workflow` is the one that judged the event."""
    if event["ok"] and (kind := REMINDERS.get(event["tool"])):
        case_id, row_id = event["args"]["case_id"], event["args"]["subject_id"]
        yield Notice(kind, event, 0, case_id, "cases" if row_id == case_id else "conditions", row_id, event["at"], None)
    imported = case_imported(workflow, event)
    # These write rows again, under another name or as they once were. Only what then moves by itself is news.
    rewrites = is_migration(event) or event["tool"] == FLOOR_LIFTED
    for place, change in enumerate(event["changes"]):
        if (change["auto"] or not rewrites) and (kind := _kind_of(change)) and change["after"]["case_id"] != imported:
            yield notice_of(kind, event, place)


def notice_of(kind: NoticeKind, event: Entry, place: int) -> Notice:
    change = event["changes"][place]
    at, actor = change.get("due") or event.get("judged_at") or event["at"], None if change["auto"] else event["actor"]
    return Notice(kind, event, place, change["after"]["case_id"], change["table"], change["id"], at, actor)


def _kind_of(change: Mapping[str, Any]) -> NoticeKind | None:
    before, after = change["before"], change["after"]
    if after is None or before is None:
        return NoticeKind.QUESTION if after and change["table"] == "questions" else None
    # To refer a condition back again, on other grounds, is another referral.
    if any(before.get(name) != after.get(name) for name in ("status", "reason", "note", "evidence")):
        return _BY_STATUS.get((change["table"], after.get("status")))
    return None
