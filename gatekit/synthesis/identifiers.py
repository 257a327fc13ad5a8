"""Serial numbers of a case's own, since one sample or certificate on two cases would look like fraud."""

from __future__ import annotations

import re
from dataclasses import replace

from gatekit.model.text import words_in
from gatekit.model.values import Type

_NUMBERED = {"no", "nr", "num", "number", "ref", "reference", "id", "serial", "batch", "lot"}
# Many things share one of these.
_SHARED = {"standard", "spec", "specification", "code", "postcode", "class", "type", "model", "grade", "version"}
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"(19|20)\d\d")
# A shorter number is a place in a list, such as a plot's.
_LEAST_DIGITS = 3
# It has no factor in common with ten, so no two cases get the same number, and none gives away its case.
_SCRAMBLE = 7919


def identifies(name: str, declared: Type) -> bool:
    """Whether each value of the field belongs to one thing, going by its type, name and examples."""
    words = set(words_in(name))
    is_a_number = declared.name == "reference" or (declared.name == "text" and words & _NUMBERED)
    if not is_a_number or words & _SHARED or declared.one_of or not declared.examples:
        return False
    return all(sum(map(str.isdigit, each)) >= _LEAST_DIGITS for each in declared.examples)


def for_case(name: str, declared: Type, case_id: str) -> Type:
    """The field with examples that no other case has, if it identifies something."""
    if not identifies(name, declared) or not (runs := _DIGITS.findall(case_id)):
        return declared
    examples = (_renumbered(each, place, runs[-1]) for place, each in enumerate(declared.examples, 1))
    return replace(declared, examples=tuple(examples))


def _renumbered(example: str, place: int, case_number: str) -> str:
    run = max(_DIGITS.finditer(example), key=lambda each: (not _YEAR.fullmatch(each[0]), len(each[0])))
    width = len(case_number)
    own = f"{(int(case_number) * _SCRAMBLE + int(run[0])) % 10**width:0{width}}{place}"
    return example[: run.start()] + run[0][: -len(own)] + own + example[run.end() :]
