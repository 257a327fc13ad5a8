"""From a file to the documents in it.

What a file holds decides how it is read. Its name only helps to tell apart text, email and HTML, and to say that a
file is not what it claims to be. Every format but plain text is read in another process, which alone
imports its library.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import re
import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gatekit.evidence import isolation
from gatekit.evidence.facts import read_document
from gatekit.evidence.pages import Attachment, Content, Page
from gatekit.evidence.readers import PastLimit, Scan, Unopenable
from gatekit.evidence.readers.flow import from_text
from gatekit.evidence.readers.text import declared_text, own_charset
from gatekit.loading.files import read_bytes
from gatekit.model import limits
from gatekit.model.problems import Fault, blaming
from gatekit.model.workflow import Workflow

if TYPE_CHECKING:
    from gatekit.evidence.readers.pictures import PageImage

FILE_BYTES = 25_000_000
"""Limit on the bytes in a document's file. The document is refused."""
# All three are counted through every email inside an email.
EMAIL_DEPTH = 5
"""Limit on the depth of emails inside emails. The next one is filed unread."""
EMAIL_DOCUMENTS = 50
"""Limit on the documents in an email. The email is refused. An attachment that is past a limit of its own is filed
unread."""
FILE_SECONDS = 300
"""Limit on the seconds to read a whole email. The attachments that are left are filed unread."""
SCAN_SECONDS = 120
"""Limit on the seconds to recognise the text of a scan. No facts are proposed."""
SCAN_MEMORY_BYTES = 8_000_000_000
"""Limit on the bytes of address space to recognise the text of a scan. No facts are proposed."""

_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif|avif)|BM....\0\0\0\0", re.DOTALL
)
_MIME_HEADERS = re.compile(rb"(?:(?:[\w-]+:|[ \t])[^\n]*\n)*MIME-Version:", re.IGNORECASE)
_HTML = re.compile(
    r"\s*(?:(?:<\?xml[^>]*>|<!--(?>.*?-->))\s*)*<(?:!doctype html|html|head|body|meta|style|table|div|h1|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_NOT_READ = {
    re.compile(rb"\{\\rtf"): ("the file is in Rich Text Format", "Save it as DOCX or PDF."),
    re.compile(rb"(?s).{,200}<\?mso-application"): (
        "the file is in an XML format of Office",
        "Save it as DOCX or XLSX.",
    ),
    re.compile(rb"\x78\x9f\x3e\x22"): (
        "the file is Outlook's winmail.dat, which wraps a message and its attachments",
        "Open it in Outlook and save what is in it, or ask for it to be sent again as HTML.",
    ),
}
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CLAIMS = {"pdf": "a PDF", "docx": "a Word document", "xlsx": "a workbook"}


class Document(NamedTuple):
    name: str
    text: str
    data: bytes
    """As it arrived: an attachment's own bytes, and for an email's body the whole email."""
    pages: Sequence[Page] = ()
    """If it is unread, what the `ocr` extra recognised. Facts are only proposed from those."""
    unread: Fault | None = None


def read_file(path: Path, *, ocr: bool = True) -> list[Document]:
    return documents_in(path.name, read_bytes(path, FILE_BYTES), path, ocr=ocr)


def scenario_documents(path: Path, workflow: Workflow, today: date) -> list[dict[str, Any]]:
    """A file's documents as the values of rows. Scans are not recognised, so that it is the same on every machine."""
    documents = read_file(path, ocr=False)
    return [{"filename": each.name, "text": each.text, **read_document(workflow, each, today)} for each in documents]


def documents_in(name: str, data: bytes, source: object = None, *, ocr: bool = True) -> list[Document]:
    """One document, or an email's body and then its attachments. No name has a folder in it.

    What cannot be read is `unread`. Raises `LoadError`, about `source` or else the name, only for a file that is
    empty or past a limit.
    """
    name = safe_name(name)
    documents: list[Document] = []
    with blaming(source or name):
        if len(data) > FILE_BYTES:
            raise Fault(f"the file is larger than the limit of {FILE_BYTES:,} bytes", "Split it.")
        if not data.strip():
            raise Fault("the file is empty", "Ask for it to be sent again.")
        for document in _Opener(ocr).unpack(Attachment(name, data), 0):
            if len(documents) == EMAIL_DOCUMENTS:
                raise Fault(f"the email holds more than the limit of {EMAIL_DOCUMENTS} documents", "Split it.")
            documents.append(document)
    return documents


def render_page(data: bytes, page: int = 1, *, scale: float = 2) -> PageImage:
    """A page of a PDF or a picture, as a PNG. Raises `Fault` for any other file, and for a page that it lacks."""
    if not has_pages(data):
        raise Fault("only a PDF or a picture has pages to show", "Show its text.")
    if importlib.util.find_spec("PIL") is None:
        raise Fault("showing a page needs the package pillow", "Run: pip install pillow")
    image: PageImage = _read("pictures:page_image", data, _is_pdf(data, "pdf"), page, scale)
    return image


