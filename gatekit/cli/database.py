"""Commands for whoever looks after a database."""

from __future__ import annotations

from typing import Annotated

import typer

from gatekit.cli.options import DEFAULT_DB, ActorName, Db, WorkflowFile, named_actor
from gatekit.cli.output import AsJson, Exit, print_json
from gatekit.model.problems import blaming

app = typer.Typer()


@app.command()
def verify(
    db: Db = DEFAULT_DB,
    digest: Annotated[
        str | None, typer.Option(help="A digest from an earlier run. The events that it covered must be intact.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the journal's hash chain, and that it replays to the stored rows. Exit 1 if not.

    It prints a digest to keep for a later check, and can run while calls are being made. Exit status 3 means that the
    database could not be reached. With --json it prints {ok, events, rows, digest, unfinished, problems}.

    Example: gatekit verify --db gatekit.db
    """
    from gatekit.live import verify as checking
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.journal import print_verdict

    with blaming("--digest"):
        verdict = checking.verify(db, digest)
    print_json(verdict) if as_json else print_verdict(console(), verdict)
    if not verdict["ok"]:
        raise typer.Exit(Exit.NO)


@app.command()
def migrate(
    workflow_file: WorkflowFile,
    db: Db = DEFAULT_DB,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would change. It works on a temporary copy.")
    ] = False,
    actor: ActorName = "administrator",
    as_json: AsJson = False,
) -> None:
    """Move a database to a changed workflow, showing which gates open or close.

    If the stored cases cannot be carried over, it lists every cause, changes nothing and exits 2. With --json it prints
    {from, to, differences, cases, conditions, clocks, decisions_dropped, opens, closes, applied}.

    Example: gatekit migrate workflow.yaml --dry-run
    """
    from gatekit.live.migration import migrate as migration
    from gatekit.loading.paths import load_workflow
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.journal import print_migration

    who = named_actor(actor, "migration")
    plan = migration.migrate(db, load_workflow(workflow_file), who, dry_run=dry_run)
    print_json(plan) if as_json else print_migration(console(), plan)


@app.command("lift-floor")
def lift_floor(
    note: Annotated[str, typer.Option(metavar="TEXT", help="What was wrong with the clock.")],
    cases: Annotated[
        list[str] | None, typer.Argument(metavar="[CASE]...", help="The cases to repair. By default, all that need it.")
    ] = None,
    db: Db = DEFAULT_DB,
    actor: ActorName = "administrator",
    as_json: AsJson = False,
) -> None:
    """Bring cases back to the present, after a write with a clock that was set in the future.

    A case's floor is the latest time at which it was written, and the case is never judged at an earlier time. This
    takes back the timed moves that the wrong clock caused. Work that they halted needs a new release.

    Cases that are linked to the named ones are repaired too. With --json it prints {lifted, moved}.

    Example: gatekit lift-floor --note "The server's year was 2062 for an hour."
    """
    from gatekit.live.floors import lift_floors
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.journal import print_lifted

    with blaming("gatekit lift-floor"):
        lifted = lift_floors(db, cases or [], named_actor(actor, "operator"), note)
    print_json(lifted) if as_json else print_lifted(console(), lifted)
