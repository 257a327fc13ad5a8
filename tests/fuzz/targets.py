"""Each reader as a function of bytes, with good inputs to start from. Only a clear refusal may escape."""

import contextlib
import csv
import functools
import gzip
import io
import json
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from compressed_rtf import compress

import gatekit
from gatekit.audit.logs.audit import audit_log
from gatekit.core.staging import stage
from gatekit.evidence.facts import read_document, reading_of
from gatekit.evidence.files import documents_in
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.compile.steps import compile_steps
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.files import decode
from gatekit.loading.paths import read_call_list
from gatekit.loading.source import Source
from gatekit.model.dates import read_wait
from gatekit.model.expressions import Actor, Scope, Vocabulary, compile_expression
from gatekit.model.problems import Fault
from gatekit.model.values import Type
from gatekit.synthesis.forms_docx import write_docx
from gatekit.synthesis.forms_pdf import write_pdf
from tests.audit.logs import kit
from tests.core.office import DAY, Office, written
from tests.evidence import made_outlook as outlook
from tests.evidence.known_forms import known_form
from tests.evidence.made import TEXT, TODAY, repacked, workbook
from tests.support import NOW, SCENARIOS, WORKFLOWS, data_of, shipped

CONNECTION = shipped("new-connection")
OFFICE = Office([])
OFFICE.ok("book", case_id="C-1", date=DAY)
CALENDAR = OFFICE.workflow.calendar
TYPES = {
    **{name: Type(name, calendar=CALENDAR) for name in ("date", "datetime", "number", "integer", "boolean")},
    **{name: Type(name) for name in ("text", "reference", "ids")},
    "power": Type("quantity", unit="MW"),
    "span": Type("quantity", unit="days"),
    "choice": Type("text", one_of=("a", "b")),
}
# An expression runs on ordinary values, on the ends of each type's range, and on nothing.
RECORDS = [
    dict(zip(TYPES, values, strict=True))
    for values in (
        ("2026-06-15", "2026-03-29T02:30:00+01:00", 1.5, 3, True, "Pass", "c 1", ["a"], 0.66, 2, "a"),
        ("9998-12-31", "9998-12-31T23:59:59+00:00", 10**18, 10**18, True, "ß", "é", ["a", "b"], 10**18, 365, "b"),
        ("1000-01-01", "1000-01-01T00:00:00+00:00", 5e-324, 0, False, "", "0", [], -(10**18), -0.5, "a"),
        (None,) * len(TYPES),
    )
]


class Target(NamedTuple):
    read: Callable[[bytes], object]
    seeds: list[bytes]


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory()


def _saved(data):
    path = Path(_folder().name, "input")
    path.write_bytes(data)
    return path


def _source(data):
    return Source(decode(data, "f.yaml"), Path("f.yaml"))


def workflow(data):
    compile_workflow(_source(data))


def scenario(data):
    """No path in it is opened. One that loads must also be played and graded."""
    loaded = compile_scenario(_source(data), lambda _: CONNECTION, lambda _: [("d.txt", "Deed")])
    stage(loaded)
    if loaded.reference:
        (trial,) = gatekit.run([loaded], "reference").trials
        assert trial["ended_by"] != "exception", trial["error"]
        json.dumps(trial, ensure_ascii=False, allow_nan=False).encode()


def calls(data):
    source, specs = read_call_list(_saved(data))
    compile_steps(source.top, specs, CONNECTION, "case_officer")
    source.raise_problems()


def expression(data):
    office = OFFICE.workflow
    vocabulary = Vocabulary(CALENDAR, office.roles, office.tables, {"book": office.tools["book"].params})
    names = vocabulary.names(case=True, doc=TYPES, actor=True, since=True)
    compiled = compile_expression(data.decode(errors="replace"), names)
    case, actor = OFFICE.world.get("cases", "C-1"), Actor("dana", "officer")
    for doc in RECORDS:
        try:
            value = compiled.run(Scope(_NoRows(), NOW, case, doc=doc, actor=actor, since=doc["datetime"]))
        except Fault as fault:
            raise AssertionError("an expression that compiles never raises") from fault
        assert value is None or compiled.type.name != "boolean" or isinstance(value, bool)


