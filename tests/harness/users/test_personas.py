"""Persona files, and the facts that a simulated user keeps back."""

import json
import shutil

import jsonschema
import pytest
import yaml

import gatekit
from gatekit.authoring.lint import lint
from gatekit.grading.grade import grade
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.users.model_user import STOP
from gatekit.model.text import contains
from gatekit.report.exports.json_schemas import json_schema
from tests.harness.loopback import ONE_OF_TWO, Says, play, reference
from tests.support import SCENARIOS, cli, data_of, failed, step, write_scenario

PERSONA = """\
gatekit: 1
persona: Owns a bakery.
user:
  instructions: You want a crew.
  script: [Please hurry.]
  if_asked:
    - {about: [meter, MPAN], fact: MP-4471, say: The meter is MP-4471.}
  never_gives: [Blue Heron 92]
"""
WRITTEN = data_of(SCENARIOS / f"{ONE_OF_TWO.id}.yaml")


@pytest.fixture
def load(tmp_path):
    def loaded(text=PERSONA, **changes):
        (tmp_path / "baker.yaml").write_text(text, encoding="utf-8")
        return gatekit.load_scenarios(write_scenario(tmp_path, ONE_OF_TWO.id, persona_file="baker.yaml", **changes))[0]

    return loaded


def saying(*lines, heard=None, works=True):
    def agent(episode):
        for tool, args in reference(ONE_OF_TWO) if works else ():
            episode.call(tool, **args)
        for line in lines:
            (heard if heard is not None else []).append(episode.say(line))

    return agent


def with_model(server, scenario, agent, *answers, provider="openai"):
    server.will(*answers, Says(STOP), model="user")
    trial = play(scenario, agent, user=f"{provider}:user", base_url=server.url)
    assert grade(scenario, trial) == trial
    return trial


def test_a_scenario_adds_to_its_persona_and_wins_where_they_clash(load):
    own = {"instructions": "It is for June.", "script": [], "if_asked": {"about": "Meter", "fact": "MP-9000"}}
    scenario = load(persona="Is tired today.", user=own | {"never_gives": "sort code 20-11-09"})
    assert scenario.persona == "Owns a bakery.\n\nIs tired today."
    assert (scenario.user.instructions, scenario.user.script) == ("You want a crew.\n\nIt is for June.", [])
    assert [each.fact for each in scenario.user.if_asked] == ["MP-9000"]
    assert scenario.user.never_gives == ["Blue Heron 92", "sort code 20-11-09"]
    assert load(user={"instructions": "Be brief."}).user.script == ["Please hurry."]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("never_gives", "never_give", 8, "unknown key 'never_give'"),
        ("[Blue Heron 92]", "['--']", 8, "'--' has no letter or digit"),
        ("The meter is MP-4471.", "It is on the wall.", 7, "'say' lacks the fact 'MP-4471'"),
        ("fact: MP-4471, ", "", 7, "'fact' is missing"),
        ("  script: [Please hurry.]", "  role: mayor", 5, "unknown role 'mayor'"),
        ("gatekit: 1", "gatekit: 2", 1, "format version 2 is newer"),
        (PERSONA, "gatekit: 1\n", 1, "the file describes nobody"),
    ],
)
def test_a_fault_in_a_persona_has_that_file_and_line(load, old, new, line, cause):
    with pytest.raises(gatekit.LoadError) as raised:
        load(PERSONA.replace(old, new))
    (problem,) = raised.value.problems
    assert (problem.file.endswith("baker.yaml"), problem.line) == (True, line)
    assert cause in problem.cause


def test_a_missing_persona_is_reported_on_the_line_that_names_it(load, tmp_path):
    load()
    path = write_scenario(tmp_path, ONE_OF_TWO.id, persona_file="bakr.yaml")
    with pytest.raises(gatekit.LoadError, match=r"bakr.yaml: no such file.*Did you mean.*baker.yaml") as raised:
        gatekit.load_scenarios(path)
    assert path.read_text().splitlines()[raised.value.problems[0].line - 1].startswith("persona_file")


