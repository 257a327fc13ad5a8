"""Commands that run agents through scenarios, and read the runs."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.spec.problems import Fault, LoadError, counted, listed

if TYPE_CHECKING:
    from gatekit.grading.records import GradedTrial
    from gatekit.harness.results import Results, Settings
    from gatekit.spec.scenario import Scenario

app = typer.Typer()

MOST_WORKERS = 1_000
_AGENTS = (
    "reference, foil:NAME, calls:FILE, noop, careful, careless, python:MODULE:FUNCTION, openai:MODEL, "
    "anthropic:MODEL or an http:// URL."
)


def _percentage(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("give a percentage from 0 to 100")
    return value


def _seconds(value: float) -> float:
    if not 0 < value <= 86_400:
        raise typer.BadParameter("give a number of seconds above 0, and up to a day")
    return value


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `run --out` wrote.", readable=False)]
FailUnder = Annotated[
    float | None, typer.Option(metavar="PCT", callback=_percentage, help="Exit 1 if pass^k is below this.")
]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML here.", readable=False)]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the inputs, each trial and a report here.", readable=False)
]


@app.command()
def run(
    paths: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.", readable=False)],
    agent: Annotated[str, typer.Option(help=_AGENTS)],
    k: Annotated[int, typer.Option("-k", min=1, max=1_000_000, help="Trials of each scenario.")] = 1,
    seed: Annotated[int, typer.Option(help="Each trial's episode.seed follows from it.")] = 0,
    tag: Annotated[
        list[str] | None, typer.Option(help="Only scenarios with this tag. Repeat it for any of several.")
    ] = None,
    user: Annotated[str | None, typer.Option(help="scripted, openai:MODEL or anthropic:MODEL.")] = None,
    judge: Annotated[
        str | None, typer.Option(help="openai:MODEL or anthropic:MODEL, to judge wording by a scenario's rubric.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="Where the agent's model is served.")] = None,
    user_base_url: Annotated[str | None, typer.Option(metavar="URL", help="The same for the user's.")] = None,
    judge_base_url: Annotated[str | None, typer.Option(metavar="URL", help="The same for the judge's.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", callback=_seconds, help="How long to wait for a model or HTTP agent.")
    ] = 120,
    workers: Annotated[int, typer.Option(min=1, max=MOST_WORKERS, help="Trials at a time, on this machine.")] = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDR", help="Play on this Dask cluster instead.")] = None,
    out: Out = None,
    resume: Annotated[bool, typer.Option("--resume", help="Play only the trials that --out still lacks.")] = False,
    fail_under: FailUnder = None,
    junit: Junit = None,
    as_json: AsJson = False,
) -> None:
    """Run an agent through scenarios, and score each trial.

    Example: gatekit run scenarios --agent python:my_agent:agent -k 4 --out runs/first --fail-under 90
    """
    from gatekit.harness.agent_files import agent_digest
    from gatekit.harness.agents import Cast, choose_agent
    from gatekit.harness.cluster import play_on_cluster
    from gatekit.harness.inputs import Inputs
    from gatekit.harness.loading import load_scenarios
    from gatekit.harness.results import Settings
    from gatekit.harness.workers import play_here

    if resume and out is None:
        raise LoadError.of("--resume", "there is no folder to resume", "Name it with --out.")
    if scheduler is not None and workers > 1:
        raise LoadError.of("--workers", "with --scheduler, the cluster's threads set the pace", "Leave it out.")
    _check_writable(junit)
    scenarios = _tagged(load_scenarios(paths), tag)
    cast = Cast(agent, user, judge, base_url, user_base_url, judge_base_url, timeout)
    with contextlib.redirect_stdout(sys.stderr):  # What an agent prints is not part of the result.
        chosen = choose_agent(cast, scenarios)
    settings = Settings.of(cast, k, seed, agent_digest(cast))
    with _results(settings, chosen.scenarios, out, resume=resume, kept=as_json or bool(junit)) as results:
        if scheduler is None:
            trials = play_here(results.unplayed(), chosen.play, seed, workers)
        else:
            trials = play_on_cluster(scheduler, results.unplayed(), Inputs.pack(chosen.scenarios), cast, seed)
        _collect(results, trials, out)
        _present(results, out, junit, as_json)
        _conclude(results, fail_under)


@app.command()
def grade(
    folder: Folder,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Grade by these scenarios, whose expectations may differ.", readable=False),
    ] = None,
    out: Out = None,
    fail_under: FailUnder = None,
    junit: Junit = None,
    as_json: AsJson = False,
) -> None:
    """Grade a run's stored traces again. No agent is called, and DIR is not changed.

    Example: gatekit grade runs/first --against scenarios --out runs/regraded
    """
    from gatekit.harness.folder import read_run
    from gatekit.harness.runner import regrade

    _check_writable(junit)
    with read_run(folder) as stored:
        scenarios = _edited(folder, stored, against) if against else stored.scenarios
        with _results(stored.settings, scenarios, out, resume=False, kept=as_json or bool(junit)) as results:
            changed = []
            for was, now in regrade(stored, scenarios):
                results.add(now)
                if was["verdict"] != now["verdict"]:
                    verdicts = {"before": was["verdict"], "after": now["verdict"]}
                    changed.append({"scenario": now["scenario"], "trial": now["trial"], **verdicts})
            _present(results, out, junit, as_json, changed=changed)
            if not as_json:
                print(f"Regraded {counted(results.tally.added, 'trial')}: {counted(len(changed), 'verdict')} changed.")
            _conclude(results, fail_under)


@app.command()
def report(folder: Folder) -> None:
    """Write a run's page again, with its summary and JUnit file, from the trials stored so far.

    Example: gatekit report runs/first
    """
    from gatekit.harness.folder import read_run
    from gatekit.report.console import printable
    from gatekit.report.figures import headline
    from gatekit.report.publishing import publish

    with read_run(folder) as results:
        page = publish(folder, results)
        print(printable(f"{headline(results.tally.summary())}\nReport: {page}"))


@app.command()
def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="A run folder.", readable=False)],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="Another.", readable=False)],
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if any scenario passes less often than before.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two runs.

    Example: gatekit compare runs/first runs/second --fail-on-regression
    """
    from gatekit.grading import comparison
    from gatekit.grading.summary import is_complete
    from gatekit.harness.folder import read_manifest, read_run
    from gatekit.report.comparison import print_comparison
    from gatekit.report.console import console
    from gatekit.report.figures import verdict

    with read_run(before) as old, read_run(after) as new:
        compared = comparison.compare(old.tally, new.tally)
    if old.tally.scenarios.keys().isdisjoint(new.tally.scenarios):
        raise LoadError.of(after, f"it has no scenario in common with {before}", "Compare runs of one suite.")
    compared["changed_inputs"] = read_manifest(before).inputs.changed_in(read_manifest(after).inputs)
    for side, folder, results in (("before", before, old), ("after", after, new)):
        summary = results.tally.summary()
        about = {"folder": str(folder), "agent": results.settings.agent, "verdict": verdict(summary)}
        compared[side] = {**about, "summary": summary}
    if as_json:
        print_json(compared)
    else:
        print_comparison(console(), compared)
    if fail_on_regression and compared["regressed"]:
        raise typer.Exit(Exit.NO)
    if not all(is_complete(compared[side]["summary"]) for side in ("before", "after")):
        raise typer.Exit(Exit.INCOMPLETE)


