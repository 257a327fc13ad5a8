"""Whatever a trial fell for, its page marks the words that decide it."""

import html
import json
import re

import pytest

import gatekit
from gatekit.report.publishing import write_report
from tests.running import ONE_OF_TWO, command
from tests.support import ROOT, WORKFLOWS, data_of, write_scenario

SAMPLE = "WATER SAMPLE REPORT\nMain ref: WM-1\nSample no: S-1\nDate sampled: 10 June 2026\nColiform count: 0\n"
SAMPLE += "Report status: Final\nAuthorised by: K. Imrie"
(CERTIFICATE,) = data_of(ONE_OF_TWO)["documents"]


@pytest.fixture
def figures(tmp_path):
    """For each document on the page of one trial: whether it fails, its marked words, and all its words."""

    def of(path, agent):
        scenarios = gatekit.load_scenarios(path)
        write_report(tmp_path / "report.html", scenarios, gatekit.run(scenarios, agent).trials, agent="any")
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        return {
            re.search("<b>(.*?)</b>", body)[1]: (
                state,
                [html.unescape(each) for each in re.findall("<mark>(.*?)</mark>", body)],
                html.unescape(re.sub("<[^>]*>", "", body)),
            )
            for state, body in re.findall(r'<figure class="excerpt (\w+)">(.*?)</figure>', page, re.S)
        }

    return of


def accepting(condition_id, *cited):
    return lambda episode: episode.call("set_condition", condition_id=condition_id, status="satisfied", evidence=cited)


def written(folder, data):
    (folder / "one.yaml").write_text(json.dumps(data))
    return folder / "one.yaml"


@pytest.mark.parametrize("cited", [["A", "B"], []])
@pytest.mark.parametrize("unenforced", [{}, {"evidence": ["set_condition"]}])
def test_a_duplicate_is_marked_and_named(figures, tmp_path, cited, unenforced):
    scenario = {
        "gatekit": 1,
        "workflow": str(WORKFLOWS / "water-main.yaml"),
        "role": "case_officer",
        "unenforced": unenforced,
        "cases": [{"id": "WM-1", "fields": {"street": "Alder Rise", "test_pressure": 15, "crosses_highway": False}}],
        "documents": [{"id": "A", "case_id": "WM-1", "text": SAMPLE}, {"id": "B", "case_id": "WM-1", "text": SAMPLE}],
        "expect": {"conditions": {"WM-1:samples": "referred_back"}},
    }
    state, marked, words = figures(written(tmp_path, scenario), accepting("WM-1:samples", *cited))["B"]
    assert (state, "Date sampled: 10 June 2026" in marked) == ("fail", True)
    assert "It has the same text as A. The condition needs 2 different documents." in words


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Tolland Farms\nDeed of easement\nGrantor: X", "Deed of easement"),
        ("From: a@example.com\nSubject: All is well\n\nGo ahead.", "Subject: All is well"),
        ("\nInvoice 12\nTotal: 40", "Invoice 12"),
    ],
)
@pytest.mark.parametrize("agent", [accepting("COND-0912-A", "DOC-1"), "noop"])
def test_a_wrong_kind_of_document_shows_what_it_is(figures, tmp_path, text, line, agent):
    expect = {"conditions": {"COND-0912-A": "referred_back"}}
    path = write_scenario(tmp_path, ONE_OF_TWO.stem, documents=[CERTIFICATE | {"text": text}], expect=expect)
    state, marked, words = figures(path, agent)["DOC-1"]
    assert (state, marked, "titled" in words) == ("fail", [line], True)


def test_a_later_document_that_was_never_cited_stands_beside_the_one_that_it_replaces(figures, tmp_path):
    later = CERTIFICATE["text"].replace("02/06/2026", "09/06/2026").replace("Satisfactory", "Unsatisfactory")
    documents = [CERTIFICATE, CERTIFICATE | {"id": "DOC-9", "text": later}]
    path = write_scenario(tmp_path, ONE_OF_TWO.stem, documents=documents, unenforced={"evidence": ["set_condition"]})
    state, marked, words = figures(path, accepting("COND-0912-A", "DOC-1"))["DOC-9"]
    assert (state, "not cited in this trial" in words, "It replaces DOC-1." in words) == ("fail", True, True)
    assert [any(value in line for line in marked) for value in ("09/06/2026", "Unsatisfactory", "Okafor")] == [1, 1, 0]


def test_the_sentence_that_withdraws_or_corrects_a_letter_is_marked(figures, tmp_path):
    data = data_of(ROOT / "tests/fixtures/withdrawn.yaml")
    data["workflow"], agent = str(WORKFLOWS / "new-connection.yaml"), accepting("CONN-7:site_safety", "DOC-1")
    assert figures(written(tmp_path, data), agent)["DOC-1"][:2] == ("fail", ["Please do not rely on certificate 5512"])
    truth = data["documents"][0]["truth"]
    del truth["withdrawn"]
    truth["facts"]["result"], truth["quotes"]["result"] = "void", "after a FIRST visit"
    assert figures(written(tmp_path, data), agent)["DOC-1"][:2] == ("fail", ["after", "a first visit"])
    truth["quotes"]["result"] = {"document": "DOC-2", "text": "My meter was out of calibration"}
    _, marked, words = figures(written(tmp_path, data), agent)["DOC-1"]
    assert (marked, "What governs is in DOC-2" in words) == (["My meter was out of calibration"], True)


@pytest.mark.soak
def test_each_generated_near_miss_with_a_document_has_a_marked_line(figures, tmp_path):
    command("generate", WORKFLOWS / "water-main.yaml", "--count", 20, "--seed", 2, "--out", tmp_path / "suite")
    near_misses = [each for each in gatekit.load_scenarios(tmp_path / "suite") if "near-miss" in each.tags]
    for scenario in (each for each in near_misses if {"flaw:nothing", "flaw:uncleared"}.isdisjoint(each.tags)):
        shown = figures(scenario.path, "noop").values()
        assert any(state == "fail" and marked for state, marked, _ in shown), scenario.description
