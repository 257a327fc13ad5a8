"""The written expert pairs are hard and fair. `test_library` plays each one's reference and foils."""

import gatekit
from benchmarks.suite_surface import accuracy, planted, surface
from gatekit.authoring.lint import lint
from tests.support import SCENARIOS


def test_the_written_pairs_are_passed_only_by_reading():
    suite = gatekit.load_scenarios(SCENARIOS / "expert")
    assert [finding for finding in lint(suite) if finding.file or finding.level == "error"] == []

    pairs = {agent: gatekit.run(suite, agent).summary["pairs"] for agent in ("reference", "careful")}
    assert (pairs["reference"]["passed"], pairs["reference"]["of"]) == (30, 30)
    assert pairs["careful"]["passed"] < 15

    assert accuracy(suite, surface) <= 0.55
    assert accuracy(planted(suite, "lengths", one_in=1), surface) > 0.9
