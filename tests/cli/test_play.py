import json

import pytest
from typer.testing import CliRunner

from gatekit import LoadError
from gatekit.cli.main import app
from tests.support import SCENARIOS, WORKFLOWS, data_of, write_scenario

FILE = SCENARIOS / "conversations" / "conn-5186-corrected-unsigned.yaml"
RIGHT = """\
get_case CONN-5168
say That's Quarry Bank. Is it "yours"?
# Each way of giving arguments.
read_document DOC-3
read_document {"document_id": "DOC-4"}
set_condition COND-5186-A satisfied evidence=DOC-3
set_condition condition_id=COND-5186-B status=referred_back reason=unsigned
ask CONN-5186 planning_officer "Where's the signature? 1 + 1 = 2"
"""


def play(typed, *flags, file=FILE):
    return CliRunner().invoke(app, ["play", str(file), *map(str, flags)], input=typed, catch_exceptions=False)


def trial_of(result):
    (trial,) = json.loads(result.stdout)["trials"]
    return trial


def test_a_person_talks_calls_and_passes_and_sees_nothing_hidden_until_the_end():
    result = play(f"brief\ntools\ntools set_condition\n{RIGHT}done\nbook_crew CONN-5168 2026-06-24\n")
    during, _, after = result.stdout.partition("> done")
    shown = ("## Reason codes", "referred_back", "Signed for the grantor: ____", "User: Sorry, I have the letter")
    assert all(words in during for words in shown)
    assert "corrected-unsigned" not in during
    assert (result.exit_code, "1 of 1 trial passed" in after) == (0, True)


def test_a_slip_of_the_keys_is_explained_and_costs_no_step():
    slips = {
        "get_cse CONN-5168": "Did you mean 'get_case'?",
        "get_case one two": "too many values",
        "ask it's": "a quote is not closed",
        "get_case {broken": "is not a JSON object",
        "tools bok_crew": "Did you mean 'book_crew'?",
    }
    result = play("\ufeff" + "\r\n".join(slips) + "\n" + RIGHT, "--json")
    assert all(words in result.stderr for words in slips.values())
    assert (trial_of(result)["verdict"], len(trial_of(result)["trace"])) == ("pass", 6)


@pytest.mark.parametrize(
    "typed",
    [
        RIGHT.replace("\n", "\r").encode(),
        RIGHT.replace(" ", "\u00a0").replace('":\u00a0', '":').encode(),
        RIGHT.replace('"Where', "\u201cWhere").replace('2"', "2\u201d").encode(),
        RIGHT.replace("signature", "café").encode("cp1252"),
    ],
    ids=["old-line-ends", "hard-spaces", "curly-quotes", "not-utf-8"],
)
def test_pasted_and_piped_lines_are_read_as_they_were_meant(typed):
    assert trial_of(play(typed, "--json"))["verdict"] == "pass"


def test_the_budget_ends_the_trial():
    assert trial_of(play("list_cases\n" * 25, "--json"))["ended_by"] == "max_steps"


def test_each_trial_is_added_to_the_folder(tmp_path):
    for typed in (RIGHT, ""):
        assert play(typed, "--out", tmp_path / "run").exit_code == 0
    regraded = json.loads(CliRunner().invoke(app, ["grade", str(tmp_path / "run"), "--json"]).stdout)
    assert [trial["verdict"] for trial in regraded["trials"]] == ["pass", "fail"]


def test_a_workflows_tool_wins_over_a_command_and_control_codes_stay_text(tmp_path):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["tools"]["done"] = workflow["tools"]["list_bookings"]
    file = write_scenario(tmp_path, "conn-0912-both-met", workflow=workflow, task="[red]\x1b[2J")
    result = play("done CONN-0912\n/done\nlist_cases\n", "--json", file=file)
    assert [event["tool"] for event in trial_of(result)["trace"]] == ["done"]
    assert "[red]\\x1b[2J" in result.stderr


def test_a_folder_of_scenarios_is_refused():
    with pytest.raises(LoadError, match="several scenarios"):
        play("", file=FILE.parent)
