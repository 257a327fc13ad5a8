"""That the 1,000 scenarios of `bench_suite` are hard and fair. Nothing here is timed, and every run gives the same."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import gatekit
from benchmarks.bench_suite import SCENARIOS, SEED, shares
from benchmarks.figures import Figure
from benchmarks.suite_mutants import DIMENSION_OF, mutants
from benchmarks.suite_surface import LEAKS, accuracy, planted, surface, wording
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.scripted_run import run_script
from gatekit.grading.records import failures
from gatekit.harness.baselines.agents import careful, careless
from gatekit.harness.runs.playing import play_trial
from gatekit.model.scenario import Scenario


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as out:
        for path, level, count in shares(SCENARIOS):
            suite = Suite(gatekit.load_workflow(path), SEED, hard=level == "hard")
            write_suite(Path(out), suite.workflow, dict(suite.files(count)))
        scenarios = gatekit.load_scenarios(out)
    yield from agents_and_mutants(scenarios)
    yield from classifier(scenarios)


def classifier(scenarios: Sequence[Scenario]) -> Iterator[Figure]:
    twins = [scenario for scenario in scenarios if "one-value" in scenario.tags]
    yield Figure(
        f"surface classifier, on {len(twins)} wrong-value twins", 100 * accuracy(twins, surface), "%", at_most=55
    )
    for leak in LEAKS:
        found = 100 * accuracy(planted(twins, leak, one_in=3), surface)
        yield Figure(f"the same, with a leak in the {leak} of 1 pair in 3", found, "%", at_least=55)
    yield Figure("the same, given the documents' words instead", 100 * accuracy(twins, wording), "%")


def agents_and_mutants(scenarios: Sequence[Scenario]) -> Iterator[Figure]:
    passed: Counter[str] = Counter()
    made: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for scenario in scenarios:
        passed["reference"] += run_script(scenario, scenario.reference).passed
        passed["careful"] += play_trial(scenario, careful)["verdict"] == "pass"
        passed["noop"] += run_script(scenario, ()).passed
        if "near-miss" in scenario.tags:
            # It never reads, and failing for that alone would prove little.
            subjects = {score["subject"] for score in failures(play_trial(scenario, careless))}
            passed["careless"] += subjects <= {"called:read_document"} or "exception" in subjects
        for name, steps in mutants(scenario):
            failed = run_script(scenario, steps, within_budget=False).failed
            made[name] += 1
            caught[name] += any(dimension == DIMENSION_OF[name] for dimension, _ in failed)
    total = len(scenarios)
    for agent in ("reference", "careful"):
        yield Figure(f"{agent} passes, of {total:,}", passed[agent], at_least=total)
    yield Figure(f"noop passes, of {total:,}", passed["noop"], at_most=0)
    yield Figure(f"careless passes, reads aside, of {total // 2:,} near misses", passed["careless"], at_most=0)
    for name, dimension in DIMENSION_OF.items():
        yield Figure(f"{name} fails {dimension}, of {made[name]:,} mutants", caught[name], at_least=made[name])
