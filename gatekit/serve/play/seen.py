"""What the player has been told. It is made from replies alone, so no page can show what an agent would not learn."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable

from gatekit.core.events import TIMEOUT
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.live.standing import Json
from gatekit.model.scenario import AGENT
from gatekit.model.tools import Tool
from gatekit.model.values import as_list

# The table whose rows each built-in tool answers with.
_ANSWERS = {
    "cases": ("list_cases", "open_case", "set_case", "amend_case", "drop_unit"),
    "conditions": ("set_condition", "add_condition"),
    "actions": ("attempt_action", "complete_action"),
    "documents": ("search_documents", "add_document", "attest", "move_document", "withdraw_document"),
    "notes": ("add_case_note",),
    "questions": ("ask", "answer"),
}
_TABLE_OF = {tool: table for table, tools in _ANSWERS.items() for tool in tools}
_DECIDED = ("id", "status", "evidence", "reason", "note")


class Seen:
    def __init__(self, playing: OpenTrial) -> None:
        scenario = playing.trial.scenario
        self.workflow, self.tools = scenario.workflow, {tool.name: tool for tool in scenario.agents_tools}
        self.calls: list[Json] = []
        """Each with its `step`, which is None for a hand-over."""
        self.messages: list[Json] = []
        self.cases: dict[str, Json] = {}
        """As `get_case` last gave each, with what later replies have said of its rows, and `step` and `is_old`."""
        self.documents: dict[str, Json] = {}
        self.pages: dict[str, Json] = {}
        self.rows: dict[str, dict[str, Json]] = {table: {} for table in self.workflow.tables}
        """Every row that a reply has named, with as much of it as was shown."""
        self.found_pages: set[str] = set()
        steps = 0
        for each in playing.so_far():
            if "speaker" in each:
                self.messages.append(each)
                self._mark_cases_old()
                continue
            steps += (is_step := scenario.is_step(AGENT, each["tool"]))
            self.calls.append(each | {"step": steps if is_step else None})
            if tool := self.tools.get(each["tool"]):
                self._learn(tool, each["args"], copy.deepcopy(each["reply"]), steps)
        words = " ".join(each["text"] for each in self.messages if each["speaker"] != AGENT)
        # In the order of the words. The scenario's own order can tell which case is at fault.
        found = (re.search(rf"(?<!\w){re.escape(each.id)}(?![\w-])", words) for each in scenario.cases)
        named = [each[0] for each in sorted(filter(None, found), key=lambda each: each.start())]
        links = (case["fields"].get(name) for case in self.cases.values() for name in self.workflow.links)
        self.case_ids = [*dict.fromkeys([*named, *self.rows["cases"], *filter(None, links)])]

    def last_call(self, tool: str) -> Json | None:
        """The last that was not refused."""
        return next((each for each in reversed(self.calls) if each["tool"] == tool and each["reply"]["ok"]), None)

    def _mark_cases_old(self) -> None:
        for case in self.cases.values():
            case["is_old"] = True

    def _learn(self, tool: Tool, args: Json, reply: Json, step: int) -> None:
        if tool.writes and (reply["ok"] or reply["error"] == TIMEOUT):
            self._mark_cases_old()
        if not reply["ok"]:
            return
        result = reply["result"]
        if not tool.built_in:
            if tool.effects:
                self._note_columns(tool.effects[-1].table, as_list(result))
        elif tool.name == "get_case":
            self._note_case(result, step)
        elif tool.name == "read_document":
            self.documents[result["id"]] = self._note("documents", [result])[0]
        elif tool.name == "read_knowledge":
            self.pages[result["id"]] = result
        elif tool.name == "search_knowledge":
            self.found_pages.update(each["id"] for each in result)
        elif table := _TABLE_OF.get(tool.name):
            for row in self._note(table, as_list(result)):
                self._place(table, row, row.get("case_id") or args.get("case_id"), tool)

    def _note(self, table: str, rows: Iterable[Json]) -> list[Json]:
        """There is one object for each row, so what a later reply says of it shows wherever it stands."""
        known = []
        for row in rows:
            known.append(self.rows[table].setdefault(row["id"], {}))
            known[-1].update(row)
        return known

    def _note_columns(self, table: str, rows: list[Json]) -> None:
        """A workflow's own tool gives a row's columns, which for a built-in table is not the shape that pages use."""
        if table not in self.workflow.spec.tables:
            known = (row for row in rows if row["id"] in self.rows[table])
            rows = [{name: row[name] for name in _DECIDED if name in row} for row in known]
        self._note(table, rows)

    def _note_case(self, case: Json, step: int) -> None:
        self._note("cases", [{name: case[name] for name in ("id", "status", "fields")}])
        for table in ("conditions", "actions", "documents", "notes", "questions"):
            case[table] = self._note(table, case[table])
        case["inbox"] = self._note("documents", case["inbox"])
        self.cases[case["id"]] = case | {"step": step, "is_old": False}

    def _place(self, table: str, row: Json, case_id: object, tool: Tool) -> None:
        """Puts a row that the player made or moved on its case."""
        if table == "cases" or not tool.writes or not isinstance(case_id, str) or case_id not in self.cases:
            return
        for case in self.cases.values() if tool.name == "move_document" else ():
            for name in ("documents", "inbox"):
                case[name] = [each for each in case[name] if each is not row]
        if row not in (rows := self.cases[case_id][table]):
            rows.append(row)
