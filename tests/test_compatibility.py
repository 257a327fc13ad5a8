"""The first promise: a program written against a release keeps working. See docs/reference/compatibility.md."""

import importlib.util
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


def modules_of(*words):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from gatekit.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    assert "Traceback" not in done.stderr
    return set(done.stdout.splitlines()[-1].split())


def imported_by(*words):
    return {name.partition(".")[0] for name in modules_of(*words)}


EXTRAS = {"anthropic", "dask", "fastapi", "gymnasium", "mcp", "openai", "openpyxl", "psycopg", "uvicorn"}
SLOW = {"docx", "jinja2", "networkx", "lxml", "pypdfium2", *EXTRAS}


def test_help_and_validate_import_nothing_that_they_do_not_need():
    assert imported_by("--help") & {"pydantic", "rich", "transitions", "yaml", *SLOW} == set()
    files = ("scenarios/conn-0912-one-of-two.yaml", *ROOT.glob("workflows/*.yaml"))
    assert imported_by("validate", *files) & SLOW == set()


NOT_FOR_A_WORKFLOW = (
    *("cli.live", "cli.run", "cli.serve", "core", "live", "report", "grading", "audit.routes.state"),
    *("evidence.finder", "evidence.readers", "evidence.files", "evidence.first_release"),
    *("loading.scenario_schema", "loading.settings_schema", "loading.compile.scenario", "model.scenario"),
)


def test_validating_a_workflow_imports_neither_the_engine_nor_what_scenarios_need():
    unwanted = {f"gatekit.{name}" for name in NOT_FOR_A_WORKFLOW}
    assert [name for name in unwanted if importlib.util.find_spec(name) is None] == []
    modules = modules_of("validate", "workflows/new-connection.yaml")
    assert "gatekit.loading.workflow_schema" in modules
    assert modules & {"rich", *unwanted, *SLOW} == set()


def test_auditing_a_large_log_imports_pyarrow_without_numpy(tmp_path):
    pytest.importorskip("pyarrow")
    row = f"CONN-1,Crew on site,2026-03-02 09:14,{'x' * 900}\n"
    (log := tmp_path / "log.csv").write_text(
        "Case ID,Activity,Timestamp,Note\n" + row + row.replace("Crew", "Nobody") * 9_000
    )
    modules = modules_of("audit", "log", "examples/connection-log.yaml", log, "--json")
    assert "pyarrow" in modules
    assert modules & {"numpy", "gatekit.core", "gatekit.loading.scenario_schema"} == set()


def test_the_demo_needs_no_extra(tmp_path):
    assert imported_by("demo", "--report", str(tmp_path / "demo.html")) & EXTRAS == set()


def test_a_missing_extra_is_both_bad_usage_and_a_failed_import():
    with pytest.raises(ImportError, match=r"pip install '\.\[gym\]'") as raised:
        require_extra("gym", "gatekit.gym", "no_such_module")
    assert isinstance(raised.value, gatekit.LoadError)
