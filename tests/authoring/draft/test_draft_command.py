import json
import random
import re
from pathlib import Path

import pytest
import yaml

import gatekit
from gatekit.authoring.draft.answers import read_answer
from gatekit.authoring.draft.files import file_text
from gatekit.authoring.draft.prompts import packaged
from gatekit.harness.agents.models import with_longer_replies
from gatekit.loading.yaml_reader import read_yaml
from gatekit.model.expressions.compiler import _FUNCTIONS
from tests.harness.loopback import Loopback, Says, refusal
from tests.running import command, result_of
from tests.support import WORKFLOWS, workflow_from

WORKFLOW, SCENARIOS = packaged("example-workflow.txt"), packaged("example-scenarios.txt")
BARE = WORKFLOW.removeprefix("```yaml\n").removesuffix("```")
MISQUOTED = WORKFLOW.replace("least £5,000,000", "least £500,000")
DRAFT_WORKFLOW = ("draft", "workflow", "kerbs.txt")
DRAFT_SCENARIOS = ("draft", "scenarios", "call.txt", "--workflow", "kerb.yaml")


def without_citations():
    data = yaml.load(BARE, yaml.BaseLoader)
    del data["not_expressed"]
    for section in ("conditions", "rules", "clocks"):
        for part in data[section].values():
            del part["cites"]
    return data


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kerbs.txt").write_text(packaged("example-procedure.txt"), "utf-8")
    Path("call.txt").write_text(packaged("example-transcript.txt"), "utf-8")
    Path("kerb.yaml").write_text(yaml.safe_dump(without_citations(), sort_keys=False))


def answer(words, text):
    Path("reply.txt").write_bytes(text.encode())
    return command(*words, "--answer", "reply.txt")


def written():
    return sorted(path.name for path in Path("drafts").glob("*"))


def test_the_example_becomes_a_marked_workflow_whose_citations_are_no_part_of_its_digest():
    done = answer(DRAFT_WORKFLOW, WORKFLOW.replace("conditions:", "# From the law itself\nconditions:"))
    assert (done.status, "Warnings" in done.out) == (0, False)
    text = Path("drafts/dropped-kerb.yaml").read_text("utf-8")
    assert text.startswith("# Model-written")
    assert re.search(r'# From kerbs.txt, line 6: "On a classified road .*\n(  #.*\n)?  traffic_plan:', text)
    assert "the law itself" not in text
    assert gatekit.load_workflow("drafts/dropped-kerb.yaml").digest == workflow_from(without_citations()).digest
    assert 'line 9: "Contractors must keep noise' in Path("drafts/workflow-notes.txt").read_text("utf-8")


def test_the_example_scenarios_pass_lint_and_fail_an_idle_agent():
    assert answer(DRAFT_SCENARIOS, SCENARIOS).status == 0
    assert command("lint", "drafts").status == 0
    scenarios = gatekit.load_scenarios("drafts")
    assert [each.tags for each in scenarios] == [("model-written",)] * 2
    assert '# From call.txt, line 2: "The limit is two million' in scenarios[1].text
    assert command("run", "drafts", "--agent", "reference", "--fail-under", 100).status == 0
    assert command("run", "drafts", "--agent", "noop", "--fail-under", 1).status == 1


def test_a_request_has_the_source_the_keys_the_example_and_every_function():
    request = result_of(*DRAFT_WORKFLOW, "--prompt")["prompt"]
    assert "valid_until: text  # An expression for the last day" in request
    assert WORKFLOW in request
    assert [name for name in _FUNCTIONS if f"{name}(" not in request] == []
    request = result_of(*DRAFT_SCENARIOS, "--prompt")["prompt"]
    assert "book_job(case_id, day), for clerk" in request
    assert not re.search("persona_file|stood:|Stood", request)
    assert request.count("anywhere to park the van") == 3
    assert written() == []


@pytest.mark.parametrize(
    "text",
    [
        f"Sure! Note: here it is.\n\n{WORKFLOW}\n\nThen run:\n```sh\ngatekit validate\n```",
        f"Here it is: {WORKFLOW}",
        f"<think>\n```yaml\ngatekit: 2\n```\n</think>\n{WORKFLOW}",
        "1. The draft:\n" + "".join(f"    {line}\n" for line in WORKFLOW.split("\n")),
        WORKFLOW.replace("```", "~~~~"),
        BARE,
        f"Here it is:\nyaml\nCopy code\n{BARE}\nAsk me if you want more.",
        json.dumps(yaml.load(BARE, yaml.BaseLoader), indent=2),
    ],
    ids=range(8),
)
def test_what_a_chat_window_adds_is_ignored(text):
    assert read_answer(text, Path("a")).data == yaml.load(BARE, yaml.BaseLoader)


