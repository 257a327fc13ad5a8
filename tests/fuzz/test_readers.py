import itertools

import pytest

from tests.fuzz.driver import failure, inputs
from tests.fuzz.targets import TARGETS, Target


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_is_good_input(name):
    for seed in TARGETS[name].seeds:
        TARGETS[name].read(seed)


def test_a_crash_is_noticed():
    assert failure(Target(int, []), b"x").startswith("ValueError")


@pytest.mark.soak
@pytest.mark.parametrize("name", TARGETS)
def test_changed_input_is_read_or_clearly_refused(name):
    target = TARGETS[name]
    tried = itertools.islice(inputs(target, seed=0), 1_000 if name in ("workflow", "scenario") else 5_000)
    assert {wrong: data for data in tried if (wrong := failure(target, data))} == {}


@pytest.mark.parametrize("name", ["outlook", "outlook-streams"])
def test_a_changed_outlook_message_is_read_or_unread(name):
    tried = itertools.islice(inputs(TARGETS[name], seed=0), 100)
    assert {wrong: data for data in tried if (wrong := failure(TARGETS[name], data))} == {}
