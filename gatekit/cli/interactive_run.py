"""A run whose agent is outside the program: a person, or an MCP client."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

import typer
from rich.console import Console

from gatekit.cli.output import Exit, print_json
from gatekit.grading.records import GradedTrial
from gatekit.harness.agents.participants import Participants, choose_supporting_models
from gatekit.harness.runs.folder import REPORT, write_run
from gatekit.harness.runs.move_log import MoveLog
from gatekit.harness.runs.results import Results, Settings
from gatekit.harness.runs.sequence import TrialSequence
from gatekit.harness.runs.unfinished import unfinished_trial
from gatekit.model.problems import counted
from gatekit.model.scenario import Scenario
from gatekit.report.publishing import check_folder, publish, store_trial
from gatekit.report.terminal.console import text
from gatekit.report.terminal.run import print_run


class InteractiveRun:
    """All that can be refused is refused when it is made, before anybody has spent time on a trial.

    A suite takes up the run that `folder` holds. A single scenario's trial is added to those that are there.
    """

    def __init__(
        self, scenarios: Sequence[Scenario], participants: Participants, folder: Path | None, *, is_suite: bool = False
    ) -> None:
        self._participants, self._folder, self._is_suite = participants, folder, is_suite
        self._is_published = True
        supporting, settings, log = choose_supporting_models(participants), Settings.of(participants), None
        with ExitStack() as held:
            if folder and is_suite:
                self._results = held.enter_context(write_run(folder, settings, scenarios, resume=True))
                log = MoveLog(folder)
            else:
                self._results = held.enter_context(closing(Results.spooled(settings, scenarios)))
            if folder and not is_suite:
                check_folder(folder, scenarios[0], participants)
            self.sequence = TrialSequence(self._results, supporting, self._store, log)
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._held:
            if self._folder and self._is_suite and (left := unfinished_trial(self._folder, self._results)):
                self._results.tally.unfinished, self._is_published = left, False
            self._publish()

    def _store(self, graded: GradedTrial) -> None:
        if self._folder and not self._is_suite:
            store_trial(self._folder, self._results.scenarios[0], self._participants, graded)
        elif self._folder:
            self._is_published = False
            if self._results.tally.added == self._results.planned:  # A client may kill the process once it is told.
                self._publish()

    def _publish(self) -> None:
        if self._folder and not self._is_published:
            publish(self._folder, self._results)
            self._is_published = True

    @property
    def progress(self) -> str:
        """With no score and no scenario's name, as an agent that has yet to meet a twin may be shown it."""
        played = f"Played {self.sequence.played:,} of {counted(self._results.planned, 'trial')}"
        if not (self._folder and self._is_suite):
            return f"{played}."
        return f"{played} into {self._folder}. {'The same command goes on.' * bool(self.sequence.upcoming)}".strip()

    def print_result(self, out: Console, *, as_json: bool = False) -> None:
        """Prints the scores, and exits as `run` does: a failed trial is an answer, and an outage is not."""
        results, summary = self._results, self._results.tally.summary()
        if as_json:
            lines = (line for scenario in results.scenarios for line in results.lines_of(scenario))
            print_json({"summary": summary, "trials": [json.loads(line) for line in lines]})
        elif summary["trials"]:
            print_run(out, results.tally)
        if self._folder and summary["trials"]:
            out.print(text(f"Report: {self._folder / REPORT}"), soft_wrap=True)
        if summary["errors"]:
            raise typer.Exit(Exit.INCOMPLETE)
