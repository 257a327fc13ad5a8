"""From a file to the text of the documents in it.

What a file holds decides how it is read. Its name only helps to tell apart text, email and HTML, and
to say that a file is not what it claims to be. Each format's library is imported when it is first needed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gatekit.loading.files import read_bytes
from gatekit.model import limits
from gatekit.model.problems import Fault, LoadError, quote

FILE_BYTES = 25_000_000
# Both are counted through every email inside an email.
EMAIL_DEPTH = 5
EMAIL_DOCUMENTS = 50

_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif|avif)", re.DOTALL)
_MIME_HEADERS = re.compile(rb"(?:(?:[\w-]+:|[ \t])[^\n]*\n)*MIME-Version:", re.IGNORECASE)
_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CLAIMS = {"pdf": "a PDF", "docx": "a Word document"}


class Document(NamedTuple):
    name: str
    text: str
    data: bytes
    """As it arrived: an attachment's own bytes, and for an email's body the whole email."""


def read_documents(path: Path) -> list[tuple[str, str]]:
    """Reads files into documents: the name and text of each. Raises `LoadError`."""
    return [(name, text) for name, text, _ in documents_in(path.name, read_bytes(path, FILE_BYTES), path)]


def documents_in(name: str, data: bytes, source: object = None) -> list[Document]:
    """One document, or an email's body and then its attachments. No name has a folder in it.

    Raises `LoadError`, about `source` or else the name, if any part cannot be read: that part
    could be the one that says no.
    """
    name = safe_name(name)
    documents: list[Document] = []
    try:
        if len(data) > FILE_BYTES:
            raise Fault(f"the file is larger than the limit of {FILE_BYTES:,} bytes", "Split it.")
        for document in _unpack(name, data, None, 0):
            if len(documents) == EMAIL_DOCUMENTS:
                raise Fault(f"the email holds more than the limit of {EMAIL_DOCUMENTS} documents", "Split it.")
            documents.append(document)
    except Fault as fault:
        raise LoadError.of(source or name, fault.cause, fault.suggestion) from None
    return documents


def safe_name(name: str) -> str:
    """The last part of a name that a sender chose, fit to show and to save under."""
    last = "".join(c for c in re.split(r"[/\\]", name)[-1] if c.isprintable()).strip().lstrip(".")
    return last[-limits.ID_CHARACTERS :] or "unnamed"


def _unpack(name: str, data: bytes, charset: str | None, depth: int) -> Iterator[Document]:
    suffix = Path(name).suffix[1:].lower()
    if not data.strip():
        raise Fault("the file is empty", "Ask for it to be sent again.")
    if (text := _from_binary(data, suffix)) is not None:
        yield Document(name, _checked(text), data)
    elif suffix == "eml" or _MIME_HEADERS.match(data[:100_000]):
        yield from _unpack_email(name, data, depth)
    else:
        yield Document(name, _checked(_from_text(data, suffix, charset)), data)


def _from_binary(data: bytes, suffix: str) -> str | None:
    if _PDF.match(data) or (suffix == "pdf" and b"%PDF-" in data[:1024]):
        from gatekit.evidence.readers.pdf import pdf_text

        return pdf_text(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from gatekit.evidence.readers.word import word_text

        return word_text(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Fault("the file is encrypted with a password", "Ask for a copy without one.")
        raise Fault("the file is in an old Office or Outlook format", "Save it as DOCX, PDF or EML.")
    if data.startswith(b"{\\rtf"):
        raise Fault("the file is in Rich Text Format", "Save it as DOCX or PDF.")
    if _PICTURE.match(data):
        raise Fault("the file is a picture or a scan, with no text", "Ask for the original, or run OCR on it.")
    if suffix in _CLAIMS:
        raise Fault(f"the file is damaged, or is not {_CLAIMS[suffix]}", "Ask for it to be sent again.")
    return None


def _from_text(data: bytes, suffix: str, charset: str | None) -> str:
    from gatekit.evidence.readers.markup import declared_text, html_text

    text = declared_text(data, charset)
    return html_text(text) if suffix in ("html", "htm") or _HTML.match(text) else text


def _unpack_email(name: str, data: bytes, depth: int) -> Iterator[Document]:
    from gatekit.evidence.readers.mail import open_email

    if depth == EMAIL_DEPTH:
        raise Fault(f"emails are nested deeper than the limit of {EMAIL_DEPTH}", "Save the innermost one by itself.")
    body, attachments = open_email(data)
    yield Document(name, _checked(body), data)
    for attachment in attachments:
        inner = safe_name(attachment.name)
        try:
            yield from _unpack(inner, attachment.data, attachment.charset, depth + 1)
        except Fault as fault:
            raise Fault(f"attachment {quote(inner)}: {fault.cause}", fault.suggestion) from None


def _checked(text: str) -> str:
    """Text that every store and terminal can hold."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise Fault(f"its text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters", "Split it.")
    if not text.strip():
        raise Fault("the file has no text", "If it holds a scan, ask for the original or run OCR on it.")
    return _CONTROL_CODES.sub("\ufffd", text)
