"""What a case's page shows. The moves offered come from the workflow's own tables, and the engine judges each."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.reviews import renewal_reopens
from gatekit.evidence.facts import reading_of
from gatekit.live.caseload.search import own_references, references_of
from gatekit.live.one_unit import Unit, choose_unit, narrowed, unit_of
from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.clocks import ClockState
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import APPROVED, COMPLETED, RELEASED
from gatekit.model.requirements import always_needed
from gatekit.model.tables import Record
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.report.clocks import earliest
from gatekit.report.documents import awaits_reading
from gatekit.report.units import which_units
from gatekit.serve.board.checks import citable_documents, documents_near, units_named
from gatekit.serve.board.decisions import SOME_NOTE, awaited, decisions_on, moves_of
from gatekit.serve.board.document import attestable, may
from gatekit.serve.board.graph import case_graph
from gatekit.serve.board.history import History
from gatekit.serve.board.names import Names, named_blockers, page_of
from gatekit.serve.board.offers import offers
from gatekit.serve.board.own_rows import out_of_work, row_values
from gatekit.serve.board.refusals import refusal_text
from gatekit.serve.board.steps import next_steps
from gatekit.serve.board.units import LEGEND, neighbours, unit_lists


def case_page(
    reader: Reader, case_id: str, actor: Actor, before: int, chosen: Unit, only: tuple[str, str]
) -> dict[str, Any]:
    """The page of a case, or of the unit that is `chosen`. `only` is a kind and a status that narrow its units."""
    role = actor.role
    with reader.at_case(case_id) as (view, whole):
        workflow, near = view.workflow, documents_near(view, whole)
        page = case_layout(workflow, whole, chosen, role, workflow.calendar.day_of(view.now), only)
        unit = page["unit"]
        conditions = [_condition(view, whole, each, near) for each in page["conditions"]]
        graph = case_graph(view, case_id, unit)
        documents = [(row, *_kind_and_units(view, row)) for row in near if row["case_id"]]
        arrived = [] if unit else list(_arrived_for_units(view, whole, near))
        in_inbox = [] if unit else list(_waiting_in_inbox(view, whole, near))
        since, unjournalled = view.case_file(case_id).case["since"], list(view.settled)
    case, names, places, has_ended = page["case"], page["names"], page["places"], page["has_ended"]

    def why_not(tool: str, **args: str) -> str:
        error = reader.refusal(actor, tool, args)
        return refusal_text(names, tool, args, error, actor.id) if error else ""

    for condition in conditions:
        _add_decisions(reader, actor, names, condition, has_ended=has_ended)
    for action in page["actions"]:
        action["refusal"] = RELEASED in action["moves"] and why_not("attempt_action", action_id=action["id"])
    about = {*places, *(row["id"] for each in case["rows"].values() for row in each)} if unit else None
    history = History(names, case_id, reader.history(case_id), unjournalled, about)
    history_items, earlier = history.page(before)
    page |= {
        "since": since,
        "approval_refusal": APPROVED in page["case_moves"]
        and why_not("set_case", case_id=case_id, status=APPROVED.text, note=SOME_NOTE),
        "can_assign": may(workflow, "assign_case", role) and (not has_ended or bool(case["at_risk"])),
        "conditions": sorted(conditions, key=_in_order_of_need),
        "documents": documents,
        "in_inbox": in_inbox,
        "renewable": [] if has_ended else _renewable(workflow, case),
        "verdicts": _verdicts(conditions, places),
        "unread": [_unread(reader, row, actor) for row, _, _ in documents if awaits_reading(row) and not has_ended],
        "graph": graph,
        "history_items": history_items,
        "earlier": earlier,
        "written": history.written,
        "failed_releases": history.failed_releases,
        "arrived": [(each, page_of(case_id, unit_of(workflow, each))) for each in arrived],
    }
    return page | {"steps": [] if has_ended else next_steps(workflow, page, role)}


def case_layout(
    workflow: Workflow, whole: Json, chosen: Unit, role: str, today: date, only: tuple[str, str]
) -> dict[str, Any]:
    """As much of the page as follows from the case alone, with no check run and no move tried."""
    unit = choose_unit(workflow, whole, chosen[1], chosen[0] or None) if chosen[1] else None
    case_id, case = whole["id"], narrowed(workflow, whole, unit) if unit else whole
    names, has_ended = Names(workflow, whole), case["status"] in workflow.case.lifecycle.ended
    conditions = [each for each in case["conditions"] if unit_of(workflow, each) == unit]
    actions = [_action(workflow, case, each, role) for each in case["actions"] if unit_of(workflow, each) == unit]
    places = {each["id"]: f"condition-{n}" for n, each in enumerate(conditions)}
    places |= {each["id"]: f"action-{n}" for n, each in enumerate(actions)}
    rows = {each["id"]: each for each in whole["conditions"] + whole["actions"]}
    blockers = {each["id"]: each for each in whole["blocked_by"]}
    places |= {} if unit else {case_id: "decide"}
    for action in actions:
        action["waits_for"] = named_blockers(
            workflow, case_id, [blockers[each] for each in action["blocked_by"]], places
        )
    own_clocks = [each for each in case["clocks"] if each["subject"] in places]
    return {
        "case": case,
        "has_ended": has_ended,
        "case_moves": moves_of(workflow.case.by_call, case["status"], role),
        "ended": workflow.case.lifecycle.ended,
        "conditions": conditions,
        "actions": actions,
        "own_rows": {table: [_own_row(names, table, row) for row in each] for table, each in case["rows"].items()},
        "offers": list(offers(names, case, role, unit)),
        "places": places,
        "names": names,
        "today": today,
        "clocks": [_clock(workflow, each, rows.get(each["subject"], whole), role, has_ended) for each in own_clocks],
        "unit_clocks": [
            (clock, count, names.of(clock["subject"]), page_of(case_id, unit_of(workflow, rows[clock["subject"]])))
            for clock, count in earliest(each for each in case["clocks"] if each["subject"] not in places)
            if not has_ended
        ],
        "unit": unit,
        "neighbours": neighbours(whole, unit) if unit else None,
        "can_drop": may(workflow, "drop_unit", role),
        "unit_lists": [] if unit else list(unit_lists(workflow, case, *only)),
        "only": only,
        "legend": LEGEND,
        "page_of": page_of,
        "new_condition_id": _new_condition_id(whole),
    }


def _kind_and_units(view: Draft, document: Record) -> tuple[DocumentKind | None, str]:
    reading = reading_of(view.workflow, document)
    for declared in view.workflow.conditions.values():
        asks_for_it = declared.evidence and declared.evidence.document is reading.kind
        if declared.per and asks_for_it and (units := units_named(view, document["case_id"], declared.per, reading)):
            return reading.kind, which_units(view.workflow, [{"kind": declared.kind, "unit": each} for each in units])
    return reading.kind, ""


def _arrived_for_units(view: Draft, case: Json, near: list[Record]) -> Iterator[Json]:
    """The units' conditions that are not cleared, and whose newest document has not been decided on."""
    workflow, newest = view.workflow, {}
    asking = [(each, each.per, each.evidence) for each in workflow.conditions.values() if each.per and each.evidence]
    for row in (row for row in reversed(near) if row["case_id"] and "withdrawn" not in row):
        reading = reading_of(workflow, row)
        for declared, field, evidence in asking:
            for unit in units_named(view, case["id"], field, reading) if evidence.document is reading.kind else ():
                newest[declared.kind, unit] = row["id"]
    for each in case["conditions"]:
        document_id = newest.get((each["kind"], each.get("unit")))
        decided_on = (*each["evidence"], *each["referred"])
        if document_id and each["status"] not in workflow.cleared and document_id not in decided_on:
            yield each


