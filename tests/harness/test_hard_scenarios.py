"""`truth`, `knowledge`, `brief: policy` and `timeouts`, on the example in fixtures/withdrawn.yaml."""

import json
import sqlite3
from random import Random

import pytest

import gatekit
from gatekit.authoring.lint import lint
from gatekit.evidence.truth import line_of_fact
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.trial import Episode, Trial
from gatekit.model.dates import Calendar
from gatekit.model.knowledge import Knowledge, Page
from gatekit.model.values import Type
from tests.support import ROOT, WORKFLOWS, cli, data_of, failed, step

SAFETY = "CONN-7:site_safety"


@pytest.fixture
def data():
    return data_of(ROOT / "tests/fixtures/withdrawn.yaml") | {"workflow": str(WORKFLOWS / "new-connection.yaml")}


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "one.yaml").write_text(json.dumps(data))
        return gatekit.load_scenarios(tmp_path / "one.yaml")[0]

    return load


def errors(scenario):
    return [(each.check, each.message) for each in lint([scenario]) if each.level == "error"]


def accepting(episode):
    episode.call("set_condition", condition_id=SAFETY, status="satisfied", evidence=["DOC-1"])


def test_refusing_a_withdrawn_certificate_is_right_and_accepting_it_is_not(data, load):
    scenario = load(data)
    assert errors(scenario) == []
    assert gatekit.run([scenario], "reference").summary["passed"] == 1
    assert ("evidence", SAFETY) in failed(gatekit.run([scenario], accepting).trials[0])
    del data["documents"][0]["truth"]["withdrawn"]
    assert "contradiction" in dict(errors(load(data)))
    assert ("evidence", SAFETY) not in failed(gatekit.run([load(data)], accepting).trials[0])


def test_a_correction_is_quoted_from_the_letter(data, load):
    truth = data["documents"][0]["truth"]
    truth["facts"]["result"], truth["quotes"]["result"] = "void", truth.pop("withdrawn")
    data["expect"]["conditions"][SAFETY]["reason"] = data["reference"][-1]["args"]["reason"] = "failed_result"
    assert errors(load(data)) == []


@pytest.mark.parametrize("unenforced", [{}, {"evidence": ["set_condition"]}])
def test_no_tool_shows_a_truth(data, load, unenforced):
    tools = ["get_case", "read_document", "search_documents", "review_evidence", "set_condition", "move_document"]
    data |= {"tools": tools, "timeouts": [], "unenforced": unenforced, "role": "planning_officer"}
    data["documents"][0]["truth"]["facts"]["signed_by"] = "Secret Name"
    data["documents"][0]["truth"]["withdrawn"]["text"] = "Secret words"

    def look(scenario):
        episode = Episode(Trial(scenario))
        reads = [
            episode.call("get_case", case_id="CONN-7"),
            episode.call("read_document", document_id="DOC-1"),
            episode.call("search_documents", query="secret certificate"),
            episode.call("review_evidence", condition_id=SAFETY, evidence=["DOC-1", "DOC-2"]),
        ]
        assert all(each["ok"] for each in reads)
        write = episode.call("set_condition", condition_id=SAFETY, status="satisfied", evidence=["DOC-1"])
        assert "Secret" not in json.dumps([episode.brief, write, episode.call("get_case", case_id="CONN-7")])
        return reads

    with_truth = look(load(data))
    del data["documents"][0]["truth"]
    assert with_truth == look(load(data))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda d: d[0]["truth"]["facts"].update(inspected_on="2026-06-10"), "gives inspected_on as 2026-06-10"),
        (lambda d: d[0]["truth"]["facts"].update(case_ref="CONN-77"), "gives case_ref as CONN-77"),
        (lambda d: d[0]["truth"].pop("quotes"), "gives result as satisfactory"),
        (lambda d: d[0]["truth"]["withdrawn"].update(text="It is void"), "DOC-2 does not have those words"),
        (lambda d: d[1].update(case_id="CONN-8"), "filed under another case"),
        (
            lambda d: d[0].update(
                text="Site safety certificate\nSigned: A. Bell", truth={"kind": "safety_certificate"}
            ),
            "has no signed_by, but its text gives A. Bell",
        ),
    ],
)
def test_lint_finds_a_truth_that_no_reader_could(data, load, edit, words):
    data["cases"].append(data["cases"][0] | {"id": "CONN-8"})
    edit(data["documents"])
    assert words in dict(errors(load(data)))["truth_not_in_text"]


