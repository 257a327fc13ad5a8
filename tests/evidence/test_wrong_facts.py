"""Pages on which the nearest words are not the fact."""

import io

import openpyxl
import pytest

from gatekit.evidence.files import documents_in
from tests.evidence.made import mail, pdf, read, reading, word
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


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("result", "Result: Pass*", None),
        ("result", "Result: Pass¹", None),
        ("result", "Result: Pass †\n\n† Doors were not tested.", None),
        ("result", "Result: ☒ Fit for use²  ☐ Defective\n\n² Once the guard is replaced.", None),
        ("result", "Result: Pass* / ~~Fail*~~\n\n* Delete as appropriate", "Pass"),
        ("result", "Result: Pass* / ~~Fail~~\n\n* Doors were not tested.", None),
        ("signature", "Signature: A. Khan*\n\n* Typed by the office.", None),
        ("load", "Load: 25¹ kW\n\n¹ At 20 °C.", 25),
        ("load", "Load: 0,75 MW", 750),
        ("load", "Load: 1,5 MW", 1500),
        ("load", "Load: 1,25 MW", None),
        ("load", "Load: 1 250 kW", 1250),
        ("load", "Load: 1\u202f250,5 kW", 1250.5),
        ("load", "Load: 1 25 kW", None),
        ("load", "Item | Value\nLoad (kW) | 600<br>720", None),
        ("load", "Load: 500 kW   720", None),
        ("load", "        Limit    Measured\nLoad: 500 kW   720 kW", 720),
        ("load", "Item  Limit    Measured\nLoad: 500 kW", None),
    ],
)
def test_marks_and_neighbouring_digits_do_not_change_a_fact(field, text, value):
    assert fact(field, text) == value


def test_a_value_with_a_footnote_is_shown_with_it():
    why = read(WORKFLOW, "Test report\nResult: Pass*\n\n* Doors were not tested.").missing["result"]
    assert "'Pass*'" in why
    assert "Doors were not tested" in why


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize(("row", "value"), [("Load|600 kW|", None), ("Load||500 kW", 500)])
def test_a_limit_is_no_value_when_its_heading_is_on_an_earlier_page(ruled, row, value):
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        for top, rows in ((150, ["Item|Limit|Measured", "Speed|2 m/s|1 m/s"]), (780, ["Noise|80 dB|"]), (780, [row])):
            if ruled:
                canvas.grid([50, 155, 260, 365], [top - 20 * n for n in range(len(rows) + 1)])
            for down, texts in enumerate(rows):
                for across, text in enumerate(texts.split("|")):
                    canvas.drawString(55 + 105 * across, top - 14 - 20 * down, text)
            canvas.drawString(50, 30, "Corvane Site Services")
            canvas.showPage()

    (document,) = documents_in("file", pdf(draw))
    for each in (reading(document, WORKFLOW), read(WORKFLOW, document.text)):
        assert each.facts["load"] in (None, value)


OLD = "Test report\nLoad: 500 kW\nResult: Pass"


@pytest.mark.parametrize(
    "history",
    [
        "\n".join(f"> {line}" for line in OLD.splitlines()),
        f"-----Original Message-----\n{OLD}",
        f"---------- Forwarded message ---------\nFrom: Amir\nSubject: Lift\n\n{OLD}",
        f"On 3 June 2026 at 09:14, Amir Khan <amir@example.com>\nwrote:\n{OLD}",
        f"Am 03.06.2026 um 09:14 schrieb Amir Khan:\n{OLD}",
        f"From: Amir Khan\nSent: 3 June 2026\nTo: Office\n\n{OLD}",
    ],
)
def test_what_an_email_quotes_gives_no_fact_under_new_words(history):
    def facts(body):
        found = reading(documents_in("a.eml", mail(body).as_bytes())[0], WORKFLOW).facts
        return found.get("result"), found.get("load")

    assert facts(f"Test report\nIt failed today, so ignore the below.\n\n{history}") == (None, None)
    assert facts(f"Test report\nResult: Pass\n\n{history}") == ("Pass", None)
    assert facts(history) == ((None, None) if history.startswith((">", "On")) else ("Pass", 500))


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("result", "This test\nThe motor tripped.\n\nPrevious test\nLoad: 500 kW\nResult: Pass", None),
        ("result", "Previous test\nLoad: 500 kW\n\nThis test\nResult: Pass", "Pass"),
        ("result", "Previous test: 3 May 2025\nResult: Pass", "Pass"),
        ("result", "Result: Pass\nSubject to a new earth rod.", None),
        ("result", "Result\tPass\nWithdrawn 5 June 2026", None),
        ("result", "Result:\tPass\t(provisional)", None),
        ("result", "Result: Satisfactory, subject to\n\nPage 1 of 2", None),
        ("result", "Result:   Good     Marginal     Poor", None),
        ("result", "Result: Fit for use at the rated  Load: 5 kW\nVoltage only", None),
        ("result", "500 kW\nLoad\nFail\nResult\nTC-1180\nReplaces", None),
        ("result", "Load\n      500 kW\nResult\nSite\n      Harrow Lane", None),
        ("result", "Load:    5 kW\nResult:                       Hale Testing\nPlots:   E-1", None),
        ("result", "| Load<br>5 kW | Result<br>☐ Good<br>☒ Poor |", "Poor"),
        ("result", "Signature:  Amir Khan  Result:\nPlots:                 Load:    5 kW", None),
        ("load", "Plots:\tE-1\tLoad:\t\nClient:\t\tRating:\t5 kW", None),
        ("load", "Load: | 500 kW\nResult: | ☐ 600 kW<br>☒ Fail", 500),
    ],
)
def test_words_that_are_only_near_a_label_or_only_part_of_its_value_are_no_fact(field, text, value):
    assert fact(field, text) == value


def test_a_caption_under_its_value_does_not_head_the_next_value():
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        for y, row in ((700, "720 kW|Fail"), (688, "Load|Result"), (660, "500 kW|Pass"), (648, "Rating|Last year")):
            for across, text in enumerate(row.split("|")):
                canvas.drawString(50 + 150 * across, y, text)

    facts = reading(documents_in("file", pdf(draw))[0], WORKFLOW).facts
    assert (facts["load"], facts["result"]) == (None, None)


def test_a_name_printed_under_the_space_for_signing_is_no_signature():
    assert fact("signature", "Load: 5 kW\n\n\nSignature            Date\nHelen Marsh") is None
