"""Commands for live cases."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gatekit.cli.options import DEFAULT_DB, ActorName, Db, Role, WorkflowFile, named_actor, need_name
from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.model.problems import LoadError, blaming

if TYPE_CHECKING:
    from gatekit.live.engine import Caller
    from gatekit.live.reader import Reader
    from gatekit.model.expressions import Actor
    from gatekit.model.workflow import Workflow

app = typer.Typer()

_CASES_IN_A_TABLE = 500
Key = Annotated[
    str | None,
    typer.Option(help="A unique name for this call. A repeat with the same key gets the first reply and does nothing."),
]


@contextlib.contextmanager
def _calling(workflow: Workflow, db: str, actor: str, role: str) -> Iterator[Caller]:
    from gatekit.live.engine import Engine
    from gatekit.live.storage import waiting

    need_name(actor)
    with waiting.from_now(), Engine(workflow, db=db) as engine:
        yield engine.actor(actor, role)


@contextlib.contextmanager
def _reading(db: str, actor: Actor | None = None) -> Iterator[Reader]:
    from gatekit.live.reader import Reader

    with contextlib.closing(Reader(db, viewer=lambda: actor)) as reader:
        reader.caseload.on_long_update = lambda: complain("Indexing the cases. The next look will be quick.")
        with blaming(reader.name):
            yield reader


def _answer(workflow: Workflow, tool: str, replies: list[dict[str, Any]], as_json: object | None) -> None:
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.live import print_reply

    if as_json is not None:
        print_json(as_json)
    for reply in replies if as_json is None else ():
        print_reply(console(), workflow, reply, workflow.tools.get(tool))
    if not all(reply["ok"] for reply in replies):
        raise typer.Exit(Exit.NO)


@app.command()
def call(
    workflow_file: WorkflowFile,
    tool: Annotated[str, typer.Argument(help="A built-in tool, or one of the workflow's.")],
    actor: ActorName,
    role: Role,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME=VALUE", help="Arguments. Write fields.NAME=VALUE, and repeat a list's name."),
    ] = None,
    args: Annotated[str | None, typer.Option(metavar="JSON", help="Arguments as a JSON object.")] = None,
    db: Db = DEFAULT_DB,
    key: Key = None,
    if_version: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="Refuse the call if its subject no longer has this version."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make one call on a live case. Exit 1 if it is refused.

    Each value is read as its parameter's type, so 007 stays text unless the parameter is a number. A list can also be
    given as JSON, as in evidence='["documents-1"]'. The first call creates the database.

    Example: gatekit call workflow.yaml attempt_action action_id=CONN-1:install --actor dana --role case_officer
    """
    from gatekit.cli.live_arguments import read_arguments
    from gatekit.loading.paths import load_workflow

    workflow = load_workflow(workflow_file)
    arguments = read_arguments(workflow.tools.get(tool), pairs or [], args)
    with _calling(workflow, db, actor, role) as caller:
        reply = caller._call(tool, arguments, key, if_version)
    _answer(workflow, tool, [reply], reply if as_json else None)