class _NoRows:
    """Answers for indexes that the office's world was not built with."""

    get = OFFICE.world.get

    def find(self, index, key):
        return OFFICE.world.find(index, key)

    def count(self, index, key):
        return hash(key) % 2

    def has_called(self, index, actor, key):
        return bool(self.count(index, key))


def _form(seed):
    return replace(known_form(seed)[0], title="Site safety certificate")


def _unpacked_docx(form):
    return _stored(write_docx(form))


def _stored(data):
    """Only the parts that are read, and not compressed, so that a change is likely to land in one."""
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            if not name.startswith(("word/styles", "word/theme", "docProps/thumb")):
                copy.writestr(name, source.read(name))
    return out.getvalue()


def facts(data):
    for document in documents_in("file", data):
        stored = read_document(CONNECTION, document, TODAY)
        reading = reading_of(CONNECTION, stored)
        json.dumps([stored, reading.series], ensure_ascii=False, allow_nan=False).encode()


def _inside(wrap, *seeds):
    """Changes land inside the file's container, which stays whole so that they reach the reader behind it."""
    return Target(lambda data: facts(wrap(data)), list(seeds))


def _part(whole, name):
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        return _inside(lambda data: repacked(whole, added={name: data}), archive.read(name))


def _message(streams):
    """Each line is a stream of one message, so the lines' number and order choose what is spoilt."""
    subject, html, rich, name, table = [*streams.split(b"\n"), *[b""] * 5][:5]
    body = {outlook.HTML: html} if zlib.crc32(streams) % 2 else {outlook.RTF: compress(rich, compressed=False)}
    inner = outlook.message({outlook.BODY: outlook.Narrow(subject)} | body, header=24)
    inner["__properties_version1.0"] += table
    attached = ({outlook.FILE_NAME: outlook.Narrow(name), outlook.DATA: html}, {outlook.DATA: inner})
    return outlook.compound_file(outlook.message({outlook.SUBJECT: outlook.Narrow(subject)} | body, *attached))


def values(data):
    """Whatever is read can be stored, and reads back as itself."""
    text = data.decode(errors="replace")
    with contextlib.suppress(Fault):
        read_wait(text)
    for declared in TYPES.values():
        try:
            stored = declared.read(text)
        except Fault:
            continue
        declared.load(stored)
        try:
            assert declared.read(json.loads(json.dumps(stored, allow_nan=False))) == stored, (declared, stored)
        except Fault as fault:
            raise AssertionError(f"{stored!r} was stored, and cannot be read back") from fault


def log(data):
    json.dumps(audit_log(kit.workflow(timezone="Europe/London"), _saved(data)).as_json(), allow_nan=False)


def _logs():
    table = kit.one_case("Clear A 10:00", "Start 10:00", "Reopen A@2026-06-02", "Start day@2026-06-03T09:00:00+01:00")
    rows = list(csv.DictReader(io.StringIO(table)))
    events = "".join(
        f'<event><string key="concept:name" value="{row["activity"]}"/>\n'
        f'<string key="lifecycle:transition" value="complete"/>\n'
        f'<date key="time:timestamp" value="{row["timestamp"]}"/></event>\n'
        for row in rows
    )
    texts = [
        table,
        "Export\n\nCase ID;Activity;Start Timestamp;Complete Timestamp\n"
        '"C;1";Start;13/06/2026 9:00;13/06/2026 9:30\nC2;Clear A;01/06/2026 09:00;1 June 2026 3:00 pm\n',
        "case\tactivity\ttimestamp\nC1\tStart\t1781510400\nC1\tClear A\t1781510400.5\n",
        "\n".join(map(json.dumps, rows)),
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<log><trace><string key="concept:name" value="C1"/>\n{events}</trace></log>',
    ]
    return [*_encoded(*texts), table.encode("utf-16"), gzip.compress(table.encode(), mtime=0)]


def _encoded(*texts):
    return [text.encode() for text in texts]


