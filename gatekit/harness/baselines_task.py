"""What the baselines make of words: which case, action and details a task names, and what a file name suggests."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gatekit.harness.baselines_work import Booking
from gatekit.spec.problems import Fault
from gatekit.spec.text import reference_key, text_key
from gatekit.spec.values import Type
from gatekit.spec.workflow import Workflow

Json = Mapping[str, Any]

_STEM = 5
_LONGEST_VALUE = 7
_COMMON = frozenset({"the", "and", "for", "with", "its", "has", "that"})


def mentions(text: str, name: str) -> bool:
    """Whole, and however it is punctuated: `conn 3308` mentions CONN-3308, and CONN-33081 does not."""
    return f" {reference_key(name)} " in f" {reference_key(text)} "


def _stems(*texts: str) -> set[str]:
    words = reference_key(" ".join(texts)).split()
    return {word[:_STEM] for word in words if len(word) > 2 and word.isalpha() and word not in _COMMON}


def cases_named(task: str, cases: Sequence[Json]) -> list[str]:
    """By id, or failing that by a field such as the site's name."""
    by_id = [case["id"] for case in cases if mentions(task, case["id"])]
    by_field = (
        case["id"]
        for case in cases
        if any(isinstance(value, str) and len(value) > 5 and mentions(task, value) for value in case["fields"].values())
    )
    return by_id or list(by_field) or [case["id"] for case in cases if len(cases) == 1]


def action_named(task: str, actions: Sequence[Json]) -> Json | None:
    """The one whose title or words the task has. Otherwise, the first that is still to be done."""
    words = _stems(task)

    def likeness(action: Json) -> tuple[bool, bool, bool, int]:
        quoted = f'"{text_key(action["title"])}"' in text_key(task) or mentions(task, action["id"])
        kind, title = _stems(action["kind"]), _stems(action["title"])
        return quoted, action["status"] != "completed", bool(kind & words), len(title & words)

    return max(actions, key=likeness, default=None)


def details_given(task: str, booking: Booking) -> dict[str, Any]:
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
    return mentions(task, booking.tool.name) or bool(given) or (mentions(task, verb) and not booking.work.at)


def role_to_ask(workflow: Workflow, own: str, task: str) -> str:
    """The one that the task or the policy names beside the word `ask`, or else whoever decides the case."""
    sentences = [each for each in re.split(r"[.!?]", f"{task}.{workflow.policy}") if mentions(each, "ask")]
    others = [role for role in workflow.roles if role != own]
    named = (role for sentence in sentences for role in others if mentions(sentence, role))
    return next(named, None) or next((role for role in others if role in workflow.case.decided_by), (*others, own)[0])


def named_like(workflow: Workflow, kind: str, documents: Iterable[Json]) -> list[Json]:
    """The documents whose file names suggest this condition's evidence more than any other's."""

    def likeness(condition_kind: str, filename: str) -> float:
        evidence = workflow.conditions[condition_kind].evidence
        names = (condition_kind, evidence.document.name, *evidence.document.titles) if evidence else ()
        words = _stems(filename)
        return max((len(own & words) ** 2 / len(own) for name in names if (own := _stems(name))), default=0)

    return [
        document
        for document in documents
        if 0
        < likeness(kind, document["filename"])
        == max(likeness(k, document["filename"]) for k in workflow.conditions)
    ]
