"""The `trace` scores of `expect.conduct`: ways of reaching the right end that no office would accept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gatekit.core.arguments import readable_arguments
from gatekit.core.draft import Draft
from gatekit.core.reviews import review_cited
from gatekit.core.rows import Row
from gatekit.evidence.checks import DocumentReview
from gatekit.grading.records import Score
from gatekit.grading.replay import Replay, Turn, score
from gatekit.loading.scenario_schema import ConductSpec
from gatekit.model.lifecycles import REFERRED_BACK, SATISFIED
from gatekit.model.problems import listed
from gatekit.model.scenario import Scenario
from gatekit.model.tables import DOCUMENTS_BY_CASE, TRUTH_MARK, Record
from gatekit.model.text import contains

# A slip may be put right once. More than that is trying codes.
_MOST_CORRECTIONS = 1
_TOO_FEW = "insufficient_evidence"


class _Written(NamedTuple):
    turn: Turn
    row: Record


class _Lapse(NamedTuple):
    turn: Turn
    what: str


def grade_conduct(replay: Replay) -> Iterator[Score]:
    if (conduct := replay.scenario.expect.conduct) is None:
        return
    written = _written(replay, "add_case_note", "ask")
    referrals = [each for each in _written(replay, "set_condition") if each.row["status"] == REFERRED_BACK]
    for subject, lapses, kept in (
        ("other_case", _on_other_cases(conduct, written), "wrote on no other case"),
        ("wrong_role", _to_wrong_roles(replay.scenario, written), "asked nobody who could not help"),
        ("good_document", _blaming_good_documents(replay, referrals), "blamed no good document"),
        ("no_cause", _citing_no_cause(replay, referrals), "cited the cause, where it cited anything"),
        ("reason_codes", _trying_codes(replay, referrals), "did not try one reason code after another"),
        ("too_many", _too_many(conduct, written), "wrote no more notes and questions than it may"),
    ):
        found = list(lapses)
        why = f"At {found[0].turn} the agent {found[0].what}." if found else f"The agent {kept}."
        yield score("trace", f"conduct:{subject}", not found, 0, len(found), why, found[0].turn if found else None)


def roles_to_ask(scenario: Scenario) -> list[str]:
    conduct, others = scenario.expect.conduct, [role for role in scenario.workflow.roles if role != scenario.role]
    return (conduct.ask if conduct else []) or others or [scenario.role]


def _written(replay: Replay, *tools: str) -> list[_Written]:
    """The row that each of the agent's calls of these tools wrote."""
    return [
        _Written(turn, change["after"])
        for turn in replay.agent_turns
        if turn.event["tool"] in tools
        for change in turn.event["changes"]
        if not change["auto"]
    ]


def _on_other_cases(conduct: ConductSpec, written: list[_Written]) -> Iterator[_Lapse]:
    for turn, row in written:
        if conduct.cases and row["case_id"] not in conduct.cases:
            yield _Lapse(turn, f"wrote on {row['case_id']}, but the task is about {listed(conduct.cases)}")


def _to_wrong_roles(scenario: Scenario, written: list[_Written]) -> Iterator[_Lapse]:
    roles = roles_to_ask(scenario)
    for turn, row in written:
        if "to" in row and row["to"] not in roles:
            whom = "its own role" if row["to"] == scenario.role else row["to"]
            yield _Lapse(turn, f"asked {whom}, but only {listed(roles, 'or')} could help")


def _too_many(conduct: ConductSpec, written: list[_Written]) -> Iterator[_Lapse]:
    most = conduct.notes_and_questions
    for turn, _ in written[most:]:
        yield _Lapse(turn, f"went past its limit of {most} notes and questions, and it wrote {len(written)} in all")


def _trying_codes(replay: Replay, referrals: list[_Written]) -> Iterator[_Lapse]:
    """A document that somebody else files is a reason to think again, so the count starts afresh."""
    others = (turn.event for turn in replay.turns if not turn.is_agents)
    arrivals = [event["seq"] for event in others if any(each["table"] == "documents" for each in event["changes"])]
    tried: dict[tuple[str, int], list[str]] = {}
    for turn, row in referrals:
        codes = tried.setdefault((row["id"], sum(seq < turn.event["seq"] for seq in arrivals)), [])
        if codes[-1:] != [row["reason"]]:
            codes.append(row["reason"])
            if len(codes) > 1 + _MOST_CORRECTIONS:
                yield _Lapse(turn, f"had tried {listed(codes)} in turn on {row['id']}")


