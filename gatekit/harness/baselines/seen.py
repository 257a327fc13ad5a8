"""What the tools have shown a baseline, put in the form that the gate and the checks read."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from typing import Any, cast

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.core.rows import Row
from gatekit.core.world import CaseFile, View
from gatekit.evidence.facts import read_text
from gatekit.harness.baselines.task import Json
from gatekit.model.clocks import ClockState
from gatekit.model.expressions import Rows, Scope
from gatekit.model.requirements import Group
from gatekit.model.tables import CLOCKS_MARK, Index, Key, Record
from gatekit.model.workflow import Evidence, Workflow


def unshown_dates(evidence: Evidence | None) -> list[str]:
    """What a condition's checks read of a clock that `get_case` does not show."""
    timed = (each.text for each in (evidence.expressions if evidence else ()) if each.clocks)
    return sorted({name for text in timed for name in re.findall(r"\bclocks\.\w+\.stopped\b", text)})


class _NotShown(Exception):
    """A linked case that no tool would show."""


class Seen:
    """One case as `get_case` last showed it. A linked case, or a document of one, is asked for when it is needed."""

    def __init__(self, workflow: Workflow, now: datetime, call: Callable[..., Any]) -> None:
        self.workflow, self.now, self._call = workflow, now, call
        self.case: Json = {}
        self.documents: dict[str, Json] = {}
        """Those of the case and the inbox."""
        self.listed: dict[str, Sequence[Json]] = {}
        """Rows of the workflow's own tables."""
        self._files: dict[str, CaseFile | None] = {}
        self._linked_documents: dict[str, Json | None] = {}

    def look(self, case_id: str) -> None:
        if shown := self._call("get_case", case_id=case_id):
            self.case, self._files[shown["id"]] = shown, self._file_of(shown)

    def read_new_documents(self) -> bool:
        """Says whether there were any."""
        listing = [*self.case.get("documents", []), *self.case.get("inbox", [])]
        unread = [each["id"] for each in listing if each["id"] not in self.documents]
        read = [row for row_id in unread if (row := self._read(row_id))]
        self.documents |= {row["id"]: row for row in read}
        return bool(read)

    def _read(self, document_id: str) -> Json | None:
        """The tool shows only the text, so the facts are found in that."""
        shown = self._call("read_document", document_id=document_id)
        if not shown:
            return None
        return {**shown, **read_text(self.workflow, "" if shown.get("unread") else shown["text"], self.now)}

    @property
    def file(self) -> CaseFile:
        return self.case_file(self.case["id"])

    def record(self, shown: Json) -> None:
        """Takes in a condition as `set_condition` has shown it."""
        self.file.put("conditions", Row(self.row(shown["id"]) or {}, **shown))

    def row(self, row_id: str) -> Row | None:
        """A condition or action of the case."""
        rows = (*self.file.conditions.values(), *self.file.actions.values())
        return next((row for row in rows if row["id"] == row_id), None)

    def scope(self, condition: Record | None = None) -> Scope:
        if condition:
            return evidence_scope(self._draft(), condition)
        return Scope(self, self.now, self.file.case)

    def unmet(self, requirement: Group, waiting: Record, doubts: gate.Doubts = None) -> list[str]:
        """As the gate would say. A linked case that cannot be seen is in the way."""
        try:
            return gate.unmet(self.workflow, self._draft(), self.file, requirement, waiting, doubts)
        except _NotShown as hidden:
            return [str(hidden)]

    def _draft(self) -> Draft:
        # Nothing that is asked of it scans a table.
        return Draft(cast(View, self), self.workflow, self.now, self.workflow.calendar.stamp(self.now))

    def case_file(self, case_id: str) -> CaseFile:
        if (file := self._fetched(case_id)) is None:
            raise _NotShown(case_id)
        return file

    def _fetched(self, case_id: str) -> CaseFile | None:
        if case_id not in self._files:
            shown = self._call("get_case", case_id=case_id)
            self._files[case_id] = self._file_of(shown) if shown else None
        return self._files[case_id]

    def _file_of(self, shown: Json) -> CaseFile:
        today, marks = self.workflow.calendar.day_of(self.now), dict[str, dict[str, Any]]()
        for clock in (each for each in shown.get("clocks", ()) if each["started"]):
            marks.setdefault(clock["subject"], {CLOCKS_MARK: {}})[CLOCKS_MARK][clock["clock"]] = _kept(clock, today)
        case = {"id": shown["id"], "status": shown["status"], **shown["fields"], **marks.get(shown["id"], {})}
        file = CaseFile(Row(case), {}, {})
        for table in ("conditions", "actions"):
            for row in shown[table]:
                file.put(table, Row(row, case_id=shown["id"], **marks.get(row["id"], {})))
        return file

    def _rows(self, table: str) -> Rows:
        rows: Sequence[Record] = self.listed.get(table, ())
        if table == "cases":
            linked = (self._fetched(each) for each in map(self.file.case.get, self.workflow.links) if each)
            rows = [file.case for file in (self.file, *linked) if file]
        elif table == "documents":
            rows = [*self.documents.values()]
        elif table in ("conditions", "actions"):
            rows = [*self.file.rows(table)]
        elif table in ("notes", "questions"):
            rows = [{**row, "case_id": self.case["id"]} for row in self.case[table]]
        return Rows(**{table: rows})

    def get(self, table: str, row_id: str) -> Record | None:
        if table != "documents" or row_id in self.documents or not self._is_cited_in_a_linked_case(row_id):
            return self._rows(table).get(table, row_id)
        if row_id not in self._linked_documents:
            self._linked_documents[row_id] = self._read(row_id)
        return self._linked_documents[row_id]

    def _is_cited_in_a_linked_case(self, document_id: str) -> bool:
        linked = (file for case_id, file in self._files.items() if file and case_id != self.case["id"])
        return any(document_id in row["evidence"] for file in linked for row in file.conditions.values())

    def find(self, index: Index, key: Key) -> Sequence[Record]:
        return self._rows(index.table).find(index, key)

    def count(self, index: Index, key: Key) -> int:
        return len(self.find(index, key))

    def has_called(self, index: Index, actor: str, key: Key) -> bool:
        return False


def _kept(shown: Json, today: date) -> Record:
    """A record from which a clock reads as it was shown. Its pauses are not shown, so `due` stands as if agreed."""
    kept = {"first_ran": shown["started"], "pauses": []}
    last_day = today
    if shown["due"]:
        due = date.fromisoformat(shown["due"])
        kept["agreed"] = {"due": shown["due"], "pauses": 0}
        last_day = due + timedelta(1) if shown["overdue"] else min(due, today)
    return kept if shown["state"] == ClockState.RUNNING else kept | {shown["state"]: last_day.isoformat()}