@app.command()
def file(
    workflow_file: WorkflowFile,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The documents.", readable=False)],
    actor: ActorName,
    role: Role,
    case: Annotated[str | None, typer.Option(metavar="ID", help="The case. By default, they go in the inbox.")] = None,
    db: Db = DEFAULT_DB,
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """File documents under a live case, keeping their original bytes. All are filed, or none is.

    An email gives one document for its body and one for each attachment. A document that cannot be read is filed as
    unread, for an officer to attest. The command exits 1 if the filing is refused.

    Example: gatekit file workflow.yaml certificate.pdf --case CONN-1 --actor sam --role case_officer
    """
    from gatekit.evidence.files import FILE_BYTES, documents_in
    from gatekit.loading.files import read_bytes
    from gatekit.loading.paths import load_workflow

    workflow = load_workflow(workflow_file)
    documents = [each for path in files for each in documents_in(path.name, read_bytes(path, FILE_BYTES), path)]
    with _calling(workflow, db, actor, role) as caller:
        replies = caller._file(documents, case, key)
    _answer(workflow, "add_document", replies, replies if as_json else None)


@app.command()
def resolve(
    seq: Annotated[int, typer.Argument(min=1, max=10**18, help="The event, from `gatekit journal --unfinished`.")],
    actor: ActorName,
    role: Role,
    note: Annotated[str, typer.Option(metavar="TEXT", help="How you know what became of the work.")],
    done: Annotated[bool, typer.Option("--done", help="The work was done.")] = False,
    failed: Annotated[bool, typer.Option("--failed", help="The work was not done.")] = False,
    db: Db = DEFAULT_DB,
    as_json: AsJson = False,
) -> None:
    """Record whether unfinished work was done. Exit 1 if it is refused.

    Work is unfinished if a bound function was started and never reported back. Check the other system first, because
    this command runs nothing. The role must be able to use the tool or release the action.

    Example: gatekit resolve 17 --done --note "Dispatch has it as job 4471." --actor dana --role case_officer
    """
    from gatekit.report.terminal.journal import event_lines

    if done == failed:
        raise LoadError.of("gatekit resolve", "it needs exactly one of --done and --failed", "Say what you found.")
    with _reading(db) as reader:
        workflow = reader.workflow
    with _calling(workflow, db, actor, role) as caller:
        reply = caller.resolve(seq, done=done, note=note)
    if reply["ok"] and not as_json:
        print(*event_lines([reply["result"]]), sep="\n")
    else:
        _answer(workflow, "", [reply], reply if as_json else None)


@app.command()
def original(
    document: Annotated[str, typer.Argument(help="A document's id.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save it. It must not exist.", readable=False)],
    db: Db = DEFAULT_DB,
) -> None:
    """Save a filed document, byte for byte as it was filed.

    Example: gatekit original documents-1 --out certificate.pdf
    """
    with _reading(db) as reader:
        name, data = reader.original(document)
    try:
        with out.open("xb") as saved:
            saved.write(data)
    except (FileExistsError, FileNotFoundError, NotADirectoryError) as error:
        raise LoadError.of(
            out, f"cannot be written: {error.strerror}", "Give a new name, in a folder that exists."
        ) from None
    complain(f"Saved {name} as {out}.")


@app.command()
def cases(
    db: Db = DEFAULT_DB,
    status: Annotated[str | None, typer.Option(help="Only cases with this status.")] = None,
    blocked_by: Annotated[
        str | None, typer.Option(metavar="KIND", help="Only those that wait for this condition or action.")
    ] = None,
    expiring: Annotated[
        int | None, typer.Option(metavar="DAYS", min=0, help="Only those whose evidence runs out within this time.")
    ] = None,
    at_risk: Annotated[
        bool, typer.Option("--at-risk", help="Only those with work that is unfinished, or could not begin now.")
    ] = False,
    overdue: Annotated[
        bool, typer.Option("--overdue", help="Only those with a running or paused clock that is overdue.")
    ] = False,
    due: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, help="Only those with a clock due within this time, or overdue."),
    ] = None,
    owner: Annotated[str | None, typer.Option(metavar="NAME", help="Only those that this actor owns.")] = None,
    search: Annotated[str, typer.Option(metavar="TEXT", help="Part of an id, a field or a document's text.")] = "",
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, help=f"At most this many. A table stops at {_CASES_IN_A_TABLE} without it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List live cases, with what blocks each.

    The oldest case comes first, and the filters can be combined. Nothing is written, but evidence shows as expired from
    the moment that it is. A paused clock counts by the due date that it had when it paused.

    A search ignores letter case, accents and punctuation, so pa2018852 finds the case PA/2018/0852. If no case has the
    whole phrase, it finds those in which each word starts some word.

    Example: gatekit cases --expiring 30
    """
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.live import print_cases

    with _reading(db) as reader:
        dates = {"expiring": expiring, "overdue": overdue, "due": due}
        found = reader.every_case(
            status=status, blocked_by=blocked_by, at_risk=at_risk, owner=owner, search=search, **dates
        )
        if as_json:
            print_json(list(itertools.islice(found, limit)))
        else:
            listed = list(itertools.islice(found, limit or _CASES_IN_A_TABLE))
            print_cases(console(), reader.workflow, listed, more=next(found, None) is not None)


@app.command()
def worklist(
    actor: Annotated[str, typer.Option("--actor", metavar="NAME", help="Whose list it is.")],
    role: Role,
    db: Db = DEFAULT_DB,
    mine: Annotated[bool, typer.Option("--mine", help="Only the cases that this actor owns.")] = False,
    kind: Annotated[str | None, typer.Option(help="Only items of this kind, such as decide or at_risk.")] = None,
    after: Annotated[str, typer.Option(metavar="NEXT", help="The `next` value of the previous page.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many items a page has.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List what waits for a role, most urgent first.

    The kinds of item are at_risk (work that could not begin now, or is unfinished), overdue (a clock), expired and
    expiring (evidence, within 30 days), approve (a case), decide (a condition with a new document), read (an unread
    document), answer (a question), release (an action that is ready) and inbox (a document on no case).

    A case that has ended is listed only while work still stands on it. With --json it prints {items, next}, and each
    item is {kind, case_id, subject, since, due}.

    Example: gatekit worklist --actor dana --role planning_officer --mine
    """
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.worklist import print_worklist

    with _reading(db, named_actor(actor, role)) as reader:
        owner = actor if mine else None
        items, onward = reader.caseload.worklist(role, owner=owner, kind=kind, after=after, limit=limit)
        if as_json:
            print_json({"items": [item.as_json() for item in items], "next": onward})
        else:
            total = sum(n for each, n in reader.caseload.work_counts(role, owner).items() if kind in (None, each))
            print_worklist(console(), reader.workflow, items, reader.today, total, onward)


