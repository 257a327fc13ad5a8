"""What the trial that a run has under way has come to so far. It has no verdict, since it can be resumed."""

from __future__ import annotations

from pathlib import Path

from gatekit.grading.grade import grade
from gatekit.grading.mistakes import WRONG_RELEASES, Mistake, mistakes_in
from gatekit.grading.summary import Unfinished
from gatekit.harness.runs.move_log import MoveLog
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.runs.playing import start_trial
from gatekit.harness.runs.results import Results

_BEYOND_REPAIR = WRONG_RELEASES | {Mistake.BROKE_RULE, Mistake.FORBIDDEN_CALL}


def unfinished_trial(folder: Path, results: Results) -> Unfinished | None:
    """None if no move has been made in one. It writes nothing, and asks no model."""
    named, moves = MoveLog(folder).read() or (None, [])
    job = next((job for job in results.unplayed() if (job[0].id, job[1]) == named), None) if moves else None
    if job is None:
        return None
    scenario, number = job
    trial = start_trial(scenario, number, results.settings.seed)
    if any(move.user for move in moves):
        trial.user = lambda _: False  # In place of the model, whose turns are in the moves.
    OpenTrial(trial).restore(moves)
    made = mistakes_in(scenario, grade(scenario, trial.transcript(), number))
    broken = [score["explanation"] for mistake, score in made if mistake in _BEYOND_REPAIR]
    return {"scenario": scenario.id, "trial": number, "steps": trial.steps, "broken": broken}
