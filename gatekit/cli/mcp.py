"""The command that offers tools over MCP: those of graded trials, or a workflow's for live cases."""

from __future__ import annotations

import contextlib
import logging
import os
import signal
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.options import DEFAULT_DB, check_role
from gatekit.cli.output import complain
from gatekit.cli.play import BaseUrl, Judge, User
from gatekit.model.problems import LoadError, counted, listed

app = typer.Typer()

DEFAULT_PORT = 8765
DEFAULT_TIMEOUT = 120


@app.command()
def mcp(
    path: Annotated[Path, typer.Argument(help="A scenario, a folder of them, or a workflow.", readable=False)],
    http: Annotated[
        bool, typer.Option("--http", help="Scenario: serve HTTP at /mcp on loopback, with no token, instead of stdio.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help=f"Scenario: the port, which implies --http. The default is {DEFAULT_PORT}, and 0 takes a free one.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Scenario: the run folder. By default, one in runs/.", readable=False),
    ] = None,
    user: User = None,
    judge: Judge = None,
    base_url: BaseUrl = None,
    db: Annotated[
        str | None,
        typer.Option("--db", metavar="DB", help=f"Workflow: a SQLite file ({DEFAULT_DB}) or PostgreSQL URL."),
    ] = None,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Workflow: who the client is.")] = None,
    role: Annotated[str | None, typer.Option("--role", metavar="ROLE", help="Workflow: the client's role.")] = None,
    upstream: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND", help="Workflow: starts a stdio MCP server that does the tools' work. No shell is used."
        ),
    ] = None,
    read_only: Annotated[
        list[str] | None, typer.Option(metavar="TOOL", help="Workflow: an upstream tool to pass ungated. Repeat it.")
    ] = None,
    timeout: Annotated[
        int, typer.Option(min=1, max=86_400, metavar="SECONDS", help="How long to wait for the upstream, or a model.")
    ] = DEFAULT_TIMEOUT,
) -> None:
    """Serve graded trials of a scenario or a folder, or a workflow's live cases, to an MCP client.

    A single scenario is graded when the client calls trial_finish, runs out of steps or disconnects. A folder is served
    in a shuffled order, with twins far apart. The scores go to standard error and the run folder, never to the client.

    Example: gatekit mcp scenarios/conn-3308-near-miss.yaml --out runs/mine

    Example: gatekit mcp workflow.yaml --actor assistant --role case_officer --upstream 'python crews.py'
    """
    from gatekit.loading.extras import require_extra
    from gatekit.loading.paths import kind_of
    from gatekit.loading.source import Source

    require_extra("mcp", "gatekit mcp", "mcp")
    # The SDK logs a traceback for each thing that a peer gets wrong, and answers the peer as well.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    if not path.is_dir() and kind_of(Source.read(path)) == "workflow":
        _only_for("scenario", path, http=http or None, port=port, out=out, user=user, judge=judge, base_url=base_url)
        _serve_cases(path, db or DEFAULT_DB, actor, role, upstream, read_only or [], timeout)
    else:
        _only_for("workflow", path, db=db, actor=actor, role=role, upstream=upstream, read_only=read_only or None)
        _serve_trials(path, DEFAULT_PORT if http and port is None else port, out, user, judge, base_url, timeout)


def _only_for(kind: str, path: Path, **options: object) -> None:
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value is not None]:
        raise LoadError.of(path, f"only a {kind} takes {listed(given)}, and this is not one")


def _serve_trials(
    path: Path,
    port: int | None,
    out: Path | None,
    user: str | None,
    judge: str | None,
    base_url: str | None,
    timeout: int,
) -> None:
    from gatekit.cli.interactive_run import InteractiveRun
    from gatekit.harness.agents.participants import Participants
    from gatekit.harness.loading import load_scenarios
    from gatekit.report.terminal.console import console
    from gatekit.serve.listening import listen
    from gatekit.serve.mcp.run import RunServer
    from gatekit.serve.mcp.server import HOST
    from gatekit.serve.mcp.trial import TrialServer

    is_suite = path.is_dir()
    # A client that comes back gives the same command, and must find the same run.
    name = path.resolve().name if is_suite else f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{os.getpid()}"
    listener = None if port is None else listen(HOST, port, "gatekit mcp", "--port")
    where = f" at http://{HOST}:{listener.getsockname()[1]}/mcp" if listener else "."
    participants = Participants("mcp", user=user, judge=judge, base_url=base_url, timeout=timeout)
    with InteractiveRun(
        load_scenarios(path), participants, out or Path("runs", f"mcp-{name}"), is_suite=is_suite
    ) as run:
        sequence = run.sequence
        server: RunServer | TrialServer
        if is_suite:
            left = sequence.results.planned - sequence.played
            server = RunServer(sequence)
            complain(f"Serving {counted(left, 'trial')}{where}")
        else:
            playing = sequence.begin()
            assert playing is not None
            server = TrialServer(playing.trial, sequence.keep_if_ended)
            complain(f"Serving one trial{where}")
        server.serve(listener)
        if is_suite:
            complain(run.progress)
        if not sequence.upcoming:
            run.print_result(console(stderr=True))


def _serve_cases(
    path: Path, db: str, actor: str | None, role: str | None, command: str | None, read_only: list[str], timeout: int
) -> None:
    import anyio

    from gatekit.live.engine import Engine
    from gatekit.loading.paths import load_workflow
    from gatekit.serve.mcp.gateway import Gateway
    from gatekit.serve.mcp.server import over_stdio
    from gatekit.serve.mcp.upstream import sole, started

    workflow = load_workflow(path)
    if not (actor and actor.strip() and role):
        advice = f"They fix who the client is. The roles are {listed(workflow.roles)}."
        raise LoadError.of(path, "serving live cases needs --actor and --role", advice)
    check_role(role, workflow)
    if read_only and command is None:
        raise LoadError.of("--read-only", "there is no upstream server", "Give --upstream COMMAND too.")

    async def serve(engine: Engine) -> None:
        async with contextlib.nullcontext() if command is None else started(command, timeout) as upstream:
            gateway = Gateway(workflow, engine, actor, role, upstream, read_only)
            complain("\n".join([f"Serving {workflow.title} to {actor}, as {role}.", *gateway.routes()]))
            # Python's own handler would wait for a line of input. Stopping dead is safe: the journal is on disk.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            await over_stdio(gateway.server)

    with Engine(workflow, db=db) as engine:
        try:
            anyio.run(serve, engine)
        except ExceptionGroup as group:
            raise sole(group) from None
