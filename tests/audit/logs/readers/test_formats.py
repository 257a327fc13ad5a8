"""One log in every format and every way of exporting it, and files that must be refused."""

import gzip
import io
import json
import random
import zipfile
from contextlib import suppress
from datetime import date, datetime

import openpyxl
import pytest

from gatekit import LoadError
from gatekit.loading.sheets import limits
from tests.audit.logs.kit import HEADINGS, audit, picked, refusal, workflow

NAMES = ["Case ID", "Activity", "Timestamp"]
ROWS = [
    ["Zoë", "Start", "2026-06-01T09:00:00"],
    ["007", "Clear A", "2026-06-01T08:00:00"],
    ["007", "Start", "2026-06-01T09:30:00"],
    ["7", "Start", "2026-06-01T10:00:00"],
    ["Zoë", "Clear A", "2026-06-01T11:00:00"],
]


def delimited(separator=",", end="\n", quote="", names=NAMES):
    return "".join(separator.join(f"{quote}{cell}{quote}" for cell in row) + end for row in [names, *ROWS])


def json_lines():
    return "".join(json.dumps(dict(zip(NAMES, row, strict=True))) + "\n" for row in ROWS)


def xes(prolog='<?xml version="1.0" encoding="UTF-8"?>\n'):
    traces = (
        f'<trace><event><string key="concept:name" value="{activity}"><string key="concept:name" value="no"/></string>'
        f'<date key="time:timestamp" value="{time}"/></event><string key="concept:name" value="{case}"/></trace>\n'
        for case, activity, time in ROWS
    )
    defaults = '<global scope="event"><date key="time:timestamp" value="1970-01-01T00:00:00Z"/></global>'
    return f'{prolog}<log xmlns="http://www.xes-standard.org/">{defaults}\n{"".join(traces)}</log>'


