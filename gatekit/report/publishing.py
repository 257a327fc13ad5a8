"""Writes what people and CI read of a run: the page, the summary and the JUnit file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from gatekit.grading.records import GradedTrial
from gatekit.grading.summary import Tally
from gatekit.harness.agents.participants import Participants
from gatekit.harness.runs.folder import JUNIT, REPORT, SUMMARY, check_room, extend_run, write_whole
from gatekit.harness.runs.results import Results, Settings
from gatekit.model.scenario import Scenario
from gatekit.report.exports.junit import junit
from gatekit.report.html.comparison import comparison_page
from gatekit.report.html.page import page


def publish(folder: Path, results: Results) -> Path:
    """Writes a run's page, summary and JUnit file. Returns the page's path."""
    write_whole(folder / SUMMARY, [json.dumps(results.tally.summary(), indent=1), "\n"])
    write_whole(folder / JUNIT, junit(results))
    write_whole(folder / REPORT, page(results))
    return folder / REPORT


def write_report(path: Path, scenarios: Sequence[Scenario], trials: Iterable[GradedTrial], *, agent: str) -> None:
    """The page alone. Each scenario's trials are numbered in the order given, and `agent` says who played them."""
    played: dict[str, list[GradedTrial]] = {scenario.id: [] for scenario in scenarios}
    for trial in trials:
        played[trial["scenario"]].append(trial)
    settings = Settings(agent=agent, k=max(1, *map(len, played.values())))
    with closing(Results.spooled(settings, scenarios)) as results:
        for group in played.values():
            for number, trial in enumerate(group, 1):
                results.add({**trial, "trial": number})
        write_whole(path, page(results))


def write_comparison(path: Path, comparison: Mapping[str, Any], before: Tally, after: Tally) -> None:
    write_whole(path, comparison_page(comparison, before, after, path))


def check_folder(folder: Path, scenario: Scenario, participants: Participants) -> None:
    """Raises the `LoadError` that `store_trial` would, before anybody spends time on the trial."""
    check_room(folder, Settings.of(participants), scenario)


def store_trial(folder: Path, scenario: Scenario, participants: Participants, trial: GradedTrial) -> Path:
    """Starts a run folder with one finished trial, or adds it to those of the same scenario and participants.

    Returns the page's path.
    """
    with extend_run(folder, Settings.of(participants), scenario) as results:
        _, number = next(results.unplayed())
        results.add({**trial, "trial": number})
        return publish(folder, results)
