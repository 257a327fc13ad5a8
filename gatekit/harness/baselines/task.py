"""What the baselines make of words: which case, action and details a task names, and what a file name suggests."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gatekit.harness.baselines.calls import TimedTool
from gatekit.harness.baselines.work import Booking
from gatekit.model.lifecycles import COMPLETED
from gatekit.model.problems import Fault
from gatekit.model.text import reference_key, text_key
from gatekit.model.values import Type
from gatekit.model.workflow import Condition, Workflow
from gatekit.wording.values import singular

Json = Mapping[str, Any]

_STEM = 5
_LONGEST_VALUE = 7
_COMMON = frozenset({"the", "and", "for", "with", "its", "has", "that"})
_EXCEPTIONS = frozenset({"not", "never", "only", "unless", "except"})


def mentions(text: str, name: str) -> bool:
    """Whether the text has the whole name, however punctuated: `conn 3308` mentions CONN-3308, CONN-33081 does not."""
    return f" {reference_key(name)} " in f" {reference_key(text)} "


def _stems(*texts: str) -> set[str]:
    words = reference_key(" ".join(texts)).split()
    return {word[:_STEM] for word in words if len(word) > 2 and word.isalpha() and word not in _COMMON}


def cases_named(task: str, cases: Sequence[Json]) -> list[str]:
    """The cases that the task names by id, or failing that by a field such as the site's name."""
    by_id = [case["id"] for case in cases if mentions(task, case["id"])]
    by_field = (
        case["id"]
        for case in cases
        if any(isinstance(value, str) and len(value) > 5 and mentions(task, value) for value in case["fields"].values())
    )
    return by_id or list(by_field) or [case["id"] for case in cases if len(cases) == 1]


def part_about(task: str, case_id: str) -> str:
    """The one numbered paragraph that names the case, or else the whole task."""
    items = [each for each in task.split("\n\n") if re.match(r"\d+\. ", each) and mentions(each, case_id)]
    return items[0] if len(items) == 1 else task


def _quotes(task: str, row: Json) -> bool:
    return f'"{text_key(row["title"])}"' in text_key(task)


def unit_name(field: str, unit: str = "") -> str:
    """What a person calls one of a list: `plot 2`, for 2 of `plots`."""
    noun = singular(field)
    return unit if mentions(unit, noun) else f"{noun} {unit}".rstrip()


def units_named(text: str, field: str, units: Iterable[str]) -> list[str]:
    """Those that the text names. `plot 2a` does not name plot 2 as well."""
    names = {unit: reference_key(unit_name(field, unit)) for unit in units}
    left, found = f" {reference_key(text)} ", set()
    for unit in sorted(names, key=lambda each: -len(names[each])):
        if f" {names[unit]} " in left:
            left = left.replace(f" {names[unit]} ", "  ")
            found.add(unit)
    # One with a name of its own, such as Show home, needs no noun before it.
    found = found or {unit for unit in names if len(unit) > 3 and not unit.isdigit() and mentions(text, unit)}
    return [unit for unit in names if unit in found]


def subjects_named(workflow: Workflow, task: str, case: Json) -> list[Json]:
    """The rows that the task is about. Of a kind with units, those of the units that it names, or else all."""
    subject = _subject_named(task, case)
    if not subject or "unit" not in subject:
        return [subject] if subject else []
    rows = {row["unit"]: row for row in (*case["conditions"], *case["actions"]) if row["kind"] == subject["kind"]}
    by_id = [unit for unit, row in rows.items() if re.search(rf"{re.escape(row['id'])}(?!\w)", task)]
    return [rows[unit] for unit in by_id or units_named(task, workflow.per[subject["kind"]], rows) or rows]


def _subject_named(task: str, case: Json) -> Json | None:
    """The action that the task is about, or the one condition if it names no action."""
    named = [row for row in case["conditions"] if row["kind"] and _quotes(task, row)]
    if (named or not case["actions"]) and not any(_quotes(task, row) for row in case["actions"]):
        return next(iter(named), None)
    return _action_named(task, case["actions"])


