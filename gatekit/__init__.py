"""A declarative state-machine workflow engine for conditional approvals.

The names in `__all__` are the public API. Everything else may change between releases.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gatekit.harness.loading import load_scenarios
    from gatekit.harness.runs.runner import run
    from gatekit.harness.trial import Episode, Outage
    from gatekit.live.engine import Engine
    from gatekit.live.storage.database import StoreError
    from gatekit.loading.paths import load_workflow
    from gatekit.model.problems import LoadError

__version__ = "0.2.0"
__all__ = ["Engine", "Episode", "LoadError", "Outage", "StoreError", "load_scenarios", "load_workflow", "run"]

# Imported on first use, so that `gatekit --help` stays quick.
_MODULES = {
    "Engine": "live.engine",
    "Episode": "harness.trial",
    "LoadError": "model.problems",
    "Outage": "harness.trial",
    "StoreError": "live.storage.database",
    "load_scenarios": "harness.loading",
    "load_workflow": "loading.paths",
    "run": "harness.runs.runner",
}


if not TYPE_CHECKING:  # Hidden from type checkers, or they would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'gatekit' has no attribute {name!r}")
        return getattr(importlib.import_module(f"gatekit.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
