"""The command that turns a moment of a live case into a scenario."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.options import DEFAULT_DB, Db
from gatekit.cli.output import AsJson, print_json
from gatekit.model.problems import blaming

app = typer.Typer()


@app.command()
def capture(
    case_id: Annotated[str, typer.Argument(metavar="CASE", help="The case's id.")],
    at: Annotated[int, typer.Option(metavar="SEQ", help="One of the case's events, as `gatekit journal` numbers it.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing is overwritten.")],
    db: Db = DEFAULT_DB,
    redact: Annotated[
        bool,
        typer.Option(
            "--redact",
            help="Replace names, addresses and references, in documents too. It misses names found only in prose.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Turn a moment of a live case into a scenario and its twin. The database is only read.

    If event SEQ is a decision (on a condition with checks, a release or a booking), the moment is just before it, and
    the agent has to make that decision. For any other event, such as a filing, the moment is just after it.

    With --json it prints {files, moment, goes_ahead, verdict, officer, differences, twin, notes}.

    Example: gatekit capture CONN-7 --db gatekit.db --at 41 --out captured --redact
    """
    from gatekit.authoring import capture as capturing
    from gatekit.authoring.generate import write_suite
    from gatekit.report.terminal.capture import print_capture
    from gatekit.report.terminal.console import console

    with blaming("gatekit capture"):
        made = capturing.capture(db, case_id, at, redact=redact)
    write_suite(out, made.workflow, made.files)
    if as_json:
        told = ("moment", "goes_ahead", "verdict", "officer", "differences", "twin", "notes")
        print_json({"files": [str(out / name) for name in made.files], **{key: getattr(made, key) for key in told}})
    else:
        print_capture(console(), made, out)
