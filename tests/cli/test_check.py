"""`gatekit check`."""

import json

import pytest
from typer.testing import CliRunner

from gatekit import LoadError
from gatekit.cli.check import app
from tests.evidence.made import FACTS, PAIRS, TEXT, TITLE, mail, pdf
from tests.support import WORKFLOWS, cli, data_of

SAFETY = [WORKFLOWS / "new-connection.yaml", "site_safety", "--case", "CONN-0912", "--now", "2026-06-15"]
DIAGRAM = [WORKFLOWS / "solar-connection.yaml", "line_diagram", "--case", "CONN-3308"]
DRAWN = "SINGLE-LINE DIAGRAM\nDNO ref: CONN-3308\nIssue: Final\nInverters: 14\nCapacity: 0.60MW"


@pytest.fixture(autouse=True)
def save(tmp_path, monkeypatch):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    monkeypatch.chdir(tmp_path)
    return save


def check(*args):
    done = CliRunner().invoke(app, ["check", *map(str, args)], catch_exceptions=False)
    return done.exit_code, json.loads(done.stdout) if "--json" in args else " ".join(done.stdout.split())


def test_the_real_command_exits_0_1_and_2(save, tmp_path):
    done = cli("check", *SAFETY, save("a.pdf", pdf()), "--json", cwd=tmp_path)
    document = {"file": "a.pdf", "kind": "safety_certificate", "facts": FACTS, "reasons": []}
    assert (done.returncode, done.stderr) == (0, "")
    answer = json.loads(done.stdout)
    place = answer["documents"][0].pop("places")["result"]
    assert (place["page"], place["quote"]) == (1, "Satisfactory")
    assert place["box"] == pytest.approx([100, 422, 164, 434], abs=6)
    document |= {"attached_to": None, "cited": True, "missing": {}, "unread": None, "proposed": {}}
    assert answer == {"passed": True, "reasons": [], "documents": [document]}
    assert check(*SAFETY, "a.pdf", "--now", "2027-06-10")[0] == 1
    done = cli("check", *SAFETY, "a.pdf", save("b.pdf", b"%PDF-1.4\n%%EOF"), "c.pdf", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    damaged, absent = done.stderr.splitlines()
    assert damaged.startswith("b.pdf: the PDF is damaged")
    assert absent.startswith("c.pdf: no such file")


def test_each_fact_and_both_sides_of_each_check_are_shown(save):
    status, said = check(*DIAGRAM, save("a", DRAWN), "--field", "inverter_count=12", "--field", "capacity=0.6 MW")
    assert status == 1
    assert "capacity 600 kW line 5: '0.60MW'" in said
    assert (
        "FAIL doc.inverter_count == case.inverter_count doc.inverter_count: 14 value_mismatch case.inverter_count: 12"
        in said
    )
    assert "pass doc.capacity == case.capacity doc.capacity: 600 kW case.capacity: 600 kW" in said
    assert said.endswith("value_mismatch A value in the document differs from the approval.")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Zoë Okafor", "____", "signed_by missing line 5: left blank ('____')"),
        ("9th Jun", "31 Jun", "inspected_on missing line 3: '31 Jun 2026' is not a real date"),
        ("Result", "Verdict", "result missing no label 'Result' or 'Outcome'"),
        ("Signed", "Result: Poor\nSigned", "given differently: 'Satisfactory' on line 4 and 'Poor' on line 5"),
        (
            "2026",
            "2025",
            "FAIL has not expired doc.inspected_on + days(365): 2026-06-09 expired_evidence today: 2026-06-15",
        ),
        ("SITE ", "", "it must be safety_certificate, with 'Site safety certificate' as its title"),
        ("Satisfactory", "[red]Poor[/red]", "doc.result: [red]Poor[/red]"),
    ],
)
def test_it_says_why(save, old, new, why):
    status, said = check(*SAFETY, save("a", TEXT.replace(old, new)))
    assert status == 1
    assert why in said


def test_several_fields_may_follow_one_flag(save):
    assert check(*DIAGRAM, save("capacity=1", DRAWN), "--field", "inverter_count=14", "capacity=600")[0] == 0


def test_of_an_email_the_documents_of_the_right_kind_are_cited(save):
    status, report = check(*SAFETY, save("m.eml", mail(**{"../a.pdf": pdf()}).as_bytes()), "--json")
    assert status == 0
    assert [(each["file"], each["attached_to"], each["cited"]) for each in report["documents"]] == [
        ("m.eml", None, False),
        ("a.pdf", "m.eml", True),
    ]
    failed = TEXT.replace("Satisfactory", "Poor")
    assert check(*SAFETY, save("m.eml", mail(failed, a=pdf()).as_bytes()), "--json")[1]["reasons"] == ["failed_result"]
    assert check(*SAFETY, save("m.eml", mail().as_bytes()), "--json")[1]["reasons"] == ["wrong_document_type"]


