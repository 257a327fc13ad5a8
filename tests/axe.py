"""axe-core's accessibility checks. `make test` installs it beside the Python packages, if there is an npm."""

import os
import sys
from pathlib import Path

import pytest

_SOURCE = Path(sys.prefix, "axe", "node_modules", "axe-core", "axe.min.js")
# Its defaults leave out WCAG 2.2's size of a target.
_RUN = "axe.run({resultTypes: ['violations'], rules: {'target-size': {enabled: true}}})"


def violations(page):
    """A line for each element of a Playwright page that breaks a rule. The page's context must allow script."""
    if not _SOURCE.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is not installed")
    page.evaluate(_SOURCE.read_text(encoding="utf-8"))
    return [
        f"{rule['id']}: {node['html'][:200]}: {' '.join(node['failureSummary'].split())}"
        for rule in page.evaluate(_RUN)["violations"]
        for node in rule["nodes"]
    ]
