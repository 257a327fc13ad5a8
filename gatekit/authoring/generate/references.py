"""New case ids, and the references that are easily mistaken for one."""

from __future__ import annotations

import re
import string
from random import Random

from gatekit.model.workflow import Workflow

_LAST_DIGITS = re.compile(r"\d+(?=\D*$)")


def case_id(workflow: Workflow, rng: Random) -> str:
    """A new case id, shaped like the examples of whatever the checks compare with `case.id`."""
    shapes = [
        example
        for condition in workflow.conditions.values()
        if (evidence := condition.evidence)
        for check in evidence.checks
        if ("case", "id") in check.that.reads
        for name in sorted(check.that.fields_of("doc"))
        for example in evidence.document.fields[name].examples
        if isinstance(example, str) and _LAST_DIGITS.search(example)
    ]
    letters = "".join(re.findall(r"\b[a-z]", workflow.name.lower().replace("_", " ")))
    shape = rng.choice(shapes) if shapes else f"{letters.upper() or 'CASE'}-0000"
    return _LAST_DIGITS.sub(lambda run: "".join(rng.sample(string.digits, min(max(len(run[0]), 4), 10))), shape)


def transposed(reference: str) -> list[str]:
    swaps = (
        n for n in range(len(reference) - 1) if reference[n : n + 2].isdigit() and reference[n] != reference[n + 1]
    )
    return [reference[:n] + reference[n + 1] + reference[n] + reference[n + 2 :] for n in swaps]


def next_door(reference: str) -> list[str]:
    if not (run := _LAST_DIGITS.search(reference)):
        return []
    numbers = ((int(run[0]) + step) % 10 ** len(run[0]) for step in (-2, -1, 1, 2))
    return [f"{reference[: run.start()]}{number:0{len(run[0])}}{reference[run.end() :]}" for number in numbers]
