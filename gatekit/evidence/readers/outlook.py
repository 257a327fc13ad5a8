"""An Outlook MSG file's body and attachments, as MS-OXMSG lays them out."""

from __future__ import annotations

import contextlib
import email.parser
import email.utils
import io
import re
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from olefile import OleFileIO
from oxmsg.domain import constants as ids
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError
from oxmsg.storage import Storage

from gatekit.evidence.pages import Attachment, Content
from gatekit.evidence.readers import locked, parsing
from gatekit.evidence.readers.flow import Block
from gatekit.evidence.readers.mail import POLICY, email_content, is_logo, text_blocks
from gatekit.evidence.readers.markup import html_blocks
from gatekit.evidence.readers.outlook_rtf import rich_body
from gatekit.evidence.readers.text import lenient_text
from gatekit.model.problems import Fault

_PROPERTIES = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
# The bytes before the first property, in each kind of storage.
_OF_FILE, _OF_MESSAGE, _OF_OTHER = 32, 24, 8
_RECIPIENT_TYPE, _TO = 0x0C15, 1
_SHORT_NAME, _DISPLAY_NAME, _CONTENT_ID, _RTF = 0x3704, 0x3001, 0x3712, 0x1009
_ADDRESS, _SMTP_ADDRESS = 0x3003, 0x39FE
# What olefile says when it gives less than the file once held.
_LOSS = re.compile("out of range|incomplete|less than declared|referenced|unhandled")
_TICKS_FROM = datetime(1601, 1, 1, tzinfo=UTC)


class _Properties:
    """A storage's properties. oxmsg's reader ignores an inherited code page, and fails on a byte outside its own."""

    def __init__(self, storage: Storage, header: int, charset: str | None = None) -> None:
        self._streams = {each.name.lower(): each.bytes_ for each in storage.streams}
        table = self._streams.get(_PROPERTIES, b"")[header:]
        self.numbers = {
            number: value & 0xFFFFFFFF if kind == ids.PTYP_INTEGER_32 else value
            for kind, number, value in struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        }
        self.charset = self.code_page(ids.PID_MESSAGE_CODEPAGE) or charset or self.code_page(ids.PID_INTERNET_CODEPAGE)

    def code_page(self, number: int) -> str | None:
        with contextlib.suppress(UnrecognizedCodePageError, UnsupportedEncodingError):
            # Unicode strings have a type of their own, so UTF-16 says nothing of the others.
            if self.numbers.get(number, 0) not in (0, 1200, 1201):
                return encoding_from_codepage(self.numbers[number])
        return None

    def data(self, number: int, kind: int = ids.PTYP_BINARY) -> bytes:
        return self._streams.get(f"__substg1.0_{number:04x}{kind:04x}", b"")

    def text(self, *numbers: int) -> str:
        """The first that is given."""
        for number in numbers:
            wide, narrow = self.data(number, ids.PTYP_STRING), self.data(number, ids.PTYP_STRING8).rstrip(b"\0")
            if text := wide.decode("utf-16-le", "replace").rstrip("\0") or lenient_text(narrow, self.charset):
                return text
        return ""


def read_compound_file(data: bytes) -> Content:
    """Old Office files, and new ones with a password, come in the same container as an MSG."""
    if "EncryptedPackage".encode("utf-16-le") in data and _PROPERTIES.encode("utf-16-le") not in data:
        raise locked("file")
    if _PROPERTIES.encode("utf-16-le") in data:
        with parsing("Outlook message"), OleFileIO(io.BytesIO(data)) as container:
            if container.exists(_PROPERTIES):  # An old document may have a message pasted into it.
                storage = Storage.from_ole(container)
                if any(_LOSS.search(issue) for _, issue in container.parsing_issues):
                    raise Fault("part of the Outlook message is lost", "Ask for it to be sent again.")
                return _content(storage, _Properties(storage, _OF_FILE))
    raise Fault("the file is in an old Office format", "Save it as DOCX, XLSX or PDF.")


def _content(storage: Storage, message: _Properties) -> Content:
    given = email.parser.HeaderParser(policy=POLICY).parsestr(message.text(ids.PID_TRANSPORT_MESSAGE_HEADERS))
    recipients = (_Properties(each, _OF_OTHER, message.charset) for each in storage.iter_recipient_storages())
    to = [each for each in recipients if each.numbers.get(_RECIPIENT_TYPE, _TO) == _TO]
    sender = message.text(ids.PID_SENDER_NAME, ids.PID_SENT_REPRESENTING_NAME)
    headers = {
        "from": given["from"]
        or _address(sender, message.text(ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)),
        "to": ", ".join(_address(each.text(_DISPLAY_NAME), each.text(_SMTP_ADDRESS, _ADDRESS)) for each in to)
        or given.get("to", ""),
        "date": _sent(message.numbers.get(ids.PID_CLIENT_SUBMIT_TIME)),
        "subject": message.text(ids.PID_SUBJECT),
    }
    try:
        body, html = _body(message)
    except Fault as fault:  # Its attachments can still be read.
        return Content("", [], tuple(_attachments(storage, message, "")), (fault.cause, fault.suggestion))
    return email_content(headers, [body], [*_attachments(storage, message, html)])


def _body(message: _Properties) -> tuple[list[Block], str]:
    """The richest of its versions, and the HTML if that is it."""
    charset = message.code_page(ids.PID_INTERNET_CODEPAGE) or message.charset
    if html := lenient_text(message.data(ids.PID_HTML).rstrip(b"\0"), charset) or message.text(ids.PID_BODY_HTML):
        return html_blocks(html), html
    plain = message.text(ids.PID_BODY)
    return rich_body(rich, plain) if (rich := message.data(_RTF)) else (text_blocks(plain), "")


def _sent(ticks: int | None) -> str:
    with contextlib.suppress(OverflowError):
        return email.utils.format_datetime(_TICKS_FROM + timedelta(seconds=ticks // 10**7)) if ticks else ""
    return ""


def _address(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address and name != address else name or address


def _attachments(storage: Storage, message: _Properties, html: str) -> Iterator[Attachment]:
    for number, held in enumerate(sorted(storage.iter_attachment_storages(), key=lambda each: each.name), 1):
        attached = _Properties(held, _OF_OTHER, message.charset)
        name = attached.text(ids.PID_ATTACH_LONG_FILENAME, _SHORT_NAME, _DISPLAY_NAME) or f"attachment-{number}"
        data, kind = attached.data(ids.PID_ATTACH_DATA_BINARY), attached.text(ids.PID_ATTACH_MIME_TAG).lower()
        inner = next((each for each in held.storages if each.name == _EMBEDDED_MESSAGE), None)
        if inner and any(each.name == _PROPERTIES for each in inner.streams):
            content = _content(inner, _Properties(inner, _OF_MESSAGE, message.charset))
            yield Attachment(f"{name}.txt", (content.text or name).encode(errors="replace"), None, content)
        elif not data:
            cause = "the attachment is a link or an embedded object, and not a file"
            yield Attachment(name, b"", None, Content("", [], (), (cause, "Ask for it to be attached as a file.")))
        elif kind == "multipart/signed":  # A signed message keeps its body and attachments there, as MIME.
            yield Attachment(f"{name}.eml", data)
        elif not is_logo(data, kind, attached.text(_CONTENT_ID), html):
            yield Attachment(name, data)
