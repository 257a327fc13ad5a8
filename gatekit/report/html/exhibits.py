"""Which documents a trial turned on: those that it cited, and those that it should have looked at."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from gatekit.core.arguments import readable_arguments
from gatekit.core.draft import Draft
from gatekit.core.reviews import review_cited
from gatekit.evidence.checks import DocumentReview
from gatekit.evidence.facts import reading_of
from gatekit.grading.conduct import cited_by_reference
from gatekit.grading.mistakes import should_clear
from gatekit.grading.records import GradedTrial, failures
from gatekit.grading.replay import Replay, Turn
from gatekit.model.scenario import CallPattern
from gatekit.model.tables import DOCUMENTS_BY_CASE, Record

_MOST_CONDITIONS = 24
_MOST_FOR_A_CONDITION = 24


@dataclass(frozen=True)
class Exhibit:
    """A document, as one condition's checks saw it."""

    view: Draft
    condition: Record
    reviewed: DocumentReview
    cited_at: Turn | None
    together: tuple[DocumentReview, ...]
    """It, and those cited with it. If it was not cited, it and the others that were not."""


def exhibits(replay: Replay, trial: GradedTrial) -> Iterator[list[Exhibit]]:
    """For each condition that matters, its documents. The conditions that went wrong come first."""
    citations = _citations(replay)
    wrong = [score["subject"] for score in failures(trial) if score["dimension"] in ("status", "reason", "evidence")]
    wrong += (each for release in replay.releases for each in release.blocked_by)
    ids = dict.fromkeys([*wrong, *citations, *replay.scenario.expect.conditions])
    rows = (row for each in ids if (row := replay.end.get("conditions", each)))
    for row in itertools.islice((r for r in rows if replay.end.workflow.condition_of(r).evidence), _MOST_CONDITIONS):
        found = list(_cited(replay, citations.get(row["id"], [])).values())
        if not found or row["id"] in wrong or any(each.reviewed.failures for each in found):
            seen = {each.reviewed.document["id"] for each in found}
            others = [each for each in _bearing_on(replay, row) if each not in seen][:_MOST_FOR_A_CONDITION]
            alone = tuple(each for other in others for each in _reviews(replay.end, row, [other]))
            found += (Exhibit(replay.end, row, each, None, alone) for each in alone)
        yield found


def _citations(replay: Replay) -> dict[str, list[tuple[Turn, Record]]]:
    """For each condition, its row as each call left it, or would have left it had the call not been refused."""
    found: dict[str, list[tuple[Turn, Record]]] = {}
    tool = replay.scenario.workflow.tools["set_condition"]
    for turn in replay.turns:
        rows = [each["after"] for each in turn.event["changes"] if each["table"] == "conditions" and not each["auto"]]
        if turn.event["tool"] == tool.name and turn.event.get("error", {"code": ""})["code"] == "bad_evidence":
            args = readable_arguments(tool, turn.event["args"])
            if row := replay.end.get("conditions", args["condition_id"]):
                rows.append({**row, "status": args["status"], "evidence": args.get("evidence") or []})
        for each in rows:
            if each["evidence"]:
                found.setdefault(each["id"], []).append((turn, each))
    return found


def _cited(replay: Replay, citations: list[tuple[Turn, Record]]) -> dict[str, Exhibit]:
    """Each document, as of the last call that cited it."""
    last = {document_id: n for n, (_, row) in enumerate(citations) for document_id in row["evidence"]}
    found: dict[str, Exhibit] = {}
    for n in sorted(set(last.values()))[-_MOST_FOR_A_CONDITION:]:
        turn, row = citations[n]
        before = replay.before(turn)
        # A declared tool can file a document and cite it in one call.
        view = before if all(before.get("documents", each) for each in row["evidence"]) else replay.end
        together = _reviews(view, row, list(dict.fromkeys(row["evidence"])))
        found |= {each.document["id"]: Exhibit(view, row, each, turn, together) for each in together}
    return found


def _reviews(view: Draft, condition: Record, document_ids: list[str]) -> tuple[DocumentReview, ...]:
    review = review_cited(view, condition, document_ids)
    return review.documents if review else ()


def _bearing_on(replay: Replay, condition: Record) -> list[str]:
    """The documents that it rests on, those that the scenario names for it, and then all of its kind on file."""
    scenario, view, its_id = replay.scenario, replay.end, condition["id"]
    evidence = view.workflow.condition_of(condition).evidence
    assert evidence is not None
    named = [*condition["evidence"]]
    named += (each for outcome in scenario.expect.conditions.get(its_id, ()) for each in outcome.evidence or ())
    named += cited_by_reference(scenario, its_id)
    own, inbox = (list(view.find(DOCUMENTS_BY_CASE, (holder,))) for holder in (condition["case_id"], None))
    kinds = {each["id"]: reading_of(view.workflow, each).kind for each in (*own, *inbox)}
    named += (each for each in kinds if any(_is_read_for(read, each, its_id) for read in scenario.expect.called))
    named += (each for each, kind in kinds.items() if kind is evidence.document)
    is_in_order = its_id in scenario.expect.conditions and should_clear(scenario, its_id)
    if not is_in_order and sum(kinds[each["id"]] is evidence.document for each in own) < evidence.count:
        # What came in its place, such as an email that says that all is well.
        named += (each["id"] for each in own if kinds[each["id"]] is None)
    return list(dict.fromkeys(named))


def _is_read_for(call: CallPattern, document_id: str, condition_id: str) -> bool:
    """Whether it says that this document must be read before this condition is decided."""
    if call.tool != "read_document" or not (call.args and call.before and call.before.args):
        return False
    return call.args.matches({"document_id": document_id}) and call.before.args.matches({"condition_id": condition_id})
