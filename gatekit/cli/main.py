"""The `gatekit` command, and the one place where an exception becomes a message."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

import gatekit
from gatekit.cli import (
    audit,
    authoring,
    capture,
    check,
    database,
    draft,
    files,
    intake,
    live,
    mcp,
    notices,
    play,
    run,
    serve,
    start,
    tau2,
    transfer,
)
from gatekit.cli.output import Exit, complain
from gatekit.model.problems import LoadError

_GROUPS = [
    module.app
    for module in (
        start,
        files,
        check,
        authoring,
        capture,
        draft,
        run,
        play,
        tau2,
        audit,
        live,
        intake,
        transfer,
        database,
        notices,
        serve,
        mcp,
    )
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gatekit {gatekit.__version__}")
        raise typer.Exit


def _gatekit(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Conditional approvals as state machines, with one gate in front of the work.

    Start with: gatekit demo

    Exit status: 0 fine, 1 the answer is no, 2 bad input or usage, 3 incomplete.
    """


def _app(groups: list[typer.Typer]) -> typer.Typer:
    made = typer.Typer(callback=_gatekit, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    for group in groups:
        made.add_typer(group)
        for command in group.registered_commands:  # Or a long summary would be cut short.
            command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
    return made


app = _app(_GROUPS)


def _app_for(words: list[str]) -> typer.Typer:
    """Typer reads every command's signature before it runs one, so it is shown only the group that is asked for."""
    for group in _GROUPS:
        if any(
            words[:1] == [command.name or getattr(command.callback, "__name__", None)]
            for command in group.registered_commands
        ):
            return _app([group])
    return app


def main() -> None:
    # Starting up makes many objects and almost no garbage, and there is no point in collecting on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _app_for(sys.argv[1:])(prog_name="gatekit")
    except LoadError as error:
        complain(error)
        sys.exit(Exit.BAD_INPUT)
    except Exception as error:
        if os.environ.get("GATEKIT_DEBUG"):
            raise
        if isinstance(error, OSError):
            complain(f"gatekit could not finish: {error}")
        else:
            complain(f"gatekit has a bug: {type(error).__name__}: {error}. Set GATEKIT_DEBUG=1 to see where.")
        sys.exit(Exit.INCOMPLETE)