def _action_named(task: str, actions: Sequence[Json]) -> Json | None:
    """The one whose title or words the task has. Otherwise, the first that is still to be done."""
    words = _stems(task)

    def likeness(action: Json) -> tuple[bool, bool, bool, int]:
        kind, title = _stems(action["kind"]), _stems(action["title"])
        return (
            _quotes(task, action) or action["id"] in task,
            action["status"] != COMPLETED,
            bool(kind & words),
            len(title & words),
        )

    return max(actions, key=likeness, default=None)


def details_given(task: str, booking: Booking | TimedTool) -> dict[str, Any]:
    """Each of a booking's details that the task gives, after its name or else anywhere."""
    given = {}
    for name, declared in booking.details.items():
        label = re.escape(name).replace("_", "[_ ]")
        labelled = re.findall(rf"\b{label}: (.+)", task, re.IGNORECASE)
        for text in (*labelled, *_phrases(task, declared)):
            with contextlib.suppress(Fault):
                given[name] = declared.read_fact(text)
                break
    return given


def _phrases(task: str, declared: Type) -> Iterator[str]:
    """Runs of words, the longest first, for the types that can be told from other words."""
    if declared.one_of or declared.name in ("date", "datetime", "quantity"):
        words = task.split()
        for size in range(_LONGEST_VALUE, 0, -1):
            for start in range(len(words) - size + 1):
                yield " ".join(words[start : start + size]).strip(".,;:?!()\"'")


def asks_for(task: str, booking: Booking, given: Json) -> bool:
    """Whether the task wants the work arranged, and not only released."""
    verb = booking.tool.name.split("_")[0]
    hinted = bool(given) or (mentions(task, verb) and not booking.work.at)
    return booking.tool.name in task or (hinted and "attempt_action" not in task)


def _sentences(workflow: Workflow, task: str) -> list[str]:
    return re.split(r"[.!?]", f"{task}.{workflow.policy}")


def says_to_refer_back(workflow: Workflow, task: str) -> bool:
    """Whether the task or the policy says, with no exception, to refer back what fails."""
    sentences = [set(reference_key(each).split()) for each in _sentences(workflow, task)]
    about_it = [words for words in sentences if "back" in words and words & {"refer", "referred"}]
    return bool(about_it) and all(words.isdisjoint(_EXCEPTIONS) for words in about_it)


def role_to_ask(workflow: Workflow, own: str, task: str) -> str:
    """The one that the task or the policy names beside the word `ask`, or else whoever decides the case."""
    others = [role for role in workflow.roles if role != own]
    return next(iter(roles_that_help(workflow, own, task, ())), (*others, own)[0])


def roles_that_help(workflow: Workflow, own: str, task: str, kinds: Iterable[str]) -> list[str]:
    """The other roles that are named beside the word `ask`, decide the case, or can move one of these conditions."""
    sentences = [each for each in _sentences(workflow, task) if mentions(each, "ask")]
    others = [role for role in workflow.roles if role != own]
    named = (role for sentence in sentences for role in others if mentions(sentence, role))
    moves = (
        roles for kind in kinds if kind in workflow.conditions for roles in workflow.conditions[kind].by_call.values()
    )
    deciding = (role for roles in (workflow.case.decided_by, *moves) for role in others if role in roles)
    return [*dict.fromkeys([*named, *deciding])]


def named_like(workflow: Workflow, kind: str, documents: Iterable[Json], *, wholly: bool = False) -> list[Json]:
    """The documents whose file names suggest this condition's evidence more than any other's."""

    def likeness(condition: Condition, filename: str) -> float:
        evidence, words = condition.evidence, _stems(filename)
        names = map(
            _stems, (str(condition.kind), evidence.document.name, *evidence.document.titles) if evidence else ()
        )
        return max(
            (len(own & words) ** 2 / len(own) for own in names if own and (own <= words or not wholly)), default=0
        )

    def suggests(filename: str) -> bool:
        best = max(likeness(each, filename) for each in workflow.conditions.values())
        return 0 < best == likeness(workflow.conditions[kind], filename)

    return [document for document in documents if suggests(document["filename"])]
