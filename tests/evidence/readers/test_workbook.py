"""Workbooks: number formats, dates, hidden cells and tick boxes."""

import io
import re
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from gatekit.evidence.files import documents_in
from tests.evidence.made import FACTS, facts_in, repacked, unread, workbook

LINK = (
    '<Relationship Id="v" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/>'
)


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (600, '0" kW"', "600 kW"),
        (600, "0 \\k\\W", "600 kW"),
        (0.95, "0%", "95%"),
        (95, '0"%"', "95%"),
        (820, "00000", "00820"),
        (12.5, "[$£-809]#,##0", "£12.5"),
        (-12.5, '"£"#,##0.00_);[Red]\\("£"#,##0.00\\)', "-£12.5"),
        (0, '"Pass";;"Fail"', "Fail"),
        (1, '"Pass";;"Fail"', "Pass"),
        (0, "0;-0;", ""),
        (600, '[>=1000]0.0," MW";0" kW"', "600 kW"),
        (1500, '[>=1000]0.0," MW";0" kW"', "1.5 MW"),
        (26018, '"J"00\\-000', "J26-018"),
        (1234567, "# ##0", "1234567"),
        (1250, "0.00E+00", "1250"),
        (5, "0E+00", "5"),
        (2, "# ?/?", "2"),
        (1.5, "# ?/8", "1.5"),
        (2, '# ??/16" in"', "2 in"),
        (2, "0/8", "2"),
        (7, '0"/10"', "7/10"),
        (2601, "00/00", "26/01"),
        (123, '0"-10-"00', "1-10-23"),
        (0.5, ".00", "0.5"),
        (5, "@", "5"),
        ("912", '"CONN-"@', "CONN-912"),
        ("Pass", "0;0;0;", ""),
        ("a_x0020_b", "General", "a b"),
        (date(2026, 6, 9), "mm/dd/yy", "2026-06-09"),
        (date(2026, 6, 1), "mmm-yy", "June 2026"),
    ],
)
def test_a_value_is_read_with_what_its_format_shows(value, form, shown):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].number_format = value, form
    book.save(out := io.BytesIO())
    assert documents_in("a", out.getvalue())[0].text == shown


def test_dates_that_count_from_1904():
    def change(sheet):
        sheet.parent.epoch, sheet["B3"] = CALENDAR_MAC_1904, date(2026, 6, 9)

    assert b"<v>44720</v>" in repacked(data := workbook(change))
    assert facts_in(data) == FACTS


def test_an_inline_string_without_its_guide_to_pronunciation():
    cell = b'<c r="B4" t="inlineStr"><is><r><t>Un</t></r><r><t>safe</t></r><rPh sb="0" eb="1"><t>x</t></rPh></is></c>'
    data = repacked(workbook(), lambda part: re.sub(rb'<c r="B4".*?</c>', cell, part))
    assert facts_in(data)["result"] == "Unsafe"


def test_a_merged_cell_ends_where_its_visible_rows_do():
    def change(sheet):
        sheet.move_range("A5:B5", rows=1)
        sheet.merge_cells("A4:A5")
        sheet.merge_cells("B4:B5")
        sheet.row_dimensions[4].hidden = True

    assert facts_in(workbook(change)) == FACTS


def control(column, ticked=False, caption="", kind="Checkbox", rows=(3, 0, 4, 0), style=""):
    anchor = f"{column}, 2, {rows[0]}, {rows[1]}, {column + 1}, 0, {rows[2]}, {rows[3]}"
    return (
        f'<v:shape style="{style}"><v:textbox><div><font>{caption}<br></font></div></v:textbox>'
        f'<x:ClientData ObjectType="{kind}"><x:Anchor>{anchor}</x:Anchor>'
        f"{'<x:Checked>1</x:Checked>' * ticked}</x:ClientData></v:shape>"
    )


def result_row(*cells):
    def change(sheet):
        for column, value in enumerate(cells, 2):
            sheet.cell(4, column).value = value

    return change


def with_controls(cells, *shapes):
    link = b'<legacyDrawing xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" r:id="v"/>'
    parts = {
        "xl/worksheets/_rels/sheet1.xml.rels": f"<Relationships>{LINK.format('vmlDrawing', '/a.vml')}</Relationships>",
        "a.vml": f'<xml xmlns:v="urn:v" xmlns:x="urn:x">{"".join(shapes)}</xml>',
    }
    data = workbook(result_row(*cells))
    return repacked(data, lambda part: part.replace(b"</worksheet>", link + b"</worksheet>"), parts)


@pytest.mark.parametrize(
    ("cells", "shapes", "result"),
    [
        ([None], [control(1, False, "Good"), control(2, True, "Poor")], "Poor"),
        ([None], [control(1, True, "Good", "Radio"), control(2, False, "Poor", "Radio")], "Good"),
        ([None, "Good", None, "Poor"], [control(1), control(3, True)], "Poor"),
        (["Good", "Poor"], [control(1), control(2, True, rows=(2, 15, 4, 3))], "Poor"),
        ([False, True], [control(1, False, "Good"), control(2, True, "Poor")], "Poor"),
        (["Good"], [control(1)], None),
        ([None], [control(1, True, "Good"), control(2, True, "Poor")], None),
        ([None], [control(1, True, "Good", style="visibility:hidden")], None),
        ([2], [control(1, kind="Drop")], None),
        (["Good"], [control(1, kind="Note")], "Good"),
    ],
)
def test_controls_that_float_over_the_cells(cells, shapes, result):
    assert facts_in(with_controls(cells, *shapes)) == FACTS | {"result": result}


def test_tick_boxes_as_libreoffice_saves_them():
    data = Path(__file__).with_name("tick-boxes-by-libreoffice.xlsx").read_bytes()
    assert facts_in(data) == FACTS | {"result": "Unsatisfactory"}


def test_a_tick_between_two_rows_is_given_to_neither():
    assert "between two rows" in unread(with_controls([None], control(1, True, "Good", rows=(3, 10, 4, 10))))


@pytest.mark.parametrize(("cells", "result"), [((False, "Good", True, "Poor"), "Poor"), ((False, "Good"), None)])
def test_tick_boxes_in_cells(cells, result):
    def change(part):
        box = b'<xf><extLst><ext uri="a"><xfComplement xmlns="urn:bag" i="0"/></ext></extLst></xf></cellXfs>'
        link = LINK.format("FeaturePropertyBag", "bag.xml").encode()
        part = part.replace(b"</Relationships>", link + b"</Relationships>")
        return part.replace(b"</cellXfs>", box).replace(b't="b"', b't="b" s="1"')

    assert facts_in(repacked(workbook(result_row(*cells)), change))["result"] == result
