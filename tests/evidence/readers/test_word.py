"""Word documents."""

import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.evidence.made import FACTS, LINES, PAIRS, TITLE, UNSIGNED, facts_in, refusal, unread, word


def paragraphs(document, lines=LINES):
    for line in lines:
        document.add_paragraph(line)


def fill(table, rows):
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text


def header_and_table(document):
    document.sections[0].header.paragraphs[0].text = f"Okafor Ltd\t{TITLE}"
    fill(document.add_table(0, 4), [PAIRS[0] + PAIRS[1], PAIRS[2] + PAIRS[3]])


def first_page_footer(document):
    paragraphs(document, LINES[:4])
    document.sections[0].different_first_page_header_footer = True
    document.sections[0].first_page_footer.paragraphs[0].text = LINES[4]


def merged_cells(document):
    fill(table := document.add_table(0, 3), [(TITLE, "", ""), *((label, "", value) for label, value in PAIRS)])
    for row in table.rows:
        row.cells[0].merge(row.cells[1])


def table_in_a_table(document):
    cell = document.add_table(1, 1).cell(0, 0)
    cell.text = TITLE
    fill(cell.add_table(0, 2), PAIRS)


def line_breaks_and_tabs(document):
    document.add_paragraph("\n".join([TITLE, *map("\t".join, PAIRS)])).paragraph_format.tab_stops.add_tab_stop(900000)


@pytest.mark.parametrize(
    "write", [paragraphs, header_and_table, first_page_footer, merged_cells, table_in_a_table, line_breaks_and_tabs]
)
def test_however_it_is_set_out_it_reads_the_same(write):
    assert facts_in(word(write)) == FACTS


def signed_with(markup):
    def write(document):
        paragraphs(document, LINES[:4])
        line = document.add_paragraph("Signed by: ")
        line._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))

    return facts_in(word(write))


def run(text="Zoë Okafor", style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    "markup",
    [
        run("Zoë Oka", "<w:b/>") + run("for"),
        f"<w:del>{run('Nobody')}</w:del><w:ins>{run()}</w:ins>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run()}</w:sdtContent></w:sdt>",
        f"<w:r><w:instrText>FORMTEXT</w:instrText></w:r><w:hyperlink>{run()}</w:hyperlink>",
        run(style='<w:vanish w:val="0"/>'),
    ],
)
def test_what_prints_is_read(markup):
    assert signed_with(markup) == FACTS


@pytest.mark.parametrize(
    "markup",
    [
        f"<w:del>{run()}</w:del>",
        run(style="<w:vanish/>"),
        run(style="<w:strike/>"),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>",
        f"<w:r><w:pict><w:txbxContent><w:p>{run('A text box')}</w:p></w:txbxContent></w:pict></w:r>",
    ],
)
def test_what_is_deleted_hidden_or_a_prompt_is_no_signature(markup):
    assert signed_with(markup) == UNSIGNED


def test_in_a_cell_the_line_after_a_blank_label_is_not_its_value():
    text = "\n".join([*LINES[:4], "Signed by:", "Kind regards"])
    assert facts_in(word(lambda document: fill(document.add_table(0, 1), [[text]]))) == UNSIGNED


def test_a_text_box_is_read():
    def write(document):
        box = f"<w:pict {nsdecls('w')}><w:txbxContent><w:p>{run(TITLE)}</w:p></w:txbxContent></w:pict>"
        document.add_paragraph().add_run()._r.append(parse_xml(box))
        paragraphs(document, LINES[1:])

    assert facts_in(word(write)) == FACTS


def test_a_footer_that_is_switched_off_is_not_read():
    def write(document):
        first_page_footer(document)
        document.sections[0].different_first_page_header_footer = False

    assert facts_in(word(write)) == UNSIGNED


def archive(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as made:
        for name, data in parts.items():
            made.writestr(name, data)
    return out.getvalue()


def with_body(change):
    original = zipfile.ZipFile(io.BytesIO(word(paragraphs)))
    parts = {name: original.read(name) for name in original.namelist()}
    return archive(parts | {"word/document.xml": change(parts["word/document.xml"])})


def test_an_entity_cannot_bring_in_another_file(tmp_path):
    (tmp_path / "name.txt").write_text("Somebody")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "name.txt").as_uri()}">]><w:document'.encode()
    data = with_body(lambda xml: xml.replace(b"<w:document", doctype, 1).replace("Zoë Okafor".encode(), b"&e;"))
    assert facts_in(data) == UNSIGNED


def test_what_cannot_be_read_is_named():
    assert "damaged" in unread(word(paragraphs)[:-200])
    assert "damaged" in unread(with_body(lambda xml: xml[:-40]))
    assert "has no text" in unread(word(lambda document: None))
    assert "not a DOCX or XLSX" in unread(archive({"xl/workbook.xml": "<a/>"}))
    assert "limit of 20,000,000 bytes" in refusal(with_body(lambda xml: xml + b" " * 20_000_000))
    assert "limit of 2,000 parts" in refusal(archive({f"word/{n}": "" for n in range(2001)} | {"_rels/.rels": ""}))
