"""A scene: the keys of a scenario that make its world, written from rows as they stood."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from gatekit.authoring.generate.pairs import compiled
from gatekit.core import gate, views
from gatekit.core.draft import Draft
from gatekit.core.present import present
from gatekit.core.reviews import review_cited
from gatekit.core.rows import thaw
from gatekit.core.staging import stage
from gatekit.evidence.facts import as_filed, reading_of, text_row
from gatekit.model import tables
from gatekit.model.scenario import Scenario
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, without_empty, without_none


def scene_of(view: Draft, case_ids: Collection[str], inbox: Collection[str]) -> Json:
    """`case_ids` has every case that one of them names, ahead of it. `inbox` has the ids of documents on no case."""
    workflow = view.workflow
    filed = (row for row in view.scan("documents") if row["case_id"] in case_ids or row["id"] in inbox)
    originals: dict[str, str] = {}
    rows = {
        name: [
            without_none({column: row.get(column) for column in table.fields})
            for row in view.scan(name)
            if all(each in case_ids for each in cases_named(workflow, name, row))
        ]
        for name, table in workflow.tables.items()
        if name not in (*tables.LIFECYCLE_TABLES, "documents")
    }
    scene = {
        "now": view.at,
        "cases": [_case(view, each) for each in case_ids],
        "documents": [_document(view, row, originals) for row in sorted(filed, key=tables.place_in_filing)],
        "rows": without_empty(rows),
    }
    return dict(thaw(scene))


def cases_named(workflow: Workflow, table: str, row: Record) -> list[str]:
    return [row[name] for name, each in workflow.tables[table].fields.items() if each.name == "case" and row.get(name)]


def _case(view: Draft, case_id: str) -> Json:
    workflow, file = view.workflow, view.case_file(case_id)
    case = file.case
    conditions, actions = ([*file.in_order(workflow, table)] for table in ("conditions", "actions"))
    named = (row for row in (*conditions, *actions) if row["kind"] and "unit" not in row)
    ids = {row["kind"]: row["id"] for row in named if row["id"] != f"{case_id}:{row['kind']}"}
    stood = {
        "since": case["since"],
        "approved": tables.APPROVED_MARK in case,
        "imported": tables.IMPORTED_MARK in case,
        "clocks": case.get(tables.CLOCKS_MARK),
        "conditions": [*map(_row, conditions)],
        "actions": [*map(_row, actions)],
    }
    fields = without_none({name: case.get(name) for name in workflow.case.fields})
    return without_empty(
        {"id": case_id, "status": case["status"], "fields": fields, "ids": ids, "stood": without_empty(stood)}
    )


def _row(row: Record) -> Json:
    """A condition or action."""
    added = () if row["kind"] else ("title", "blocks", "like", "unit")
    values = {
        name: row.get(name) for name in ("id", "status", "reason", "evidence", "note", "since", "rejected", *added)
    }
    imported = {name: value for name, value in row.get(tables.IMPORTED_MARK, {}).items() if name in ("status", "ends")}
    marks = {"clocks": row.get(tables.CLOCKS_MARK), "imported": imported, "started": tables.STARTED_MARK in row}
    return without_empty(values | marks)


def _document(view: Draft, row: Record, originals: dict[str, str]) -> Json:
    read, stood = as_filed(view.workflow, row), {"added_by": row["added_by"], **views.standing(row)}
    again = reading_of(view.workflow, text_row(view.workflow, row["text"], view.now))
    if read.unread:  # Not by its hash, which would identify the file.
        stood["original"] = originals.setdefault(read.fingerprint, f"#{len(originals) + 1}")
    elif (read.kind, read.facts) != (again.kind, again.facts):
        stood["reading"] = {"kind": read.kind.name if read.kind else None, "facts": without_none(read.facts)}
    stood |= {"outsider": True} if tables.OUTSIDER_MARK in row else {}
    return without_none({name: row[name] for name in ("id", "case_id", "filename", "text")}) | {"stood": stood}


def case_ids_in(scene: Json) -> list[str]:
    return [case["id"] for case in scene["cases"]]


def start_of(scenario: Scenario) -> Draft:
    staged = stage(scenario)
    return present(staged.world(), scenario.workflow, staged.now)


def view_of(workflow: Workflow, scene: Json) -> Draft:
    """Raises `LoadError` if the scene cannot be set."""
    return start_of(compiled(workflow, scene | {"role": workflow.roles[0]}))


def settled(workflow: Workflow, scene: Json) -> Json:
    """A scene that has been edited, with whatever then moves by itself."""
    return scene_of(view_of(workflow, scene), case_ids_in(scene), [each["id"] for each in scene["documents"]])


def standing(view: Draft, scene: Json, *, with_words: bool = True) -> dict[str, Any]:
    """Every status, clock, fact and result of a check in a scene, under a phrase that names it in an error.

    Without `with_words`, no value holds an id, a name or a reference.
    """
    documents = [row for each in scene["documents"] if (row := view.get("documents", each["id"]))]
    found = dict(itertools.chain(*(_standing(view, each, documents) for each in case_ids_in(scene))))
    for row in documents:
        read = reading_of(view.workflow, row)
        facts = {
            name: fact is None if isinstance(fact, str | list) and not with_words and not is_date else fact
            for name, fact in read.facts.items()
            for is_date in [bool(read.kind and read.kind.fields[name].name.startswith("date"))]
        }
        found[f"the facts of {row['id']}"] = (read.kind and read.kind.name, facts)
    return found


def _standing(view: Draft, case_id: str, documents: Iterable[Record]) -> Iterator[tuple[str, Any]]:
    workflow, file = view.workflow, view.case_file(case_id)
    yield f"the status of {case_id}", file.case["status"]
    for clock in views.clocks(view, file):
        yield f"the clock {clock['clock']} of {clock['subject']}", clock | {"subject": None}
    for row in file.in_order(workflow, "conditions"):
        yield f"the status of {row['id']}", (row["status"], row["reason"], len(row["evidence"]))
        review = review_cited(view, row, [each["id"] for each in documents])
        for each in review.documents if review else ():
            yield f"what the checks of {row['id']} say of {each.document['id']}", each.reasons
    for row in file.in_order(workflow, "actions"):
        yield f"the gate of {row['id']}", (row["status"], len(gate.blocked_by(workflow, view, row)))
