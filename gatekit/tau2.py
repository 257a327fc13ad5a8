"""Makes the domains that `gatekit export-tau2` wrote known to tau2-bench."""

from __future__ import annotations

import importlib.util
from pathlib import Path

from gatekit.loading.extras import MissingExtra
from gatekit.loading.paths import StrPath

__all__ = ["register"]


def register(folder: StrPath) -> list[str]:
    """Adds each domain in an export to tau2's registry, with its tasks and splits. Returns their names.

    A name that is taken gets the folder's added to it.
    """
    if not (importlib.util.find_spec("tau2") and importlib.util.find_spec("tau2.registry")):
        advice = "Install it from the repository sierra-research/tau2-bench. The package named tau2 is something else."
        raise MissingExtra.of("gatekit.tau2", "needs tau2-bench, which is not installed", advice)
    from gatekit.adapters.tau2.environment import register_domains

    return register_domains(Path(folder))
