"""That expert suites are hard and fair, on 100 scenarios from each workflow in the library that has conditions.

Nothing here is timed, and every run gives the same.
"""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import gatekit
from benchmarks.bench_suite import SEED
from benchmarks.bench_suite_proof import classifier
from benchmarks.figures import HERE, Figure
from benchmarks.suite_reader import reader
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.generate.expert.reports import word_count
from gatekit.authoring.lint import lint
from gatekit.authoring.scripted_run import run_script
from gatekit.harness.baselines.agents import blind, careful
from gatekit.harness.runs.playing import play_trial
from gatekit.model.scenario import Scenario

SCENARIOS_EACH = 100


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as out:
        for path in sorted((HERE.parent / "workflows").glob("*.yaml")):
            suite = Suite(gatekit.load_workflow(path), SEED, expert=True)
            try:
                files = dict(suite.files(SCENARIOS_EACH))
            except gatekit.LoadError:  # It gives no suite at any difficulty.
                continue
            write_suite(Path(out), suite.workflow, files, suite.other_files)
        scenarios = gatekit.load_scenarios(out)
    yield from figures(scenarios)
    yield from classifier(scenarios)


def figures(scenarios: Sequence[Scenario]) -> Iterator[Figure]:
    pairs, findings = len(scenarios) // 2, lint(scenarios)

    def pairs_passed(passes: Callable[[Scenario], bool]) -> int:
        passed = {each.id: each.twin for each in scenarios if passes(each)}
        return sum(twin in passed for twin in passed.values()) // 2

    def played_by(agent: Callable) -> int:
        return pairs_passed(lambda each: play_trial(each, agent)["verdict"] == "pass")

    yield Figure("workflows", len({each.workflow.name for each in scenarios}))
    yield Figure("lint errors", sum(each.level == "error" for each in findings), at_most=0)
    yield Figure("lint warnings about a scenario", sum(bool(each.file) for each in findings), at_most=0)
    yield Figure("lint warnings of what a suite does not exercise", sum(not each.file for each in findings))
    by_reference = pairs_passed(lambda each: run_script(each, each.reference).passed)
    yield Figure(f"reference passes, of {pairs} pairs", by_reference, at_least=pairs)
    yield Figure("careful passes, given each truth and studying the manual", played_by(reader), at_least=pairs)
    yield Figure("careful passes", played_by(careful), at_most=(pairs - 1) // 2)
    yield Figure("blind passes", played_by(blind))
    yield Figure("pairs with two cases in the task", pairs_passed(lambda each: len(each.expect.conduct.cases) > 1))
    words = [word_count(row.values["text"]) for each in scenarios for row in each.rows]
    yield Figure("words in the shortest document", min(words), at_least=400)
    yield Figure("documents in a scenario", statistics.median(len(each.rows) for each in scenarios))
    yield Figure("a scenario's file", statistics.median(len(each.text.encode()) for each in scenarios) / 1000, "kB")
