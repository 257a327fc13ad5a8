"""What a page calls each condition, action and case that it mentions, and where each can be found."""

from __future__ import annotations

from dataclasses import dataclass

from gatekit.live.one_unit import Unit, unit_of
from gatekit.live.standing import Json
from gatekit.model.workflow import Workflow
from gatekit.report.units import alike, titled
from gatekit.serve.board.rendering import link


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
