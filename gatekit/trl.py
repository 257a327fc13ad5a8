"""Scenarios for TRL's `GRPOTrainer`."""

from gatekit.adapters.trl import ScenarioTasks

__all__ = ["ScenarioTasks"]
