"""Every trial of a run, in a page that stays light.

Trials that went alike are written once. A few are plain HTML, which prints and needs no script. The rest
are compressed in packs, and the browser opens a pack when somebody asks for a trial in it.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gatekit.grading.records import GradedTrial
from gatekit.model.scenario import Scenario

MOST_DETAILED = 10_000
MOST_PLAIN = 20
_PACK_CHARACTERS = 500_000
_VARY_ALONE = ("trial", "seconds", "usage")


@dataclass(slots=True)
class Group:
    """Trials of one scenario that went alike."""

    anchor: str
    verdict: str
    numbers: list[int]
    pack: int | None
    """None for a plain one."""


class Archive:
    def __init__(self, render: Callable[[Scenario, GradedTrial, str], str], scenarios: int) -> None:
        self.plain: list[str] = []
        self.packs: list[str] = []
        self.groups: list[list[Group]] = []
        """For each scenario, with failures first."""
        self.left_out = 0
        self._render = render
        self._share = max(MOST_DETAILED // max(scenarios, 1), 1)
        self._open: dict[str, str] = {}
        self._open_characters = 0

    def add(self, scenario: Scenario, trials: Iterable[GradedTrial], plain_trial: int | None) -> list[Group]:
        """Adds a scenario's trials. `plain_trial` is the number of the one that most deserves to be printed."""
        groups: dict[bytes, Group] = {}
        kept: Counter[str] = Counter()
        for trial in trials:
            alike = json.dumps({key: value for key, value in trial.items() if key not in _VARY_ALONE})
            if (key := hashlib.sha256(alike.encode()).digest()) in groups:
                groups[key].numbers.append(trial["trial"])
            elif kept[trial["verdict"]] < self._share:
                kept[trial["verdict"]] += 1
                anchor = f"t{len(self.groups) + 1}-{trial['trial']}"
                pack = self._keep(anchor, self._render(scenario, trial, anchor), trial["trial"] == plain_trial)
                groups[key] = Group(anchor, trial["verdict"], [trial["trial"]], pack)
            else:
                self.left_out += 1
        self.groups.append(sorted(groups.values(), key=lambda group: ("fail", "error", "pass").index(group.verdict)))
        return self.groups[-1]

    def index(self) -> list[list[tuple[str, str, str, int | None]]]:
        return [[(g.anchor, g.verdict, _label(g.numbers), g.pack) for g in groups] for groups in self.groups]

    def seal(self) -> None:
        if self._open:
            self.packs.append(base64.b64encode(gzip.compress(json.dumps(self._open).encode(), 6, mtime=0)).decode())
            self._open, self._open_characters = {}, 0

    def _keep(self, anchor: str, html: str, plain: bool) -> int | None:
        if plain and len(self.plain) < MOST_PLAIN:
            self.plain.append(html)
            return None
        if self._open_characters > _PACK_CHARACTERS:
            self.seal()
        self._open[anchor] = html
        self._open_characters += len(html)
        return len(self.packs)


def _label(numbers: list[int]) -> str:
    if len(numbers) > 4:
        return f"Trial {numbers[0]} and {len(numbers) - 1:,} alike"
    return f"Trial{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"
