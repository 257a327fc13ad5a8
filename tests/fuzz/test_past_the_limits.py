"""Input far past each limit on size or depth, given to the real command under a cap on memory and processor time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
import zlib
from email.message import EmailMessage

import pytest

from tests.support import ROOT, WORKFLOWS, cli

resource = pytest.importorskip("resource")

MEMORY_BYTES, PROCESSOR_SECONDS = 500_000_000, 10
WORKFLOW = WORKFLOWS / "new-connection.yaml"
ENDLESS = object()
"""A sparse file, many times larger than the memory allowed."""


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


def laughs(leaf, levels):
    """Each level is ten aliases of the one before."""
    return f"a0: &a0 {leaf}\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(levels))


def with_rule(that):
    return json.dumps({"gatekit": 1, "workflow": "w", "rules": {"r": {"tools": ["get_case"], "that": that}}})


def pdf(*streams):
    """A page for each stream of drawing operations."""
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for drawing in streams:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        stream.set_data(zlib.compress(b"BT /F 9 Tf (Deed) Tj ET\n" + drawing, 1))
        stream[NameObject("/Filter")] = NameObject("/FlateDecode")
        page.replace_contents(stream)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
    writer.write(out := io.BytesIO())
    return out.getvalue()


def archive(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=6) as packed:
        for name, megabytes in parts.items():
            with packed.open(name, "w") as part:
                part.writelines([b" " * 1_000_000] * megabytes)
    return out.getvalue()


def docx(parts):
    return archive({"[Content_Types].xml": 0, "_rels/.rels": 0, "word/document.xml": 0} | parts)


def email(attachments):
    message = EmailMessage()
    message.set_content("See attached.")
    for attachment in attachments:
        message.add_attachment(attachment, "application", "octet-stream", filename="a")
    return message.as_bytes()


def multipart(body):
    return f"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n{body}"


def nested_parts(depth):
    return multipart("--b\n" + "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(depth)))


COMMANDS = {
    "yaml": lambda path: ["validate", path],
    "document": lambda path: ["check", WORKFLOW, "easement", path, "--case", "C-1", "--field", "landowner=Ash"],
    "log": lambda path: ["audit", "log", ROOT / "examples/connection-log.yaml", path],
    "inventory": lambda path: ["audit", "routes", WORKFLOW, "--inventory", path],
}
HEADINGS = (ROOT / "examples/connection-log.csv").read_bytes().partition(b"\n")[0] + b"\n"
# The kind of file, what the refusal must say, and a maker of the content.
QUICK = {
    "yaml size": ("yaml", "2,000,000 bytes", lambda: ENDLESS),
    "yaml aliases": ("yaml", "200,000 values", lambda: laughs("x", 30)),
}
SLOW = {
    "yaml depth": ("yaml", "64 levels", lambda: "[" * 1_900_000),
    "yaml block depth": ("yaml", "64 levels", lambda: "- " * 900_000),
    "yaml values": ("yaml", "200,000 values", lambda: f"[{'a,' * 900_000}]"),
    "yaml characters": ("yaml", "8,000,000 characters", lambda: laughs("x" * 1_000_000, 4)),
    "name": ("yaml", "64 characters", lambda: f"gatekit: 1\nworkflow: w\nconditions:\n  ? {'c' * 5_000}"),
    "expression size": ("yaml", "2,000 characters", lambda: with_rule("1 + " * 400_000)),
    "expression depth": ("yaml", "limit of 40", lambda: with_rule("-" * 1_990 + "1")),
    "expression steps": ("yaml", "20,000 steps", lambda: with_rule("1 == (" * 35 + "1" + ") == 1" * 35)),
    "document size": ("document", "25,000,000 bytes", lambda: ENDLESS),
    "document text": ("document", "1,000,000 characters", lambda: "Deed\n" * 4_900_000),
    "html": ("document", "2,000,000 characters", lambda: "<html>" + "<b>" * 8_000_000),
    "pdf pages": ("document", "limit of 200", lambda: pdf(*[b""] * 2_000)),
    "pdf stream": ("document", "limit", lambda: pdf(b" " * 600_000_000)),
    "pdf content": ("document", "20,000,000 bytes", lambda: pdf(*[b"%" + b"x" * 4_000_000] * 30)),
    "pdf objects": ("document", "500,000 things", lambda: pdf(*[b"0 0 1 1 re f\n" * 100_000] * 6)),
    "docx parts": ("document", "2,000 parts", lambda: docx({f"{n}.xml": 0 for n in range(20_000)})),
    "docx size": ("document", "20,000,000 bytes", lambda: docx({"word/document.xml": 600})),
    "email documents": ("document", "50 documents", lambda: email([b"Deed"] * 400)),
    "email parts": ("document", "500 parts", lambda: multipart("--b\n\nx\n" * 3_000_000)),
    "email nested parts": ("document", "500 parts", lambda: nested_parts(10_000)),
    "inventory": ("inventory", "50,000,000 bytes", lambda: ENDLESS),
    "gzip": ("log", "250 times", lambda: gzip.compress(HEADINGS) + gzip.compress(b" " * 999_999 + b"\n") * 5_000),
    "xlsx": ("log", "250 times", lambda: archive({"[Content_Types].xml": 0, "xl/workbook.xml": 600})),
    "log line": ("log", "4,000,000 bytes", lambda: HEADINGS + b"x" * 100_000_000),
    "xml tag": ("log", "4,000,000 bytes", lambda: b'<log a="' + b"x" * 100_000_000),
    "xml depth": ("log", "deeper than 100", lambda: "<log>" + "<a>" * 5_000_000),
    "json depth": ("log", "nested", lambda: '{"a":' * 500_000),
    "bad rows": ("log", "more than 20 rows", lambda: HEADINGS + b"x\n" * 10_000_000),
}


@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(name, marks=pytest.mark.soak) for name in SLOW)])
def test_a_file_past_a_limit_is_refused_quickly_and_clearly(tmp_path, name):
    kind, says, make = (QUICK | SLOW)[name]
    content, path = make(), tmp_path / "input"
    with path.open("wb") as file:
        if content is ENDLESS:
            file.truncate(20 * MEMORY_BYTES)
        else:
            file.write(content if isinstance(content, bytes) else content.encode())
    done = cli(*COMMANDS[kind](path), preexec_fn=_cap)
    path.unlink()
    assert (done.returncode, says in " ".join(done.stderr.split())) == (2, True), done.stderr
    assert len(done.stderr) < 10_000


_CALLS = """
import sys, gatekit
dana = gatekit.Engine(gatekit.load_workflow(sys.argv[1])).actor("dana", "case_officer")
loop, wide = [], "x"
loop.append(loop)
for _ in range(7):
    wide = [wide] * 1_000
for value in (loop, wide, [0] * 10_000_000, "x" * 100_000_000, 1 << 100_000_000):
    print(*dana.call("get_case", case_id=value)["error"].values())
print(*dana.call("add_document", filename="f", text="t", document_id="x" * 1_000_000)["error"].values())
"""


def test_arguments_past_a_limit_are_refused_quickly_and_clearly():
    command = [sys.executable, "-c", _CALLS, WORKFLOW]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True, preexec_fn=_cap)
    expected = [*["8 levels or 10,000 values"] * 3, "1,000,000 characters", "out of range", "200 visible characters"]
    for line, says in zip(done.stdout.splitlines(), expected, strict=True):
        assert line.startswith("invalid_call")
        assert says in line
        assert len(line) < 500