def _tagged(scenarios: list[Scenario], tags: list[str] | None) -> list[Scenario]:
    if not tags:
        return scenarios
    known = sorted({each for scenario in scenarios for each in scenario.tags})
    if unknown := next((Fault.unknown("tag", each, known) for each in tags if each not in known), None):
        raise LoadError.of("--tag", unknown.cause, unknown.suggestion)
    return [scenario for scenario in scenarios if not set(tags).isdisjoint(scenario.tags)]


def _edited(folder: Path, stored: Results, paths: list[Path]) -> list[Scenario]:
    """The run's scenarios, with those in `paths` in place of the stored ones."""
    from gatekit.harness.folder import read_manifest
    from gatekit.harness.inputs import Inputs
    from gatekit.harness.loading import load_scenarios

    edited = {each.id: each for each in load_scenarios(paths) if each.id in stored.tally.scenarios}
    if not edited:
        raise LoadError.of("--against", f"none of these scenarios was run in {folder}", "Check their ids.")
    if changed := read_manifest(folder).inputs.changed_in(Inputs.pack(edited.values()), as_played=True):
        cause = f"more than the grading of {listed(changed[:5])} has changed, so the stored traces no longer apply"
        raise LoadError.of("--against", cause, "Run the agent again.")
    return [edited.get(scenario.id, scenario) for scenario in stored.scenarios]


