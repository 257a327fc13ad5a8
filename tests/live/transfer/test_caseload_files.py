"""Files as spreadsheets save them."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest

from tests.live.transfer.kit import CONNECTION, Caseload, table
from tests.support import workflow_from

FIELDS = {"site_name": "text", "load": {"type": "number", "optional": True}}
WORKFLOW = workflow_from(
    {
        "gatekit": 1,
        "workflow": "files",
        "roles": ["boss"],
        "case": {"decided_by": ["boss"], "fields": FIELDS},
        "conditions": {"road_closure": {"title": "Road shut", "decided_by": ["boss"]}},
    }
)
HEADINGS = "id,status,status.on,site_name,load,road_closure"
PLAIN = f"{HEADINGS}\n007,approved,2026-03-02,Café,1200.5,referred_back\n8,submitted,2026-04-13,Yard,1250,\n"
GERMAN = f"{HEADINGS.replace(',', ';')}\r\n007;approved;02.03.2026;Café;1.200,5;referred_back\r\n"
GERMAN += "8;submitted;13.04.2026;Yard;1.250;\r\n"


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Reference", "The number on the form"])
    sheet = book.create_sheet("Cases")
    first = [7, "approved", date(2026, 3, 2), "Café", 1200.5, "referred_back"]
    for row in (["Open cases"], [], HEADINGS.split(","), first, [], [8, "submitted", 46125, "Yard", 1250]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(saved)
    return saved.getvalue()


def sheet_of(*rows, headings=("id", "site_name", "load"), merged=(), **formats):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (headings, *rows):
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, number_format in formats.items():
        book.active[cell].number_format = number_format
    book.save(saved)
    return saved.getvalue()


def archive(member):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as made:
        made.writestr(member, "")
    return saved.getvalue()


SAVED = {
    "semicolons and decimal commas": GERMAN.encode("cp1252"),
    "sep=": f"sep=;\n{GERMAN}".encode("utf-8-sig"),
    "tabs in UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "a title and blank rows": "Open cases,,,,,\n,,,,,\n" + PLAIN.replace("\n", "\n\n,,,,,\n"),
    "as typed": PLAIN.replace(HEADINGS, "Case ID, STATUS ,Status on,Site name,Load,Road shut").replace(
        "referred_back", "Referred back"
    ),
    "serial dates": PLAIN.replace("2026-03-02", "46083").replace("2026-04-13", "46125"),
    "American dates": PLAIN.replace("2026-03-02", "3/2/26").replace("2026-04-13", "4/13/26 0:00"),
    "thousands": PLAIN.replace("1200.5", "1\u202f200.5").replace("1250", '"1,250"').replace("007", '"=""007"""'),
    "two files joined": PLAIN.replace("\n8,", f"\n{HEADINGS}\n8,"),
    "a workbook": workbook(),
}