def has_pages(data: bytes) -> bool:
    return _is_pdf(data, "pdf") or bool(_PICTURE.match(data))


def safe_name(name: str) -> str:
    """The last part of a name that a sender chose, fit to show and to save under."""
    last = "".join(c for c in re.split(r"[/\\]", name)[-1] if c.isprintable()).strip().lstrip(".")
    return last[-limits.ID_CHARACTERS :] or "unnamed"


def _is_pdf(data: bytes, suffix: str) -> bool:
    return bool(_PDF.match(data)) or (suffix == "pdf" and not data.startswith(b"PK") and b"%PDF-" in data[:1024])


def _read(reader: str, *args: object, **limits: Any) -> Any:
    return isolation.isolated(f"gatekit.evidence.readers.{reader}", *args, **limits)


def _can_recognise() -> bool:
    return os.environ.get("GATEKIT_OCR") != "0" and all(map(importlib.util.find_spec, ("rapidocr", "onnxruntime")))


class _Opener:
    def __init__(self, ocr: bool) -> None:
        self._ocr = ocr
        self._deadline = time.monotonic() + FILE_SECONDS

    def unpack(self, file: Attachment, depth: int) -> Iterator[Document]:
        name, suffix = safe_name(file.name), Path(file.name).suffix[1:].lower()
        attachments: Sequence[Attachment] = ()
        try:
            if time.monotonic() > self._deadline:
                raise Fault(f"the email took longer than the limit of {FILE_SECONDS} seconds", "File this by itself.")
            content = file.content or _content(file, suffix)
            if content.attachments and depth == EMAIL_DEPTH:
                raise Fault(f"emails are nested deeper than the limit of {EMAIL_DEPTH}", "File this one by itself.")
            attachments = content.attachments
            if content.unread:
                raise Fault(*content.unread)
            text = _checked(content.text)
        except Fault as fault:
            if isinstance(fault, PastLimit) and not depth:
                raise
            pages = self._recognised(file.data, suffix) if isinstance(fault, Scan) else ()
            yield Document(name, "", file.data, pages, fault.with_traceback(None))
        else:
            yield Document(name, text, file.data, content.pages)
        for attachment in attachments:
            yield from self.unpack(attachment, depth + 1)

    def _recognised(self, data: bytes, suffix: str) -> Sequence[Page]:
        # Recognising may use only half of the time, so that photographs leave enough for the papers after them.
        if self._ocr and _can_recognise() and time.monotonic() < self._deadline - FILE_SECONDS / 2:
            with contextlib.suppress(Fault):
                scan: Content = _read(
                    "scan:read_scan", data, _is_pdf(data, suffix), seconds=SCAN_SECONDS, memory=SCAN_MEMORY_BYTES
                )
                return scan.pages
        return ()


def _content(file: Attachment, suffix: str) -> Content:
    data, content = file.data, None
    if not data.strip():
        raise Unopenable("the file is empty", "Ask for it to be sent again.")
    if _is_pdf(data, suffix):
        content = _read("pdf:read_pdf", data)
    elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        content = _read("archive:read_archive", data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        content = _read("outlook:read_compound_file", data)
    elif known := next((words for start, words in _NOT_READ.items() if start.match(data)), None):
        raise Fault(*known)
    elif _PICTURE.match(data):
        raise Scan("the file is a picture or a scan, with no text", "Ask for the original, or have a person read it.")
    elif suffix in _CLAIMS:
        raise Unopenable(f"the file is damaged, or is not {_CLAIMS[suffix]}", "Ask for it to be sent again.")
    elif suffix == "eml" or _MIME_HEADERS.match(data[:100_000]):
        content = _read("mail:read_email", data)
    return content or _from_text(file, suffix)


def _from_text(file: Attachment, suffix: str) -> Content:
    is_html = suffix in ("html", "htm", "xhtml") or bool(_HTML.match(file.data[:2_000].decode("latin-1")))
    text = declared_text(file.data, file.charset or (own_charset(file.data) if is_html else None))
    if not is_html and not _HTML.match(text[:2_000]):
        return from_text(_checked(text))
    content: Content = _read("markup:read_html", text)
    return content


def _checked(text: str) -> str:
    """Text that every store and terminal can hold."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise PastLimit(f"its text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters", "Split it.")
    if not text.strip():
        raise Fault("the file has no text", "If it holds a scan, ask for the original or have a person read it.")
    return storable(text)


def storable(text: str) -> str:
    return _CONTROL_CODES.sub("\ufffd", text)
