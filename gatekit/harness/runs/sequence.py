"""A run whose agent is outside the program: one trial after another, each played once."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

from gatekit.grading.records import GradedTrial
from gatekit.harness.agents.participants import SupportingModels
from gatekit.harness.runs.move_log import MoveLog
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.runs.playing import finish_trial, start_trial
from gatekit.harness.runs.results import Results
from gatekit.harness.runs.splits import families
from gatekit.model.scenario import Scenario


class TrialSequence:
    """With a `log`, it takes up the trial that an earlier process left unfinished. Not for threads to share.

    `on_graded` is given each trial once it is in the results.
    """

    def __init__(
        self,
        results: Results,
        supporting: SupportingModels,
        on_graded: Callable[[GradedTrial], object] = lambda _: None,
        log: MoveLog | None = None,
    ) -> None:
        self.results, self._supporting, self._on_graded, self._log = results, supporting, on_graded, log
        self.current: OpenTrial | None = None
        # The seed is the run's own, so the order holds when it is resumed and is another in the next run.
        order = playing_order(results.scenarios, results.settings.started_at)
        place = {scenario.id: n for n, scenario in enumerate(order)}
        self._jobs = sorted(results.unplayed(), key=lambda job: (job[1], place[job[0].id]))
        if log and (left := log.recover()):
            unfinished, moves = left
            self._jobs.sort(key=lambda job: (job[0].id, job[1]) != unfinished)
            if self._jobs and (self._jobs[0][0].id, self._jobs[0][1]) == unfinished:
                self._open().restore(moves)
                self.keep_if_ended()

    @property
    def upcoming(self) -> Scenario | None:
        """The scenario of the trial that is under way, or else of the next. None when all have been played."""
        return self._jobs[0][0] if self._jobs else None

    @property
    def played(self) -> int:
        return self.results.planned - len(self._jobs)

    def begin(self) -> OpenTrial | None:
        """The trial that is under way, or else the next. Until then, nothing of it is on record."""
        if self.current is None and self._jobs:
            if self._log:
                self._log.begin(self._jobs[0][0].id, self._jobs[0][1])
            self._open()
        return self.current

    def keep_if_ended(self) -> GradedTrial | None:
        """Grades and stores the current trial, if it has ended."""
        if self.current is None or not self.current.trial.ended_by:
            return None
        graded = finish_trial(self.current.trial, self._jobs[0][1])
        self.results.add(graded)
        self.current = None
        del self._jobs[0]
        if self._log:
            self._log.clear()
        self._on_graded(graded)
        return graded

    def _open(self) -> OpenTrial:
        trial = start_trial(*self._jobs[0], self.results.settings.seed)
        self._supporting.attach_to(trial)
        self.current = OpenTrial(trial, self._log.append) if self._log else OpenTrial(trial)
        return self.current


def playing_order(scenarios: Sequence[Scenario], seed: str) -> list[Scenario]:
    """Shuffled, since the order of file names tells which twin is the good one, and with twins half a run apart."""
    chance, by_id = random.Random(seed), {scenario.id: scenario for scenario in scenarios}
    groups = sorted(sorted(family & by_id.keys()) for family in families(scenarios))
    chance.shuffle(groups)
    places: dict[str, tuple[int, int]] = {}
    for number, group in enumerate(groups):
        chance.shuffle(group)
        # One that has no twin goes into either half.
        first = 0 if len(group) > 1 else number % 2
        places |= {each: (first + n, number) for n, each in enumerate(group)}
    return sorted(scenarios, key=lambda scenario: places[scenario.id])
