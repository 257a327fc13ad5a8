"""What a notice says: its facts, as things stood when it happened, and the letter that is made from them."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.events import time_of
from gatekit.core.reviews import renewal_reopens
from gatekit.core.sight import LetterSight
from gatekit.live.notices import limits
from gatekit.live.notices.notice import Notice, notice_of, notices_in
from gatekit.live.notices.past import as_it_stood
from gatekit.live.standing import Json, blocker
from gatekit.live.storage.database import Damaged
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.store import Store
from gatekit.live.storage.times import is_migration
from gatekit.model.dates import read_stamp
from gatekit.model.letters import DEFAULT_BODIES, DEFAULT_SUBJECTS, cut, fill
from gatekit.model.lifecycles import OPEN, REFERRED_BACK
from gatekit.model.notices import NoticeKind
from gatekit.model.problems import Fault
from gatekit.model.tables import OWNER_MARK, Record
from gatekit.model.workflow import Workflow
from gatekit.wording.check_words import referred_checks
from gatekit.wording.values import day_text, singular, value_text, words

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Composer:
    """Used inside a transaction. It goes by the workflow that judged each event, so a later one changes no letter."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._workflows: dict[str, Workflow] = {}
        self._last: tuple[tuple[str, int, str], Draft] | None = None

    def workflow_of(self, event: Entry) -> Workflow:
        return self._workflow(event["workflow"])

    def _workflow(self, digest: str) -> Workflow:
        if digest not in self._workflows:
            is_current = digest == self._store.digest
            self._workflows[digest] = self._store.world.workflow if is_current else self._store.kept(digest)
        return self._workflows[digest]

    def view(self, notice: Notice) -> Draft:
        """Kept for the next notice, since one event may halt the work on hundreds of plots."""
        moment = (notice.case_id, notice.event["seq"], notice.at)
        if self._last is None or self._last[0] != moment:
            event, workflow = notice.event, self.workflow_of(notice.event)
            if is_migration(event) and read_stamp(notice.at) < time_of(event):  # It fell due under the old workflow.
                workflow = self._workflow(event["args"]["from"])
            past, world = as_it_stood(self._store, workflow, *moment), self._store.world
            if world.workflow.sees:  # What may be shown goes by where each document is now.
                past.sight = LetterSight(Draft(world, world.workflow, past.now, past.at), notice.case_id)
            self._last = moment, past
        return self._last[1]

    def payload(self, notice: Notice) -> Json:
        """What a webhook is sent."""
        view = self.view(notice)
        data = _bounded(_facts(view, notice))
        return {
            "type": notice.kind.value,
            "timestamp": notice.at,
            "data": data | {"letter": _letter(view, notice, data)},
        }

    def referral_letter(self, condition: Record) -> str:
        """For its last referral. One that was imported, or renamed since, has a letter from the row that was made."""
        last = None
        for event in self._store.history(condition["case_id"]):
            for place, change in enumerate(event["changes"]):
                is_it = (change["table"], change["id"]) == ("conditions", condition["id"])
                if is_it and change["after"] and change["after"]["status"] == REFERRED_BACK:
                    told = [each for each in notices_in(self.workflow_of(event), event) if each.place == place]
                    made = notice_of(NoticeKind.REFERRAL, event, place)
                    last = told[0] if told else last or replace(made, actor=None)
        if last is None:
            raise Fault(f"{condition['id']} has no referral in the journal", "Refer it back, or run gatekit tick.")
        body: str = self.payload(last)["data"]["letter"]["body"]
        return body


def subject_of(view: Draft, notice: Notice) -> tuple[str, Record]:
    """The condition, action or case that a notice is about, with its table."""
    table, row_id = notice.table, notice.row_id
    if notice.kind is NoticeKind.QUESTION:
        about = notice.event["changes"][notice.place]["after"]["condition_id"]
        table, row_id = ("conditions", about) if about else ("cases", notice.case_id)
    elif notice.event["changes"]:
        return table, notice.event["changes"][notice.place]["after"]
    return table, view.get(table, row_id) or {"id": row_id}


def _facts(view: Draft, notice: Notice) -> Json:
    workflow, case, event = view.workflow, view.case_file(notice.case_id).case, notice.event
    table, row = subject_of(view, notice)
    fields = {name: case.get(name) for name in workflow.case.fields}
    facts = {
        "workflow": workflow.name,
        "seq": event["seq"],
        "actor": notice.actor,
        "case": {"id": notice.case_id, "status": case["status"], "owner": case.get(OWNER_MARK), "fields": fields},
        "subject": {"id": row["id"], "kind": None, "title": None, "unit": None},
    }
    if table != "cases":
        facts["subject"] = {
            "id": row["id"],
            "kind": row.get("kind"),
            "title": _title(workflow, row),
            "unit": row.get("unit"),
        }
    match notice.kind:
        case NoticeKind.REFERRAL:
            failed = _if_readable(_failed_checks, view, row)
            return facts | {"reason": row["reason"], "note": row["note"], "failed_checks": failed}
        case NoticeKind.QUESTION:
            asked = event["changes"][notice.place]["after"]
            return facts | {"question": {name: asked[name] for name in ("id", "to", "text")}}
        case NoticeKind.HALT:
            blockers = _if_readable(_blockers, view, row)
            renewed = [each for each in blockers if each["status"] == OPEN and _is_superseded(view, each["id"])]
            return facts | {"blocked_by": blockers, "awaiting_decision": renewed}
        case NoticeKind.EXPIRING:
            pauses = "status" in row and renewal_reopens(workflow, row)
            return facts | {"due": event["args"]["due"], "renewal_pauses": pauses}
        case NoticeKind.OVERDUE:
            return facts | {name: event["args"][name] for name in ("due", "clock")}
    return facts


