"""A MIME email's body and attachments."""

from __future__ import annotations

import base64
import email
import email.errors
import email.headerregistry
import email.policy
import itertools
import mimetypes
import quopri
import re
from collections.abc import Iterator, Mapping
from email.message import EmailMessage
from typing import Any
from urllib.parse import unquote

from gatekit.evidence.pages import Attachment, Content
from gatekit.evidence.readers import PastLimit, Unopenable, parsing
from gatekit.evidence.readers.flow import Block, Line, Table, set_out
from gatekit.evidence.readers.markup import html_blocks
from gatekit.evidence.readers.text import declared_text, lenient_text, own_charset, unfolded
from gatekit.loading.files import marked_encoding
from gatekit.model.problems import Fault

EMAIL_PARTS = 500
"""Limit on the parts in an email. The email is refused."""
HEADER_CHARACTERS = 2_000
"""Limit on the characters in an email's header. The rest is not read."""
LOGO_BYTES = 100_000

# A sender's digital signature, and what a Mac keeps beside a file.
_BESIDE = {f"application/{each}" for each in ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "applefile")}
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
# Blocks of headers about another email, as in a bounce (RFC 3464) or a read receipt (RFC 8098).
_REPORTS = {
    f"message/{scope}{kind}"
    for scope in ("", "global-")
    for kind in ("delivery-status", "disposition-notification", "feedback-report", "headers")
} | {"text/rfc822-headers"}
_CUT_SHORT = (email.errors.CloseBoundaryNotFoundDefect, email.errors.MultipartInvariantViolationDefect)


