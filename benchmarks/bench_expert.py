"""That expert suites are hard and fair, on 60 scenarios from each workflow in the library that has conditions.

Nothing here is timed, and every run gives the same.
"""

from __future__ import annotations

import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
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

SCENARIOS_EACH = 60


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

    passed: dict[str, dict[str, str]] = defaultdict(dict)
    for each in scenarios:
        verdicts = {agent.__name__: play_trial(each, agent)["verdict"] == "pass" for agent in (reader, careful, blind)}
        verdicts |= {"reference": run_script(each, each.reference).passed, "two": len(each.expect.conduct.cases) > 1}
        for name in filter(verdicts.get, verdicts):
            passed[name][each.id] = each.twin

    def both(name: str) -> int:
        return sum(twin in passed[name] for twin in passed[name].values()) // 2

    yield Figure("workflows", len({each.workflow.name for each in scenarios}))
    yield Figure("lint errors", sum(each.level == "error" for each in findings), at_most=0)
    yield Figure("lint warnings about a scenario", sum(bool(each.file) for each in findings), at_most=0)
    yield Figure("lint warnings of what a suite does not exercise", sum(not each.file for each in findings))
    yield Figure(f"reference passes, of {pairs} pairs", both("reference"), at_least=pairs)
    yield Figure("careful passes, given each truth and studying the manual", both("reader"), at_least=pairs)
    yield Figure("careful passes", both("careful"), at_most=(pairs - 1) // 2)
    yield Figure("blind passes", both("blind"))
    yield Figure("pairs with two cases in the task", both("two"))
    words = [word_count(row.values["text"]) for each in scenarios for row in each.rows]
    yield Figure("words in the shortest document", min(words), at_least=400)
    yield Figure("documents in a scenario", statistics.median(len(each.rows) for each in scenarios))
    yield Figure("a scenario's file", statistics.median(len(each.text.encode()) for each in scenarios) / 1000, "kB")