_SCENARIOS = sorted(SCENARIOS.glob("conn-0912-*.yaml"))
_DOCUMENTS = [document["text"] for document in data_of(SCENARIOS / "conn-0912-both-met.yaml")["documents"]]
_WITH_CONTROLS = (Path(__file__).parents[1] / "evidence/readers/tick-boxes-by-libreoffice.xlsx").read_bytes()
_STREAMS = (
    b"Harrow Lane\n<style>.a>b{display:none}</style><p class=a>Site safety certificate<table><td>Result<td>Pass\n"
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1 {\*\htmltag64 <p>}\htmlrtf a\htmlrtf0 \uc1 Zo\u235? \'e9\par}"
    b"\na.html\n\3\0\xfd\x3f\6\0\0\0\xe3\4\0\0\0\0\0\0"
)
TARGETS = {
    "outlook": Target(facts, [_message(_STREAMS), outlook.compound_file(outlook.message({outlook.BODY: TEXT}))]),
    "outlook-streams": _inside(_message, _STREAMS, _STREAMS.replace(rb"\fromhtml1", b"")),
    "word-body": _part(_unpacked_docx(_form(0)), "word/document.xml"),
    "sheet": _part(_WITH_CONTROLS, "xl/worksheets/sheet1.xml"),
    "sheet-styles": _part(_WITH_CONTROLS, "xl/styles.xml"),
    "sheet-controls": _part(_WITH_CONTROLS, "xl/drawings/vmlDrawing1.vml"),
    "workflow": Target(
        workflow, [*(path.read_bytes() for path in sorted(WORKFLOWS.glob("*.yaml"))), json.dumps(written()).encode()]
    ),
    "scenario": Target(scenario, [path.read_bytes() for path in _SCENARIOS]),
    "calls": Target(
        calls,
        _encoded(
            "- &a {tool: get_case, args: {case_id: C-1}}\n- {<<: *a, role: case_officer, actor: x}\n- wait: 3d\n",
            "- say: |\n    Done\n- tool: amend_case\n  args: {case_id: C-1, fields: {capacity: 600}}\n",
            '```yaml\n- {tool: book_crew, args: {date: "2026-06-22"}, expect_error: blocked}\n```',
        ),
    ),
    "expression": Target(
        expression,
        _encoded(
            "doc.reference == case.id and doc.text not in ['pass', 'ok'] or not doc.boolean",
            "abs(case.capacity - doc.power) / case.capacity <= 0.1 * -doc.number",
            "doc.date + days(doc.span) > '2026-06-15' >= today - hours(doc.integer)",
            "(now - doc.datetime) / days(1) + doc.integer",
            "doc.datetime + doc.number * hours(2) == since",
            "doc.date + days(365) == doc.datetime",
            "bookings[doc.text].date > today and present(cases[doc.reference].inverters)",
            "count(bookings, date=doc.datetime + days(1), status=doc.choice) < 2",
            "called('book', case_id=case.id, date=today) and actor.role == 'officer'",
            "doc.text in doc.ids and [doc.text, 'a'] != doc.ids and doc.power > '600 kW'",
        ),
    ),
    "forms": Target(
        facts,
        [write(_form(seed)) for seed in range(3) for write in (write_pdf, _unpacked_docx)] + [_stored(workbook())],
    ),
    "facts": Target(
        facts,
        _encoded(
            *_DOCUMENTS,
            "Site safety certificate\n| Site | Kiln |\nSigned by: ____ (signature)  Inspection date:\t2 June 2026",
            f"<html><meta charset=utf-8><table><tr><td>Site<td>A &amp; B</table><pre>{_DOCUMENTS[0]}</pre>",
            "MIME-Version: 1.0\nFrom: A <a@example.com>\nSubject: =?utf-8?q?Deed?=\n"
            'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/plain; charset=utf-8\n\nHello\n'
            f'--b\nContent-Disposition: attachment; filename="d.txt"\n\n{_DOCUMENTS[1]}\n--b--\n',
        ),
    ),
    "values": Target(
        values,
        _encoded(
            *("2026-06-09", "Tue, 9th of June 2026 at 3:05 pm", "June 9, 2026", "2026-03-29T01:30:00.5+01:00"),
            *("9998-12-31 22:59-01", "1000-01-01 00:09z", "1,200.5", "-1.5e3", "600 kW", "£5", "36 hours", "yes"),
        ),
    ),
    "log": Target(log, _logs()),
}
