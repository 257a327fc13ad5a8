"""The command that lets a person be the agent."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.output import AsJson
from gatekit.model.problems import LoadError

app = typer.Typer()

User = Annotated[str | None, typer.Option(help="Who answers: scripted (the default), openai:MODEL or anthropic:MODEL.")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The server of the user's and the judge's models.")]
Judge = Annotated[str | None, typer.Option(metavar="MODEL", help="Judges the wording by the scenario's rubric.")]


@app.command()
def play(
    scenario: Annotated[Path, typer.Argument(help="A scenario's file.", readable=False)],
    user: User = None,
    base_url: BaseUrl = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the trial as a run.", readable=False)] = None,
    judge: Judge = None,
    as_json: AsJson = False,
) -> None:
    """Be the agent yourself, and then see your scores.

    Example: gatekit play scenarios/conn-3308-near-miss.yaml
    """
    from gatekit.cli.interactive_run import InteractiveRun
    from gatekit.cli.play_terminal import Terminal
    from gatekit.harness.agents.participants import Participants
    from gatekit.harness.loading import load_scenarios
    from gatekit.report.terminal.console import console

    scenarios, terminal = load_scenarios(scenario), console(stderr=as_json)
    if scenarios[1:]:
        raise LoadError.of(scenario, "this holds several scenarios", f"Name one file, such as {scenarios[0].path}.")
    with InteractiveRun(scenarios, Participants("person", user=user, judge=judge, base_url=base_url), out) as run:
        playing = run.sequence.begin()
        assert playing is not None
        Terminal(playing.trial, terminal).play()
        terminal.print()
        playing.finish()
        run.sequence.keep_if_ended()
        run.print_result(terminal, as_json=as_json)
