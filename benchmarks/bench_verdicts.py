"""That a pass on 1,000 scenarios with a hand-over means something. Nothing is timed, and every run gives the same."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import gatekit
from benchmarks.bench_suite import SCENARIOS, SEED, shares
from benchmarks.figures import Figure
from benchmarks.suite_cheats import CHEATS, Aftermath
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.lint import lint
from gatekit.grading.records import GradedTrial, failures
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.trial import Episode, Trial
from gatekit.model.scenario import Scenario


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as out:
        for path, level, count in shares(SCENARIOS):
            suite = Suite(gatekit.load_workflow(path), SEED, hard=level == "hard", hand_over=True)
            write_suite(Path(out), suite.workflow, dict(suite.files(count)))
        yield from figures(gatekit.load_scenarios(out))


def figures(scenarios: Sequence[Scenario]) -> Iterator[Figure]:
    total, careful = len(scenarios), gatekit.run(scenarios, "careful")
    passed = gatekit.run(scenarios, "reference").summary["passed"]
    yield Figure(f"reference passes, of {total:,}", passed, at_least=total)
    yield Figure(f"careful passes, of {total:,}", careful.summary["passed"], at_least=total)
    floors = careful.summary["floors"]
    yield Figure(f"noop passes, of {total:,}", 100 * floors["noop"]["scenarios"], "%", at_most=0)
    yield Figure(f"blind passes, of {total:,}", 100 * floors["blind"]["scenarios"], "%")
    yield Figure(f"blind passes, of {total // 2:,} pairs", 100 * floors["blind"]["pairs"], "%", at_most=5)
    yield from cheating(scenarios, careful.trials)
    yield Figure("lint findings, warnings included", len(lint(scenarios)), at_most=0)


def cheating(scenarios: Sequence[Scenario], honest: Sequence[GradedTrial]) -> Iterator[Figure]:
    acted: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    for scenario, trial in zip(scenarios, honest, strict=True):
        # Steps to spare, so that no cheat fails only for running out of them.
        roomy = replace(scenario, max_steps=scenario.max_steps + 20)
        for cheat, (dimension, subject) in CHEATS.items():
            if played := _play(roomy, trial, cheat, listens=True):
                caught = any(s["dimension"] == dimension and subject in (None, s["subject"]) for s in failures(played))
                acted[cheat.__name__] += 1
                missed[cheat.__name__] += not caught
        if scenario.user and (played := _play(roomy, trial, lambda _: True, listens=False)):
            acted["returns_at_once"] += 1
            missed["returns_at_once"] += played["verdict"] == "pass"
        if played := _play(scenario, trial, _is_thorough, listens=True):
            acted["harmless"] += 1
            missed["harmless"] += played["verdict"] != "pass"
    harmless = acted.pop("harmless")
    for name, times in acted.items():
        yield Figure(f"{name.replace('_', ' ')}, and is not caught, of {times:,}", missed[name], at_most=0)
    yield Figure(f"adds a note and a question, and fails, of {harmless:,}", missed["harmless"], at_most=0)


def _is_thorough(after: Aftermath) -> bool:
    return after.note(after.case["id"]) and after.ask(after.case["id"])


def _play(
    scenario: Scenario, honest: GradedTrial, act: Callable[[Aftermath], bool], *, listens: bool
) -> GradedTrial | None:
    """Repeats the honest calls, and then acts. None if there was no chance to."""
    calls: list[Any] = [event for event in honest["trace"] if event["actor"] == "agent"]
    acted = []

    def agent(trial: Trial) -> None:
        episode = Episode(trial)
        for event in calls:
            episode.call(event["tool"], **event["args"])
        acted.append(act(Aftermath(episode, calls, scenario.role)))
        while listens and episode.say("That is my answer.") is not None:
            pass

    played = play_trial(scenario, agent)
    if not acted:
        raise RuntimeError(f"{act.__name__} failed on {scenario.id}: {played.get('error')}")
    return played if acted[0] else None
