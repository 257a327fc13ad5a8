"""The `gatekit` command, and the one place where an exception becomes a message."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

import gatekit
from gatekit.cli.output import Exit, complain
from gatekit.model.problems import LoadError

# The modules that hold commands, in the order of the help.
_GROUPS = (
    *("start", "files", "check", "authoring", "capture", "draft", "run", "play", "tau2", "audit"),
    *("live", "intake", "transfer", "database", "notices", "serve", "mcp"),
)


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


def _groups() -> Iterator[typer.Typer]:
    return (importlib.import_module(f"gatekit.cli.{name}").app for name in _GROUPS)


def _app(groups: Iterable[typer.Typer]) -> typer.Typer:
    made = typer.Typer(callback=_gatekit, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    for group in groups:
        made.add_typer(group)
        for command in group.registered_commands:  # Or a long summary would be cut short.
            command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
        for nested in group.registered_groups:
            if isinstance(nested.help, str):
                nested.short_help = nested.help.partition("\n")[0]
    return made


def _app_for(word: str) -> typer.Typer:
    """Typer reads every command's signature before it runs one, so it is shown only the group that is asked for."""
    for group in _groups():
        names = [command.name or getattr(command.callback, "__name__", "") for command in group.registered_commands]
        if word in (*names, *(nested.name for nested in group.registered_groups)):
            return _app([group])
    return _app(_groups())


def __getattr__(name: str) -> typer.Typer:
    """`app` has every command. It is made only when it is asked for, as it imports them all."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _app(_groups())


def _run() -> None:
    try:
        try:
            _app_for(sys.argv[1] if sys.argv[1:] else "")(prog_name="gatekit")
        finally:
            sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as error:
        # Typer and Rich turn a closed pipe into status 1, which would say that a call had been refused.
        if not isinstance(error, BrokenPipeError) and not isinstance(error.__context__, BrokenPipeError):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more on its way out.
        sys.exit(Exit.OUTPUT_CLOSED)


def main() -> None:
    # Starting up makes many objects and almost no garbage, and there is no point in collecting on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run()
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
