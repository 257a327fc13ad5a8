"""What was written for an agent, in the words of the board: no formula, no code and no tool's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from gatekit.harness.brief_approvals import expressions
from gatekit.model.expressions import Expression
from gatekit.model.workflow import Condition, Workflow
from gatekit.serve.board.names import Names
from gatekit.serve.board.rendering import label
from gatekit.wording.expression_words import Wording, simplified
from gatekit.wording.values import singular, words

_CONTROLS = {
    "attempt_action": "the Release button",
    "complete_action": "the Complete button",
    "set_condition": "the buttons on a condition",
    "get_case": "the case’s page",
    "read_document": "the document’s page",
    "hand_over": "the Finish page",
}
# The brief's remarks on its own notation.
_NOTATION = {
    r"call hand_over": "hand over on the Finish page",
    r"call it again": "hand over again",
    r"(?<=\d )tool call": "step",
    r"search_knowledge and read_knowledge give": "The search on this page gives",
    r"except that present\(\) gives its own code": "except that a check that it is given has its own reason",
    r"\n- In tool arguments, .*|\n- In a check, `unit` .*": "",
    r"clocks\.NAME is": "A clock that is named is",
    r"evidence\.KIND\.FIELD is a fact of the document on which the case's condition KIND": (
        "A check may use a fact of the document on which another condition"
    ),
    r"decide KIND first": "decide that condition first",
    r" Its conditions and actions have ids like \S+": "",
    r"d \+ working_days\(n\) is the nth working day after d\. d never counts": (
        "In adding working days to a day, that day never counts"
    ),
    r"working_days_between\(a, b\) counts the working days after a, up to and including b\. It is never below 0": (
        "The working days between two days are those after the first, up to and including the second"
    ),
    r"(?<=- )doc\.|`": "",
}


def with_controls(workflow: Workflow, text: str) -> str:
    """Each tool that the text names, as the board labels it. A name that is also a word needs `use` or `with`."""

    def control(found: re.Match[str]) -> str:
        name = found[0]
        if name not in {*workflow.tools, *_CONTROLS} or ("_" not in name and name != "ask"):
            return name
        shown = _CONTROLS.get(name) or f"“{'Ask a question' if name == 'ask' else label(name)}”"
        return label(shown) if text[: found.start()].rstrip()[-1:] in ".?!" else shown

    return re.sub(r"(?<![\w./@:-])\w+_\w+(?![\w/@-]|\.\w)|(?:(?<=\b[Uu]se )|(?<=\bwith ))ask\b", control, text)


def in_plain_words(workflow: Workflow, text: str) -> str:
    return with_controls(workflow, reworded(text, _NOTATION))


def reworded(text: str, replacements: Mapping[str, str]) -> str:
    for pattern, plain in replacements.items():
        text = re.sub(pattern, plain, text)
    return text


def policy_sections(workflow: Workflow, brief: str) -> list[tuple[str, str]]:
    """The heading and text of each part of a brief. The first is the workflow's title and policy."""
    names, sections = Names(workflow, None), list[tuple[str, str]]()
    rules = "|".join(workflow.rule_names)
    for heading, _, text in (each.partition("\n") for each in brief.removeprefix("# ").split("\n\n## ")):
        if sections:  # The policy is its owner's prose.
            text = "\n".join(_without_formulas(workflow, text.split("\n"), of_conditions=heading == "Conditions"))
        if heading == "Rules":
            text = re.sub(rf"(?m)^- (?:{rules})\b", lambda found: words(found[0]), text)
        sections.append((heading, names.codes_in_words(in_plain_words(workflow, text.strip()))))
    return sections


def _without_formulas(workflow: Workflow, lines: list[str], *, of_conditions: bool) -> Iterator[str]:
    plain = _worded(Wording(workflow), expressions(workflow), "must be")
    plain |= _worded(Wording(workflow), (each for _, each in workflow.settled_by), "is")
    plain |= _worded(Wording(workflow), (each.that for each in workflow.sees.values()), "is")
    for line in lines:
        if of_conditions and (kind := re.match(r"- (\w+)", line)) and kind[1] in workflow.conditions:
            plain = _of_a_condition(workflow, workflow.conditions[kind[1]])
        elif formulas := sorted((each for each in plain if each in line), key=len, reverse=True):
            pattern = rf"(?<![\w.])(?:{'|'.join(map(re.escape, formulas))})(?!\.?\w)"
            line = _replaced(pattern, plain, line)
        yield re.sub(r" \(else (\w+)\)$", lambda found: f". If not, the reason is “{words(found[1])}”.", line)


def _replaced(pattern: str, plain: dict[str, str], line: str) -> str:
    return re.sub(pattern, lambda found: plain[found[0]], line)


def _of_a_condition(workflow: Workflow, condition: Condition) -> dict[str, str]:
    evidence = condition.evidence
    wording = Wording(workflow, evidence.document if evidence else None, singular(condition.per or "unit"))
    checks = [*(each.that for each in evidence.checks), evidence.valid_until, evidence.dated_by] if evidence else []
    return _worded(wording, [condition.applies_if], "is") | _worded(wording, checks, "must be")


def _worded(wording: Wording, found: Iterable[Expression | None], verb: str) -> dict[str, str]:
    return {
        str(each): wording.test(simplified(each.tree), verb) if each.type.name == "boolean" else wording.name(each.tree)
        for each in found
        if each
    }
