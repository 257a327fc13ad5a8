"""The later tutorials start from the workflow that the first one builds. test_docs.py runs all three."""

from tests.support import ROOT
from tests.test_docs import blocks


def test_the_example_is_the_workflow_that_the_first_tutorial_builds():
    [built] = [body for language, body in blocks(ROOT / "docs" / "tutorials" / "live-case.md") if language == "yaml"]
    assert built == "# ev-hub.yaml\n" + (ROOT / "examples" / "ev-hub.yaml").read_text(encoding="utf-8")
