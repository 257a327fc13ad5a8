"""Workbooks, HTML, the corners of email and Word's packages, pictures of pages, and readers that fail."""

import io

import pytest
from openpyxl.styles import Font
from PIL import Image

from gatekit.evidence.files import documents_in, render_page
from gatekit.evidence.isolation import isolated
from gatekit.model.problems import Fault
from tests.evidence.made import (
    FACTS,
    LINES,
    PAIRS,
    TEXT,
    TITLE,
    UNSIGNED,
    facts_in,
    facts_of,
    mail,
    pdf,
    reading,
    refusal,
    repacked,
    word,
    workbook,
)


def paragraphs():
    return word(lambda document: [document.add_paragraph(line) for line in LINES])


@pytest.mark.parametrize("make", [paragraphs, workbook])
def test_strict_open_xml(make):
    def strict(part):
        for name in (b"wordprocessingml", b"spreadsheetml", b"officeDocument"):
            part = part.replace(b"schemas.openxmlformats.org/%s/2006/" % name, b"purl.oclc.org/ooxml/%s/" % name)
        return part

    assert facts_in(repacked(make(), strict)) == FACTS


@pytest.mark.parametrize("target", [b"NULL", b"#_top"])
def test_a_link_that_leads_nowhere(target):
    link = b'<Relationship Id="x" Type="http://a.example/hyperlink" Target="%s"/></Relationships>' % target
    assert facts_in(repacked(paragraphs(), lambda part: part.replace(b"</Relationships>", link))) == FACTS


def test_a_fact_in_a_workbook_has_its_sheet_and_cell():
    assert reading(documents_in("a", workbook())[0]).places["result"] == {"cell": "Sheet!B4", "quote": "Satisfactory"}


@pytest.mark.parametrize(
    "hide",
    [lambda s: setattr(s["B5"], "font", Font(strike=True)), lambda s: setattr(s.row_dimensions[5], "hidden", True)],
)
def test_a_cell_that_is_struck_out_or_hidden_is_not_read(hide):
    assert facts_in(workbook(hide)) == UNSIGNED


def test_a_workbook_past_the_limit_of_cells():
    data = repacked(
        workbook(lambda sheet: sheet.merge_cells("D1:E1")), lambda part: part.replace(b"D1:E1", b"D1:Z999999")
    )
    assert "limit of 100,000 cells" in refusal(data)


@pytest.mark.parametrize("hidden", ["<p hidden>Result: Poor", "<style>.a{display:none}</style><p class=a>Result: Poor"])
@pytest.mark.parametrize("tag", ["p", "section"])
def test_a_hidden_paragraph_with_no_end_tag_hides_only_itself(hidden, tag):
    assert facts_in(f"<html>{hidden}{''.join(f'<{tag}>{line}</{tag}>' for line in LINES)}".encode()) == FACTS


def test_radio_buttons_in_html():
    result = "Result: <input type=radio> Satisfactory <input type=radio checked> Poor"
    assert facts_in(f"<html><h1>{TITLE}</h1>{result}".encode())["result"] == "Poor"


@pytest.mark.parametrize(("parameters", "fold"), [("", "9th \nJun"), ("; delsp=yes", "9th J \nun")])
def test_flowed_lines_are_joined(parameters, fold):
    header = f"From: a@example.com\nContent-Type: text/plain; charset=utf-8; format=flowed{parameters}\n\n"
    assert facts_in((header + TEXT.replace("9th Jun", fold)).encode(), "m.eml") == FACTS


def test_a_bounce_is_read():
    parts = ["\nNot delivered.", "Content-Type: message/delivery-status\n\nReporting-MTA: dns; a\n\nAction: failed\n"]
    body = "".join(f"--b\n{part}\n" for part in parts)
    (bounce,) = documents_in("m.eml", f"From: a\nContent-Type: multipart/report; boundary=b\n\n{body}--b--\n".encode())
    assert "Action: failed" in bounce.text


def test_apple_mails_empty_filler_is_passed_over():
    _, only = documents_in("m.eml", mail(a=pdf(), **{"ATT00001.htm": b"<html><body></body></html>"}).as_bytes())
    assert facts_of(only) == FACTS


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_facts_box_is_round_its_words_in_the_picture_of_the_page(turn):
    def draw(canvas):
        canvas.setPageRotation(turn)
        canvas.drawString(60, 500, TITLE)
        canvas.drawString(60, 400, "Result:")
        canvas.setFillColor("red")
        canvas.drawString(160, 400, PAIRS[2][1])

    shown = render_page(data := pdf(draw), scale=1)
    image = Image.open(io.BytesIO(shown.png)).convert("RGB")
    red = Image.frombytes(
        "L", image.size, bytes(255 * (r - g > 100) for r, g, _ in zip(*[iter(image.tobytes())] * 3, strict=True))
    )
    assert image.size == pytest.approx((shown.width, shown.height), abs=1)
    assert reading(documents_in("a", data)[0]).places["result"]["box"] == pytest.approx(red.getbbox(), abs=3)


@pytest.mark.parametrize("hide", ["white", "unpainted", "covered"])
def test_text_that_cannot_be_seen_in_a_pdf_is_not_read(hide):
    def draw(canvas):
        for number, line in enumerate([*LINES[:4], "Signed by:"]):
            canvas.drawString(60, 500 - 30 * number, line)
        canvas.setFillColor("white" if hide == "white" else "black")
        canvas.drawString(130, 380, "R. Okafor", mode=3 if hide == "unpainted" else 0)
        canvas.setFillColor("white")
        canvas.rect(125, 375, 100, 20, stroke=0, fill=hide == "covered")

    assert facts_in(pdf(draw)) == UNSIGNED


def test_a_page_that_is_not_there_is_named():
    with pytest.raises(Fault, match="no page 2"):
        render_page(pdf(), 2)


@pytest.mark.parametrize(
    ("call", "limits", "cause"),
    [
        (("os:abort",), {}, "crashed"),
        (("time:sleep", 60), {"seconds": 0.5}, "longer than"),
        (("builtins:bytes", 10**10), {}, "memory"),
    ],
)
def test_a_reader_that_fails_harms_nothing_else(call, limits, cause):
    with pytest.raises(Fault, match=cause):
        isolated(*call, **limits)
    assert facts_in(pdf()) == FACTS


@pytest.mark.soak
def test_a_scan_only_proposes(monkeypatch):
    pytest.importorskip("rapidocr")
    monkeypatch.setenv("GATEKIT_OCR", "1")
    read = reading(documents_in("scan.png", render_page(pdf()).png)[0])
    assert (read.kind, read.facts) == (None, {})
    assert read.proposed.facts["result"] == "Satisfactory"
