"""What a case waits for: the steps that this officer can take now, and what lies with others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gatekit.live.caseload.work import SOON
from gatekit.live.standing import Json
from gatekit.model.clocks import ClockState
from gatekit.model.lifecycles import APPROVED, CLOSED, COMPLETED, EXPIRED, READY, REFERRED_BACK, RELEASED
from gatekit.model.problems import counted, some
from gatekit.model.workflow import Workflow
from gatekit.report.tones import Tone
from gatekit.report.units import titled
from gatekit.serve.board.checks import CheckedDocument
from gatekit.serve.board.rendering import any_of, link
from gatekit.wording.values import day_text, words

_MOST_UNITS = _MOST_IN_INBOX = 10
_BY_URGENCY: list[Tone] = ["bad", "action", "warn", "plain"]


class Step(NamedTuple):
    is_mine: bool
    tone: Tone
    text: str
    why: str
    href: str


def next_steps(workflow: Workflow, page: Json, role: str) -> list[Step]:
    """From the other parts of a live case's page. The most urgent is first."""
    steps = [
        *_of_the_case(workflow, page, role),
        *(step for each in page["conditions"] for step in _of_condition(workflow, each, page["places"][each["id"]])),
        *(step for each in page["actions"] for step in _of_action(workflow, each, page["places"][each["id"]])),
        *_of_units(workflow, page, role),
    ]
    return sorted(steps, key=lambda step: _BY_URGENCY.index(step.tone))


def _the(roles: Iterable[str]) -> str:
    return f"the {named}" if (named := any_of(roles)) else "nobody"


def _of_the_case(workflow: Workflow, page: Json, role: str) -> Iterator[Step]:
    case = page["case"]
    for number, clock in enumerate(page["clocks"]):
        if clock["overdue"] and clock["state"] != ClockState.STOPPED:
            text = f"The {words(clock['clock'])} clock{' of ' + clock['of'] if clock['of'] else ''} is overdue"
            yield Step(clock["can_extend"], "bad", text, f"It was due on {day_text(clock['due'])}.", f"#clock-{number}")
    if case["status"] != APPROVED and (deciders := workflow.case.by_call.get((case["status"], APPROVED))):
        why = page["approval_refusal"] or f"It is {words(case['status'])}, and no work can start until it is approved."
        if role in deciders:
            elsewhere = link("/case", id=case["id"]) if page["unit"] else ""
            yield Step(True, "action", "Decide the case", why, f"{elsewhere}#decide")
        else:
            yield Step(False, "warn", f"The case’s approval, by {_the(deciders)}", why, "")
    is_done = case["actions"] and all(action["status"] == COMPLETED for action in case["actions"])
    if is_done and not page["unit"] and CLOSED in page["case_moves"]:
        yield Step(True, "plain", "Close the case", "All its work is completed.", "#decide")
    if unread := page["unread"]:
        why = f"Nobody has read {some(row['filename'] for row, _, _ in unread)}."
        is_mine = role in workflow.case.decided_by or any(can_attest for _, _, can_attest in unread)
        text = f"{'Read' if is_mine else 'Somebody to read'} {counted(len(unread), 'document')}"
        yield Step(is_mine, "action" if is_mine else "warn", text, why, "#unread")
    for row in page["in_inbox"][:_MOST_IN_INBOX]:
        is_mine, href = not workflow.is_outsider(role), link("/document", id=row["id"], case=case["id"])
        text = f"{'Sort' if is_mine else 'An officer to sort'} {row['filename']}, which waits in the inbox"
        yield Step(is_mine, "action" if is_mine else "warn", text, "It may belong to this case.", href)
    for number, question in enumerate([] if page["unit"] else case["questions"], 1):
        if question["answer"] is None and question["to"] == role:
            yield Step(True, "action", "Answer a question", "It is put to your role.", f"#question-{number}")
        elif question["answer"] is None:
            yield Step(False, "warn", f"An answer from {_the([question['to']])}", "", f"#question-{number}")


