"""Scenarios as an Inspect AI task. Inspect imports this through its entry point, to find `gatekit/scenarios`."""

from gatekit.loading.extras import require_extra

require_extra("inspect", "gatekit.inspect", "inspect_ai")

from gatekit.adapters.inspect.solvers import baseline, converse  # noqa: E402
from gatekit.adapters.inspect.task import scenarios  # noqa: E402
from gatekit.adapters.inspect.tools import trial_tools  # noqa: E402

__all__ = ["baseline", "converse", "scenarios", "trial_tools"]
