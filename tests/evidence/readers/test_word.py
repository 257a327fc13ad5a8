"""Word documents."""

import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from gatekit.evidence.files import documents_in
from tests.evidence.made import FACTS, LINES, PAIRS, TITLE, UNSIGNED, facts_in, refusal, repacked, unread, word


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


def read_as(body, styles="", numbering=""):
    def write(document):
        namespaces = f'{nsdecls("w", "m")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
        for parent, markup in (
            (document.element.body, body),
            (document.styles.element, styles),
            (document.part.numbering_part.element, numbering),
        ):
            parent[:0] = parse_xml(f"<w:body {namespaces}>{markup}</w:body>")[:]

    return documents_in("a", word(write))[0].text


BOXED = f"<w:p>{run()}</w:p>"


def field(instruction, result=None):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{each}"/></w:r>' for each in ("begin", "separate", "end"))
    return begin + instruction + ("" if result is None else separate + result) + end


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (field(code("IF ") + field(code("REF a"), run("1")) + code('= 1 "Fail" "Pass"'), run("Fail")), "Fail"),
        (field(code('SYMBOL 168 \\f "Wingdings"')) + run("Pass"), "☐Pass"),
        ('<w:fldSimple w:instr="SYMBOL 254 \\f &quot;Wingdings&quot;"/>', "☒"),
        (field(code("FORMTEXT"), run("\u2002" * 5)), "\u2002" * 5 + "____"),
        (f"<w:moveFrom>{run('a')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo>", "b"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "µg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:sym w:font="Arial" w:char="00B1"/></w:r>', "≤±"),
        (
            "<w:r><mc:AlternateContent><mc:Choice/><mc:Fallback><w:t>☑</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "☑",
        ),
        (
            run("6×") + "<m:oMath><m:sSup><m:e><m:t>10</m:t></m:e><m:sup><m:t>2</m:t></m:sup></m:sSup></m:oMath>",
            "6×10²",
        ),
        (f"<w:r><w:ruby><w:rt>{run('a')}</w:rt><w:rubyBase>{run('b')}</w:rubyBase></w:ruby></w:r>", "b"),
        ("<w:r><w:object><w:control/></w:object></w:r>" + run("Pass"), "☐Pass"),
        (
            run("a") + f"<w:r><w:rPr><w:vanish/></w:rPr><w:pict><w:txbxContent>{BOXED}</w:txbxContent></w:pict></w:r>",
            "a",
        ),
        (run("a") + f"<w:sdt><w:sdtPr><w:checkbox/></w:sdtPr>{run('☐', '<w:vanish/>')}</w:sdt>", "a"),
        (
            f'<w:sdt><w:sdtPr><w:comboBox><w:listItem w:displayText="?"/></w:comboBox></w:sdtPr>{run("?")}</w:sdt>',
            "____",
        ),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('6')}</w:p><w:p>{run('00')}", "600"),
        (run("a") + run("b", '<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="auto"/>'), "a"),
    ],
)
def test_fields_symbols_and_what_wraps_them(markup, text):
    assert read_as(f"<w:p>{markup}</w:p>") == text


@pytest.mark.parametrize("toggle", ["<w:vanish/>", "<w:strike/>"])
@pytest.mark.parametrize(
    ("table", "paragraph", "character", "is_read"),
    [
        ("", "Heir", "", False),
        ("On", "", "", False),
        ("", "On", "Off", False),
        ("", "On", "On", True),
        ("", "Off", "", True),
    ],
)
def test_each_kind_of_style_toggles_what_is_hidden_or_struck_out(toggle, table, paragraph, character, is_read):
    off = toggle.replace("/", ' w:val="0"/')
    styles = (
        f'<w:style w:styleId="On"><w:rPr>{toggle}</w:rPr></w:style>'
        f'<w:style w:styleId="Off"><w:basedOn w:val="On"/><w:rPr>{off}</w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="On"/></w:style>'
    )
    words = run("Pass", f'<w:rStyle w:val="{character}"/>')
    cell = f'<w:tr><w:tc><w:p><w:pPr><w:pStyle w:val="{paragraph}"/></w:pPr>{words}</w:p></w:tc></w:tr>'
    body = f'<w:p>{run("a")}</w:p><w:tbl><w:tblPr><w:tblStyle w:val="{table}"/></w:tblPr>{cell}</w:tbl>'
    assert ("Pass" in read_as(body, styles)) == is_read


def test_a_lists_bullets_can_be_tick_boxes():
    numbering = body = ""
    for number, (bullet, option) in enumerate([("\uf0a8", "Pass"), ("\uf0fe", "Fail"), ("\uf0a7", "Note")], 90):
        level = f'<w:lvl w:ilvl="0"><w:lvlText w:val="{bullet}"/><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl>'
        numbering += f'<w:abstractNum w:abstractNumId="{number}">{level}</w:abstractNum>'
        numbering += f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
        body += f'<w:p><w:pPr><w:numPr><w:numId w:val="{number}"/></w:numPr></w:pPr>{run(option)}</w:p>'
    assert read_as(body, numbering=numbering) == "☐ Pass\n☒ Fail\nNote"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.docm", b"ms-word.document.macroEnabled"),
        ("a.dotx", b"openxmlformats-officedocument.wordprocessingml.template"),
    ],
)
def test_a_template_or_a_document_with_macros(name, kind):
    usual = b"openxmlformats-officedocument.wordprocessingml.document"
    assert facts_in(repacked(word(paragraphs), lambda part: part.replace(usual, kind)), name) == FACTS


def test_another_file_set_inside_it_is_named():
    assert "set inside it" in unread(with_body(lambda xml: xml.replace(b"<w:body>", b"<w:body><w:altChunk/>")))