def xlsx(formats=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    typed = [[case, activity, datetime.fromisoformat(time)] for case, activity, time in ROWS]
    for title, rows in (sheets or {"Log": [NAMES, *typed]}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(workbook, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new), zipfile.ZIP_DEFLATED)
    return saved.getvalue()


EXPORTS = {
    "commas": delimited(),
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "bars": delimited("|"),
    "padded": delimited(" , "),
    "quoted": delimited(", ", quote='"'),
    "windows": delimited(end="\r\n").encode("cp1252"),
    "old mac": delimited(end="\r"),
    "no last line end": delimited().rstrip(),
    "blank rows": delimited(end="\n\n,,\n  \n"),
    "trailing separators": delimited(end=",,\n"),
    "declared separator": "sep=;\n" + delimited(";"),
    "title": 'Works log, by case\n"Exported 1 June 2026\n\n' + delimited(";"),
    "upper case": delimited(names=["CASE_ID", " ACTIVITY ", "TimeStamp"]),
    "xes headings": delimited(names=["case:concept:name", "concept:name", "time:timestamp"]),
    "joined": delimited().replace("\n7,", "\n\ufeffCase ID,Activity,Timestamp\n7,"),
    **{name: delimited("\t").encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    "json lines": json_lines(),
    "json lines from powershell": ("\n" + json_lines().replace('"7"', "7")).replace("\n", "\r\n").encode("utf-16"),
    "xes": xes(),
    "xes on one line": xes("").replace("\n", ""),
    "xes saved again": ("\n" + xes()).encode("utf-16"),
    "xes in its declared encoding": xes('<?xml version="1.0" encoding="macintosh"?>').encode("mac-roman"),
    "xlsx": xlsx(),
    "xlsx behind a cover": xlsx(
        Cover=[["Report"]], Empty=[], Log=[["Title"], [], *([None, *r] for r in [NAMES, *ROWS])]
    ),
    "xlsx that understates its size": edited(xlsx(), b'ref="A1:C6"', b'ref="A1:A1"'),
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_answer_whatever_the_file_is_called(tmp_path, export, pack):
    result = audit(tmp_path, pack(as_bytes(EXPORTS[export])), name="export")
    assert (result["cases"], result["events"], result["unmapped"]) == (3, 5, {})
    assert picked(result, "case", "at", "cleared") == [
        ("Zoë", "2026-06-01T09:00:00+00:00", "late"),
        ("7", "2026-06-01T10:00:00+00:00", "never"),
    ]


def test_another_encoding_can_be_named(tmp_path):
    log = delimited().replace("Zoë", "Łódź").encode("cp1250")
    assert picked(audit(tmp_path, log, encoding="cp1250"), "case") == ["Łódź", "7"]
    assert "unknown encoding 'zip'" in refusal(tmp_path, log, encoding="zip")


def test_the_workflow_may_name_the_columns_and_still_read_xes(tmp_path):
    flow = workflow(columns={"case": "Nr", "activity": "Schritt", "time": "Zeit"})
    for log in (delimited(names=["NR", "Schritt", "Zeit"]), xes(), xes().replace("time:timestamp", "Zeit")):
        assert picked(audit(tmp_path, log, flow), "case") == ["Zoë", "7"]
    assert "Did you mean 'Schritte'?" in refusal(tmp_path, delimited(names=["Nr", "Schritte", "Zeit"]), flow)


def test_rows_keep_their_lines_through_titles_blanks_and_cells_of_many_lines(tmp_path):
    rng, text, lines, line = random.Random(1), "Title\n\ncase,activity,time,note\n", [], 4
    for n in range(6000):
        note = rng.choice(["x", '"a,\nb\n"', "x\n", '"' + "long\n" * 30 + '"']) if n > 3000 else "x"
        text += f"C{n},Start,2026-06-01 10:00,{note}\n"
        lines.append(line)
        line += 1 + note.count("\n")
    assert picked(audit(tmp_path, text), "row") == lines


def test_a_long_row_and_a_short_one_do_not_cancel_out(tmp_path):
    log = HEADINGS + "C1,Start,2026-06-01,C2\nStart,2026-06-02\n"
    assert [line.split(":")[1] for line in refusal(tmp_path, log).splitlines()] == ["2", "3"]


def test_a_sheet_keeps_ids_as_shown_dates_as_days_and_its_row_numbers(tmp_path):
    rows = [["Title"], [], NAMES, [7, "Start", 46174.5], [7.0, "Start", 46174.5], [7, "Clear A", date(2026, 6, 1)]]
    result = audit(tmp_path, xlsx([("A4", "000")], Log=rows))
    assert picked(result, "case", "certainty", "row") == [("007", "definite", 4), ("7", "uncertain", 5)]


def test_two_sheets_of_events_need_a_choice(tmp_path):
    book = xlsx(May=[NAMES, ROWS[0]], June=[NAMES, ROWS[3]])
    assert "'May' and 'June' each hold a log. Choose one with --sheet" in refusal(tmp_path, book)
    assert picked(audit(tmp_path, book, sheet="june"), "case") == ["7"]
    assert "Did you mean 'June'?" in refusal(tmp_path, book, sheet="Jun")


def test_a_long_json_number_is_not_rounded(tmp_path):
    log = "".join(f'{{"case": {10**20 + n}, "activity": "Start", "ts": 1781357400, "x": {{}}}}\n' for n in range(2))
    assert picked(audit(tmp_path, log), "case") == [str(10**20), str(10**20 + 1)]


ENTITIES = '<!DOCTYPE log [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
REFUSED = [
    ("", ": the file is empty"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), ": the file is not text"),
    (delimited().encode() + b"\x81", ": the file is not text"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1", ": this is an old XLS workbook"),
    (gzip.compress(delimited().encode())[:-9], ": the gzip file is damaged or cut short"),
    (delimited(names=["Nr", "Activity", "Zeit"]), ":1: no column for the case or time among 'Nr', 'Activity', 'Zeit'"),
    ("case,activity,time,TIME\n", ":1: two columns are headed 'time'"),
    ("C1,Start,2026-06-01\n" + delimited(), ":1: this looks like an event, but it is above the headings"),
    (delimited() + ",Note,2026-06-01T10:00:00\n", ":7: the row has no case"),
    (delimited() + "C1,,2026-06-01T10:00:00\n", ":7: the row has no activity"),
    (delimited() + "C1,Note,yesterday\n", ":7: 'yesterday' is not a date"),
    (delimited() + "Total: 5\n", ":7: the row has no activity or time"),
    (delimited() + "C1,Start,again,2026-06-01\n", ":7: the row has 4 cells, and there are 3 headings"),
    ('case,activity,time,note\n1,Note,2026-06-01,"6 in\n2,Start,2026-06-01,x\n', ":2: a quoted cell runs on"),
    (json_lines() + '{"Case ID": "1",\n', ":6: the line is not JSON"),
    (HEADINGS + '1,"Note,2026-06-01\n2,"Start",2026-06-01\n', ":2: a quoted cell runs on"),
    (json_lines() + '{"caseId": 1, "activity": "Start", "date": "2026-06-01"}', ":6: the line lacks a key"),
    ("// exported today\n" + json_lines(), ":1: the line is not JSON"),
    (json_lines() + "[1]\n", ":6: the line is not an object"),
    (json_lines() + "[" * 100_000, ":6: the line is nested too deeply"),
    (json_lines() + '{"case": 1, "activity": "Start"}', ":6: no column for the time"),
    (json_lines() + '{"caseId": null, "activity": "Start", "timestamp": "2026-06-01"}', ":6: the row has no case"),
    (
        json_lines() + '{"caseId": [1], "activity": "Start", "timestamp": "2026-06-01"}',
        ":6: 'caseId' is neither text nor",
    ),
    ('[\n{"case": 1}]', ": this is one JSON array"),
    (xes()[:-20], ":7: the XML is broken or cut short"),
    (xes().replace('<date key="time:timestamp" value="2026-06-01T10:00:00"/>', ""), ":6: the row has no time"),
    (xes(ENTITIES).replace("Zoë", "&b;"), ":1: the XML has a DOCTYPE that can declare entities"),
    (xes(ENTITIES).encode("utf-16"), ":1: the XML has a DOCTYPE that can declare entities"),
    (xes('<!DOCTYPE log SYSTEM "local.dtd">'), ":1: the XML has a DOCTYPE that can declare entities"),
    ("<log>" + "<list>" * 200, ":1: the XML is nested deeper than 100"),
    ("<log>" + "<event>" * 200, ":1: the XML is nested deeper than 100"),
    ("<html><table>", ":1: this is XML but not XES"),
    (xlsx()[:900], ": this is not an XLSX workbook that can be read"),
    (xlsx().replace(b"[Content_Types].xml", b"exported-events.csv"), ": this is a ZIP archive, not an XLSX"),
    (xlsx(Log=[]), ": the sheet 'Log' is empty"),
    (xlsx(Log=[NAMES, ["#N/A", "Start", "2026-06-01"]]), ":2: the row has no case"),
    (edited(xlsx(), b"<worksheet", ENTITIES.encode() + b"<worksheet"), ": the workbook declares XML entities"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_what_cannot_be_read_is_refused_with_its_place_and_cause(tmp_path, content, message):
    assert refusal(tmp_path, content).startswith(f"log.csv{message}")


def test_bad_rows_are_listed_together_up_to_a_limit(tmp_path):
    lines = refusal(tmp_path, HEADINGS + "C1,Start,never\n" * 50).splitlines()
    assert [line.split(":")[1] for line in lines[:-1]] == [str(row) for row in range(2, 22)]
    assert "more than 20 rows cannot be read" in lines[-1]


def test_compressed_input_is_refused_past_its_limits(tmp_path, monkeypatch):
    padding = b"<!-- -->" * 4_200_000
    assert "limit of 250 times its size" in refusal(tmp_path, gzip.compress(b"<log>" + padding))
    assert "limit of 250 times its size" in refusal(tmp_path, edited(xlsx(), b"<sheetData>", padding + b"<sheetData>"))
    assert "longer than the limit of 4,000,000 bytes" in refusal(tmp_path, gzip.compress(b"a" * 5_000_000))
    monkeypatch.setattr(limits, "UNPACKED_GZIP_BYTES", 100)
    monkeypatch.setattr(limits, "UNPACKED_XLSX_BYTES", 100)
    for packed in (gzip.compress(delimited().encode()), xlsx()):
        assert "unpacks to more than the limit of 100 bytes" in refusal(tmp_path, packed)


@pytest.mark.parametrize("rounds", [10, pytest.param(100, marks=pytest.mark.soak)])
def test_a_damaged_file_gives_an_answer_or_a_load_error(tmp_path, rounds):
    rng, answers = random.Random(2), 0
    for content in [*map(as_bytes, EXPORTS.values())] * rounds:
        at = rng.randrange(len(content))
        junk = rng.choice([b"", b'"', b"\n", b",", b"\0", b"9", b"<", b"}", rng.randbytes(2)])
        with suppress(LoadError):
            answers += bool(audit(tmp_path, content[:at] + junk + content[at + rng.randrange(3) :]))
    assert 0 < answers < len(EXPORTS) * rounds