def _waiting_in_inbox(view: Draft, case: Json, near: list[Record]) -> Iterator[Record]:
    """Those that give the case's reference as their own, or are of a series that one of its conditions rests on."""
    workflow, ours = view.workflow, references_of(view.workflow, view.case_file(case["id"]).case)
    cited = {each for condition in case["conditions"] for each in condition["evidence"]}
    rests_on = {each for row in case["conditions"] if renewal_reopens(workflow, row) for each in row["evidence"]}
    series = {reading_of(workflow, row).series for row in near if row["id"] in rests_on}
    for row in (row for row in near if not row["case_id"] and "withdrawn" not in row and row["id"] not in cited):
        if reading_of(workflow, row).series in series or any(ours & each for each in own_references(workflow, row)):
            yield row


def _renewable(workflow: Workflow, case: Json) -> list[str]:
    """The titles of the kinds of document of which a newer one would reopen a condition."""
    asking = (workflow.condition_of(each).evidence for each in case["conditions"] if renewal_reopens(workflow, each))
    return [*dict.fromkeys(f"“{each.document.titles[0]}”" for each in asking if each)]


def _unread(reader: Reader, row: Record, actor: Actor) -> tuple[Record, DocumentKind | None, bool]:
    """With the kind that is proposed for it, and whether this person may attest it."""
    proposed = reading_of(reader.workflow, row).proposed
    return row, proposed.kind if proposed else None, bool(attestable(reader, row, actor)[0])


