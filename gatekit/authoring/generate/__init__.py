"""Twin scenarios from any workflow: one in order, and one with exactly one thing wrong."""

from gatekit.authoring.generate.files import write_suite
from gatekit.authoring.generate.suite import Suite

__all__ = ["Suite", "write_suite"]