@app.command()
def show(
    case: Annotated[str, typer.Argument(help="A case's id.")],
    db: Db = DEFAULT_DB,
    unit: Annotated[
        str | None,
        typer.Option(
            "--unit", metavar="UNIT", help="Only this plot or other unit. Write FIELD=UNIT if two lists have it."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a live case, and why it is blocked.

    It also shows the case's clocks, documents and other rows, when its evidence runs out, and any work at risk. Long
    lists are shortened in a workflow with units. --json has everything, including the versions for `call --if-version`.

    Example: gatekit show CONN-1
    """
    from gatekit.live.one_unit import choose_unit, narrowed
    from gatekit.report.terminal.case import print_case
    from gatekit.report.terminal.console import console

    with _reading(db) as reader:
        if as_json and unit is None:
            print_json(reader.case(case))
            return
        with reader.at_case(case) as (view, shown):
            workflow = view.workflow
        del shown["row_versions"]  # Only the board's forms use them.
        if unit is not None:
            shown = narrowed(workflow, shown, choose_unit(workflow, shown, unit))
    if as_json:
        print_json(shown)
    else:
        print_case(console(), workflow, shown)


@app.command()
def journal(
    case: Annotated[str | None, typer.Argument(help="Only this case's events.")] = None,
    db: Db = DEFAULT_DB,
    after: Annotated[int, typer.Option(metavar="SEQ", min=0, max=10**18, help="Only events after this one.")] = 0,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Only work that has not reported back.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the journal's events, including refused calls.

    With --json it prints a list of events. One that started bound work also has work, which is done, failed or
    unfinished.

    Example: gatekit journal CONN-1
    """
    from gatekit.report.terminal.journal import event_lines, json_lines

    with _reading(db) as reader:
        events = reader.history(case, after=after, unfinished=unfinished)
        for line in json_lines(events) if as_json else event_lines(events):
            print(line)
