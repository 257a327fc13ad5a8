"""Workflows, lifecycles, requirements, values and expressions, as the engine uses them. No I/O."""
