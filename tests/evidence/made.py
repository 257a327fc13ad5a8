"""Files as real tools make them."""

import io
import zipfile
from datetime import date
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from gatekit import LoadError
from gatekit.evidence.facts import read_document, reading_of, text_row
from gatekit.evidence.files import documents_in
from tests.support import shipped

WORKFLOW = shipped("new-connection")
TODAY = date(2026, 12, 20)
TITLE = "SITE SAFETY CERTIFICATE"
PAIRS = [
    ("Connection ref", "CONN-0912"),
    ("Inspection date", "9th Jun 2026"),
    ("Result", "Satisfactory"),
    ("Signed by", "Zoë Okafor"),
]
LINES = [TITLE, *(f"{label}: {value}" for label, value in PAIRS)]
TEXT = "\n".join(LINES)
FACTS = {"case_ref": "CONN-0912", "inspected_on": "2026-06-09", "result": "Satisfactory", "signed_by": "Zoë Okafor"}
UNSIGNED = FACTS | {"signed_by": None}


def facts_in(data, name="file"):
    (document,) = documents_in(name, data)
    return facts_of(document)


def refusal(data, name="file"):
    with pytest.raises(LoadError) as raised:
        documents_in(name, data)
    return str(raised.value)


def unread(data, name="file"):
    (document,) = documents_in(name, data)
    assert (document.text, document.data, reading(document).kind) == ("", data, None)
    return str(document.unread)


def facts_of(document):
    return dict(reading(document).facts)


def reading(document, workflow=WORKFLOW):
    return reading_of(workflow, read_document(workflow, document, TODAY))


def read(workflow, text):
    return reading_of(workflow, text_row(workflow, text, TODAY))


def write_lines(canvas, lines=LINES):
    for n, line in enumerate(lines):
        canvas.drawString(60, 500 - 30 * n, line)


def pdf(draw=write_lines, **options):
    canvas = Canvas(out := io.BytesIO(), invariant=True, **options)
    draw(canvas)
    canvas.save()
    return out.getvalue()


def word(write):
    write(document := docx.Document())
    document.save(out := io.BytesIO())
    return out.getvalue()


def repacked(data, change=lambda part: part, added=()):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for name, part in ({name: change(source.read(name)) for name in source.namelist()} | dict(added)).items():
            copy.writestr(name, part)
    return out.getvalue()


def mail(body="Please find it attached.", subtype="plain", subject="Harrow Lane", **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "site@example.com", subject
    message.set_content(body, subtype=subtype)
    for name, data in attachments.items():
        if isinstance(data, EmailMessage):
            message.add_attachment(data, filename=name)
        else:
            message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def workbook(change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in [(TITLE,), *PAIRS]:
        book.active.append(row)
    change(book.active)
    book.save(out := io.BytesIO())
    return out.getvalue()
