"""Commands for the HTTP API and the case board."""

from __future__ import annotations

import contextlib
import enum
import ipaddress
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.notices import SettingsFile
from gatekit.cli.options import DEFAULT_DB, ActorName, Db, Role, WorkflowFile, check_role
from gatekit.cli.output import AsJson, complain, print_json
from gatekit.loading.extras import require_extra
from gatekit.model.problems import LoadError, blaming, listed, quote, suggest

app = typer.Typer()
token = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

DEFAULT_PORT = 8000
DEFAULT_RATE = 3_000
"""Limit on each token's requests in a minute, unless `--rate` is given. The server answers 429, with `Retry-After`."""
_STANDARD_ERROR = 2


class LogFormat(enum.Enum):
    JSON = "json"
    TEXT = "text"


def require_server(needed_for: str, *more: str) -> None:
    require_extra("serve", needed_for, "fastapi", "prometheus_client", "python_multipart", "uvicorn", *more)


@app.command()
def serve(
    workflow_file: WorkflowFile,
    db: Db = DEFAULT_DB,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")
    ] = DEFAULT_PORT,
    rate: Annotated[int, typer.Option(min=1, max=10**9, help="Requests a minute, for each token.")] = DEFAULT_RATE,
    proxy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ADDRESS", help="The address or network of a proxy whose headers are trusted. Repeat it for more."
        ),
    ] = None,
    settings: SettingsFile = None,
    bind: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODULE:FUNCTION",
            help="A function that is given the engine and binds real work. Repeat it for more.",
        ),
    ] = None,
    log: Annotated[
        LogFormat | None, typer.Option(help="The log's format. By default, text on a terminal and json elsewhere.")
    ] = None,
) -> None:
    """Serve the HTTP API and the case board.

    Callers need a token from `gatekit token make`, unless a proxy signs them on to the board. The server also does what
    `gatekit tick` does, every second. Ctrl-C or SIGTERM stops it once the current requests are answered.

    Example: gatekit serve workflow.yaml --db gatekit.db
    """
    require_server("gatekit serve")
    from gatekit.live.notices.ticker import Ticker
    from gatekit.loading.paths import load_workflow
    from gatekit.loading.settings import load_settings
    from gatekit.report.terminal.notices import new_destination
    from gatekit.serve import binding
    from gatekit.serve.http.app import make_app, make_server, run
    from gatekit.serve.http.logs import log as told
    from gatekit.serve.http.logs import logging_to
    from gatekit.serve.http.service import Service
    from gatekit.serve.listening import listen

    workflow = load_workflow(workflow_file)
    proxies = [_network(address) for address in proxy or ()]
    sign_on = load_settings(settings, workflow)[0].sign_on if settings else None
    if sign_on and not proxies:
        cause = "the settings have 'sign_on', but no proxy is named whose headers could be believed"
        raise LoadError.of("gatekit serve", cause, "Add --proxy ADDRESS.")
    binders = {target: binding.import_binder(target) for target in bind or ()}
    with (
        listen(host, port) as listener,
        Service(workflow, db, rate=rate, sign_on=sign_on) as service,
        Ticker(db, settings) as ticker,
    ):
        server = make_server(make_app(service), proxies)
        bound = [name for target, binder in binders.items() for name in binding.bind(service.engine, target, binder)]
        with logging_to(_STANDARD_ERROR, as_json=log is LogFormat.JSON if log else not os.isatty(_STANDARD_ERROR)):
            address, port = listener.getsockname()[:2]
            url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
            told.info("Serving %s at %s until stopped.", workflow.name, url)
            if not (ipaddress.ip_address(address).is_loopback or proxies):
                told.warning("Other machines can reach this, and tokens travel unencrypted. Put a TLS proxy in front.")
            if not sign_on and all(each.revoked or service.tokens.has_expired(each) for each in service.tokens.all()):
                advice = "With the same --db, run: gatekit token make --actor NAME --role ROLE"
                told.warning("Nobody can get in yet. %s", advice)
            if bound:
                told.info("Real work is bound to %s.", listed(bound))
            for name in ticker.new_destinations:
                told.info("%s", new_destination(name))
            with ticker.running():  # Its first tick also brings the caseload's index up to date.
                run(server, listener)


