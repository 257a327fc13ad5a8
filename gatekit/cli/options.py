"""Options that several commands share, and errors that name an option."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.model.problems import Fault, LoadError, blaming

if TYPE_CHECKING:
    from gatekit.model.expressions import Actor
    from gatekit.model.workflow import Workflow

DEFAULT_DB = "gatekit.db"
Db = Annotated[str, typer.Option("--db", metavar="DB", help="A SQLite file, or a postgresql:// URL.")]
WorkflowFile = Annotated[Path, typer.Argument(metavar="WORKFLOW", help="The workflow's file.", readable=False)]
ActorName = Annotated[str, typer.Option("--actor", metavar="NAME", help="Who is calling. The journal records it.")]
Role = Annotated[str, typer.Option("--role", metavar="ROLE", help="One of the workflow's roles.")]


def need_name(actor: str) -> None:
    if not actor.strip():
        raise LoadError.of("--actor", "the name is blank", "Say who is calling.")


def named_actor(name: str, role: str) -> Actor:
    from gatekit.core.arguments import as_name
    from gatekit.model.expressions import Actor

    need_name(name)
    return Actor(as_name(name), as_name(role))


def check_role(role: str, workflow: Workflow) -> None:
    with blaming("--role"):
        if role not in workflow.roles:
            raise Fault.unknown("role", role, workflow.roles)