class _Policy(email.policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Parses a header, within a limit of length. The time to parse a header grows with the square of its length."""
        # With a space after it, Python would not know `base64` for an encoding.
        return super().header_fetch_parse(name, value[:HEADER_CHARACTERS].strip())


def _headers() -> Any:
    """Addresses and dates are only shown, and Python's parsers for them fail on some that mail programs accept."""
    registry: Any = email.headerregistry.HeaderRegistry()
    for name in ("from", "to", "date"):
        registry.map_to_type(name, email.headerregistry.UnstructuredHeader)
    return registry


# An attached email is kept with its headers folded as they were.
POLICY: Any = _Policy(refold_source="none", header_factory=_headers())


def read_email(data: bytes) -> Content:
    if marked_encoding(data):  # It has been through an editor.
        data = declared_text(data, None).encode()
    with parsing("email"):
        message = _parse(data.lstrip())
        if not any(name in message for name in ("From", "To", "Subject", "Content-Type")):
            raise Unopenable("the file is not an email: it has no From, To or Subject", "Ask for it to be sent again.")
        if message.get_content_type() in _ENCRYPTED:
            raise Fault("the email is encrypted, or sealed inside its signature", "Open it, and save what is in it.")
        if message.get_content_type() == "message/partial":
            raise Fault("the email is one piece of a longer one", "Ask for it to be sent again in one piece.")
        leaves = list(_leaves(message))
        html = "".join(_text(part) for part in leaves if _is_body(part) and part.get_content_subtype() == "html")
        bodies, attachments = [], list[Attachment]()
        for part in leaves:
            if _is_body(part):
                bodies.append(_body(part))
            elif not _is_decoration(part, html):
                attachments.append(_attachment(part, len(attachments) + 1))
        headers = {name: str(message.get(name, "")) for name in ("from", "to", "date", "subject")}
        return email_content(headers, bodies, attachments)


def email_content(headers: Mapping[str, str], bodies: list[list[Block]], attachments: list[Attachment]) -> Content:
    """The headers are worded so that the subject is not taken for a title, nor the day sent for a date."""
    said = {name: " ".join(value[:HEADER_CHARACTERS].replace("|", "/").split()) for name, value in headers.items()}
    blocks: list[Block] = [Line(f"Email {name}: {words}") for name, words in said.items() if words] or [Line("Email")]
    for body in bodies:
        blocks += [Table([]), Line(""), *body]
    return set_out([blocks])._replace(attachments=tuple(attachments))


def text_blocks(text: str) -> list[Block]:
    return [Line(line) for line in text.strip("\n").splitlines()]


def is_logo(data: bytes, media_type: str, content_id: str, html: str) -> bool:
    """Whether it is a small picture that the body shows. A large one may be a photograph of a paper."""
    is_shown = bool(content_id) and f"cid:{content_id.strip('<> ')}" in unquote(html)
    return is_shown and media_type.startswith("image/") and len(data) <= LOGO_BYTES


def _parse(data: bytes) -> EmailMessage:
    made = itertools.count()

    def new_part(policy: Any) -> EmailMessage:
        if next(made) > EMAIL_PARTS:
            raise PastLimit(f"the email has more than the limit of {EMAIL_PARTS} parts", "Save what is needed from it.")
        return EmailMessage(policy)

    message: EmailMessage = email.message_from_bytes(data, policy=POLICY.clone(message_factory=new_part))
    return message


def _leaves(part: Any) -> Iterator[Any]:
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise Fault("the email is cut short, so a part may be lost", "Ask for it to be sent again.")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    inner = [list(_leaves(child)) for child in children]
    if part.get_content_subtype() == "related" and children:
        # One part is the body, and the rest are what it refers to (RFC 2387).
        root = next((each for each in children if each.get("Content-ID", "") == part.get_param("start")), children[0])
        for child in children:
            if child is not root and _is_body(child) and "Content-ID" in child:
                del child["Content-Disposition"]
                child["Content-Disposition"] = "attachment"
    if part.get_content_subtype() == "alternative":
        # A mail program shows the last version of the body. A file that hangs on any version is kept.
        bodies = [leaves for leaves in inner if any(_is_body(leaf) and _says_something(leaf) for leaf in leaves)]
        inner = [[leaf for leaf in leaves if not _is_body(leaf) or [leaves] == bodies[-1:]] for leaves in inner]
    for leaves in inner:
        yield from leaves


def _is_body(part: EmailMessage) -> bool:
    if part.get_content_type() in _REPORTS:
        return True
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _says_something(part: EmailMessage) -> bool:
    return bool(set_out([_body(part)]).text.strip())


def _is_decoration(part: Any, html: str) -> bool:
    """Whether a part is a logo, something that only a program reads, or Apple Mail's empty filler."""
    if re.fullmatch(r"ATT\d+\.(?:htm|txt)", part.get_filename() or "") and not _says_something(part):
        return True
    data, kind = part.get_payload(decode=True) or b"", part.get_content_type()
    return kind in _BESIDE or (not part.is_attachment() and is_logo(data, kind, str(part.get("Content-ID", "")), html))


def _text(part: Any) -> str:
    data = _attached_email(part) if part.is_multipart() else part.get_payload(decode=True)
    own = own_charset(data) if part.get_content_subtype() == "html" else None
    return lenient_text(data, part.get_content_charset() or own)


def _body(part: Any) -> list[Block]:
    text = _text(part)
    if part.get_content_type() in _REPORTS:
        # Quoted, since their dates and subjects are another email's.
        return text_blocks("\n".join(f"> {line}" for line in text.strip().splitlines()))
    if part.get_content_subtype() == "html" or (part.get_filename() or "").endswith(".htm"):
        return html_blocks(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = unfolded(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text_blocks(text)


def _attachment(part: Any, number: int) -> Attachment:
    if part.is_multipart():
        name = (part.get_filename() or f"attachment-{number}").removesuffix(".eml")
        return Attachment(f"{name}.eml", _attached_email(part), None)
    name = part.get_filename() or f"attachment-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
    return Attachment(name, part.get_payload(decode=True), part.get_content_charset())


def _attached_email(part: Any) -> bytes:
    data: bytes = b"".join(inner.as_bytes() for inner in part.get_payload())
    # The standard forbids encoding an attached email, so the parser leaves one as it is. Some programs do it anyway.
    encoding = str(part.get("Content-Transfer-Encoding")).strip().lower()
    if encoding == "quoted-printable":
        return quopri.decodestring(data)
    return base64.b64decode(data) if encoding == "base64" else data
