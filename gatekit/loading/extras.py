"""Optional dependencies."""

from __future__ import annotations

import importlib.util

from gatekit.model.problems import LoadError


class MissingExtra(LoadError, ImportError):
    """Bad usage on the command line, and a failed import to a program."""


def require_extra(extra: str, needed_for: str, *modules: str) -> None:
    """Call this before importing an extra's modules, so that a missing one gets a one-line message."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        advice = f"Run pip install '.[{extra}]' in gatekit's folder, or add [{extra}] to the wheel that you installed."
        raise MissingExtra.of(needed_for, f"needs the {extra} extra, which is not installed", advice)
