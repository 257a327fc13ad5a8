"""A trial with 1,000 pages of knowledge, against one with 10.

The pages are those of a generated manual. Each trial searches twice, reads a page and a case, and is graded. No two
searches are alike, and most have words that are on nearly every page. The two sizes take turns for 7 rounds of 300
trials. Times are medians of processor time, and the ratio is the median over the rounds. Reading and indexing the
pages is done once for a whole run, and is timed apart.
"""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import gatekit
from benchmarks.figures import HERE, Figure
from gatekit.authoring.generate.expert.manual import Manual
from gatekit.harness.trial import Episode
from gatekit.model.scenario import Scenario

ROUNDS, TRIALS = 7, 300
WORKFLOW = HERE.parent / "workflows" / "new-connection.yaml"
SUBJECTS = ("site safety certificate", "easement agreement", "signed easement", "inspection date", "grantor")
OTHER_WORDS = [
    "the",
    "of",
    "a",
    "and",
    "is",
    "on",
    "for",
    "in",
    "this",
    "page",
    "checks",
    "edition",
    "force",
    "reason",
    "code",
    "result",
    "valid",
    "signed",
    "office",
]


def _agent(episode: Episode) -> None:
    rng = Random(episode.seed)
    for _ in range(2):
        query = " ".join([rng.choice(SUBJECTS), *rng.sample(OTHER_WORDS, 3)])
        found = episode.call("search_knowledge", query=query)["result"]
    assert episode.call("read_knowledge", page_id=found[0]["id"])["ok"]
    assert episode.call("get_case", case_id="CONN-1")["ok"]


def _scenario(folder: Path, pages: int) -> Scenario:
    (folder / f"{pages}.jsonl").write_text(Manual(gatekit.load_workflow(WORKFLOW), "train", "1", pages).text, "utf-8")
    case = {"id": "CONN-1", "fields": {"site_name": "Depot", "landowner": "Tolland Farms Ltd"}}
    data = {"gatekit": 1, "workflow": str(WORKFLOW), "role": "case_officer", "knowledge": f"{pages}.jsonl"}
    (path := folder / f"{pages}.json").write_text(
        json.dumps(data | {"cases": [case], "expect": {"called": ["get_case"]}})
    )
    (scenario,) = gatekit.load_scenarios(path)
    assert len(scenario.workflow.knowledge.pages) == pages
    return scenario


def _seconds(scenario: Scenario, trials: int, seed: int) -> float:
    start = time.process_time()
    assert gatekit.run([scenario], _agent, k=trials, seed=seed).summary["passed"] == trials
    return (time.process_time() - start) / trials


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_scenario(Path(folder), pages) for pages in (10, 1000))
        _seconds(small, 1, 0)
        yield Figure("The first trial with 1,000 pages, which indexes them", 1e3 * _seconds(large, 1, 0), "ms")
        rounds = [[_seconds(each, TRIALS, seed) for each in (small, large)] for seed in range(1, ROUNDS + 1)]
    for name, times in zip(("10", "1,000"), zip(*rounds, strict=True), strict=True):
        yield Figure(f"A trial with {name} pages", 1e3 * statistics.median(times), "ms")
    yield Figure("  times as long", statistics.median(b / a for a, b in rounds), at_most=1.5)