def _title(workflow: Workflow, row: Record) -> str:
    kind = row.get("kind") or row.get("like")
    declared = workflow.conditions.get(kind or "") or workflow.actions.get(kind or "")
    title: str = row.get("title") or (declared.title if declared else row["id"])
    return (
        f"{title}, {singular(declared.per)} {row['unit']}" if declared and declared.per and row.get("unit") else title
    )


def _if_readable(details: Callable[[Draft, Record], list[Json]], view: Draft, row: Record) -> list[Json]:
    """Without its details the notice is still worth sending, and to wait for them would hold up every other."""
    try:
        return details(view, row)
    except (Damaged, LookupError, TypeError, ValueError) as error:
        logging.getLogger("gatekit.notices").warning("A notice about %s lacks its details: %s", row["id"], error)
        return []


def _failed_checks(view: Draft, condition: Record) -> list[Json]:
    return [{"text": each.sentence, "reason": each.reason} for each in referred_checks(view, condition)]


def _blockers(view: Draft, action: Record) -> list[Json]:
    """Of another case, no more than its id: whoever gets the notice may not be allowed to see that one."""
    ids, found = gate.blocked_by(view.workflow, view, action), []
    for each in (blocker(view, action["case_id"], row_id) for row_id in ids[: limits.LIST_ITEMS]):
        if each["case_id"] != action["case_id"]:
            found.append({"id": each["id"], "title": f"The linked case {each['case_id']}", "status": None})
        else:
            title = each["title"] if each["table"] == "cases" else _title(view.workflow, each)
            found.append({"id": each["id"], "title": title, "status": each["status"]})
    return found


def _is_superseded(view: Draft, condition_id: str) -> bool:
    row = view.get("conditions", condition_id)
    return bool(row and row["reason"] == "superseded_evidence")


def _bounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _bounded(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(_bounded, value)]
    return cut(value, limits.VALUE_CHARACTERS) if isinstance(value, str) else value


def _letter(view: Draft, notice: Notice, facts: Json) -> Json:
    own, values = view.workflow.spec.letters.get(notice.kind.value), _values(view.workflow, notice, facts)
    subject = fill((own and own.subject) or DEFAULT_SUBJECTS[notice.kind], values, limits.BODY_CHARACTERS)
    body = fill((own and own.body) or DEFAULT_BODIES[notice.kind], values, limits.BODY_CHARACTERS)
    return {"subject": cut(_visible(" ".join(subject.split())), limits.SUBJECT_CHARACTERS), "body": _visible(body)}


def _visible(text: str) -> str:
    """With nothing that could command a terminal, or reverse the words round it."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def _values(workflow: Workflow, notice: Notice, facts: Json) -> Json:
    """Those that `model/letters.py` lets a template use. Whatever is absent is empty text."""
    case, subject, question = facts["case"], facts["subject"], facts.get("question", {})
    fields = {
        name: "" if value is None else cut(value_text(value, workflow.case.fields[name]), limits.VALUE_CHARACTERS)
        for name, value in case["fields"].items()
    }
    checks = facts.get("failed_checks", [])[: limits.LIST_ITEMS]
    return {
        "workflow": workflow.title,
        "case": {"id": case["id"], "status": words(case["status"]), "owner": case["owner"] or "", **fields},
        "date": day_text(_happened(notice)),
        **{name: subject[name] or "" for name in ("title", "kind", "unit")},
        "actor": facts["actor"] or "",
        "reason": workflow.reasons.get(facts.get("reason", "")) or words(facts.get("reason") or ""),
        "reason_code": facts.get("reason") or "",
        "note": facts.get("note") or "",
        "failed_checks": [{"text": each["text"], "reason_code": each["reason"]} for each in checks],
        "to": words(question.get("to") or ""),
        "question": question.get("text", ""),
        **{
            name: [each | {"status": words(each["status"] or "")} for each in facts.get(name, ())]
            for name in ("blocked_by", "awaiting_decision")
        },
        "renewal_pauses": "yes" if facts.get("renewal_pauses") else "",
        "due": day_text(facts["due"]) if "due" in facts else "",
        "clock": words(facts.get("clock") or ""),
    }


def _happened(notice: Notice) -> str:
    """A row that was imported or renamed has stood as it does since before it was made."""
    change = notice.event["changes"][notice.place] if notice.kind is NoticeKind.REFERRAL else None
    return change["after"]["since"] if change and change["before"] is None else notice.at
