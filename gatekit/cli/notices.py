"""Commands that journal what has fallen due, and send notices."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.options import DEFAULT_DB, Db
from gatekit.cli.output import AsJson, Exit, print_json
from gatekit.model.problems import LoadError, blaming, counted

app = typer.Typer()

_NOTICES_IN_A_TABLE = 200
SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", metavar="FILE", help="The settings file for notices and sign-on.", readable=False),
]


@app.command()
def tick(db: Db = DEFAULT_DB, settings: SettingsFile = None, as_json: AsJson = False) -> None:
    """Record what has fallen due, and send the notices that are waiting. Exit 3 if a send fails.

    It records timed moves, such as an expiry, and one reminder for each deadline that is near or past. Its events have
    the actor gatekit and the role clock. Without --settings it sends nothing. With --json it prints {moves, reminders,
    sent, undelivered, new_destinations, problems}.

    Example: gatekit tick --settings settings.yaml
    """
    from gatekit.live.notices.ticker import Ticker
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.notices import print_tick

    with Ticker(db, settings) as ticker:
        done = ticker.tick()
    print_json(done) if as_json else print_tick(console(), done, has_settings=settings is not None)
    if done["problems"]:
        raise typer.Exit(Exit.INCOMPLETE)


@app.command()
def notices(
    db: Db = DEFAULT_DB,
    retry: Annotated[
        str | None, typer.Option(metavar="ID", help="Send a notice, or all of a destination's, at the next tick.")
    ] = None,
    give_up: Annotated[
        str | None, typer.Option(metavar="ID", help="Stop trying to send a notice, or all of a destination's.")
    ] = None,
    given_up: Annotated[bool, typer.Option("--given-up", help="List those that were given up on.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the notices that have not been delivered, or retry or give up on some.

    A failed send is tried again after 5 seconds, 30 seconds, 2, 10 and 30 minutes, and then every hour until you give
    up on it. A notice's state is waiting, sending, failing, behind (an earlier notice for its case) or given_up.

    With --json, each notice has id, destination, case_id, seq, kind, subject, state, attempts, error and next_try.

    Example: gatekit notices --retry msg_4f1c09d27be35a6c80e1d7b2
    """
    from gatekit.live.notices.outbox import Outbox
    from gatekit.live.storage.store import Store
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.notices import print_notices

    if (retry is not None) + (give_up is not None) + given_up > 1:
        raise LoadError.of("gatekit notices", "--retry, --give-up and --given-up do not go together", "Give one.")
    with contextlib.closing(Store(db)) as store:
        outbox = Outbox(store)
        with blaming("gatekit notices"):
            if retry is not None:
                count = outbox.retry(retry)
                print_json({"retried": count}) if as_json else print(f"The next tick tries {counted(count, 'notice')}.")
            elif give_up is not None:
                count = outbox.give_up(give_up)
                print_json({"given_up": count}) if as_json else print(f"Gave up on {counted(count, 'notice')}.")
            elif as_json:
                print_json(outbox.listed(given_up=given_up))
            else:
                listed = outbox.listed(given_up=given_up, most=_NOTICES_IN_A_TABLE + 1)
                print_notices(console(), listed[:_NOTICES_IN_A_TABLE], has_more=len(listed) > _NOTICES_IN_A_TABLE)