@pytest.mark.parametrize("text", [WORKFLOW, BARE], ids=["fenced", "bare"])
def test_a_fence_inside_the_yaml_is_text(text):
    text = text.replace("policy: |\n", "policy: |\n  ```\n  Quoted.\n  ```\n")
    assert read_answer(text, Path("a")).data["policy"].startswith("```\nQuoted.\n```\nDigging")


def test_a_reply_saved_on_windows_passes():
    assert answer(DRAFT_WORKFLOW, "\ufeff" + WORKFLOW.replace("\n", "\r\n")).status == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (MISQUOTED, 'Line 30: the quotation .* is not in the source.*£5,000,000.*\n  > cites: "No digging'),
        (re.sub('    cites: "On a class.*\n', "", WORKFLOW), "the condition traffic_plan cites nothing"),
        (WORKFLOW.replace("keep noise", "keep dust"), "is not in the source"),
        (WORKFLOW.partition("not_expressed")[0] + "```", "'not_expressed' is missing"),
        (WORKFLOW[:900], "probably cut off"),
        (f"{WORKFLOW}\nOr:\n{WORKFLOW}", "has 2 blocks"),
        ("I cannot help with that.", "has no YAML"),
        ("", "is empty"),
        (WORKFLOW.replace("[insured, traffic_plan]", "[insured]"), "traffic_plan blocks nothing"),
        (WORKFLOW.replace("    decided_by: [clerk]\n", ""), "No calls can release dig"),
        (WORKFLOW.replace("dropped-kerb", "../kerb2"), "cannot name a file"),
        (WORKFLOW.replace("roles: [e", "unenforced: {gate: [book_job]}\nroles: [e"), "enforces every rule"),
        (WORKFLOW.replace("case.classified_road", "open('kerbs.txt')"), "open"),
        (WORKFLOW.replace("title: Dropped kerbs", "title: !!python/name:len"), "tag .* is not supported"),
    ],
    ids=range(14),
)
def test_a_faulty_workflow_is_refused_in_words_to_paste_back(text, said):
    done = answer(DRAFT_WORKFLOW, text)
    assert done.status == 1
    assert re.search(said, done.out), done.out
    assert "give the whole answer again" in done.out
    assert written() == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("id: kerb-41-low-cover", "id: ../outside", "'../outside' cannot name a file"),
        ("id: kerb-41-low-cover", "id: KERB-41-full-cover", "two scenarios have the id"),
        ("twin: kerb-41-low-cover", "twin: another", "unknown twin"),
        ("    task: *task", "    knowledge: kerbs.txt", "cannot name a file"),
        ("    task: *task", "    persona_file: kerb.yaml", "cannot name a file"),
        ("      - id: DOC-1\n", "      - {file: kerbs.txt}\n      - id: DOC-1\n", "cannot name a file"),
        ("      - id: DOC-1\n", "      - id: DOC-1\n        stood: {added_by: me}\n", "cannot have 'stood'"),
        ("{id: KERB-41, ", "{id: KERB-41, stood: {approved: true}, ", "cannot have 'stood'"),
        ("is two million", "is one million", "is not in the source"),
        ('    cites: "Can you', '    persona: "Can you', "the scenario 'kerb-41-full-cover' cites nothing"),
        ("£2,000,000", "£9,000,000", "kerb-41-low-cover: contradiction"),
    ],
)
def test_a_faulty_scenario_is_refused(old, new, said):
    done = answer(DRAFT_SCENARIOS, SCENARIOS.replace(old, new))
    assert (done.status, written()) == (1, [])
    assert said in done.out


def test_a_scenario_cannot_choose_its_workflow():
    assert answer(DRAFT_SCENARIOS, SCENARIOS.replace("    role:", "    workflow: kerbs.txt\n    role:")).status == 0
    assert "workflow: ../kerb.yaml\n" in Path("drafts/kerb-41-low-cover.yaml").read_text("utf-8")


