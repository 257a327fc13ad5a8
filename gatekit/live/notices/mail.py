"""Hands a notice's letter to an SMTP server, as plain text."""

from __future__ import annotations

import base64
import contextlib
import json
import smtplib
import socket
from datetime import datetime
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, parseaddr

from gatekit.live.notices.connection import NotSent, connected, verifying
from gatekit.loading.settings_schema import SmtpSpec

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_AS_WRITTEN = policy.SMTP.clone(refold_source="none")
_CLOSING = 421


class _Client(smtplib.SMTP):
    """On a connection that is already made."""

    def __init__(self, connection: socket.socket, host: str, own_name: str) -> None:
        self._connection = connection
        super().__init__(host, 1, own_name)

    def _get_socket(self, *_: object) -> socket.socket:
        return self._connection


def send_mail(smtp: SmtpSpec, password: str | None, address: str, notice_id: str, payload: str) -> None:
    """Raises `NotSent` unless the server takes it. With `starttls`, nothing is sent to one that does not offer it."""
    sender = parseaddr(smtp.from_)[1]
    message = _message(smtp.from_, address, notice_id, payload)
    with connected(smtp.host, smtp.port or _PORTS[smtp.security], tls=smtp.security == "tls") as connection:
        try:
            with contextlib.closing(_Client(connection, smtp.host, sender.rpartition("@")[2])) as client:
                if smtp.security == "starttls":
                    client.starttls(context=verifying())
                if smtp.user and password:
                    _log_in(client, smtp.user, password)
                client.sendmail(sender, [address], message)
                with contextlib.suppress(OSError):  # It has been taken.
                    client.quit()
        except smtplib.SMTPRecipientsRefused as refusal:
            raise _refused(*refusal.recipients[address], is_its_own=True) from None
        except smtplib.SMTPResponseException as refusal:
            is_its_own = isinstance(refusal, smtplib.SMTPDataError)
            raise _refused(refusal.smtp_code, refusal.smtp_error, is_its_own=is_its_own) from None


def _log_in(client: smtplib.SMTP, user: str, password: str) -> None:
    if f"{user}{password}".isascii():
        client.login(user, password)
        return
    # smtplib can send only ASCII, though the PLAIN mechanism is defined in UTF-8.
    client.ehlo_or_helo_if_needed()
    credentials = base64.b64encode(f"\0{user}\0{password}".encode(errors="surrogateescape")).decode()
    code, words = client.docmd("AUTH", f"PLAIN {credentials}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, words)


def _refused(code: int, words: bytes | str, *, is_its_own: bool) -> NotSent:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return NotSent(f"it answered {code} {text}", unanswered=not is_its_own or code == _CLOSING)


def _message(sender: str, address: str, notice_id: str, payload: str) -> bytes:
    notice, message = json.loads(payload), EmailMessage(_AS_WRITTEN)
    letter, (name, own_address) = notice["data"]["letter"], parseaddr(sender)
    subject = letter["subject"]
    # Set in the usual way, a subject that looks like an encoded word would be decoded, line breaks and all.
    is_plain = subject.isascii() and "=?" not in subject
    headers = {
        "From": formataddr((name, own_address)),
        "To": address,
        "Subject": subject if is_plain else Header(subject, "utf-8", header_name="Subject").encode(),
        "Date": format_datetime(datetime.fromisoformat(notice["timestamp"])),
        "Message-ID": f"<{notice_id}@{own_address.rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    for header, value in headers.items():
        message.set_raw(header, value)
    message.set_content(letter["body"], cte="quoted-printable")
    return message.as_bytes()