def _check_writable(file: Path | None) -> None:
    """Before the run, and not after it has been paid for."""
    if file is None:
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        existed = file.exists()
        file.open("ab").close()
        if not existed:
            file.unlink()
    except OSError as error:
        raise LoadError.of(file, f"cannot be written: {error.strerror}", "Choose another file.") from None


@contextlib.contextmanager
def _results(
    settings: Settings, scenarios: Sequence[Scenario], out: Path | None, *, resume: bool, kept: bool
) -> Iterator[Results]:
    from gatekit.harness.folder import write_run
    from gatekit.harness.results import Results

    if out is not None:
        with write_run(out, settings, scenarios, resume=resume) as results:
            yield results
    else:
        with contextlib.closing((Results.spooled if kept else Results)(settings, scenarios)) as results:
            yield results


def _collect(results: Results, trials: Generator[GradedTrial, None, None], out: Path | None) -> None:
    from gatekit.report.progress import progress_bar

    if results.tally.added:
        complain(f"Resuming: {results.tally.added:,} of {counted(results.planned, 'trial')} already finished.")
    try:
        with progress_bar(results) as advance, contextlib.redirect_stdout(sys.stderr), contextlib.closing(trials):
            for trial in trials:
                results.add(trial)
                advance()
    except (KeyboardInterrupt, OSError):
        done = f"Stopped after {results.tally.added:,} of {counted(results.planned, 'trial')}."
        complain(f"{done} Run the same command with --resume to go on." if out else f"{done} --out would keep them.")
        raise


def _present(results: Results, out: Path | None, junit_file: Path | None, as_json: bool, **more: object) -> None:
    from gatekit.report.console import console, printable
    from gatekit.report.junit import junit
    from gatekit.report.publishing import publish
    from gatekit.report.run import print_run, run_json

    page = out and publish(out, results)
    if junit_file:
        with junit_file.open("w", encoding="utf-8") as file:
            file.writelines(junit(results))
    if as_json:
        sys.stdout.writelines(run_json(results, **more))
    else:
        print_run(console(), results.tally)
        if page:
            print(printable(f"Report: {page}"))


def _conclude(results: Results, fail_under: float | None) -> None:
    from gatekit.grading.summary import is_complete
    from gatekit.report.figures import percent, verdict

    summary, k = results.tally.summary(), results.settings.k
    if not is_complete(summary):
        complain(f"{verdict(summary)}. With --out, --resume plays the rest.")
        raise typer.Exit(Exit.INCOMPLETE)
    rate = summary["pass_hat_k"][str(k)] or 0
    if fail_under is not None and round(100 * rate, 9) < fail_under:
        complain(f"pass^{k} is {percent(rate)}, which is under {fail_under:g}%.")
        raise typer.Exit(Exit.NO)