@pytest.fixture
def office(tmp_path, clock):
    return Caseload(tmp_path, clock, WORKFLOW)


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_cases(office, name):
    office.load(SAVED[name])
    assert [[row[heading] for heading in HEADINGS.split(",")] for row in office.records()] == [
        ["007", "approved", "2026-03-02", "Café", "1200.5", "referred_back"],
        ["8", "submitted", "2026-04-13", "Yard", "1250", "open"],
    ]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (PLAIN.replace("road_closure", "road_closur"), 1, "Did you mean 'road_closure'? To pass over it, add --ignore"),
        (PLAIN.replace("road_closure", "Notes"), 1, "an import cannot carry notes"),
        (PLAIN.replace("road_closure", "Site name"), 1, "mean the same column"),
        ("id\nC-1\n", 1, "no column is headed 'site_name'"),
        (PLAIN.replace("id,", "number,"), 1, "no column is headed 'id'"),
        (PLAIN.replace("Yard", "Yard, East").replace("1250,", "1250,open"), 3, "'open' is under no heading"),
        (PLAIN.replace("Café", '"Café'), 2, "Close the quotation mark"),
        (PLAIN.replace("Café", '"Café').replace("1250,", '1250,"'), 2, "runs on into the rows below"),
        (f"9,approved,,Hut,,\n{PLAIN}", 1, "above the headings"),
        (PLAIN.replace("2026-03-02", "02/03/2026"), 2, "which is the day and which the month"),
        (GERMAN.replace("1.200,5", "1200"), 3, "Write 1250 or 1.2500."),
        (f'{HEADINGS}\n1,,,"Two\nlines",,\n2,,,,,\n', 4, "site_name: it is blank"),
        ("", None, "the file is empty"),
        *(
            (PLAIN.replace("Yard", each), 3, "a spreadsheet's error")
            for each in ("#N/A", "#DIV/0!", "#BEZUG!", "Err:502")
        ),
        (sheet_of([1, "#REF!"]), 2, "site_name: '#REF!' is a spreadsheet's error"),
        (sheet_of([1, "Yard"], merged=["B2:C2"]), 2, "load: it is merged with the cell to its left"),
        (archive("content.xml"), None, "an OpenDocument file, not an XLSX workbook. Save it as XLSX"),
        (archive("Index/Document.iwa"), None, "an Apple Numbers file, not an XLSX workbook. Save it as XLSX"),
        (b"\xd0\xcf\x11\xe0", None, "Save it as plain XLSX"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_read_is_refused_with_its_line_and_cause(office, content, line, words):
    ((found, said),) = office.refusal(content)
    assert (found, words in said) == (line, True), said


def test_a_column_can_be_passed_over(office):
    assert office.load(PLAIN.replace("road_closure", "Remarks"), ignore=["remarks"])["imported"] == 2


def test_a_format_gives_a_prefix_or_a_unit_and_changes_no_plain_number(tmp_path, clock):
    fields = {"site_name": "text", "load": {"type": "quantity", "unit": "kW"}, "fee": "number"}
    data = {"gatekit": 1, "workflow": "w", "roles": ["boss"], "case": {"decided_by": ["boss"], "fields": fields}}
    office, headings = Caseload(tmp_path, clock, workflow_from(data)), ["id", *fields]
    formats = {"A2": '"CONN-"0000', "B2": '"Plot "@', "C2": '0.0" MW"', "D2": '"£"#,##0.00', "C3": "#,##0,", "D3": "0%"}
    office.load(sheet_of([12, "A", 0.64, 1200.5], [13, "B", 1500, 0.2], headings=headings, **formats))
    assert [[row[each] for each in headings] for row in office.records()] == [
        ["CONN-0012", "Plot A", "640", "1200.5"],
        ["13", "B", "1500", "0.2"],
    ]
    [(_, said)] = office.refusal(sheet_of([14, "C", 5, 1], headings=headings, C2='0" kV"'))
    assert "cannot be read as kW" in said


def test_a_merged_cell_gives_each_of_its_rows_its_value(office, monkeypatch):
    monkeypatch.setattr("gatekit.loading.sheets.merges.BLOCK_BYTES", 7)
    rows = [[1, "Yard", 5], [2], [3, "Hut"], [], [4, "Mill"]]
    result = office.load(sheet_of(*rows, merged=["B2:B3", "C2:C3", "A4:A5", "B4:B5"]))
    assert [(row["site_name"], row["load"]) for row in office.records()] == [("Yard", "5")] * 2 + [
        ("Hut", ""),
        ("Mill", ""),
    ]
    assert result["unchanged"] == 0


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_text_that_reads_as_an_error_comes_back_from_an_export(office, form):
    office.load("id,site_name\n1,'#N/A\n2,#1 Dock!\n")
    (copy := office.another()).load(office.exported(form=form))
    assert [copy.case(each)["fields"]["site_name"] for each in "12"] == ["#N/A", "#1 Dock!"]


def test_an_expired_condition_keeps_its_last_day(tmp_path, clock, start):
    office = Caseload(tmp_path, clock, CONNECTION, "planning_officer")
    start(office.db).ready("1", "2026-06-01")
    row = {"site_name": "S", "landowner": "L", "site_safety_on": "2025-01-02", "site_safety_until": "2025-12-31"}
    expired = {"id": 3, "site_safety": "expired", "site_safety_on": "2026-02-01"}
    office.load(table(row | {"id": 2, "site_safety": "satisfied"}, row | expired))
    clock.advance(days=400)
    (copy := office.another()).load(office.exported())
    for each in (office, copy):
        assert [row["site_safety.until"] for row in each.records()] == ["2027-06-01", "2025-12-31", "2025-12-31"]
        assert [each.records("conditions")[0][name] for name in ("status", "until")] == ["expired", "2027-06-01"]