def test_every_file_that_is_named_must_pass_and_one_can_supersede_another(save):
    files = save("a", TEXT), save("b", TEXT.replace("9th", "10th")), save("c", "A letter")
    _, report = check(*SAFETY, *files, "--json")
    assert [each["reasons"] for each in report["documents"]] == [["superseded_evidence"], [], ["wrong_document_type"]]
    assert (report["passed"], report["reasons"]) == (False, ["wrong_document_type", "superseded_evidence"])


def test_the_same_sample_twice_is_one(save):
    text = "Water sample report\nMain ref: W1\nSample date: 2026-06-10\nColiform count: 0\nIssue: Final\nAnalyst: K"
    args = [WORKFLOWS / "water-main.yaml", "samples", "--case", "W1", "--now", "2026-06-15", save("a", text)]
    assert check(*args, save("b", text))[1].endswith("It needs 2, and has 1.")
    assert check(*args, save("b", text.replace("-10", "-11")))[0] == 0


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (DIAGRAM, "Add: --field capacity=VALUE --field inverter_count=VALUE"),
        (SAFETY[:2], "Add: --case ID"),
        ([*DIAGRAM, "--field", "capacty=1"], "Did you mean 'capacity'"),
        ([*DIAGRAM, "--field", "capacity=1 kWh"], "cannot be read as kW"),
        ([*DIAGRAM, "--field", "capacity"], "Write NAME=VALUE"),
        ([*DIAGRAM, "--field", "capacity="], "'capacity' is missing"),
        ([*DIAGRAM, "--field", "capacity=1", "--field", "capacity=2"], "given twice"),
        ([*SAFETY, "--now", "soon"], "--now: 'soon' is not a date"),
        ([*SAFETY, "--case", "?"], "--case: '?' is not a reference"),
        ([DIAGRAM[0], "line_diagrm"], "Did you mean 'line_diagram'"),
        ([DIAGRAM[0], "witness_test"], "has no 'evidence'"),
    ],
)
def test_bad_input_is_named(save, args, message):
    with pytest.raises(LoadError) as raised:
        check(*args, save("a", DRAWN))
    assert message in str(raised.value)


def test_a_check_that_reads_other_rows_is_not_guessed_at(save):
    workflow = data_of(SAFETY[0])
    workflow["conditions"]["site_safety"]["evidence"]["checks"][0]["that"] = "count(crew_bookings) == 0"
    with pytest.raises(LoadError, match="read crew_bookings, which only a live case has"):
        check(save("w.json", json.dumps(workflow)), *SAFETY[1:], save("a", TEXT))


def test_read_lists_every_label_and_value(save, tmp_path):
    (listed,) = json.loads(cli("read", save("a.pdf", pdf()), "--json", cwd=tmp_path).stdout)["documents"]
    assert [(each["label"], each["value"]) for each in listed["pairs"]] == PAIRS
    assert listed["headings"] == [TITLE]
    assert "Connection ref" in cli("read", "a.pdf", cwd=tmp_path).stdout


def test_read_takes_several_files_and_names_each_that_cannot_be_opened(save, tmp_path):
    listed = json.loads(cli("read", save("a.pdf", pdf()), save("b.txt", TEXT), "--json", cwd=tmp_path).stdout)
    assert [each["file"] for each in listed["documents"]] == ["a.pdf", "b.txt"]
    refused = cli("read", "lost.pdf", "a.pdf", "gone.txt", cwd=tmp_path)
    assert (refused.returncode, "lost.pdf" in refused.stderr, "gone.txt" in refused.stderr) == (2, True, True)


def test_a_picture_passes_no_check_and_says_why(save):
    status, answer = check(*SAFETY, save("a.png", b"\x89PNG"), "--json")
    assert (status, answer["reasons"]) == (1, ["incomplete_evidence"])
    assert "a picture or a scan" in answer["documents"][0]["unread"]


def test_a_condition_with_units_needs_one(save):
    save(
        "w.yaml",
        b"""
gatekit: 1
workflow: plots
roles: [clerk]
case: {fields: {plots: {type: list, of: reference}}}
reasons: {wrong_plot: It is for another plot.}
documents: {note: {titles: [Note], fields: {plot: reference}}}
conditions:
  done: {per: plots, decided_by: [clerk],
    evidence: {document: note, checks: [{that: doc.plot == unit, reason: wrong_plot}]}}
""",
    )
    words = ("w.yaml", "done", save("a.txt", b"Note\nPlot: 7"))
    assert [check(*words, "--unit", unit)[0] for unit in "78"] == [0, 1]
    with pytest.raises(LoadError, match="Add: --unit NAME"):
        check(*words)


def test_read_takes_a_short_reference_in_the_first_row_for_a_value(tmp_path):
    (tmp_path / "a.txt").write_text("Gas record\nStall ref | FS-1\nResult | Pass\nEngineer | A. Okoro\n")
    (listed,) = json.loads(cli("read", "a.txt", "--json", cwd=tmp_path).stdout)["documents"]
    pairs = [(each["label"], each["value"]) for each in listed["pairs"]]
    assert pairs == [("Stall ref", "FS-1"), ("Result", "Pass"), ("Engineer", "A. Okoro")]
