"""The command that runs an agent through scenarios."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.output import AsJson, complain
from gatekit.cli.run_folders import compare, grade, report
from gatekit.cli.run_outputs import FailUnder, Junit, Out, Outputs, conclude
from gatekit.model.problems import Fault, LoadError, blaming, counted

if TYPE_CHECKING:
    from gatekit.grading.records import GradedTrial
    from gatekit.harness.agents.participants import Participants
    from gatekit.harness.runs.results import Results
    from gatekit.model.scenario import Scenario

app = typer.Typer()

MOST_WORKERS = 1_000
_AGENTS = (
    *("reference", "foil:NAME", "calls:FILE", "noop", "careful", "blind", "careless"),
    *("python:MODULE:FUNCTION", "openai:MODEL", "openai-responses:MODEL", "anthropic:MODEL"),
)
_AGENT_HELP = f"{', '.join(_AGENTS)} or an http:// URL. Settings follow a MODEL: openai:MODEL,reasoning_effort=high."


def _agents_beginning(incomplete: str) -> list[str]:
    starts = ("".join(form.partition(":")[:2]) for form in _AGENTS)
    return [start for start in starts if start.startswith(incomplete)]


def _seconds(value: float) -> float:
    if not 0 < value <= 86_400:
        raise typer.BadParameter("give a number of seconds above 0, and up to a day")
    return value


@app.command()
def run(
    paths: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.", readable=False)],
    agent: Annotated[str, typer.Option(help=_AGENT_HELP, autocompletion=_agents_beginning)],
    k: Annotated[int, typer.Option("-k", min=1, max=1_000_000, help="How many times to play each scenario.")] = 1,
    seed: Annotated[int, typer.Option(help="The number from which each trial's episode.seed is derived.")] = 0,
    tag: Annotated[
        list[str] | None, typer.Option(help="Play only scenarios with this tag. Repeat it to allow several.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(help="Who plays the user: scripted (the default), or a model as for --agent.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that judges the agent's wording by a scenario's rubric.")
    ] = None,
    base_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The server of the agent's model. It overrides OPENAI_BASE_URL and ANTHROPIC_BASE_URL.",
        ),
    ] = None,
    user_base_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The server of the user's model. By default, --base-url, unless the agent uses another provider.",
        ),
    ] = None,
    judge_base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of the judge's model, with the same default.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", callback=_seconds, help="How long to wait for a model or HTTP agent.")
    ] = 120,
    workers: Annotated[
        int, typer.Option(min=1, max=MOST_WORKERS, help="How many trials to play at once, in threads.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDR", help="Play the trials on the Dask cluster at this address.")
    ] = None,
    out: Out = None,
    resume: Annotated[
        bool,
        typer.Option(
            "--resume",
            help="Play only the trials that --out lacks or that ended in an error. If it holds no run, start one.",
        ),
    ] = False,
    fail_under: FailUnder = None,
    junit: Junit = None,
    as_json: AsJson = False,
) -> None:
    """Run an agent through scenarios, and score each trial.

    It exits 3 if any trial could not be graded. Failed trials exit 0, unless --fail-under is given. Whatever the agent
    prints goes to standard error.

    With --json it prints {summary, trials}, which are as in a run folder's summary.json and trials.jsonl.

    Example: gatekit run scenarios --agent python:my_agent:agent -k 4 --out runs/first --fail-under 90
    """
    from gatekit.harness.agents.files import agent_digest
    from gatekit.harness.agents.participants import Participants, choose_agent
    from gatekit.harness.loading import load_scenarios
    from gatekit.harness.runs.cluster import play_on_cluster
    from gatekit.harness.runs.inputs import Inputs
    from gatekit.harness.runs.results import Settings
    from gatekit.harness.runs.workers import play_here

    if resume and out is None:
        raise LoadError.of("--resume", "there is no folder to resume", "Name it with --out.")
    if scheduler is not None and workers > 1:
        raise LoadError.of("--workers", "with --scheduler, the cluster's threads set the pace", "Leave it out.")
    outputs = Outputs(out, junit, as_json=as_json)
    scenarios = _tagged(load_scenarios(paths), tag)
    participants = Participants(agent, user, judge, base_url, user_base_url, judge_base_url, timeout)
    with _printing_aside():
        chosen = choose_agent(participants, scenarios)
    for warning in (*chosen.warnings, *_idle_options(participants, chosen.scenarios)):
        complain(warning)
    advice = "Run the same command with --resume to go on." if out else "With --out, --resume would play only the rest."
    settings = Settings.of(participants, k, seed, agent_digest(participants))
    with outputs.results(settings, chosen.scenarios, resume=resume) as results:
        if scheduler is None:
            trials = play_here(results.unplayed(), chosen.play, seed, workers)
        else:
            trials = play_on_cluster(scheduler, results.unplayed(), Inputs.pack(chosen.scenarios), participants, seed)
        _collect(results, trials, outputs, advice)
        outputs.present(results)
        conclude(results, fail_under, advice)


for _command in (grade, report, compare):
    app.command()(_command)


def _tagged(scenarios: list[Scenario], tags: list[str] | None) -> list[Scenario]:
    if not tags:
        return scenarios
    known = sorted({each for scenario in scenarios for each in scenario.tags})
    with blaming("--tag"):
        if unknown := [each for each in tags if each not in known]:
            raise Fault.unknown("tag", unknown[0], known)
    return [scenario for scenario in scenarios if not set(tags).isdisjoint(scenario.tags)]


def _idle_options(participants: Participants, scenarios: list[Scenario]) -> Iterator[str]:
    """Warnings of options that will have no effect.

    They are not refused, since one CI job may run many suites and agents.
    """
    from gatekit.harness.agents.models import provider_of

    if participants.judge and not any(scenario.rubric for scenario in scenarios):
        yield "--judge does nothing here: none of these scenarios has a rubric."
    if provider_of(participants.user) and not any(scenario.user or scenario.persona for scenario in scenarios):
        yield "--user does nothing here: none of these scenarios has a user or a persona."
    if participants.base_url and not any(map(provider_of, (participants.agent, participants.user, participants.judge))):
        yield "--base-url does nothing here: it is for a model, such as openai:MODEL."


@contextlib.contextmanager
def _printing_aside() -> Iterator[None]:
    """Sends standard output to standard error.

    What an agent prints is not part of the result, and nor is what its child processes and C libraries do.
    """
    with contextlib.ExitStack() as undo:
        if (real := sys.__stdout__) and sys.__stderr__:
            real.flush()
            undo.callback(os.close, kept := os.dup(1))
            undo.callback(os.dup2, kept, 1)
            undo.callback(real.flush)
            os.dup2(2, 1)
        with contextlib.redirect_stdout(sys.stderr):
            yield


def _collect(results: Results, trials: Generator[GradedTrial, None, None], outputs: Outputs, advice: str) -> None:
    from gatekit.report.terminal.run_progress import progress_bar

    if results.tally.added:
        complain(f"Resuming: {results.tally.added:,} of {counted(results.planned, 'trial')} already finished.")
    try:
        with progress_bar(results) as advance, _printing_aside(), contextlib.closing(trials):
            for trial in trials:
                results.add(trial)
                advance()
    except (KeyboardInterrupt, OSError):
        complain(f"Stopped after {results.tally.added:,} of {counted(results.planned, 'trial')}. {advice}")
        with contextlib.suppress(OSError):
            outputs.write_junit(results)
        raise
