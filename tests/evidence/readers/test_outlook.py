"""Outlook messages, from the storages that oxmsg finds in the file."""

import struct

from oxmsg.storage import Storage, Stream

from gatekit.evidence.readers.outlook import _content
from tests.evidence.made import TEXT

SUBJECT, BODY, FILE_NAME, DISPLAY_NAME, DATA = 0x0037, 0x1000, 0x3707, 0x3001, 0x3701


def storage(path, header_bytes, properties, *inner):
    table, streams = bytes(header_bytes), []
    for number, value in properties.items():
        kind, data = (0x0102, value) if isinstance(value, bytes) else (0x001F, value.encode("utf-16-le"))
        table += struct.pack("<HHIII", kind, number, 6, len(data), 0)
        streams.append(Stream(f"{path}/__substg1.0_{number:04X}{kind:04X}", data))
    return Storage(path, (*streams, Stream(f"{path}/__properties_version1.0", table)), inner)


def test_the_body_an_attachment_and_a_message_inside_it():
    forwarded = storage("__substg1.0_3701000D", 24, {SUBJECT: "Inner", BODY: TEXT})
    content = _content(
        storage(
            "",
            32,
            {SUBJECT: "Harrow Lane", BODY: "Both are attached."},
            storage("__attach_version1.0_#00000000", 8, {FILE_NAME: "a.pdf", DATA: b"%PDF-"}),
            storage("__attach_version1.0_#00000001", 8, {DISPLAY_NAME: "Inner"}, forwarded),
        )
    )
    file, message = content.attachments
    assert content.text == "Email subject: Harrow Lane\n\nBoth are attached."
    assert (file.name, file.data) == ("a.pdf", b"%PDF-")
    assert message.content.text == f"Email subject: Inner\n\n{TEXT}"
