"""The command that files a folder's documents."""

from __future__ import annotations

import contextlib
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.options import DEFAULT_DB, ActorName, Db, Role, named_actor
from gatekit.cli.output import AsJson, Exit, print_json
from gatekit.model.problems import LoadError, blaming

if TYPE_CHECKING:
    from gatekit.live.intake import Taken

app = typer.Typer()


@app.command()
def intake(
    folder: Annotated[Path, typer.Argument(help="Where a scanner or a mail rule drops files.", readable=False)],
    actor: ActorName,
    role: Role,
    db: Db = DEFAULT_DB,
    as_json: AsJson = False,
) -> None:
    """File each new file in a folder, on the one case that it names or else in the inbox. Exit 1 if any is refused.

    It reads subfolders too, oldest file first, and changes nothing there. It ignores links, hidden files and temporary
    names such as .part. A file is recognised by its bytes, so it is filed once whatever its name. One that is still
    being written is left for next time.

    A document goes on a case if its text has the id or a reference field of that case alone. A document that gives
    another reference as its own, or that a rule keeps off its case, goes in the inbox.

    Every document is recorded as filed by --actor, so the four-eyes rule cannot know who dropped it in the folder.

    With --json it prints {files: [{file, outcome, documents, cause}]}. An outcome is filed, already_filed,
    still_changing or refused.

    Example: gatekit intake scans --actor scanner --role case_officer
    """
    from gatekit.live.engine import Engine
    from gatekit.live.intake import Intake
    from gatekit.live.reader import Reader
    from gatekit.report.terminal.console import console, print_line

    who = named_actor(actor, role)
    if folder.is_file():
        raise LoadError.of(folder, "this is a file, and intake takes a folder", "For one file, use: gatekit file")
    every, out = [], console()
    with contextlib.closing(Reader(db, viewer=lambda: who)) as reader, Engine(reader.workflow, db=db) as engine:
        with blaming("--role"):
            taking = Intake(engine, reader, who)
        for taken in taking.take(folder):
            every.append(taken)
            if not as_json and taken["outcome"] != "already_filed":
                print_line(out, f"{taken['file']}: {_told(taken)}", "red" * (taken["outcome"] == "refused"))
    outcomes = Counter(taken["outcome"] for taken in every)
    if as_json:
        print_json({"files": every})
    else:
        counts = ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in outcomes.items())
        print_line(out, f"{counts}." if every else "There is nothing to file.")
    if outcomes["refused"]:
        raise typer.Exit(Exit.NO)


def _told(taken: Taken) -> str:
    if taken["outcome"] == "still_changing":
        return "it is still being written, and is left for next time"
    places = (
        f"{each['id']} {'on' if each['case_id'] else 'in'} {each['case_id'] or 'the inbox'}"
        + " (unread)" * ("unread" in each)
        for each in taken["documents"]
    )
    return ". ".join(filter(None, (", ".join(places), taken["cause"])))
