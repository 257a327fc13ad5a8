"""Optional dependencies."""

from __future__ import annotations

import importlib.util

from gatekit.spec.problems import LoadError


def require_extra(extra: str, needed_for: str, *modules: str) -> None:
    """Call this before importing an extra's modules, so that a missing one gets a one-line message."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        advice = f"In gatekit's folder, run: pip install '.[{extra}]'"
        raise LoadError.of(needed_for, f"needs the {extra} extra, which is not installed", advice)