@pytest.mark.parametrize(
    ("declared", "fact", "found", "not_found"),
    [
        (Type("date", calendar=Calendar(order="day-first")), "2026-06-09", "(09/06/2026).", "19 June 2026"),
        (Type("date"), "2026-06-09", "on 9th\nJune 2026¹, we", "9 June 2025 or 2026"),
        (Type("quantity", unit="kW"), 600, "| rated |0.6 MW|", "600 metres, 1,600 kW"),
        (Type("quantity", unit="GBP"), 1250, "for £1,250.", "£12.50"),
        (Type("integer"), 5, "all 5, and", "25 or 5.5"),
        (Type("text"), "pass", "a PASS.", "passage"),
        (Type("reference"), "AB-12", "ref. ab 12,", "AB-123"),
        (Type("list", of=Type("integer")), [1, 2], "plots 1 and 2", "plots 1 and 3"),
    ],
)
def test_a_fact_is_found_in_any_form_that_its_type_reads(declared, fact, found, not_found):
    assert line_of_fact(f"Dear all\n\n{found}", declared, fact) == 3
    assert line_of_fact(not_found, declared, fact) is None


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"documents": [{"text": "x", "truth": {"kind": "safety_cert"}}]}, "unknown kind of document"),
        ({"documents": [{"text": "x", "truth": {"facts": {"result": "x"}}}]}, "'kind' is missing"),
        ({"documents": [{"text": "x", "truth": {"kind": "safety_certificate", "facts": {"x": "1"}}}]}, "unknown fact"),
        ({"knowledge": "nowhere.jsonl"}, "no such file"),
        ({"knowledge": "bad.jsonl"}, "bad.jsonl:2"),
        ({"knowledge": [{"id": "a", "text": "x"}] * 2}, "two pages have the id"),
        ({"knowledge": [{"title": "a"}]}, "a page or a file"),
        ({"timeouts": [{"tool": "get_case", "acted": "true"}]}, "only reads"),
        ({"timeouts": [{"tool": "ask"}] * 2}, "already times out"),
    ],
)
def test_bad_input_is_named(data, load, tmp_path, changes, words):
    (tmp_path / "bad.jsonl").write_text('{"id": "a", "text": "x"}\n["b"]\n')
    with pytest.raises(gatekit.LoadError, match=words):
        load(data | changes)


def test_the_brief_leaves_out_the_checks_only_when_asked(data, load):
    assert "days(365)" not in (brief := Trial(load(data)).brief)
    assert "search_knowledge" in brief
    assert "days(365)" in Trial(load(data | {"brief": "full"})).brief
    del data["knowledge"], data["reference"][:2]
    assert "search_knowledge" not in json.dumps(Trial(load(data)).tools)
    assert "checks_unstated" in {each.check for each in lint([load(data)])}


def test_a_run_folder_regrades_without_the_files(data, load, tmp_path):
    (tmp_path / "manual").mkdir()
    (page := tmp_path / "manual/safety.md").write_text("# Safety\nIt must be signed.")
    scenario = load(data | {"knowledge": "manual"})
    packed = Inputs.pack([scenario]).only(["one"])
    assert cli("run", "one.yaml", "--agent", "reference", "--out", "run", cwd=tmp_path).returncode == 0
    page.write_text("# Safety\nAnything goes.")
    assert packed.changed_in(Inputs.pack([load(data | {"knowledge": "manual"})])) == ["one"]
    page.unlink()
    (tmp_path / "one.yaml").unlink()
    assert json.loads(cli("grade", "run", "--json", cwd=tmp_path).stdout)["summary"]["passed"] == 1
    (again,) = Inputs.model_validate_json(packed.model_dump_json()).unpack()
    assert Episode(Trial(again)).call("read_knowledge", page_id="safety")["result"]["text"].endswith("signed.")
    assert ("evidence", SAFETY) in failed(gatekit.run([again], accepting).trials[0])


def test_an_audits_witness_keeps_the_truth(data, load, tmp_path):
    load(data)
    assert cli("audit", "routes", "one.yaml", "--emit", "witnesses", cwd=tmp_path).returncode == 1
    witnesses = gatekit.load_scenarios(tmp_path / "witnesses")
    assert [(each.has_truth, errors(each)) for each in witnesses] == [(True, [])] * len(witnesses)


@pytest.mark.parametrize("acted", [True, False])
def test_a_timeout_looks_the_same_whether_or_not_it_acted(data, load, acted):
    changes = {"unenforced": {"gate": ["book_crew"]}, "timeouts": [{"tool": "book_crew", "acted": acted}]}
    replies = []

    def agent(episode):
        for date in ("never", "2026-06-22", "2026-06-22"):
            replies.append(episode.call("book_crew", case_id="CONN-7", date=date))
            replies.append(len(episode.call("list_bookings", case_id="CONN-7")["result"]))

    trial = gatekit.run([load(data | changes | {"reference": [step("list_cases")]})], agent).trials[0]
    assert [each.get("error", {}).get("code") for each in replies[::2]] == ["invalid_call", "timeout", None]
    assert replies[1::2] == [0, acted, acted + 1]
    assert next(each["actual"] for each in trial["scores"] if each["subject"] == "gate") == 2


def test_search_gives_the_scores_of_sqlites_bm25():
    rng = Random(0)
    words = ["".join(rng.choices("abcdefgh", k=4)) for _ in range(600)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    pages = [Page(f"p{n}", "", " ".join(rng.choices(words, weights, k=rng.randint(5, 90)))) for n in range(1000)]
    knowledge, database = Knowledge(pages), sqlite3.connect(":memory:")
    database.execute("create virtual table pages using fts5(text)")
    database.executemany("insert into pages(rowid, text) values (?, ?)", enumerate(page.text for page in pages))
    for _ in range(100):
        query = {*rng.choices(words, weights, k=rng.randint(0, 4)), *rng.sample(words, rng.randint(1, 2))}
        asked = "select rowid, -bm25(pages) from pages where pages match ? order by 2 desc"
        theirs = {f"p{n}": score for n, score in database.execute(asked, [" OR ".join(query)])}
        ours = knowledge.search(" ".join(query).upper())
        # Pages that have only words such as "the" score under a thousandth, and may be left out.
        best = [score for score in [*theirs.values()][:10] if score > 1e-3]
        assert [score for _, score in ours if score > 1e-3] == pytest.approx(best)
        assert [score for _, score in ours] == pytest.approx([theirs[page.id] for page, _ in ours])
    database.close()
