"""Generated values are ones that a person would write."""

import re
from random import Random

import pytest

from gatekit.authoring.generate.flaws import flaws
from gatekit.authoring.generate.pairs import make_pair
from gatekit.model.values import Type
from gatekit.synthesis.identifiers import for_case
from tests.support import shipped


@pytest.mark.parametrize(
    ("name", "kind", "examples", "shape"),
    [
        ("sample_no", "text", ("S-7731", "S-7748"), r"S-\d{5}"),
        ("permit", "reference", ("P/412/2026",), r"P/\d{5}/2026"),
    ],
)
def test_no_two_cases_share_a_serial_number(name, kind, examples, shape):
    declared = Type(kind, examples=examples)
    numbers = [each for case in range(0, 10_000, 7) for each in for_case(name, declared, f"WM-{case:04}").examples]
    assert len(set(numbers)) == len(numbers)
    assert all(re.fullmatch(shape, each) for each in numbers)


@pytest.mark.parametrize(
    ("name", "kind", "example"),
    [("standard", "reference", "BS 7671"), ("site", "text", "120 Mill Lane"), ("plot", "reference", "P1")],
)
def test_what_many_cases_share_is_left_alone(name, kind, example):
    assert for_case(name, Type(kind, examples=(example,)), "WM-2158").examples == (example,)


def test_a_near_miss_in_the_wrong_unit_is_a_short_number():
    workflow = shipped("outage-compensation")
    flaw = next(each for each in flaws(workflow) if each.way == "wrong-unit")
    for seed in range(8):
        pair = make_pair(workflow, flaw, Random(seed), hard=False)
        assert not re.search(r"\.\d{5}", str(pair.bad["documents"]))
