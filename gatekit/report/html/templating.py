"""The Jinja set-up that the report and the board share. Each keeps its files in a `templates` folder beside it."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable
from importlib import resources

import jinja2

from gatekit.model.problems import counted, listed


def asset(package: str, name: str) -> str:
    return (resources.files(package) / "templates" / name).read_text(encoding="utf-8")


def policy_hash(text: str) -> str:
    """The hash by which a content security policy allows an inline script or style sheet."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def environment(package: str, finalize: Callable[[object], object] | None = None) -> jinja2.Environment:
    """A package's templates. Every value is escaped, and a name that was not given is an error."""
    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: asset(package, name)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(counted=counted, listed=listed)
    return made
