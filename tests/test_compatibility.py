"""The first promise: a program written against a release keeps working. See docs/reference/compatibility.md."""

import subprocess
import sys

import pytest

import gatekit
from gatekit.loading.extras import require_extra
from tests import surface
from tests.support import ROOT


@pytest.fixture(scope="module")
def facts():
    return surface.facts()


def test_nothing_public_has_gone(facts):
    assert sorted(surface.recorded() - facts) == []


def test_nothing_has_become_public_by_accident(facts):
    assert sorted(facts - surface.recorded()) == [], "If it is meant, run: python -m tests.surface"


@pytest.mark.parametrize("name", sorted(surface.commands()))
def test_each_commands_help_has_an_example(name):
    assert f"gatekit {name}" in surface.help_of(name).partition("Example")[2]


def imported_by(*words):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from gatekit.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=ROOT, capture_output=True, text=True, check=True)
    return {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}


EXTRAS = {"anthropic", "dask", "fastapi", "gymnasium", "mcp", "openai", "openpyxl", "psycopg", "uvicorn"}
SLOW = {"docx", "jinja2", "networkx", "lxml", "pypdfium2", *EXTRAS}


def test_help_and_validate_import_nothing_that_they_do_not_need():
    assert imported_by("--help") & {"pydantic", "rich", "transitions", "yaml", *SLOW} == set()
    files = ("scenarios/conn-0912-one-of-two.yaml", *ROOT.glob("workflows/*.yaml"))
    assert imported_by("validate", *files) & SLOW == set()


def test_the_demo_needs_no_extra(tmp_path):
    assert imported_by("demo", "--report", str(tmp_path / "demo.html")) & EXTRAS == set()


def test_a_missing_extra_is_both_bad_usage_and_a_failed_import():
    with pytest.raises(ImportError, match=r"pip install '\.\[gym\]'") as raised:
        require_extra("gym", "gatekit.gym", "no_such_module")
    assert isinstance(raised.value, gatekit.LoadError)
