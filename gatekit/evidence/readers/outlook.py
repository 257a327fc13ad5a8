"""An Outlook MSG file's body and attachments, as MS-OXMSG lays them out."""

from __future__ import annotations

import dataclasses
import email.utils
import io
from collections.abc import Iterator
from typing import Any

from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment as OutlookAttachment
from oxmsg.storage import Storage, Stream

from gatekit.evidence.pages import Attachment, Content
from gatekit.evidence.readers import locked, parsing
from gatekit.evidence.readers.mail import email_content, text_blocks
from gatekit.evidence.readers.markup import html_blocks
from gatekit.model.problems import Fault

_PROPERTIES = "__properties_version1.0"
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_RECIPIENT_TYPE, _TO = 0x0C15, 1
_SHORT_NAME, _DISPLAY_NAME, _CONTENT_ID = 0x3704, 0x3001, 0x3712


def read_compound_file(data: bytes) -> Content:
    """Old Office files, and new ones with a password, come in the same container as an MSG."""
    if "EncryptedPackage".encode("utf-16-le") in data and _PROPERTIES.encode("utf-16-le") not in data:
        raise locked("file")
    if _PROPERTIES.encode("utf-16-le") not in data:
        raise Fault("the file is in an old Office format", "Save it as DOCX, XLSX or PDF.")
    with parsing("Outlook message"), OleFileIO(io.BytesIO(data)) as container:
        return _content(Storage.from_ole(container))


def _content(storage: Any) -> Content:
    message = Message(storage)
    given = {name.lower(): value for name, value in message.message_headers.items()}
    to = [each for each in message.recipients if each.properties.int_prop_value(_RECIPIENT_TYPE) in (_TO, None)]
    headers = {
        "from": message.sender or "",
        "to": ", ".join(_address(each.name, each.email_address) for each in to) or given.get("to", ""),
        "date": email.utils.format_datetime(message.sent_date) if message.sent_date else "",
        "subject": message.subject,
    }
    html = message.html_body or ""
    body = html_blocks(html) if html else text_blocks((message.body or "").rstrip("\0"))
    return email_content(
        {name: each.rstrip("\0") for name, each in headers.items()}, [body], [*_attachments(storage, html)]
    )


def _address(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address and name != address else name or address


def _attachments(storage: Any, html: str) -> Iterator[Attachment]:
    for number, held in enumerate(storage.iter_attachment_storages(), 1):
        attached = OutlookAttachment(held)
        text = attached.properties.str_prop_value
        name = attached.file_name or text(_SHORT_NAME) or text(_DISPLAY_NAME) or f"attachment-{number}"
        if (inner := next((each for each in held.storages if each.name == _EMBEDDED_MESSAGE), None)) and any(
            each.name == _PROPERTIES for each in inner.streams
        ):
            content = _content(_as_top_level(inner))
            yield Attachment(f"{name}.txt", content.text.encode(errors="replace"), None, content)
            continue
        is_shown = (content_id := text(_CONTENT_ID)) and f"cid:{content_id}" in html
        if not (is_shown and (attached.mime_type or "").startswith("image/")):
            yield Attachment(name, b"" if inner else attached.file_bytes or b"")


def _as_top_level(storage: Any) -> Any:
    """An embedded message's properties have a header of 24 bytes, and oxmsg expects the 32 of a whole file."""
    streams = (
        Stream(each.path, each.bytes_[:24] + bytes(8) + each.bytes_[24:]) if each.name == _PROPERTIES else each
        for each in storage.streams
    )
    return dataclasses.replace(storage, streams=tuple(streams))
