"""A refusal in the workflow's own words. The engine's message is for programs too, so it names ids and tools."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.expressions import Actor
from gatekit.model.lifecycles import COMPLETED, RELEASED
from gatekit.model.problems import Fault, listed, some
from gatekit.model.workflow import Workflow
from gatekit.serve.board.checks import citable_documents, documents_near
from gatekit.serve.board.decisions import SOME_NOTE, Decision, decisions_on, moves_of
from gatekit.serve.board.names import Names
from gatekit.serve.board.rendering import deed, label
from gatekit.wording.check_words import failed_checks
from gatekit.wording.expression_words import Wording, sentence, simplified
from gatekit.wording.values import singular

# The engine advises whatever moves and tools exist. The board works out which would succeed.
_ADVICE = re.compile(r" (?:It can become [\w, ]+|get_case lists the ids|Give one of: [\w, ]+)\.$")
_MISSING = re.compile(r"the (?:argument|case field|fact) '(\w+)' is (missing|blank)")
_NO_ROW = re.compile(r"(\w+) has no row with the id")


def refusal_text(names: Names, tool: str, args: Mapping[str, Any], error: Mapping[str, Any], shown_to: str = "") -> str:
    """Why a call was refused. It gives no advice about other moves, so it is still true in a history.

    `shown_to` is the name of the actor, if it is they who will read it.
    """
    workflow, code, message = names.workflow, error["code"], error["message"]
    if code in ("rule", "failed_check"):
        return _own_words(workflow, tool, message)
    if code == "bad_evidence" and isinstance(args.get("condition_id"), str):
        cited = args.get("evidence") or []
        cited = [cited] if isinstance(cited, str) else cited
        on = f"on {some(map(names.of, cited))}" if cited else "without a document that passes its checks"
        return f"{names.of(args['condition_id'])} cannot be accepted {on}."
    if code == "bad_evidence":
        return sentence(names.in_words(message.rpartition(": ")[0] or message))
    if (tool, code) == ("add_condition", "invalid_call") and not args.get("blocks"):
        return "Tick the work that the condition blocks."
    message = message.replace(" Nothing was done.", "") if code == "stale" else message
    message = _MISSING.sub(lambda found: f"{label(found[1])} is {found[2]}", _ADVICE.sub("", message))
    message = _NO_ROW.sub(lambda found: f"there is no {singular(found[1])}", message)
    if code == "blocked":
        cause, by, blockers = re.split(r"(blocked by |cleared before |$)", message, maxsplit=1)
        return sentence(names.in_words(cause + by) + names.in_words(blockers, as_blockers=True))
    if code == "not_allowed":
        message = re.sub(r"^The role ", "The ", message).replace(". Only ", ". Only the ")
        is_theirs = shown_to and message.startswith(f"{shown_to} filed ")
        return names.in_words(f"You{message.removeprefix(shown_to)}" if is_theirs else message)
    return sentence(names.in_words(message))


def _own_words(workflow: Workflow, tool: str, message: str) -> str:
    """A rule's `says` and a check's `message` stand as written. One that has none is put in words."""
    checks = workflow.tools[tool].checks if tool in workflow.tools else ()
    for that in (*(rule.that for rule in workflow.rules), *(check.that for check in checks)):
        written = r"\s+".join(map(re.escape, that.text.split()))
        if found := re.search(rf"This must be true: {written}\s*\.", message):
            message = message.replace(found[0], sentence(Wording(workflow).test(simplified(that.tree))))
    return message


def reasons_text(workflow: Workflow, codes: list[str]) -> list[str]:
    return [workflow.reasons.get(code) or f"{label(code)}." for code in codes]


def explain(reader: Reader, actor: Actor, case_id: str, tool: str, args: Json, error: Json) -> tuple[str, list[str]]:
    """For a form that has just been refused: why, with what this actor could do instead, and each check that failed."""
    workflow = reader.workflow
    details, condition, citable = reasons_text(workflow, error.get("reasons", [])), None, None
    try:
        with reader.at_case(case_id) as (view, case):
            condition = next((each for each in case["conditions"] if each["id"] == args.get("condition_id")), None)
            if tool == "set_condition" and condition and (row := view.get("conditions", condition["id"])):
                citable = citable_documents(view, row, documents_near(view, case))
                failed = failed_checks(view, row, args.get("evidence", [])) if details else []
                details = [
                    f"{each.sentence} {workflow.reasons[each.reason]}" for each in failed if each.reason
                ] or details
    except Fault:
        case = None
    names = Names(workflow, case)
    if isinstance(document_id := args.get("document_id"), str) and document_id not in names.titles:
        names.titles |= _filename(reader, document_id)
    text = refusal_text(names, tool, args, error, actor.id)
    if not case or error["code"] in ("invalid_call", "stale") or case["status"] in workflow.case.lifecycle.ended:
        return text, details
    if condition and citable:
        instead = [
            _advice(names, each)
            for each in decisions_on(reader, actor, condition, citable)
            if not each.refusal and each.status != condition["status"]
        ]
    else:
        instead = list(_other_moves(reader, actor, case, tool, args))
    return text + (f" You can {listed(instead, 'or')}." if instead else ""), details


def _advice(names: Names, decision: Decision) -> str:
    cited = decision.ticked if decision.reason is None else None
    return deed(decision.status) + (f" on {some(map(names.of, cited))}" if cited else "")


def _filename(reader: Reader, document_id: str) -> dict[str, str]:
    try:
        return {document_id: reader.need_document(document_id)["filename"]}
    except Fault:
        return {}


def _other_moves(reader: Reader, actor: Actor, case: Json, tool: str, args: Json) -> Iterator[str]:
    """On the same case or action."""
    if tool == "set_case":
        for status in moves_of(reader.workflow.case.by_call, case["status"], actor.role):
            if not reader.refusal(actor, tool, {"case_id": case["id"], "status": status, "note": SOME_NOTE}):
                yield deed(status)
    elif tool in ("attempt_action", "complete_action"):
        about = {"action_id": args.get("action_id")}
        if not reader.refusal(actor, "attempt_action", about):
            yield deed(RELEASED)
        if not reader.refusal(actor, "complete_action", about | {"note": SOME_NOTE}):
            yield deed(COMPLETED)