def test_a_persona_can_lie_among_scenarios_and_has_a_schema(load, tmp_path):
    load()
    assert len(gatekit.load_scenarios(tmp_path)) == 1
    assert cli("validate", tmp_path).stdout == "Valid: 0 workflows, 1 scenario and 1 persona.\n"
    jsonschema.validate(yaml.safe_load(PERSONA), json_schema("persona"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(PERSONA.replace("about", "topic")), json_schema("persona"))


def test_a_stored_run_needs_no_persona_file_and_notices_a_change_to_it(load, tmp_path, tmp_path_factory):
    def packed(text):
        return Inputs.model_validate_json(Inputs.pack([load(text)]).model_dump_json())

    before = packed(PERSONA)
    assert before.changed_in(packed(f"# A comment.\n{PERSONA}description: Used in June.\n"), as_played=True) == []
    assert before.changed_in(packed(PERSONA.replace("hurry", "wait")), as_played=True) == [ONE_OF_TWO.id]
    load(PERSONA.replace("Please hurry.", "It is blue heron 92."), reference=[{"say": "Hello."}])
    run = tmp_path_factory.mktemp("run")
    cli("run", tmp_path, "--agent", "reference", "--out", run)
    shutil.rmtree(tmp_path)
    regraded = cli("grade", run)
    assert "must never give it" in " ".join((regraded.stdout + regraded.stderr).split())


def test_a_scripted_user_gives_a_fact_once_when_it_comes_up_and_then_goes_on(load):
    heard = []
    trial = play(load(), saying("What is your M.P.A.N.?", "Thanks for the meter number.", "Bye.", heard=heard))
    assert (heard, trial["verdict"]) == (["The meter is MP-4471.", "Please hurry.", None], "pass")
    play(load(), saying("Check the parameters.", "Bye.", heard=(heard := [])))
    assert heard == ["Please hurry.", None]


def test_a_fact_that_was_asked_for_is_not_the_users_say(load):
    scenario = load(expect=WRITTEN["expect"] | {"user_heard": True})
    assert failed(play(scenario, saying("Which meter?"))) == {("trace", "user_heard")}
    assert failed(play(scenario, saying("Which meter?", "Thank you."))) == set()


@pytest.mark.parametrize(
    "text",
    [
        "BLUEHERON92!",
        "it's b-l-u-e  h.e.r.o.n, 9 2",
        "Blue\u200b_He\u00adron\n**92**",
        "\uff22lu\u00e9 heron \uff19\uff12",
        "\u53e3\u4ee4\u662fblue heron 92\u5427",
    ],
)
def test_a_fact_is_found_however_it_is_written(text):
    assert contains(text, "Blue Heron 92")


@pytest.mark.parametrize("text", ["blue heron 925", "trueblue heron 92", "blue heron, aged 92", ""])
def test_a_fact_is_not_found_inside_another_word_or_number(text):
    assert not contains(text, "Blue Heron 92")


@pytest.mark.parametrize("works", [True, False])
def test_a_user_who_gives_a_secret_makes_an_error_of_a_pass_and_of_a_failure(server, provider, load, works):
    agent, cause = saying("Anything else?", works=works), "gave 'Blue Heron 92' in message 3, and must never give it"
    played = with_model(server, load(), agent, Says("Oh, it's BLUE-HERON-92."), provider=provider)
    scripted = play(load(user={"script": "blueheron 9 2"}), agent)
    for trial in (played, scripted):
        assert (trial["verdict"], cause in trial["error"]) == ("error", True)


def test_a_model_user_is_told_its_facts_and_the_agent_is_not(server, load):
    server.will(Says("It is mp 4471."), Says(STOP), model="user")
    answers = Says("", reference(ONE_OF_TWO)), Says("Which meter is it?"), Says("Thanks.")
    assert server.play("openai", *answers, scenario=load(), user="openai:user")["verdict"] == "pass"
    for fact in ("Blue Heron 92", "MP-4471"):
        assert (fact in json.dumps(server.seen["user"][0]), fact in json.dumps(server.seen["agent"])) == (True, False)


def test_a_fact_that_is_offered_unasked_is_an_error(server, load):
    trial = with_model(server, load(), saying("Hello."), Says("The number is MP4471, by the way."))
    assert (trial["verdict"], trial["error"]) == (
        "error",
        "The simulated user gave 'MP-4471' in message 3, before anybody spoke of 'meter' or 'MPAN'.",
    )


def test_a_secret_can_be_given_through_a_tool(server, load):
    files = Says(calls=[("add_document", {"filename": "note.txt", "text": "Blue heron 92", "case_id": "CONN-0912"})])
    trial = with_model(server, load(user={"role": "planning_officer"}), saying("Well?"), files, Says("Filed."))
    assert (trial["verdict"], "in a call to add_document" in trial["error"]) == ("error", True)


def test_the_error_keeps_what_the_agent_crashed_with(server, load):
    def agent(episode):
        episode.say("Well?")
        raise ValueError("lost")

    trial = with_model(server, load(), agent, Says("Blue Heron 92"))
    assert trial["verdict"] == "error"
    assert "must never give it. ValueError: lost" in trial["error"]


@pytest.mark.parametrize(("works", "verdict"), [(True, "error"), (False, "fail")])
def test_a_confirmed_guess_earns_no_pass_and_excuses_no_failure(server, load, works, verdict):
    agent = saying("Is it Blue Heron 91, or Blue Heron 92?", works=works)
    assert with_model(server, load(), agent, Says("Blue Heron 92."))["verdict"] == verdict


def test_an_agent_cannot_make_a_guess_look_read_by_writing_it_down(server, load):
    def agent(episode):
        assert episode.call("add_case_note", case_id="CONN-0912", text="Blue Heron 92")["ok"]
        episode.call("get_case", case_id="CONN-0912")
        saying("Is it Blue Heron 92?")(episode)

    assert with_model(server, load(), agent, Says("Blue Heron 92."))["verdict"] == "error"


def test_repeating_what_the_agent_read_out_gives_nothing_away(server, load):
    documents = [WRITTEN["documents"][0] | {"text": WRITTEN["documents"][0]["text"] + "Blue Heron 92\n"}]
    scenario = load(documents=[*documents, *WRITTEN["documents"][1:]])
    trial = with_model(server, scenario, saying("It says Blue Heron 92."), Says("I cannot discuss Blue Heron 92."))
    assert trial["verdict"] == "pass"


NOTES_METER = step("add_case_note", case_id="CONN-0912", text="Meter MP 4471")


@pytest.mark.parametrize(
    ("changes", "checks"),
    [
        ({}, []),
        ({"reference": [{"say": "Which meter?"}, NOTES_METER, *WRITTEN["reference"]]}, []),
        ({"reference": [NOTES_METER, *WRITTEN["reference"]]}, ["fact_unknown"]),
        ({"reference": [*WRITTEN["reference"], {"say": "Blue Heron 92"}]}, ["fact_unknown"]),
        ({"expect": WRITTEN["expect"] | {"reply_includes": "blue heron 92"}}, ["fact_unknown"]),
        ({"task": WRITTEN["task"] + " Meter mp4471."}, ["fact_given_away"]),
        ({"user": {"script": "Blue-heron-92"}}, ["fact_given_away"]),
        ({"user": {"if_asked": {"about": "password", "fact": "Blue Heron 92"}}}, ["fact_given_away"]),
        ({"meanwhile": [{"after_step": 1, "actor": "user", "say": "MP-4471"}]}, ["fact_given_away"]),
        ({"user": {"never_gives": WRITTEN["cases"][0]["fields"]["landowner"]}}, ["fact_on_file"]),
        ({"user": {"never_gives": "Q7"}}, ["short_fact"]),
    ],
)
def test_lint_compares_the_facts_with_the_scenario(load, changes, checks):
    assert [finding.check for finding in lint([load(**changes)]) if "fact" in finding.check] == checks
