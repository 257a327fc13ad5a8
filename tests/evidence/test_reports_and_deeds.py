"""Tables of results, clauses for signing, notes, and boxes too small for their words."""

import io

import openpyxl
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from gatekit.evidence.files import documents_in
from gatekit.model.numbers import read_quantity
from gatekit.model.problems import Fault
from tests.evidence.made import pdf, read, reading, word
from tests.evidence.test_wrong_facts import (
    WORKFLOW,
    fact,
    in_a_pdf,
    in_a_sheet,
    in_table,
    in_word,
    with_bars,
    with_no_rules,
    with_spaces,
)

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def in_html(rows):
    cells = ("".join(f"<td>{each.replace('<', '&lt;')}".replace("\n", "<br>") for each in row) for row in rows)
    return html(f"<table><tr>{'<tr>'.join(cells)}</table>")


def html(body):
    return f"<html><meta charset=utf-8><h1>Test report</h1>{body}".encode()


def read_file(data):
    (document,) = documents_in("file", data)
    return reading(document, WORKFLOW), document.text


@pytest.mark.parametrize("make", [in_word, in_a_sheet, in_html, in_a_pdf, with_no_rules, with_spaces, with_bars])
@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("Item|SWL|Found|Verdict;Load|600 kW||Pass", None),
        ("Item|SWL|Found|Verdict;Load|600 kW|500 kW|Pass", 500),
        ("Item|SWL|On the day|Flag;Load|600 kW||Pass", None),
        ("Item|SWL|On the day|Flag;Load|600 kW||", None),
        ("Item|SWL|On the day|Plots;Load|600 kW||E-1", None),
        ("Item|SWL|Outcome;Load|600 kW|Pass", None),
        ("Item|SWL|Result;Load|600 kW|Pass", None),
        ("Item|Limit|LOD;Load|600 kW|1 kW", None),
        ("Item|Accepted|Observed;Speed|2 m/s|1 m/s;Load|600 kW|", None),
        ("Item|Accepted|Observed;Speed|2 m/s|1 m/s;Load|600 kW|500 kW", 500),
        ("Item|Result|Limit|Pass/Fail;Load|500 kW|600 kW|Pass", 500),
        ("Item|Reading|Result;Load|500 kW|Pass", 500),
        ("Item|Method|Result;Load|Clamp|500 kW;Speed|Tacho|1 m/s", 500),
        ("Item|Units|Result|Limit;Load|MW|0.5|0.6;Speed|m/s|1|2", 500),
        ("Item|Units|Result|Limit;Load|kVA|500|600", None),
        ("Item|Rated|Result (kW);Load|600|500", 500),
        ("Item|Rated|Result, MW;Load|0.6|0.5", 500),
        ("Item|Design|As tested;Load|500 kW|720 kW", 720),
        ("Item|As found|As left;Load|720 kW|500 kW", None),
        ("Item|Result|Retest;Load|500 kW|720 kW", None),
        ("Item|Result|Result 2;Load|500 kW|720 kW", None),
        ("Item|Result (old)|Today;Load|500 kW|720 kW", None),
        ("Item|Sign|Result;Load|>|500 kW", None),
    ],
)
def test_a_number_is_taken_only_from_the_column_that_is_headed_as_the_result(make, table, value):
    assert in_table(make, "load", table) == value


def test_the_headings_on_an_earlier_page_still_say_which_column_is_not_the_result():
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        for rows in (["Item|SWL|Found", "Speed|2 m/s|1 m/s"], ["Load|600 kW|"]):
            for down, row in enumerate(rows):
                for across, text in enumerate(row.split("|")):
                    canvas.drawString(55 + 105 * across, 686 - 20 * down, text)
            canvas.showPage()

    assert read_file(pdf(draw))[0].facts["load"] is None


@pytest.mark.parametrize("make", [in_word, in_html])
@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("Signature\nOMAR REID|)\n)|..........", None),
        ("Signature\nOmar Reid|", None),
        ("Signature\nOmar Reid|__________", None),
        ("Signature: Omar Reid|)|", None),
        ("Signature|Omar Reid|)|..........", None),
        ("Signature\nOmar Reid|Date\n..........", "Omar Reid"),
        ("Signature|Omar Reid|Date|", "Omar Reid"),
        ("Signature|Date;Omar Reid|", "Omar Reid"),
    ],
)
def test_a_name_beside_an_empty_place_to_sign_is_no_signature(make, table, value):
    assert in_table(make, "signature", table) == value


@pytest.mark.parametrize("gap", [" ", "     "])
def test_nor_is_a_name_before_the_brackets_of_a_typed_clause(gap):
    assert fact("signature", f"Signature: OMAR REID{gap}){gap}..........") is None
    assert fact("signature", "Signature: Omar Reid (Director )    Date: ..........") == "Omar Reid (Director )"


