"""Compiles `stood`: how a scenario's case or document stood in a live database."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from gatekit.loading.compile.truth import read_facts
from gatekit.loading.scenario_schema import (
    ImportedSpec,
    StoodCaseSpec,
    StoodClockSpec,
    StoodConditionSpec,
    StoodDocumentSpec,
)
from gatekit.loading.source import Place
from gatekit.model import tables
from gatekit.model.clocks import Clock
from gatekit.model.scenario import OpenedCase
from gatekit.model.units import row_key, rows_of, units_of
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow

Json = dict[str, Any]


def with_stood_rows(
    place: Place, spec: StoodCaseSpec | None, case: OpenedCase, workflow: Workflow, now: datetime, filed: list[str]
) -> OpenedCase:
    """`filed` has the ids of the scenario's documents."""
    if spec is None:
        return case
    return replace(case, stood=tuple(_CaseRows(case, workflow, now, filed).rows(place, spec)))


class _CaseRows:
    def __init__(self, case: OpenedCase, workflow: Workflow, now: datetime, filed: list[str]) -> None:
        self._case, self._workflow, self._now, self._filed = case, workflow, now, filed
        self._conditions, self._actions = self._opened(workflow.conditions), self._opened(workflow.actions)

    def _opened(self, kinds: Collection[str]) -> dict[str, Json]:
        """By id, the columns that say which row each is."""
        case = self._case
        return {
            case.ids.get(kind) or f"{case.id}:{row_key(kind, unit)}": {"case_id": case.id, "kind": kind}
            | ({} if unit is None else {"unit": unit})
            for kind, unit in rows_of(self._workflow, case.fields, kinds)
        }

    def rows(self, place: Place, spec: StoodCaseSpec) -> list[tuple[str, Json]]:
        case, workflow = self._case, self._workflow
        row = {"id": case.id, "status": case.status, **case.fields, "since": self._stamp(place / "since", spec.since)}
        row |= {**workflow.entering(case.status), **self._clocks(place, spec.clocks, workflow.case.clocks)}
        row |= {tables.APPROVED_MARK: True} if spec.approved else {}
        rows: list[tuple[str, Json]] = [("cases", row | ({tables.IMPORTED_MARK: {}} if spec.imported else {}))]
        for n, condition in enumerate(spec.conditions):
            here = place / "conditions" / n
            if condition.blocks or (here / "id").known("condition", condition.id, self._conditions):
                rows.append(("conditions", self._condition(here, condition)))
        for n, action in enumerate(spec.actions):
            here = place / "actions" / n
            (here / "status").known("action status", action.status, workflow.lifecycles["action"].statuses)
            if (here / "id").known("action", action.id, self._actions):
                row = {"id": action.id, **self._actions[action.id], "status": action.status}
                row |= {tables.STARTED_MARK: True} if action.started else {}
                rows.append(("actions", row | self._imported(here, action.imported)))
        if len({row["id"] for _, row in rows}) < len(rows):
            place.report("a condition or action is given twice", "Keep one.")
        return rows

    def _condition(self, place: Place, spec: StoodConditionSpec) -> Json:
        workflow = self._workflow
        (place / "status").known("condition status", spec.status, workflow.lifecycles["condition"].statuses)
        (place / "reason").all_known("reason code", [spec.reason] if spec.reason else [], workflow.reasons)
        (place / "evidence").all_known("document", spec.evidence, self._filed)
        (place / "rejected").all_known("document", [each.document for each in spec.rejected], self._filed)
        row = {"id": spec.id, **(self._added(place, spec) if spec.blocks else self._conditions[spec.id])}
        row |= spec.model_dump(include={"status", "reason", "evidence", "note"})
        row |= {"since": self._stamp(place / "since", spec.since), **self._imported(place, spec.imported)}
        row |= {"rejected": [each.model_dump() for each in spec.rejected]} if spec.rejected else {}
        return row | self._clocks(place, spec.clocks, workflow.condition_of(row).clocks)

    def _added(self, place: Place, spec: StoodConditionSpec) -> Json:
        (place / "blocks").all_known("action", spec.blocks, self._actions)
        row: Json = {"case_id": self._case.id, "kind": None, "title": spec.title or spec.id, "blocks": spec.blocks}
        if spec.like and (place / "like").known("kind of condition", spec.like, self._workflow.conditions):
            row["like"] = spec.like
            if field := self._workflow.per.get(spec.like):
                (place / "unit").known("unit", spec.unit or "", units_of(self._case.fields, field))
                row["unit"] = spec.unit
        return row

    def _imported(self, place: Place, spec: ImportedSpec | None) -> Json:
        if spec is None:
            return {}
        ends = {"ends": self._stamp(place / "imported" / "ends", spec.ends)} if spec.ends else {}
        return {tables.IMPORTED_MARK: {"status": spec.status, **ends}}

    def _clocks(self, place: Place, specs: Mapping[str, StoodClockSpec], clocks: Collection[Clock]) -> Json:
        day, kept = Type("date", calendar=self._workflow.calendar).read, {}
        for name in (place / "clocks").all_known("clock", list(specs), [clock.name for clock in clocks]):
            spec = specs[name]
            with (place / "clocks" / name).catching():
                days = spec.model_dump(include={"first_ran", "paused", "stopped"}, exclude_none=True)
                kept[name] = {key: day(each) for key, each in days.items()}
                kept[name]["pauses"] = [[*map(day, pause)] for pause in spec.pauses]
                if spec.agreed:
                    kept[name]["agreed"] = {"due": day(spec.agreed.due), "pauses": spec.agreed.pauses}
        return {tables.CLOCKS_MARK: kept} if kept else {}

    def _stamp(self, place: Place, written: str | None) -> str:
        calendar = self._workflow.calendar
        with place.catching():
            # A `now` that could not be read has been reported, and is too early to have a stamp.
            return (
                calendar.stamp(calendar.read_instant(written) if written else self._now) if self._now.year > 1 else ""
            )
        return ""


def stood_document(place: Place, spec: StoodDocumentSpec, workflow: Workflow) -> Json:
    """The values that a document's row has beyond its text."""
    values = spec.model_dump(include={"added_by", "unread", "withdrawn"}, exclude_none=True)
    if spec.outsider:
        values[tables.OUTSIDER_MARK] = True
    if attested := spec.attested:
        facts = read_facts(place / "attested", attested.kind, attested.facts, workflow)
        values["attested"] = attested.model_dump() | {"facts": facts}
    if spec.unread is not None:
        original = {"fingerprint": f"bytes {spec.original}"} if spec.original else {}
        values[tables.STOOD_MARK] = {"kind": None, "facts": {}, **original}
    elif reading := spec.reading:
        facts = read_facts(place / "reading", reading.kind, reading.facts, workflow)
        fields = kind.fields if (kind := workflow.documents.get(reading.kind or "")) else {}
        values[tables.STOOD_MARK] = {"kind": reading.kind, "facts": dict.fromkeys(fields) | facts}
    return values
