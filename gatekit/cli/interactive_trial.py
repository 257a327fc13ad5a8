"""One trial whose agent is outside the program: a person, or an MCP client."""

from __future__ import annotations

from pathlib import Path

import typer
from rich.console import Console

from gatekit.cli.output import Exit, print_json
from gatekit.grading.records import GradedTrial
from gatekit.harness.agents.participants import Participants, choose_supporting_models
from gatekit.harness.loading import load_scenarios
from gatekit.harness.runs.playing import finish_trial, start_trial
from gatekit.harness.runs.results import Results, Settings
from gatekit.model.problems import LoadError
from gatekit.report.publishing import check_folder, store_trial
from gatekit.report.terminal.console import text
from gatekit.report.terminal.run import print_run


class InteractiveTrial:
    """All that can be refused is refused when it is made, before anybody has spent time on the trial."""

    def __init__(self, path: Path, participants: Participants, folder: Path | None) -> None:
        scenario, *others = load_scenarios(path)
        if others:
            raise LoadError.of(path, "this holds several scenarios", f"Name one file, such as {scenario.path}.")
        self.trial = start_trial(scenario)
        choose_supporting_models(participants).attach_to(self.trial)
        if folder:
            check_folder(folder, scenario, participants)
        self._participants, self._folder = participants, folder
        self._results = Results(Settings.of(participants), [scenario])
        self._graded: list[GradedTrial] = []
        self._page: Path | None = None

    def finish(self) -> None:
        self._graded.append(graded := finish_trial(self.trial))
        self._results.add(graded)
        if self._folder:
            self._page = store_trial(self._folder, self.trial.scenario, self._participants, graded)

    def print_result(self, out: Console, *, as_json: bool = False) -> None:
        """Prints the scores, and exits as `run` does: a failed trial is an answer, and an outage is not."""
        if as_json:
            print_json({"summary": self._results.tally.summary(), "trials": self._graded})
        else:
            print_run(out, self._results.tally)
        if self._page:
            out.print(text(f"Report: {self._page}"), soft_wrap=True)
        if self._graded[0]["verdict"] == "error":
            raise typer.Exit(Exit.INCOMPLETE)