def _network(address: str) -> str:
    try:
        return str(ipaddress.ip_network(address)) if "/" in address else str(ipaddress.ip_address(address))
    except ValueError:
        raise LoadError.of(
            "--proxy", f"{quote(address)} is not an IP address", "Write 10.0.0.5 or 10.0.0.0/24."
        ) from None


app.add_typer(token, name="token")


@token.callback()
def _token() -> None:
    """Make, list and revoke the tokens for `gatekit serve`.

    Example: gatekit token make workflow.yaml --actor dana --role case_officer
    """


@token.command()
def make(
    actor: ActorName,
    role: Role,
    workflow_file: Annotated[
        Path | None, typer.Argument(metavar="[WORKFLOW]", help="Needed only if the database is new.", readable=False)
    ] = None,
    db: Db = DEFAULT_DB,
    expires: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="A length of time, such as 90d or 12h, or a last day. By default, never."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a token for one actor in one role, and print it. Only its hash is kept.

    Example: gatekit token make workflow.yaml --actor dana --role case_officer
    """
    from gatekit.live.engine import Engine
    from gatekit.live.reader import Reader
    from gatekit.live.tokens import Tokens, check_actor, read_expiry
    from gatekit.loading.paths import load_workflow

    with blaming("--actor"):
        check_actor(actor)
    if workflow_file:
        workflow = load_workflow(workflow_file)
    else:
        with contextlib.closing(Reader(db)) as reader:
            workflow = reader.workflow
    check_role(role, workflow)
    with blaming("--expires"):
        ends = None if expires is None else read_expiry(expires, workflow.calendar, datetime.now(UTC))
    with Engine(workflow, db=db), contextlib.closing(Tokens(db)) as tokens:
        made, secret = tokens.add(actor, role, ends)
    if as_json:
        print_json(made._asdict() | {"token": secret})
    else:
        print(secret)
        until = f", until {_minute(made.expires)} UTC" if ends else ""
        complain(f"Token {made.id} is for {actor}, as {role}{until}. Keep it safe: it cannot be shown again.")


def _minute(stamp: str | None) -> str:
    return (stamp or "")[:16].replace("T", " ")


@token.command("list")
def list_tokens(db: Db = DEFAULT_DB, as_json: AsJson = False) -> None:
    """List the tokens, without their secrets.

    Example: gatekit token list
    """
    from gatekit.live.tokens import Tokens
    from gatekit.report.terminal.console import console, table, text

    with contextlib.closing(Tokens(db)) as tokens:
        kept = tokens.all()
    if as_json:
        print_json([each._asdict() for each in kept])
        return
    columns = table("Id", "Actor", "Role", "Made (UTC)", "Ends (UTC)")
    for each in kept:
        how = "revoked" if each.revoked else "expired" if tokens.has_expired(each) else "expires"
        ends = f"{how} {_minute(each.revoked or each.expires)}" if each.revoked or each.expires else ""
        columns.add_row(*map(text, (each.id, each.actor, each.role, _minute(each.created), ends)))
    console().print(columns if kept else "No tokens.")


@token.command()
def revoke(
    token_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="From `gatekit token list`, or the token itself.")
    ] = None,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Revoke every token of this actor.")] = None,
    db: Db = DEFAULT_DB,
    as_json: AsJson = False,
) -> None:
    """Revoke a token, or all of an actor's.

    It stops working at once on every server, and its board sessions end.

    Example: gatekit token revoke 3f9a1c07be52
    """
    from gatekit.live.tokens import Tokens

    if (token_id is None) == (actor is None):
        raise LoadError.of("gatekit token revoke", "it takes either a token's id or --actor NAME", "Give one.")
    with contextlib.closing(Tokens(db)) as tokens:
        if token_id is not None:
            by_secret = tokens.find(token_id)
            if (one := tokens.revoke(by_secret.id if by_secret else token_id)) is None:
                advice = "See the ids with: gatekit token list"  # It is not quoted, since it may be a secret.
                raise LoadError.of("gatekit token revoke", "there is no such token", advice)
            revoked = [one]
        elif not (revoked := tokens.revoke_actor(name := actor or "")):
            actors = dict.fromkeys(each.actor for each in tokens.all())
            raise LoadError.of("--actor", f"{quote(name)} has no token", suggest(name, actors))
    if as_json:
        print_json(revoked[0]._asdict() if actor is None else [each._asdict() for each in revoked])
        return
    for each in revoked:
        complain(f"Revoked {each.id}, which was for {each.actor}, as {each.role}.")
