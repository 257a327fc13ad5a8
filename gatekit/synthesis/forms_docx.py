"""Writes a form as a Word document, with python-docx from the `forms` extra."""

from __future__ import annotations

import io
import zipfile
from typing import Any
from xml.sax.saxutils import quoteattr

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from gatekit.synthesis.forms import Entry, Form

_FONTS = {"sans": "Arial", "serif": "Times New Roman", "typewriter": "Courier New"}


def write_docx(form: Form) -> bytes:
    """The same form always gives the same bytes."""
    document, style = docx.Document(), form.style
    normal: Any = document.styles["Normal"]
    normal.font.name, normal.font.size = _FONTS[style.font], Pt(style.size)
    document.add_paragraph(form.letterhead)
    document.add_heading(form.title, 1)
    if style.layout in ("inline", "beside", "stacked"):
        for entry in form.entries:
            _label(line := document.add_paragraph(), form, entry)
            line.paragraph_format.tab_stops.add_tab_stop(Pt(140))
            line.add_run({"inline": " ", "beside": "\t", "stacked": "\n"}[style.layout])
            _value(line, form, entry)
    else:
        for rows in form.tables():
            table = document.add_table(len(rows), len(rows[0]), "Table Grid" if style.grid else None)
            for row, made in zip(rows, table.rows, strict=True):
                for (entry, part), cell in zip(row, made.cells, strict=False):
                    if part != "value":
                        _label(cell.paragraphs[0], form, entry)
                    if part != "label":
                        _value(cell.add_paragraph() if part == "both" else cell.paragraphs[0], form, entry)
            document.add_paragraph()
    document.add_paragraph(form.footer)
    document.save(out := io.BytesIO())
    return _undated(out)


def _undated(saved: io.BytesIO) -> bytes:
    """python-docx stamps each part with the time of saving."""
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _label(line: Any, form: Form, entry: Entry) -> None:
    line.add_run(form.label(entry)).bold = form.style.bold_labels


def _value(line: Any, form: Form, entry: Entry) -> None:
    choice = form.style.choice if entry.options else "written"
    if choice == "written":
        for text, raised in entry.pieces:
            line.add_run(text or "_" * 14 * form.style.ruled_blanks).font.superscript = raised
    elif choice == "drop-down":
        options = [" ", *entry.options]
        listed = "".join(f"<w:listEntry w:val={quoteattr(each)}/>" for each in options)
        _add(
            line,
            _field(
                "FORMDROPDOWN", f'<w:ddList><w:result w:val="{options.index(entry.value or " ")}"/>{listed}</w:ddList>'
            ),
        )
    else:
        for number, option in enumerate(entry.options):
            gap = line.add_run((" / " if choice == "deleted" else "   ") * bool(number))
            if choice == "deleted" and form.style.struck_slashes and entry.value:
                gap.font.strike = True
            if choice == "box first":
                _add(line, _box(form.style.tick, option == entry.value))
            words = line.add_run({"box first": f" {option}", "box last": f"{option} "}.get(choice, option))
            words.font.strike = choice == "deleted" and entry.value not in (option, None)
            if choice == "box last":
                _add(line, _box(form.style.tick, option == entry.value))


def _box(tick: str, ticked: bool) -> str:
    symbol = f"<w:r><w:t>{'☒' if ticked else '☐'}</w:t></w:r>"
    if tick == "control":
        state = f'<w14:checkbox><w14:checked w14:val="{ticked:d}"/></w14:checkbox>'
        return f"<w:sdt><w:sdtPr>{state}</w:sdtPr><w:sdtContent>{symbol}</w:sdtContent></w:sdt>"
    if tick == "legacy":
        return _field(
            "FORMCHECKBOX",
            f'<w:checkBox><w:sizeAuto/><w:default w:val="0"/><w:checked w:val="{ticked:d}"/></w:checkBox>',
        )
    return (
        f'<w:r><w:sym w:font="Wingdings" w:char="{"F0FE" if ticked else "F0A8"}"/></w:r>' if tick == "drawn" else symbol
    )


def _field(instruction: str, data: str) -> str:
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:instrText>{instruction}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def _add(line: Any, markup: str) -> None:
    line._p.extend(parse_xml(f"<w:p {nsdecls('w', 'w14')}>{markup}</w:p>"))