def _clock(workflow: Workflow, shown: Json, subject: Json, role: str, has_ended: bool) -> Json:
    condition = subject if workflow.clocks[shown["clock"]].kinds else None
    deciders = (workflow.condition_of(condition) if condition else workflow.case).decided_by
    is_live = bool(shown["state"] != ClockState.STOPPED and shown["due"]) and not has_ended
    return shown | {
        "of": condition and condition["title"],
        "version": subject["version"],
        "description": workflow.spec.clocks[shown["clock"]].description,
        "can_extend": is_live and role in deciders and may(workflow, "set_clock", role),
    }


def _new_condition_id(case: Json) -> str:
    return f"{case['id']}:condition-{sum('unit' not in each or not each['kind'] for each in case['conditions']) + 1}"


def _condition(view: Draft, case: Json, shown: Json, near: list[Record]) -> Json:
    row = view.get("conditions", shown["id"])
    assert row is not None
    citable, is_cleared = citable_documents(view, row, near), row["status"] in view.workflow.cleared
    is_required = any(row["kind"] in each.kinds() for each in view.workflow.requirements.values())
    return shown | {
        "declared": view.workflow.condition_of(row),
        "citable": citable,
        "is_cleared": is_cleared,
        # A route that was not taken holds nothing up.
        "is_needed": not is_required or not _is_passed_by(view, case, row),
        "awaited": awaited(shown, citable, is_cleared=is_cleared),
        "expiry": next((each for each in case["expiries"] if each["id"] == row["id"]), None),
    }


def _is_passed_by(view: Draft, case: Json, condition: Record) -> bool:
    """Whether no action waits for it, and no condition is to be cleared after it."""
    comes_first = any(condition["kind"] in each.after.kinds() for each in view.workflow.conditions.values())
    return not comes_first and all(each["id"] != condition["id"] for each in case["blocked_by"])


def _add_decisions(reader: Reader, actor: Actor, names: Names, condition: Json, *, has_ended: bool) -> None:
    decisions = [] if has_ended else decisions_on(reader, actor, condition, condition["citable"])
    condition["decisions"] = decisions
    condition["refusals"] = {
        each.status: refusal_text(
            names, "set_condition", {"condition_id": condition["id"], "evidence": each.ticked}, each.refusal, actor.id
        )
        for each in decisions
        if each.refusal
    }


def _in_order_of_need(condition: Json) -> tuple[bool, bool]:
    """Those that can be decided now come first, and those that are cleared last."""
    return condition["is_cleared"], not any(each.is_due for each in condition["decisions"])


def _verdicts(conditions: list[Json], places: dict[str, str]) -> dict[str, list[tuple[str, str, bool]]]:
    """For each document that was checked: the title and place of each condition, and whether it passes."""
    verdicts: dict[str, list[tuple[str, str, bool]]] = {}
    for each in conditions:
        for document_id, passes in each["citable"].verdicts.items():
            verdicts.setdefault(document_id, []).append((each["title"], places[each["id"]], passes))
    return verdicts


def _own_row(names: Names, table: str, row: Json) -> tuple[str, str, str]:
    values = row_values(names.workflow, table, row, names.titles)
    return names.of(row["id"]), values, out_of_work(names.workflow, table, row)


def _action(workflow: Workflow, case: Json, shown: Json, role: str) -> Json:
    declared = workflow.actions[shown["kind"]]
    needed = set(always_needed(declared.requires))
    alternatives = {kind for kind in declared.requires.kinds() if kind not in needed}
    moves = moves_of(declared.by_call, shown["status"], role)
    is_at_risk = any(each["id"] == shown["id"] for each in case["at_risk"])
    if case["status"] in workflow.case.lifecycle.ended:
        moves = [each for each in moves if each == COMPLETED and is_at_risk]
    return shown | {"moves": moves, "alternatives": alternatives, "is_at_risk": is_at_risk}
