"""demo, init, validate, schema and graph, as a user runs them."""

import json
import subprocess
import sys
import xml.etree.ElementTree as ET
import zipfile

import jsonschema
import pytest
import yaml

import gatekit
from gatekit.report.diagrams import markup, model, svg
from gatekit.report.exports.json_schemas import json_schema
from tests.core.office import written
from tests.support import ROOT, SCENARIOS, WORKFLOWS, cli, workflow_from

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_the_demo_tells_both_stories_in_any_locale(tmp_path):
    done = cli("demo", cwd=tmp_path, env=ASCII_LOCALE)
    assert done.returncode == 0
    screen = " ".join(done.stdout.split())
    for words in ("blocked_by: [COND-0912-B]", "CONN-3380", "Careful run", "Careless run", "wrong_entity_evidence"):
        assert words in screen
    assert "\\u" not in screen


def test_init_writes_a_project_that_runs_and_never_overwrites(tmp_path):
    assert cli("init", "my project", cwd=tmp_path).returncode == 0
    folder = tmp_path / "my project"
    assert gatekit.run(gatekit.load_scenarios(folder), "reference").summary["passed"] == 2
    for path in folder.rglob("*.yaml"):
        assert (path.parent / path.read_text(encoding="utf-8").splitlines()[0].partition("$schema=")[2]).is_file()
    path.write_text("mine")
    again = cli("init", folder)
    assert (again.returncode, path.read_text()) == (2, "mine")


def test_validate_lists_every_problem_of_every_file_and_exits_2(tmp_path):
    (tmp_path / "a.yaml").write_text("gatekit: 1\nworkflow: é\nrolés: [x]\n", encoding="utf-16")
    (tmp_path / "b.yml").write_text("gatekit: 9\nworkflow: b\n")
    (tmp_path / "compose.yaml").write_text("services: {}\n")
    done = cli("validate", ".", "missing.yaml", "--json", cwd=tmp_path, env=ASCII_LOCALE)
    assert done.returncode == 2
    assert [line.split(" ")[0] for line in done.stderr.splitlines()] == ["a.yaml:3:", "b.yml:1:", "missing.yaml:"]
    assert json.loads(done.stdout)["problems"][0]["suggestion"] == "Did you mean 'roles'?"


def test_validate_is_not_satisfied_by_an_empty_folder(tmp_path):
    assert cli("validate", tmp_path).returncode == 2


@pytest.mark.parametrize(("name", "folder"), [("workflow", WORKFLOWS), ("scenario", SCENARIOS)])
def test_an_editor_with_the_schema_accepts_the_library_and_flags_a_misspelt_key(name, folder):
    validator = jsonschema.Draft202012Validator(json_schema(name))
    for path in folder.rglob("*.yaml"):
        data = json.loads(json.dumps(yaml.load(path.read_bytes(), yaml.CSafeLoader), default=str))
        validator.validate(data)
    assert not validator.is_valid(data | {"tittle": "x"})


def test_the_schema_gives_an_editor_help_text():
    parts = json_schema("workflow")["$defs"]
    assert "cancelled booking" in parts["WorkSpec"]["properties"]["except"]["description"]
    assert "kW" in parts["FactSpec"]["properties"]["unit"]["description"]


def test_a_trace_fits_its_schema():
    trial = gatekit.run(gatekit.load_scenarios(SCENARIOS / "conn-0912-one-of-two.yaml"), "foil:books-anyway").trials[0]
    jsonschema.validate(trial["trace"], json.loads(cli("schema", "trace").stdout))


def test_graph_draws_a_scenarios_ungated_route_in_red():
    assert "stroke:#cf222e" in cli("graph", SCENARIOS / "conn-0912-one-of-two.yaml").stdout
    assert "stroke:#cf222e" not in cli("graph", WORKFLOWS / "new-connection.yaml").stdout


def test_users_text_stays_text_in_every_format():
    title = '"]; <script>&x\\'
    workflow = workflow_from(written([{"any_of": ["a", "b"]}], conditions={"a": {"title": title}}))
    diagrams = [
        model.dependency_diagram(workflow),
        *(model.lifecycle_diagram(workflow, m) for m in workflow.lifecycles.values()),
    ]
    words = [element.text for element in ET.fromstring(svg.svg(diagrams)).iter("{http://www.w3.org/2000/svg}text")]
    assert {title, "any of", "halted", "gate closes"} <= set(words)
    assert '["#34;#93;#59; #60;script#62;#38;x#92;<br>a"]' in markup.mermaid(diagrams)
    assert r'label="\"]; <script>&amp;x\\\na"' in markup.dot(diagrams)


@pytest.mark.skipif((ROOT / "gatekit/library").exists(), reason="the package here is already a built one")
def test_the_wheel_carries_the_library_and_runs_the_demo_on_its_own(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("gatekit_approvals-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = set(wheel.namelist())
    library = [
        path.relative_to(ROOT).as_posix() for folder in (WORKFLOWS, SCENARIOS) for path in folder.rglob("*.yaml")
    ]
    assert {"gatekit/py.typed", *(f"gatekit/library/{name}" for name in library)} <= names
    assert cli("demo", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}).returncode == 0
