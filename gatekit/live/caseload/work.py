"""What waits for somebody on one case, who can act on it, and how urgent it is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from functools import cached_property

from gatekit.core import gate, views
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.evidence.facts import Reading, reading_of
from gatekit.evidence.series import is_another_units
from gatekit.live.caseload.milestones import Milestones
from gatekit.live.one_unit import unit_of
from gatekit.live.standing import Json, standing, still_needed
from gatekit.live.storage.times import as_column
from gatekit.live.storage.world import StoredWorld
from gatekit.live.work import resolved_by
from gatekit.model.clocks import ClockState
from gatekit.model.dates import read_stamp
from gatekit.model.lifecycles import EXPIRED, NOT_APPLICABLE, READY, WITHDRAWN
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.wording.values import singular

SOON = timedelta(days=30)
"""How long before its last day evidence is expiring, or a clock is due."""


class Kind(StrEnum):
    AT_RISK = "at_risk"
    OVERDUE = "overdue"
    EXPIRED = "expired"
    EXPIRING = "expiring"
    APPROVE = "approve"
    DECIDE = "decide"
    READ = "read"
    ANSWER = "answer"
    RELEASE = "release"
    INBOX = "inbox"


@dataclass(frozen=True, slots=True)
class Item:
    kind: Kind
    case_id: str | None
    subject: str
    since: str
    due: str | None
    """The last day to act on, or for work at risk, the day of the work."""
    title: str
    """A condition's or action's title, a document's name, a question's text, a clock's name or a tool's."""
    unit: str | None = None
    """In words, such as `plot 7`."""
    owner: str | None = None
    urgent_document: str | None = None
    """The newest document for a condition that is to be decided, if work has stopped for that decision."""

    def as_json(self) -> Json:
        return {name: getattr(self, name) for name in ("case_id", "subject", "since", "due")} | {
            "kind": self.kind.value
        }

    @property
    def rank(self) -> str:
        """Work at risk and the decisions that it waits for, then what is past its date or has one, then the oldest."""
        bands = (self.kind is Kind.AT_RISK, bool(self.urgent_document), self.kind in (Kind.OVERDUE, Kind.EXPIRED), True)
        band = bands.index(True)
        return f"{band} {self.due or 'none'} {as_column(read_stamp(self.since))} {self.subject} {self.kind}"


# An item, with the roles that can act on it.
Task = tuple[Item, frozenset[str]]
_TITLE_CHARACTERS = 200


def inbox_task(workflow: Workflow, document: Record, milestones: Milestones) -> Task:
    since = milestones.since_of("documents", document)
    assert since
    title = document["filename"][:_TITLE_CHARACTERS]
    return Item(Kind.INBOX, None, document["id"], since, None, title), frozenset(workflow.roles)


class CaseWork:
    """`unfinished` has the case's events whose bound work has not reported back."""

    def __init__(
        self, view: Draft, world: StoredWorld, case_id: str, milestones: Milestones, unfinished: list[Json]
    ) -> None:
        self.view, self.workflow, self.milestones = view, view.workflow, milestones
        self.file = view.case_file(case_id)
        self.standing = standing(view, world, case_id)
        self.documents = world.rows_of_case("documents", case_id)
        self.has_ended = self.file.case["status"] in view.workflow.case.lifecycle.ended
        self.today = view.workflow.calendar.day_of(view.now)
        self._world, self._unfinished = world, unfinished

    @cached_property
    def tasks(self) -> list[Task]:
        """An ended case has none, unless work still stands on it."""
        sources = [self._overdue, self._evidence, self._approval, self._decisions, self._unread, self._questions]
        return [
            task
            for source in [self._at_risk, *([] if self.has_ended else [*sources, self._ready])]
            for task in source()
        ]

    @cached_property
    def live_clocks(self) -> list[Json]:
        """Those with a date to meet, soonest first."""
        live = (each for each in self.standing["clocks"] if each["state"] != ClockState.STOPPED and each["due"])
        return sorted(live, key=lambda each: each["due"])

    def is_soon(self, day: str) -> bool:
        return day <= (self.today + SOON).isoformat()

    def _item(self, kind: Kind, row: Record, since: str | None, due: str | None, title: str) -> Item:
        case = self.file.case
        title, owner = title[:_TITLE_CHARACTERS], self.standing["owner"]
        unit = unit_of(self.workflow, row) if row is not case and "unit" in row else None
        named = f"{singular(unit[0])} {unit[1]}" if unit else None
        return Item(kind, case["id"], row["id"], since or case["since"], due, title, named, owner)

    @cached_property
    def _due(self) -> dict[str, str]:
        """The earliest due date of each row that has a live clock."""
        return {each["subject"]: each["due"] for each in reversed(self.live_clocks)}

    def _start_of(self, day: str, offset: timedelta) -> str:
        calendar = self.workflow.calendar
        return calendar.stamp(calendar.instant(date.fromisoformat(day) + offset))

    def _at_risk(self) -> Iterator[Task]:
        workflow = self.workflow
        for action in self.standing["at_risk"]:
            kind = workflow.actions[action["kind"]]
            starts = (start for each in action["work"] for start in gate.work_in(workflow, each["table"], each["row"]))
            day = min((workflow.calendar.day_of(start.on).isoformat() for start in starts if start.on), default=None)
            tables = {work.table for work in kind.work}
            tools = (tool for tool in workflow.tools.values() if tool.writes)
            roles = kind.released_by.union(*(t.roles for t in tools if any(e.table in tables for e in t.effects)))
            yield self._item(Kind.AT_RISK, action, self.milestones.since_of("actions", action), day, kind.title), roles
        for event in self._unfinished[:1]:
            roles = resolved_by(workflow, event["tool"])
            yield self._item(Kind.AT_RISK, self.file.case, event["at"], None, event["tool"]), roles

    def _overdue(self) -> Iterator[Task]:
        for subject, clock in {each["subject"]: each for each in reversed(self.live_clocks) if each["overdue"]}.items():
            row = self.view.get("conditions", subject)
            roles = (self.workflow.condition_of(row) if row else self.workflow.case).decided_by
            since = self._start_of(clock["due"], timedelta(days=1))
            yield self._item(Kind.OVERDUE, row or self.file.case, since, clock["due"], clock["clock"]), roles

    def _evidence(self) -> Iterator[Task]:
        workflow = self.workflow
        for expiry in (each for each in self.standing["expiries"] if self.is_soon(each["valid_until"])):
            row, day = self.view.get("conditions", expiry["id"]), expiry["valid_until"]
            assert row is not None
            since = max(self._start_of(day, -SOON), row["since"], key=read_stamp)
            yield self._item(Kind.EXPIRING, row, since, day, expiry["title"]), workflow.condition_of(row).decided_by
        for row in (row for row in still_needed(workflow, self.file) if row["status"] == EXPIRED):
            day = workflow.calendar.day_of(read_stamp(row["since"]) - timedelta.resolution).isoformat()
            item = self._item(Kind.EXPIRED, row, row["since"], day, views.condition(self.view, row)["title"])
            yield item, workflow.condition_of(row).decided_by

    def _approval(self) -> Iterator[Task]:
        case, kind = self.file.case, self.workflow.case
        if case["status"] not in kind.lifecycle.after_approval:
            moves = (
                by for (source, dest), by in kind.by_call.items() if source == case["status"] and dest != WITHDRAWN
            )
            item = self._item(Kind.APPROVE, case, case["since"], self._due.get(case["id"]), self.workflow.title)
            yield item, frozenset().union(*moves)

    def _decisions(self) -> Iterator[Task]:
        arrived, by_kind = self.milestones.arrived, dict[str, list[tuple[Record, Reading]]]()
        for document in sorted(self.documents, key=lambda row: arrived.get(row["id"], 0)):
            if "withdrawn" not in document and (reading := reading_of(self.workflow, document)).kind:
                by_kind.setdefault(reading.kind.name, []).append((document, reading))
        stopping_work = {row_id for action in self.standing["at_risk"] for row_id in action["blocked_by"]}
        for row in self.file.conditions.values() if by_kind else ():
            condition = self.workflow.condition_of(row)
            if (evidence := condition.evidence) is None or row["status"] == NOT_APPLICABLE:
                continue
            of_kind = by_kind.get(evidence.document.name, ())
            new = [each for each in of_kind if self.milestones.is_new_to(row["id"], each[0]["id"])]
            scope = evidence_scope(self.view, row) if new else None
            if own := [doc for doc, read in new if scope and not is_another_units(evidence, read, scope)]:
                since, title = self.milestones.since_of("documents", own[0]), views.condition(self.view, row)["title"]
                item = self._item(Kind.DECIDE, row, since, self._due.get(row["id"]), title)
                urgent = own[-1]["id"] if row["id"] in stopping_work else None
                yield replace(item, urgent_document=urgent), condition.decided_by

    def _unread(self) -> Iterator[Task]:
        workflow = self.workflow
        for row in (row for row in self.documents if "unread" in views.document(row)):
            roles = workflow.case.decided_by.union(*(kind.attested_by for kind in workflow.documents.values()))
            yield self._item(Kind.READ, row, self.milestones.since_of("documents", row), None, row["filename"]), roles

    def _questions(self) -> Iterator[Task]:
        for row in self._world.rows_of_case("questions", self.file.case["id"]):
            if row["answer"] is None:
                item = self._item(Kind.ANSWER, row, self.milestones.since_of("questions", row), None, row["text"])
                yield item, frozenset([row["to"]])

    def _ready(self) -> Iterator[Task]:
        for row in (row for row in self.file.actions.values() if row["status"] == READY):
            kind = self.workflow.actions[row["kind"]]
            item = self._item(Kind.RELEASE, row, self.milestones.since_of("actions", row), None, kind.title)
            yield item, kind.released_by
