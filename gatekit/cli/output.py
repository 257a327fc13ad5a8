"""Exit statuses, and output that programs read."""

from __future__ import annotations

import json
import sys
from enum import IntEnum
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value, and nothing else.")]


class Exit(IntEnum):
    FINE = 0
    """All is well. That includes a run with failed trials, unless its rate is below `--fail-under`."""
    NO = 1
    """The answer is no: there is a finding, a refusal, or a rate below the threshold."""
    BAD_INPUT = 2
    """The input or the command line is wrong."""
    INCOMPLETE = 3
    """The work is incomplete, because a model's provider, the database or the disk failed."""
    OUTPUT_CLOSED = 141
    """Whatever read the output stopped reading, as `head` does. A call may still have been made."""


def print_json(value: Any) -> None:
    """Prints a value in ASCII, which is valid JSON whatever the locale."""
    sys.stdout.write(json.dumps(value, indent=2 if sys.stdout.isatty() else None) + "\n")


def print_file(text: str) -> None:
    """Prints a file's content. Output that is meant for a file is UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def complain(message: object) -> None:
    from gatekit.report.terminal.console import printable

    print(printable(message), file=sys.stderr)
