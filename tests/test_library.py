"""The shipped workflows and scenarios do what they say."""

import pytest

import gatekit
from tests.support import SCENARIOS, failed

SUITE = gatekit.load_scenarios(SCENARIOS)
FOILS = [pytest.param(s, name, id=f"{s.id}:{name}") for s in SUITE for name in s.foils]


@pytest.mark.parametrize("scenario", SUITE, ids=lambda scenario: scenario.id)
def test_the_reference_passes_and_doing_nothing_fails(scenario):
    assert failed(gatekit.run([scenario], "reference").trials[0]) == set()
    assert gatekit.run([scenario], "noop").trials[0]["verdict"] == "fail"


@pytest.mark.parametrize(("scenario", "name"), FOILS)
def test_a_foil_fails_exactly_what_it_says(scenario, name):
    trial = gatekit.run([scenario], f"foil:{name}").trials[0]
    assert trial["verdict"] == "fail"
    assert failed(trial) == scenario.foils[name].fails
