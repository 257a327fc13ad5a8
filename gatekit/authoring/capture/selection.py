"""Which cases and inbox documents a captured scene needs. The rest of the database stays out of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gatekit.authoring.capture.answers import already_decided_on
from gatekit.authoring.capture.moment import Moment
from gatekit.authoring.capture.requests import Decision
from gatekit.authoring.capture.scene import cases_named, scene_of
from gatekit.core import views
from gatekit.core.draft import Draft
from gatekit.core.kernel import Kernel
from gatekit.core.reviews import review_cited
from gatekit.core.settling import settle
from gatekit.core.subject import NO_FIELDS
from gatekit.evidence.facts import reading_of
from gatekit.model.expressions import Actor
from gatekit.model.tables import Record
from gatekit.model.text import contains
from gatekit.synthesis.scenario_data import Json

MOST_STRAYS = 10
"""Of the inbox documents that have no bearing on the case, the latest so many are kept."""


def selected(moment: Moment) -> tuple[Json, int]:
    """The scene, and how many inbox documents it leaves out."""
    view, cases = moment.view(), dict[str, None]()
    cited = [each for decision in moment.decisions for each in decision.args.get("evidence", ())]
    inbox = set(cited)

    def include(case_id: str, entered: tuple[str, ...] = ()) -> None:
        if case_id in cases or case_id in entered:
            return
        file = view.case_file(case_id)
        for linked in cases_named(view.workflow, "cases", file.case):
            include(linked, (*entered, case_id))
        cases[case_id] = None
        for row in file.conditions.values():
            include_documents(already_decided_on(row))

    def include_documents(ids: Sequence[str]) -> None:
        inbox.update(ids)
        for row in filter(None, (view.get("documents", each) for each in ids)):
            for case_id in cases_named(view.workflow, "documents", row):
                include(case_id)

    include(moment.case_id)
    include_documents(cited)
    for table, row in _looked_up(moment, moment.decisions):
        include_documents([row["id"]] if table == "documents" else [])
        for case_id in cases_named(view.workflow, table, row):
            include(case_id)
    waiting = views.documents_of(view, None)
    inbox |= _bearing_on(view, cases, waiting)
    strays = [row["id"] for row in waiting if row["id"] not in inbox]
    return scene_of(view, cases, inbox.union(strays[-MOST_STRAYS:])), len(strays[:-MOST_STRAYS])


def _looked_up(moment: Moment, decisions: Iterable[Decision]) -> list[tuple[str, Record]]:
    """The rows that the workflow's expressions read when the case settles, and when the officer's calls are made."""
    world = moment.world
    world.looked_up.clear()
    settle(moment.view().overlay(), {moment.case_id: NO_FIELDS})
    kernel = Kernel(moment.workflow, world.fork(), sees_all=True)
    for each in decisions:
        kernel.call(Actor(each.event["actor"], each.event["role"]), each.event["tool"], each.args, moment.now)
    return [(table, row) for (table, _), row in world.looked_up.items()]


def _bearing_on(view: Draft, cases: Iterable[str], inbox: Sequence[Record]) -> set[str]:
    """The inbox documents that name one of the cases, pass for one of its conditions, or could supersede another."""
    found: set[str] = set()
    series = {row["id"]: reading_of(view.workflow, row).series for row in inbox}
    for case_id in cases:
        found.update(row["id"] for row in inbox if contains(f"{row['filename']} {row['text']}", case_id))
        for row in view.case_file(case_id).conditions.values():
            review = review_cited(view, row, [*series])
            found.update(each.document["id"] for each in (review.documents if review else ()) if not each.failures)
    own = {reading_of(view.workflow, row).series for each in cases for row in views.documents_of(view, each)}
    own.update(series[each] for each in found)
    return found | {row_id for row_id, each in series.items() if each and each in own}
