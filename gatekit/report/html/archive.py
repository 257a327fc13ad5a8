"""Every trial of a run, in a page that stays light.

Trials that went alike are written once. A few are plain HTML, which needs no script. The rest
are compressed in packs, and the browser opens a pack when somebody asks for a trial in it.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gatekit.grading.mistakes import WRONG_RELEASES, mistakes_in
from gatekit.grading.records import GradedTrial
from gatekit.model.scenario import Scenario

MOST_DETAILED = 10_000
"""Limit on the distinct trials that a report shows in full, shared among the scenarios. The rest are counted, and are
in `trials.jsonl`."""
MOST_PLAIN = 20
_PACK_CHARACTERS = 500_000
_VARY_ALONE = ("trial", "seconds", "usage")


def anchor(scenario_id: str, number: int) -> str:
    """A trial's address in the page. It depends on no other trial, so it outlasts a resume and a regrade."""
    return f"{_stem(scenario_id)}-{number}"


def _stem(scenario_id: str) -> str:
    return "trial-" + re.sub("[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", scenario_id)


@dataclass(slots=True)
class Group:
    """Trials of one scenario that went alike."""

    anchor: str
    verdict: str
    rank: int
    """Lowest for the trials that most need to be read."""
    numbers: list[int]
    pack: int | None = None
    """None for a plain one."""


class Archive:
    def __init__(self, render: Callable[[Scenario, GradedTrial, str], str], scenarios: int) -> None:
        self.plain: list[str] = []
        self.packs: list[str] = []
        self.groups: dict[str, list[Group]] = {}
        """For each scenario, with the worst first."""
        self.left_out = 0
        self._render = render
        self._share = max(MOST_DETAILED // max(scenarios, 1), 1)
        self._open: dict[str, str] = {}
        self._open_characters = 0

    def add(self, scenario: Scenario, trials: Iterable[GradedTrial]) -> None:
        """Adds a scenario's trials. The worst of them is plain, unless it passed or there is no more room."""
        groups: dict[bytes, Group] = {}
        kept: Counter[int] = Counter()
        worst: tuple[Group, str] | None = None
        for trial in trials:
            alike = json.dumps({key: value for key, value in trial.items() if key not in _VARY_ALONE})
            if (key := hashlib.sha256(alike.encode()).digest()) in groups:
                groups[key].numbers.append(trial["trial"])
            elif kept[rank := _rank(scenario, trial)] < self._share:
                kept[rank] += 1
                group = groups[key] = Group(
                    anchor(scenario.id, trial["trial"]), trial["verdict"], rank, [trial["trial"]]
                )
                other: tuple[Group, str] | None = (group, self._render(scenario, trial, group.anchor))
                if worst is None or rank < worst[0].rank:
                    worst, other = other, worst
                if other:
                    self._pack(*other)
            else:
                self.left_out += 1
        if worst and worst[0].verdict != "pass" and len(self.plain) < MOST_PLAIN:
            self.plain.append(worst[1])
        elif worst:
            self._pack(*worst)
        self.groups[scenario.id] = sorted(groups.values(), key=lambda group: group.rank)

    def index(self, scenario_ids: Iterable[str]) -> list[tuple[str, list[tuple[object, ...]]]]:
        """For the page's script: the start of each scenario's anchors, and its groups."""
        return [
            (_stem(key), [(g.anchor, g.verdict, _label(g.numbers), g.pack, _runs(g.numbers)) for g in self.groups[key]])
            for key in scenario_ids
        ]

    def seal(self) -> None:
        if self._open:
            self.packs.append(base64.b64encode(gzip.compress(json.dumps(self._open).encode(), 6, mtime=0)).decode())
            self._open, self._open_characters = {}, 0

    def _pack(self, group: Group, html: str) -> None:
        if self._open_characters > _PACK_CHARACTERS:
            self.seal()
        self._open[group.anchor] = html
        self._open_characters += len(html)
        group.pack = len(self.packs)


def _rank(scenario: Scenario, trial: GradedTrial) -> int:
    """A wrong release, then any other failure, then an outage, then a pass."""
    if trial["verdict"] == "fail" and any(mistake in WRONG_RELEASES for mistake, _ in mistakes_in(scenario, trial)):
        return 0
    return 1 + ("fail", "error", "pass").index(trial["verdict"])


def _runs(numbers: list[int]) -> list[list[int]]:
    """The first and last of each run of consecutive numbers."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return runs


def _label(numbers: list[int]) -> str:
    if len(numbers) > 4:
        return f"Trial {numbers[0]} and {len(numbers) - 1:,} alike"
    return f"Trial{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"
