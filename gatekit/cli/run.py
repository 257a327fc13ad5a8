"""The command that runs agents through scenarios."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.spec.problems import Fault, LoadError

app = typer.Typer()


def _percentage(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("give a percentage from 0 to 100")
    return value


@app.command()
def run(
    paths: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.", readable=False)],
    agent: Annotated[str, typer.Option(help="reference, foil:NAME, calls:FILE, noop or python:MODULE:FUNCTION.")],
    k: Annotated[int, typer.Option("-k", min=1, help="Trials of each scenario.")] = 1,
    seed: Annotated[int, typer.Option(help="Each trial's episode.seed follows from it.")] = 0,
    tag: Annotated[
        list[str] | None, typer.Option(help="Only scenarios with this tag. Repeat it for any of several.")
    ] = None,
    fail_under: Annotated[
        float | None, typer.Option(metavar="PCT", callback=_percentage, help="Exit 1 if pass^k is below this.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run an agent through scenarios, and score each trial.

    Example: gatekit run scenarios --agent python:my_agent:agent -k 4 --fail-under 90
    """
    from gatekit.harness import runner
    from gatekit.harness.loading import load_scenarios
    from gatekit.report.console import console
    from gatekit.report.run import print_run

    scenarios = load_scenarios(paths)
    if tag:
        known = sorted({each for scenario in scenarios for each in scenario.tags})
        if unknown := next((Fault.unknown("tag", each, known) for each in tag if each not in known), None):
            raise LoadError.of("--tag", unknown.cause, unknown.suggestion)
        scenarios = [scenario for scenario in scenarios if not set(tag).isdisjoint(scenario.tags)]
    with contextlib.redirect_stdout(sys.stderr):  # What an agent prints is not part of the result.
        result = runner.run(scenarios, agent, k=k, seed=seed)
    if as_json:
        print_json({"summary": result.summary, "trials": result.trials})
    else:
        print_run(console(), result.summary, result.trials)
    if result.summary["errors"]:
        raise typer.Exit(Exit.INCOMPLETE)
    rate = result.summary["pass_hat_k"][str(k)] or 0
    if fail_under is not None and round(100 * rate, 9) < fail_under:
        complain(f"pass^{k} is {rate:.1%}, which is under {fail_under:g}%.")
        raise typer.Exit(Exit.NO)
