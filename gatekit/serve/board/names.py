"""What a page calls each condition, action and case that it mentions, and where each can be found."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

from gatekit.live.one_unit import Unit, unit_of
from gatekit.live.standing import NO_LINK, Json
from gatekit.model.workflow import Workflow
from gatekit.report.units import alike, titled
from gatekit.serve.board.own_rows import row_name
from gatekit.serve.board.rendering import link
from gatekit.wording.values import day_text, moment_text, words

_STAMP = r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]{5})"
_CODE = r"(?<![\w./@-])\w+_\w+(?![/@-]|\.\w)"
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""


class Names:
    """The titles of a case's rows, as `Reader.at_case` gives it, and of the linked ones that block it."""

    def __init__(self, workflow: Workflow, case: Json | None) -> None:
        self.workflow, self._case_id = workflow, case and case["id"]
        self.titles: dict[str, str] = {}
        self._blocking_cases: dict[str, str] = {}
        if case is None:
            return
        self.titles |= {row["id"]: row["filename"] for row in case["inbox"] + case["documents"]}
        self.titles |= {row["id"]: "that question" for row in case["questions"]}
        self.titles |= {row["id"]: row_name(table, row["id"]) for table, rows in case["rows"].items() for row in rows}
        self._blocking_cases[case["id"]] = "the case’s approval"
        for row in case["blocked_by"]:
            if row["table"] != "cases":
                self.titles[row["id"]] = f"{titled(workflow, [row])} on {row['case_id']}"
            elif row["title"] == NO_LINK:
                self._blocking_cases[row["id"]] = "a case that is yet to be linked"
            elif row["id"] != case["id"]:
                self._blocking_cases[row["id"]] = f"the approval of {row['id']}"
        self.titles |= {row["id"]: titled(workflow, [row]) for row in case["conditions"] + case["actions"]}

    def of(self, row_id: str, *, as_blocker: bool = False) -> str:
        if as_blocker and row_id in self._blocking_cases:
            return self._blocking_cases[row_id]
        return self.titles.get(row_id) or self._by_its_kind(row_id)

    def _by_its_kind(self, row_id: str) -> str:
        """For a row that is no longer here, or is another case's."""
        start, _, last = row_id.rpartition(":")
        for case_id, kind, unit in ((start, last, None), (*start.rpartition(":")[::2], last)):
            if case_id and (declared := self.workflow.conditions.get(kind) or self.workflow.actions.get(kind)):
                title = titled(self.workflow, [{"title": declared.title, "kind": kind, "unit": unit}])
                return title if case_id == self._case_id else f"{title} on {case_id}"
        return row_id

    def in_words(self, message: str, *, as_blockers: bool = False) -> str:
        """One of the engine's messages, with titles for ids, and words for codes and times. What it quotes stays."""
        known = {*self.titles, *self._blocking_cases}
        ids = sorted((each for each in known if each in message and re.search(r"\w", each)), key=len, reverse=True)
        parts = {
            "id": rf"(?<![\w:/-])(?:{'|'.join(map(re.escape, ids)) or '(?!)'})(?![\w/-]|:\S)",
            "quoted": _QUOTED,
            "stamp": rf"(?: at )?{_STAMP}",
            "day": r"(?<![\w:/-])\d{4}-\d\d-\d\d(?![\w/-])",
            "other": r"[^\s,(]+:\w+",
            "code": _CODE,
        }
        pattern = "|".join(f"(?P<{name}>{part})" for name, part in parts.items())
        return re.sub(pattern, lambda found: self._in_words(found.lastgroup, found[0], as_blockers), message)

    def codes_in_words(self, text: str) -> str:
        return re.sub(_CODE, lambda found: self._in_words("code", found[0], False), text)

    def _in_words(self, part: str | None, text: str, as_blocker: bool) -> str:
        if part in ("id", "other"):
            return self.of(text, as_blocker=as_blocker)
        if part == "quoted":
            return f"“{self.titles.get(text[1:-1], text[1:-1])}”"
        if part == "code":
            return words(text) if text in _codes(self.workflow) else text
        try:
            stamp = text.removeprefix(" at ")
            return day_text(text) if part == "day" else " on " * (stamp != text) + moment_text(stamp)
        except ValueError:
            return text


@functools.lru_cache(maxsize=8)
def _codes(workflow: Workflow) -> frozenset[str]:
    """Every name that the workflow declares. Any other word, such as an actor's name, is left as it is."""
    return frozenset().union(
        *(workflow.roles, workflow.reasons, workflow.tools, workflow.tables, workflow.clocks, workflow.requirements),
        *(each.statuses for each in workflow.lifecycles.values()),
        *(each.params for each in workflow.tools.values()),
        *(each.fields for kinds in (workflow.tables, workflow.documents) for each in kinds.values()),
        workflow.documents,
    )


@dataclass(frozen=True)
class Blocker:
    """One thing that is in the way, or the same thing for many units."""

    first: Json
    title: str
    linked_case: str | None
    href: str


def named_blockers(workflow: Workflow, case_id: str, rows: list[Json], places: dict[str, str]) -> list[Blocker]:
    """`places` has the element of each row that is on the page."""
    return [
        Blocker(
            group[0],
            titled(workflow, group),
            group[0]["case_id"] if group[0]["case_id"] != case_id else None,
            _href(workflow, group, places),
        )
        for group in alike(rows)
    ]


def _href(workflow: Workflow, rows: list[Json], places: dict[str, str]) -> str:
    first = rows[0]
    if len(rows) > 1:
        return link("/case", id=first["case_id"], kind=first["kind"], status=first["status"]) + "#units"
    if first["id"] in places:
        return f"#{places[first['id']]}"
    return page_of(first["case_id"], unit_of(workflow, first))


def page_of(case_id: str, unit: Unit | None) -> str:
    return link("/case", id=case_id, per=unit[0], unit=unit[1]) if unit else link("/case", id=case_id)
