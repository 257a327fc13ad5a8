import random

import pytest

from gatekit.wording.values import ranges, singular


def test_ranges_name_exactly_the_units_given():
    chance = random.Random(1)
    for _ in range(200):
        units = sorted(chance.sample(range(1, 15), chance.randint(1, 12)))
        ends = [[int(end) for end in part.split(" to ")] for part in ranges(units).split(", ")]
        assert [unit for each in ends for unit in range(each[0], each[-1] + 1)] == units


def test_a_long_list_says_how_many_it_leaves_out():
    assert ranges(["A1", "A2", "A3", "A4", "B5"]) == "A1 to A4, B5"
    assert ranges(range(0, 1000, 2)).endswith("20, 22 and 488 more")


@pytest.mark.parametrize(
    ("field", "one"),
    [("plots", "plot"), ("phases", "phase"), ("properties", "property"), ("addresses", "address"), ("plant", "plant")],
)
def test_one_of_a_list(field, one):
    assert singular(field) == one