def _of_condition(workflow: Workflow, condition: Json, place: str) -> Iterator[Step]:
    title, status, href, citable = condition["title"], condition["status"], f"#{place}", condition["citable"]
    if (expiry := condition["expiry"]) and expiry["days_left"] <= SOON.days:
        yield Step(
            False, "warn", f"{title} expires soon", f"It is valid until {day_text(expiry['valid_until'])}.", href
        )
    if status in workflow.cleared or not condition["is_needed"]:
        return
    due, awaited = next((each for each in condition["decisions"] if each.is_due), None), condition["awaited"]
    if due and due.status == REFERRED_BACK:
        yield Step(True, "action", f"Decide {title}", _why_it_fails(citable.failing), href)
    elif due:
        passing = [each.row["filename"] for each in citable.likely if each.row["id"] in citable.passing]
        why = f"{some(passing)} {'pass' if passing[1:] else 'passes'} the checks." if passing else ""
        yield Step(True, "action", f"Decide {title}", why, href)
    elif not condition["declared"].decided_by:
        yield Step(False, "warn", title, "Nobody decides it: it moves by itself.", href)
    elif awaited:
        why = condition["refusals"].get(awaited) or f"It is decided by {_the(condition['declared'].decided_by)}."
        yield Step(False, "warn", f"A decision on {title}", why, href)
    elif citable.failing and citable.failing.awaits_other_evidence:
        why = f"{citable.failing.row['filename']} is compared with a document that is yet to be accepted."
        yield Step(False, "warn", title, why, href)
    else:
        why = {EXPIRED: "Its evidence has expired.", REFERRED_BACK: "It was referred back."}.get(status, "")
        if status == REFERRED_BACK and citable.failing and not citable.passing:
            why += f" {_why_it_fails(citable.failing)}"
        text = f"A {'new ' * bool(why)}document for {title}" if citable.needs_evidence else title
        yield Step(False, "bad" if status == EXPIRED else "warn", text, why, href)


def _why_it_fails(document: CheckedDocument) -> str:
    return f"{document.row['filename']} fails. {document.failures[0].sentence}"


def _of_action(workflow: Workflow, action: Json, place: str) -> Iterator[Step]:
    title, href = action["title"], f"#{place}"
    if action["refusal"]:
        yield Step(False, "warn", f"The release of {title}", action["refusal"], href)
    elif RELEASED in action["moves"]:
        yield Step(True, "action", f"Release {title}", "Everything that it needs is cleared.", href)
    elif action["status"] == READY:
        yield Step(
            False, "plain", f"The release of {title}", f"By {_the(workflow.actions[action['kind']].released_by)}.", href
        )
    elif action["status"] == RELEASED:
        is_mine = COMPLETED in action["moves"]
        yield Step(is_mine, "plain", f"Complete {title}" if is_mine else title, "It is released and under way.", href)
    for each in action["waits_for"]:
        if each.linked_case:
            yield Step(
                False,
                "warn",
                f"{each.title} {'of' if each.first['table'] == 'cases' else 'on'} {each.linked_case}",
                f"{title} waits for it.",
                each.href,
            )


def _of_units(workflow: Workflow, page: Json, role: str) -> Iterator[Step]:
    for condition, href in page["arrived"][:_MOST_UNITS]:
        is_mine, title = role in workflow.condition_of(condition).decided_by, titled(workflow, [condition])
        text = f"Decide {title}" if is_mine else f"A decision on {title}"
        yield Step(is_mine, "action" if is_mine else "warn", text, "A document has come in for it.", href)
    for units in page["unit_lists"]:
        for kind, title, counts in units.kinds:
            for status, count in counts:
                href = link("/case", id=page["case"]["id"], kind=kind, status=status) + "#units"
                which = f"{count:,} of {units.size:,} {words(units.field)}"
                if status == READY and kind in workflow.actions:
                    yield Step(role in workflow.actions[kind].released_by, "action", title, f"{which} ready.", href)
                elif kind in workflow.conditions and status not in workflow.cleared:
                    yield Step(False, "warn", title, f"{which} {words(status)}.", href)
