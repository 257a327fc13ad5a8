"""Is each scenario fair? Answered by playing it, with no model."""

from gatekit.authoring.lint.findings import Finding
from gatekit.authoring.lint.suite import lint

__all__ = ["Finding", "lint"]
