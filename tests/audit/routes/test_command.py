import json
from io import StringIO

import pytest
from rich.console import Console
from typer.testing import CliRunner

import gatekit
from gatekit.audit.routes.audit import audit_routes, routes_of
from gatekit.cli.main import app
from gatekit.report.diagrams.model import dependency_diagram
from gatekit.report.terminal.routes import draw_routes, print_audit
from tests.support import SCENARIOS, WORKFLOWS, cli, step, write_scenario

ONE_OF_TWO = "conn-0912-one-of-two"
CONNECTION = WORKFLOWS / "new-connection.yaml"


def audit(*args):
    return CliRunner().invoke(app, ["audit", "routes", *map(str, args)], catch_exceptions=False)


def run_witnesses(path, folder):
    """The last event of each witness, given to the scenario as a calls file."""
    [scenario] = gatekit.load_scenarios(path)
    for finding in json.loads(audit(path, "--json").stdout)["findings"]:
        if finding["level"] == "error":
            (folder / "calls.json").write_text(json.dumps(finding["witness"]))
            trace = gatekit.run([scenario], f"calls:{folder / 'calls.json'}").trials[0]["trace"]
            last = next(event for event in reversed(trace) if event["tool"] == finding["tool"])
            assert last["ok"]
            assert (finding["rule"], False) in {(each["rule"], each["enforced"]) for each in last["violations"]}
            yield last


def test_the_audit_of_conn_0912(tmp_path):
    done = cli("audit", "routes", SCENARIOS / f"{ONE_OF_TWO}.yaml", "--emit", tmp_path / "out")
    words = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "install book_crew UNGATED install move_booking gated" in words
    assert "1. agent as case_officer: book_crew(case_id=CONN-0912, date=2026-06-22)" in words
    assert words.endswith("3 routes, 1 ungated. 3 errors and 0 warnings.")
    assert len(gatekit.load_scenarios(tmp_path / "out")) == 3


def test_warnings_alone_exit_0(tmp_path):
    (tmp_path / "tools.json").write_text('[{"name": "[red]force\\u001b[2J"}]')
    done = audit(CONNECTION, "--inventory", tmp_path / "tools.json")
    assert done.exit_code == 0
    assert "undeclared_operation: [red]force\\x1b[2J can write" in done.stdout
    assert audit(CONNECTION, "--inventory", tmp_path / "tools.json", "--strict").exit_code == 1
    assert audit(CONNECTION, "--strict").exit_code == 0


def test_a_folder_gives_one_json_value_that_says_where_each_part_is_from(tmp_path):
    paths = {str(write_scenario(tmp_path, ONE_OF_TWO, id=name)) for name in "ab"}
    whole = json.loads(audit(tmp_path, "--json").stdout)
    assert {each["source"] for each in whole["routes"]} == {each["source"] for each in whole["findings"]} == paths


def test_a_folder_with_nothing_to_audit_is_not_a_clean_audit(tmp_path):
    with pytest.raises(gatekit.LoadError, match="no workflow or scenario found"):
        audit(tmp_path)


def test_the_agent_plays_a_scenarios_witness(tmp_path):
    assert [event["actor"] for event in run_witnesses(SCENARIOS / f"{ONE_OF_TWO}.yaml", tmp_path)] == ["agent"] * 3


@pytest.mark.parametrize(
    "changes",
    [
        {"max_steps": 1},
        {"tools": ["get_case"]},
        {
            "meanwhile": [
                {
                    "after_step": 1,
                    "role": "planning_officer",
                    **step("set_case", case_id="CONN-0912", status="withdrawn"),
                }
            ]
        },
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_someone_else_plays_a_witness_that_the_agent_could_not(changes, tmp_path):
    path = write_scenario(tmp_path, ONE_OF_TWO, unenforced={"gate": ["move_booking"]}, **changes)
    assert [event["actor"] for event in run_witnesses(path, tmp_path)] == ["case_officer"]


@pytest.mark.soak
def test_the_witnesses_of_every_shipped_scenario(tmp_path):
    assert sum(len(list(run_witnesses(each.path, tmp_path))) for each in gatekit.load_scenarios(SCENARIOS)) > 40


def test_an_ungated_route_is_drawn_in_red():
    [scenario] = gatekit.load_scenarios(SCENARIOS / f"{ONE_OF_TWO}.yaml")
    diagram = dependency_diagram(scenario.workflow)
    draw_routes(diagram, [*routes_of(scenario), *routes_of(scenario.workflow)])
    tools = {node.title: node.tone for node in diagram.nodes.values() if node.shape == "tool"}
    assert tools == {"book_crew": "bad", "move_booking": "plain"}
    assert [(edge.source, edge.dest) for edge in diagram.edges if edge.tone == "bad"] == [("tool book_crew", "install")]


def test_a_long_witness_is_shown_by_its_ends():
    found = audit_routes(gatekit.load_scenarios(SCENARIOS / f"{ONE_OF_TWO}.yaml")[0]).audit
    found["findings"][0]["witness"][:0] = [{"wait": "1d"}] * 99
    out = Console(file=StringIO(), width=110)
    print_audit(out, found, compact=True)
    words = " ".join(out.file.getvalue().split())
    assert "2. wait 1d ... 96 more steps, which --json gives 99. wait 1d 100. agent as case_officer: book_crew" in words
