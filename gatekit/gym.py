"""Scenarios as a Gymnasium environment. Importing this registers `gatekit/Scenarios-v0`."""

from gatekit.loading.extras import require_extra

require_extra("gym", "gatekit.gym", "gymnasium")

import gymnasium  # noqa: E402

from gatekit.harness.environment import ScenarioEnv  # noqa: E402

__all__ = ["ScenarioEnv"]

gymnasium.register("gatekit/Scenarios-v0", entry_point="gatekit.gym:ScenarioEnv")
