"""Files as spreadsheets save them."""

import io
from datetime import date

import openpyxl
import pytest

from tests.live.transfer.kit import Caseload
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
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line_and_cause(office, content, line, words):
    ((found, said),) = office.refusal(content)
    assert (found, words in said) == (line, True), said


def test_a_column_can_be_passed_over(office):
    assert office.load(PLAIN.replace("road_closure", "Remarks"), ignore=["remarks"])["imported"] == 2