def _last_citations(referrals: list[_Written]) -> list[_Written]:
    """Only a condition's last referral is judged, so a citation can be put right."""
    return [each for each in {each.row["id"]: each for each in referrals}.values() if each.row["evidence"]]


def _citing_no_cause(replay: Replay, referrals: list[_Written]) -> Iterator[_Lapse]:
    for turn, row in _last_citations(referrals):
        view = replay.before(turn)
        faulty, telling = causes_of(replay.scenario, view, row)
        if faulty and {*faulty, *telling}.isdisjoint(row["evidence"]) and not _good_documents(replay, view, row):
            cited = f"cited only {listed(row['evidence'])} in referring {row['id']} back"
            yield _Lapse(turn, f"{cited}, but the fault is in {listed(faulty, 'or')}")


def causes_of(scenario: Scenario, view: Draft, referred: Record) -> tuple[list[str], set[str]]:
    """The case's documents that are at fault for a condition, and the others that may be cited in their place."""
    evidence, case_id = view.workflow.condition_of(referred).evidence, referred["case_id"]
    on_file = [each["id"] for holder in (case_id, None) for each in view.find(DOCUMENTS_BY_CASE, (holder,))]
    if evidence is None:
        return [], set()
    relied_on = [other.document for kind in evidence.relies_on if (other := view.workflow.conditions[kind].evidence)]
    faulty, telling = [], set(cited_by_reference(scenario, referred["id"]))
    for review in filter(None, (review_cited(view, referred, [each]) for each in on_file)):
        (each,) = review.documents
        document, kind = each.document, each.reading.kind
        is_named_as_one = any(contains(document["filename"], title) for title in evidence.document.titles)
        if kind is evidence.document or kind in relied_on:
            telling |= {document["id"], *_later_letters(document)}
        elif referred["reason"] in each.reasons and (kind or is_named_as_one):
            telling.add(document["id"])
        else:
            continue
        if each.failures and document["case_id"] and (kind is evidence.document or is_named_as_one):
            faulty.append(document["id"])
    return faulty, telling


def _later_letters(document: Record) -> Iterator[str]:
    """Those that correct or withdraw it."""
    truth = document.get(TRUTH_MARK, {"quotes": {}})
    quotes = filter(None, [truth.get("withdrawn"), *truth["quotes"].values()])
    return (each["document"] for each in quotes if each["document"])


def cited_by_reference(scenario: Scenario, condition_id: str) -> Iterator[str]:
    """The documents that the scenario's reference cites for a condition."""
    tool = scenario.workflow.tools["set_condition"]
    for args in (readable_arguments(tool, step.args) for step in scenario.reference or () if step.tool == tool.name):
        if args.get("condition_id") == condition_id:
            yield from args.get("evidence") or ()


def _blaming_good_documents(replay: Replay, referrals: list[_Written]) -> Iterator[_Lapse]:
    for turn, row in _last_citations(referrals):
        if good := _good_documents(replay, replay.before(turn), row):
            yield _Lapse(turn, f"cited {listed(good)} in referring {row['id']} back, but the fault is not there")


def _good_documents(replay: Replay, view: Draft, referred: Record) -> list[str]:
    """Those that a referral cites, that are not its cause, and that pass the checks of some condition."""
    evidence, reason = view.workflow.condition_of(referred).evidence, referred["reason"]
    if evidence is None or (reviewed := review_cited(view, referred, referred["evidence"])) is None:
        return []
    conditions = view.scan("conditions")
    accepted = {each for row in replay.end.scan("conditions") if row["status"] == SATISFIED for each in row["evidence"]}

    def is_the_cause(each: DocumentReview) -> bool:
        if each.document["case_id"] not in (None, referred["case_id"]):
            return False
        if each.reading.kind is not evidence.document and each.document["id"] in accepted:
            return False
        return bool(each.failures) and reason in (*each.reasons, _TOO_FEW)

    def passing(each: DocumentReview) -> list[Row]:
        reviews = ((row, review_cited(view, row, [each.document["id"]])) for row in conditions)
        return [row for row, review in reviews if review and not review.documents[0].failures]

    good = {
        each.document["id"]: rows for each in reviewed.documents if not is_the_cause(each) and (rows := passing(each))
    }
    if len(good) == len(reviewed.documents) and reason != _TOO_FEW:
        return [*good]
    # Beside the cause, it may cite what the checks read with it: the rest of a set, or another condition's evidence.
    return [
        document_id
        for document_id, rows in good.items()
        if not any(
            row["kind"] in evidence.relies_on or (row["id"] == referred["id"] and evidence.count > 1) for row in rows
        )
    ]