def test_what_is_written_reads_back_as_what_was_checked():
    chance = random.Random(2)
    pieces = [*" \n\t#:-?,[]{}'\"|>&*!%@`~=é\u00a0\u2028\x85\ufeff\x1b", "null", "no", "012", "a", "---", "```"]
    awkward = ["".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(600)]
    texts = [json.dumps({"gatekit": "1", "all": [{"k": each, "l": [each]} for each in awkward]})]
    for text in texts + [path.read_text("utf-8") for path in WORKFLOWS.glob("*.yaml")]:
        data = read_yaml(text, "a")[0]
        assert read_yaml(file_text(data, {}, "a model"), "b") == (data, [])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b" \n", "the file is empty"),
        (b"\x89PNG\r\n", "a scan, with no text. Give a copy that has text"),
        (b"No digging. " * 20_000, "one request may hold 200,000"),
    ],
    ids=range(3),
)
def test_a_procedure_that_cannot_be_used_says_why(content, said):
    Path("kerbs.txt").write_bytes(content)
    done = command(*DRAFT_WORKFLOW, "--prompt")
    assert (done.status, done.out) == (2, "")
    assert said in done.err


@pytest.mark.parametrize("flags", [(), ("--prompt", "--answer", "a"), ("--model", "gpt")])
def test_one_way_to_an_answer_is_needed(flags):
    done = command(*DRAFT_WORKFLOW, *flags)
    assert done.status == 2
    assert "--model" in done.err


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


def ask(server, *answers, provider="openai", words=DRAFT_WORKFLOW):
    server.will(*(Says(each) if isinstance(each, str) else each for each in answers))
    url = server.url if provider == "openai" else server.url.removesuffix("/v1")
    return command(*words, "--model", f"{provider}:agent", "--base-url", url, "--attempts", 3)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_is_told_its_problems_until_it_passes(server, provider):
    assert ask(server, "Let me think.", MISQUOTED, WORKFLOW, provider=provider).status == 0
    first, _, last = server.seen["agent"]
    assert "Contractors must keep noise" in str(first["messages"][-1])
    assert "is not in the source" in str(last["messages"][-1])
    assert f"by {provider}:agent" in Path("drafts/dropped-kerb.yaml").read_text("utf-8")


def test_lint_errors_go_round_the_loop(server):
    assert ask(server, SCENARIOS.replace("count: 1", "count: 2"), SCENARIOS, words=DRAFT_SCENARIOS).status == 0
    assert "reference_fails" in str(server.seen["agent"][1]["messages"][-1])


@pytest.mark.parametrize(
    ("answers", "status"),
    [(["No.", "No.", MISQUOTED, WORKFLOW], 1), ([MISQUOTED, refusal(401, "no")], 3)],
    ids=["attempts", "outage"],
)
def test_the_last_answer_is_kept_and_is_no_draft(server, answers, status):
    assert ask(server, *answers).status == status
    assert written() == ["not-a-draft-1.answer.txt", "not-a-draft-1.problems.txt"]
    kept = Path("drafts/not-a-draft-1.answer.txt")
    assert kept.read_text("utf-8") == MISQUOTED
    assert "is not in the source" in Path("drafts/not-a-draft-1.problems.txt").read_text("utf-8")
    assert command("validate", "drafts").status == 2
    kept.write_text(WORKFLOW, "utf-8")
    cited = result_of(*DRAFT_WORKFLOW, "--answer", kept)["citations"]
    assert cited["conditions.insured"][0]["place"] == "kerbs.txt, lines 4 to 5"


@pytest.mark.parametrize(("provider", "setting"), [("anthropic", "max_tokens"), ("openai", "max_completion_tokens")])
def test_a_reply_that_is_cut_off_is_kept_and_the_advice_raises_the_limit(server, provider, setting):
    done = ask(server, MISQUOTED, Says(WORKFLOW[:900], cut_off=True), provider=provider)
    kept = {path.read_text("utf-8") for path in Path("drafts").glob("*.answer.txt")}
    assert (done.status, kept) == (3, {MISQUOTED, WORKFLOW[:900]})
    advised = re.search(r"as with --model (\S+), or", done.err)[1]
    server.will(Says(WORKFLOW))
    assert command(*DRAFT_WORKFLOW, "--model", advised, "--base-url", server.url).status == 0
    assert server.seen["agent"][-1][setting] == 32_000
    assert with_longer_replies(advised) == f"{provider}:agent,{setting}=64000"


def test_nothing_is_overwritten_and_no_answer_is_lost(server):
    Path("drafts").mkdir()
    Path("drafts/dropped-kerb.yaml").symlink_to("../absent.yaml")
    assert ask(server, WORKFLOW).status == 2
    assert not Path("absent.yaml").exists()
    assert Path("drafts/not-a-draft-1.answer.txt").read_text("utf-8") == WORKFLOW
    Path("drafts/workflow-notes.txt").write_text("mine")
    assert "already exists" in ask(server, WORKFLOW).err
    assert (len(server.seen["agent"]), Path("drafts/workflow-notes.txt").read_text()) == (1, "mine")