def noted_in_word(kind, line, note):
    def write(document):
        document.add_paragraph("Test report")
        document.add_paragraph(line)._p.append(parse_xml(f'<w:r {W}><w:{kind}Reference w:id="7"/></w:r>'))
        body = f'<w:p><w:r><w:{kind}Ref/></w:r><w:r><w:t xml:space="preserve"> {note}</w:t></w:r></w:p>'
        unused = f'<w:{kind} w:id="8"><w:p><w:r><w:t>Left over</w:t></w:r></w:p></w:{kind}>'
        xml = f'<w:{kind}s {W}><w:{kind} w:id="7">{body}</w:{kind}>{unused}</w:{kind}s>'
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", xml.encode(), document.part.package)
        document.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}s")

    return word(write)


def noted_in_a_sheet(how, line, note):
    (book := openpyxl.Workbook()).active.append(["Test report"])
    book.active.append(line.split(": "))
    if how == "note":
        book.active["B2"].comment = Comment(note, "Omar")
    else:
        book.active["B2"] = CellRichText(book.active["B2"].value, TextBlock(InlineFont(vertAlign="superscript"), "1"))
        book.active["A5"] = f"1 {note}"
    book.save(out := io.BytesIO())
    return out.getvalue()


def noted_in_html(mark, line, note):
    return html(f"<p>{line}{mark}<hr><p><sup>1</sup> {note}")


@pytest.mark.parametrize(
    ("make", "how"),
    [
        (noted_in_word, "footnote"),
        (noted_in_word, "endnote"),
        (noted_in_a_sheet, "note"),
        (noted_in_a_sheet, "raised"),
        (noted_in_html, "<sup><a href=#n>1</a></sup>"),
        (noted_in_html, "<a href=#n><sup>[1]</sup></a>"),
        (noted_in_html, "<sup>[<a href=#n>1</a>]</sup>"),
        (noted_in_html, "<sup>Note 1</sup>"),
    ],
)
def test_a_note_leaves_a_verdict_missing_and_a_number_as_it_is(make, how):
    found, text = read_file(make(how, "Result: Pass", "Only when the brake is mended."))
    assert found.facts["result"] is None
    assert "Only when the brake is mended." in text
    assert "Left over" not in text
    assert read_file(make(how, "Load: 500 kW", "Over an hour."))[0].facts["load"] == 500


def test_a_notes_number_is_never_a_power():
    assert read_file(noted_in_word("footnote", "Counts: 10³", "By plate."))[0].facts["counts"] == [1000]


@pytest.mark.parametrize("item", ["FAIL (see note)", "Fail - retest", "Marginal fail", "Exceeds", "Pass (just)"])
def test_a_list_of_verdicts_has_nothing_else_in_it(item):
    assert in_table(in_word, "plots", f"Test|Plots;Brake|Pass;Rope|{item}") is None
    assert in_table(in_word, "plots", "Test|Plots;Brake|Pass;Rope|Fail") == ["Pass", "Fail"]
    assert fact("plots", "Plots: Approved drawings; Site plan") == ["Approved drawings", "Site plan"]


def test_a_list_goes_on_under_the_bands_that_name_its_sections():
    def table(band):
        rows = f"<tr><th colspan=2>Car<tr><td>Brake<td>Pass<tr><th colspan=2>{band}<tr><td>Rope<td>Pass"
        return read_file(html(f"<table><tr><th>Test<th>Plots{rows}</table>"))[0].facts["plots"]

    assert table("Shaft") == ["Pass", "Pass"]
    assert table("The buffer failed") is None


@pytest.mark.parametrize(("left", "top"), [(150, 700), (50, 680)])
@pytest.mark.parametrize("width", [13, 16, 22])
def test_one_box_of_a_row_of_characters_is_not_the_value(left, top, width):
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        canvas.drawString(50, 700, "Result:")
        for n, character in enumerate("PASS"):
            canvas.rect(left + width * n, top - 4, width, 16)
            canvas.drawString(left + 3 + width * n, top, character)

    assert read_file(pdf(draw))[0].facts["result"] in (None, "PASS")


@pytest.mark.parametrize(
    ("lines", "value"),
    [(["Unsatisfactor", "y"], "Unsatisfactory"), (["Recommende", "d"], None), (["Not", "tested"], "Not tested")],
)
def test_a_word_that_its_cell_breaks_is_not_two_words(lines, value):
    def draw(canvas):
        canvas.drawString(50, 750, "Test report")
        canvas.grid([50, 150, 234], [700, 665, 645])
        for x, y, text in [(55, 686, "Result"), (55, 651, "Load"), (155, 686, lines[0]), (155, 672, lines[1])]:
            canvas.drawString(x, y, text)

    assert read_file(pdf(draw))[0].facts["result"] == value


def test_a_bound_is_called_one_with_what_to_attest():
    assert (
        "is a bound, not an amount. Against an upper limit, it is safe to attest the bound's own number, 5 kW"
        in (read(WORKFLOW, "Test report\nLoad: <5 kW").missing["load"])
    )
    with pytest.raises(Fault, match=r"is a bound.*Against a lower limit.*own number, 200 kW"):
        read_quantity("> 200 kW", "kW", bare=True)
