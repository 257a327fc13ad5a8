"""Pages on which the nearest words are not the fact."""

import io

import openpyxl
import pytest

from gatekit.evidence.files import documents_in
from tests.evidence.made import pdf, read, reading, word
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: lift
    dates: day-first
    documents:
      report:
        titles: [Test report]
        fields:
          result: text
          load: {type: quantity, unit: kW}
          signature: signature
          plots: {type: list, of: text}
          counts: {type: list, of: integer}
          visits: {type: list, of: date}
""")


def fact(field, text):
    return read(WORKFLOW, f"Test report\n\n{text}").facts[field]


def in_word(rows):
    def write(document):
        document.add_paragraph("Test report")
        for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text

    return word(write)


def in_a_sheet(rows):
    book = openpyxl.Workbook()
    for row in [["Test report"], [], *rows]:
        book.active.append([each or None for each in row])
    book.save(out := io.BytesIO())
    return out.getvalue()


def in_a_pdf(rows, ruled=True):
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        if ruled:
            canvas.grid([50 + 105 * n for n in range(len(rows[0]) + 1)], [700 - 20 * n for n in range(len(rows) + 1)])
        for down, row in enumerate(rows):
            for across, text in enumerate(row):
                canvas.drawString(55 + 105 * across, 686 - 20 * down, text)

    return pdf(draw)


def with_no_rules(rows):
    return in_a_pdf(rows, ruled=False)


def with_spaces(rows):
    return "\n".join(["Test report", "", *("".join(each.ljust(20) for each in row) for row in rows)]).encode()


def with_bars(rows):
    return "\n".join(["Test report", "", *("| " + " | ".join(row) + " |" for row in rows)]).encode()


def in_table(make, field, table):
    (document,) = documents_in("file", make([row.split("|") for row in table.split(";")]))
    return reading(document, WORKFLOW).facts[field]


@pytest.mark.parametrize("make", [in_word, in_a_sheet, in_a_pdf, with_no_rules, with_spaces, with_bars])
@pytest.mark.parametrize(
    ("field", "table", "value"),
    [
        ("load", "|Limit|Measured;Load|600 kW|", None),
        ("load", "Item|Permitted|Measured;Speed|2 m/s|1 m/s;Load|600 kW|N/A", None),
        ("load", "Item|Limit|Measured;Load|600 kW|720 kVA", None),
        ("load", "Item|Limit|Measured;Load|600 kW|720 kW", 720),
        ("load", "Item|Measured|Limit;Load|500 kW|600 kW", 500),
        ("load", "Item|Measured|Limit;Load||600 kW", None),
        ("load", "Item|Unit|Max|Actual;Load|kW|600|500", 500),
        ("load", "Item|Limit|Measured|Status;Load|600 kW|500 kW|Pass", 500),
        ("load", "Item|Limit|Measured;Motor||;Load|600 kW|", None),
        ("load", "Item|Limit|Measured;||;Load|600 kW|", None),
        ("load", "Item|Limit|Measured;||;Item|Before|After;Load|720 kW|500 kW", None),
        ("load", "Item|Maximum;Load|600 kW", None),
        ("load", "Item|Before|After;Load|600 kW|", None),
        ("load", "Item|Value|Remarks;Load|500 kW|Steady", 500),
        ("load", "Client|Acme|Site|Harrow;Load|500 kW|Colour|Red", 500),
        ("result", "|Required|Actual;Result|Pass|", None),
        ("result", "Item|Required|Actual;Result|Pass|Not tested", "Not tested"),
        ("result", "Item|Value|Remarks;Result|Pass|Failed on retest", None),
    ],
)
def test_the_headings_say_which_cell_of_a_row_is_the_value(make, field, table, value):
    assert in_table(make, field, table) == value


@pytest.mark.parametrize("make", [in_word, in_a_sheet, in_a_pdf])
@pytest.mark.parametrize(
    ("field", "table", "value"),
    [
        ("result", "Result|Pass|;|Fail|X", "Fail"),
        ("result", "Result|Pass|X;|Fail|", "Pass"),
        ("result", "Result|Pass|;|Deferred|;|Void|X", "Void"),
        ("result", "Result|Pass|X;|Fail|X", None),
        ("result", "Result|Pass|;|Fail|", None),
        ("result", "|Fail|X;Result|Pass|", None),
        ("load", "Load|500 kW;|720 kW", None),
        ("load", "Load|600 kW|720", None),
        ("load", "Speed|2 m/s|1 m/s;Load|600 kW|", None),
        ("plots", "Plots|E-1;|E-2", None),
    ],
)
def test_rows_with_no_label_and_cells_with_no_heading_are_not_ignored(make, field, table, value):
    assert in_table(make, field, table) == value


@pytest.mark.parametrize("make", [with_no_rules, with_spaces, with_bars])
def test_an_unticked_option_is_not_read_where_no_cells_are_ruled(make):
    assert in_table(make, "result", "Result|Pass|;|Fail|X") in ("Fail", None)


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("result", "Result: Pass\nResult (retest): Fail", None),
        ("result", "Result: Pass\nRetest: Fail", None),
        ("result", "Result: Pass\nRetest: No", "Pass"),
        ("result", "Result: Pass\nResult 2: Fail", None),
        ("result", "Result: Pass    Overturned on retest", None),
        ("load", "Item     Limit    Measured\nSpeed    2 m/s    1 m/s\n\nLoad:    500 kW", 500),
        ("result", "Result: Pass\nResult (door): Fail", None),
        ("result", "Result: Pass\nResult after repair: Fail", None),
        ("result", "Result: Pass\nRetest result: Fail", None),
        ("result", "Result: Pass\nResult (retest): Pass", "Pass"),
        ("result", "Result: Pass\nResult (retest): N/A", "Pass"),
        ("result", "Result: Pass\nResult (last year): Fail", "Pass"),
        ("result", "Result: Pass    Fail on retest", None),
        ("result", "Result: Pass    Certificate No 4", "Pass"),
        ("load", "Load: 500 kW\nLoad (after repair): 720 kW", None),
        ("load", "Load: 500 kW\nLoad (export): 720 kW", 500),
        ("load", "Load: 500 kW    x 3", None),
        ("load", "Load: 500 kW    Each", None),
        ("load", "Load: 500 kW    + 200 kW", None),
    ],
)
def test_a_later_contradiction_leaves_the_fact_missing(field, text, value):
    assert fact(field, text) == value


@pytest.mark.parametrize(
    "words",
    [
        "Unavailable",
        "Engineer to sign on completion",
        "Engineer absent",
        "See hard copy",
        "Wet ink only",
        "WET INK ONLY",
        "see hard copy",
        "           Licence No. 44712",
        "Redacted",
        "N/A - remote",
        "Lift Engineer (TBC)",
        "Held at head office",
        "Gone home early",
        "On file",
        "Illegible",
        "A. Khan (absent)",
        "A. Khan to sign",
        "Required",
        "Engineer on site",
        "As Above",
        "Will sign later",
    ],
)
def test_words_that_are_no_name_are_no_signature(words):
    assert fact("signature", f"Signature: {words}") is None


@pytest.mark.parametrize(
    "name",
    [
        "amir khan",
        "Khan",
        "khan",
        "王伟",
        "محمد أحمد",
        "Иван Петров",
        "/s/ Amir Khan",
        "/s/ amir",
        "A. Khan, Engineer",
        "Will Smith",
        "Ahmed",
        "AK",
        "Ludwig van der Berg",
        "Amir Khan for Acme Ltd",
        "Amir Khan 3 June 2026",
        "Dr Siobhán O'Neill-Reed",
        "Minh To",
        "AMIR KHAN",
        "Digitally signed by Amir Khan",
        "Amir Khan (site engineer)",
        "Khan, Amir",
        "a.khan@example.com",
        "Mildred Fleming",
    ],
)
def test_a_name_is_a_signature(name):
    assert fact("signature", f"Signature: {name}") == name


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("plots", "Plots: E-1, E-2", ["E-1", "E-2"]),
        ("plots", "Plots: Pass, Fail", ["Pass", "Fail"]),
        ("plots", "Plots: 1, 2 and 3", ["1", "2", "3"]),
        ("plots", "Plots: North field; South field", ["North field", "South field"]),
        ("plots", "Plots: North field", ["North field"]),
        ("plots", "Plots: Khan, Amir", None),
        ("plots", "Plots: 1,250", None),
        ("plots", "Plots: E-1 to E-5", None),
        ("plots", "Plots: E-1    E-2", None),
        ("plots", "Visits | Plots\n3 June 2026 | Mill, east\n4 June 2026 | E-1, E-2", ["Mill, east", "E-1", "E-2"]),
        ("counts", "Counts: 1,2,3", [1, 2, 3]),
        ("counts", "Counts: 100,200", None),
        ("visits", "Visits: 3 June 2026, 4 June 2026", ["2026-06-03", "2026-06-04"]),
        ("visits", "Visits: June 3, 2026", ["2026-06-03"]),
    ],
)
def test_a_list_beside_its_label_is_its_items(field, text, value):
    assert fact(field, text) == value


@pytest.mark.parametrize("change", ["Corrected", "Amended", "Revised", "Reissued", "Replacement"])
def test_a_reissue_has_its_title(change):
    for title in ("{} test report", "Test report ({})", "Test report - {} 3 June 2026", "{}: Test report No. 4"):
        assert read(WORKFLOW, title.format(change)).kind
    assert read(WORKFLOW, f"{change} test report to follow").kind is None
