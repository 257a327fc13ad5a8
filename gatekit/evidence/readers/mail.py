"""An email's body and attachments."""

from __future__ import annotations

import base64
import email
import email.errors
import email.policy
import itertools
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from typing import Any, NamedTuple

from gatekit.evidence.readers import damaged, parsing
from gatekit.evidence.readers.markup import declared_text, html_text
from gatekit.loading.files import marked_encoding
from gatekit.model.problems import Fault

EMAIL_PARTS = 500
HEADER_CHARACTERS = 2_000

_SIGNATURES = {"application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature"}
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_CUT_SHORT = (email.errors.CloseBoundaryNotFoundDefect, email.errors.MultipartInvariantViolationDefect)


class _Policy(email.policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Parses a header, within a limit of length. The time to parse a header grows with the square of its length."""
        return super().header_fetch_parse(name, value[:HEADER_CHARACTERS])


class Attachment(NamedTuple):
    name: str
    data: bytes
    charset: str | None


def open_email(data: bytes) -> tuple[str, list[Attachment]]:
    if marked_encoding(data):  # It has been through an editor.
        data = declared_text(data, None).encode()
    with parsing("email"):
        message = _parse(data.lstrip())
        if not any(name in message for name in ("From", "To", "Subject", "Content-Type")):
            raise damaged("email", "it has no From, To or Subject header")
        texts, attachments = [_heading(message)], list[Attachment]()
        for part in _leaves(message):
            if _is_body(part):
                texts.append(_body(part))
            elif not _is_decoration(part):
                attachments.append(_attachment(part, len(attachments) + 1))
    return "\n\n".join(texts), attachments


def _parse(data: bytes) -> EmailMessage:
    made = itertools.count()

    def new_part(policy: Any) -> EmailMessage:
        if next(made) > EMAIL_PARTS:
            raise Fault(f"the email has more than the limit of {EMAIL_PARTS} parts", "Save what is needed from it.")
        return EmailMessage(policy)

    # An attached email is kept with its headers folded as they were.
    policy: Any = _Policy(refold_source="none", message_factory=new_part)
    message: EmailMessage = email.message_from_bytes(data, policy=policy)
    return message


def _heading(message: EmailMessage) -> str:
    """The headers as text, worded so that the subject is not taken for a title, nor the day sent for a date."""
    said = {name: str(message.get(name, "")).replace("|", "/").split() for name in ("from", "to", "date", "subject")}
    return "\n".join(f"Email {name}: {' '.join(words)}" for name, words in said.items() if words) or "Email"


def _leaves(part: Any) -> Iterator[Any]:
    if part.get_content_type() in _ENCRYPTED:
        raise Fault("the email is encrypted, or sealed inside its signature", "Open it, and save what is in it.")
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise damaged("email", "it is cut short")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    inner = [list(_leaves(child)) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        # A mail program shows the last version of the body. A file that hangs on any version is kept.
        bodies = [leaves for leaves in inner if any(_is_body(leaf) and _body(leaf).strip() for leaf in leaves)]
        inner = [[leaf for leaf in leaves if not _is_body(leaf) or [leaves] == bodies[-1:]] for leaves in inner]
    for leaves in inner:
        yield from leaves


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _is_decoration(part: EmailMessage) -> bool:
    """Whether a part is a logo that the body shows, or the sender's digital signature."""
    shown = part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()
    return shown or part.get_content_type() in _SIGNATURES


def _body(part: Any) -> str:
    text = declared_text(part.get_payload(decode=True), part.get_content_charset())
    return html_text(text) if part.get_content_subtype() == "html" else text.strip("\n")


def _attachment(part: Any, number: int) -> Attachment:
    if part.is_multipart():
        name = (part.get_filename() or f"attachment-{number}").removesuffix(".eml")
        return Attachment(f"{name}.eml", _attached_email(part), None)
    name = part.get_filename() or f"attachment-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"
    return Attachment(name, part.get_payload(decode=True), part.get_content_charset())


def _attached_email(part: Any) -> bytes:
    data: bytes = b"".join(inner.as_bytes() for inner in part.get_payload())
    # The standard forbids encoding an attached email, so the parser leaves one as it is. Some programs do it anyway.
    return base64.b64decode(data) if str(part.get("Content-Transfer-Encoding")).lower() == "base64" else data
