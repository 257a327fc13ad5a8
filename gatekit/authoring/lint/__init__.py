"""Is each scenario fair? Answered by playing it, with no model."""

from gatekit.authoring.lint.findings import LintFinding
from gatekit.authoring.lint.suite import lint

__all__ = ["LintFinding", "lint"]
