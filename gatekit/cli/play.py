"""The command that lets a person be the agent."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.output import AsJson, complain
from gatekit.model.problems import LoadError

if TYPE_CHECKING:
    from gatekit.harness.runs.sequence import TrialSequence

app = typer.Typer()

User = Annotated[
    str | None, typer.Option(help="Who plays the user: scripted (the default), openai:MODEL or anthropic:MODEL.")
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The server of the user's and the judge's models.")]
Judge = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The model that judges the wording by the scenario's rubric.")
]


@app.command()
def play(
    scenario: Annotated[Path, typer.Argument(help="A scenario's file, or with --web a folder.", readable=False)],
    user: User = None,
    base_url: BaseUrl = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Keep the trials in this run folder. Playing again adds to it.", readable=False
        ),
    ] = None,
    judge: Judge = None,
    as_json: AsJson = False,
    web: Annotated[
        bool, typer.Option("--web", help="Play on the case board, in a browser. It needs the serve extra.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The port for --web. By default, any free one.")
    ] = None,
) -> None:
    """Be the agent yourself, and then see your scores.

    Type one call on each line, such as `get_case CONN-7`, and `done` to finish. Values fill the tool's parameters in
    order, or can be given as NAME=VALUE. `say TEXT` speaks to the user. `tools`, `brief` and `help` cost no step.

    With --web, each form that you send is one call, and so is the first opening of a case or a document.

    Example: gatekit play scenarios/conn-3308-near-miss.yaml

    Example: gatekit play scenarios/conversations --web --out runs/dana
    """
    from gatekit.cli.interactive_run import InteractiveRun
    from gatekit.cli.play_terminal import Terminal
    from gatekit.cli.serve import require_server
    from gatekit.harness.agents.participants import Participants
    from gatekit.harness.loading import load_scenarios
    from gatekit.report.terminal.console import console

    if port is not None and not web:
        raise LoadError.of("--port", "only the board has a port", "Add --web.")
    if web:
        require_server("gatekit play --web")
    scenarios, terminal = load_scenarios(scenario), console(stderr=as_json)
    if scenarios[1:] and not web:
        advice = f"Name one file, such as {scenarios[0].path}, or add --web."
        raise LoadError.of(scenario, "this holds several scenarios", advice)
    participants = Participants("person", user=user, judge=judge, base_url=base_url)
    with InteractiveRun(scenarios, participants, out, is_suite=web and scenario.is_dir()) as run:
        if web:
            _serve_board(run.sequence, port or 0)
            complain(run.progress)
        elif playing := run.sequence.begin():
            Terminal(playing.trial, terminal).play()
            terminal.print()
            playing.finish()
            run.sequence.keep_if_ended()
        if as_json or not run.sequence.upcoming:
            run.print_result(terminal, as_json=as_json)


def _serve_board(sequence: TrialSequence, port: int) -> None:
    from gatekit.cli.serve import DEFAULT_RATE
    from gatekit.serve.http.app import make_server, run
    from gatekit.serve.http.service import Service
    from gatekit.serve.listening import listen
    from gatekit.serve.play.app import play_app

    first = sequence.results.scenarios[0]
    with (
        listen("127.0.0.1", port, "gatekit play", "--port") as listener,
        tempfile.TemporaryDirectory(prefix="gatekit-play-") as folder,
        Service(first.workflow, Path(folder, "sign-in.db"), rate=DEFAULT_RATE) as service,
    ):
        server, (_, secret) = make_server(play_app(service, sequence), []), service.tokens.add("player", first.role)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/sign-in?demo={secret}"
        complain(f"Open this link to play:\n{address}\n\nCtrl-C stops the board.")
        run(server, listener)
