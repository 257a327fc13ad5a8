"""Sends one destination's notices. No lock is held while one is on its way."""

from __future__ import annotations

import json
import threading
from dataclasses import dataclass, field

from gatekit.live.notices import limits
from gatekit.live.notices.connection import NotSent
from gatekit.live.notices.mail import send_mail
from gatekit.live.notices.outbox import Outbox, Queued
from gatekit.live.notices.webhook import post
from gatekit.loading.settings import Secrets
from gatekit.loading.settings_schema import NoticesSpec
from gatekit.model.problems import quote


@dataclass
class Outcome:
    sent: int = 0
    failures: list[str] = field(default_factory=list)
    is_down: bool = False


def send_waiting(outbox: Outbox, settings: NoticesSpec, secrets: Secrets, name: str, stop: threading.Event) -> Outcome:
    """Until none is due, or the destination seems to be down."""
    outcome, unanswered = Outcome(), 0
    while not (stop.is_set() or outcome.is_down) and (lease := outbox.lease(name)):
        try:
            _send(settings, secrets, lease.notice)
        except NotSent as failure:
            outbox.failed(lease, str(failure), failure.wait)
            outcome.failures.append(f"{lease.notice.id} was not delivered to {name}: {failure}")
            unanswered = unanswered + 1 if failure.unanswered else 0
            outcome.is_down = unanswered >= limits.UNANSWERED_IN_A_ROW
        else:
            outbox.delivered(lease)
            outcome.sent, unanswered = outcome.sent + 1, 0
    return outcome


def _send(settings: NoticesSpec, secrets: Secrets, notice: Queued) -> None:
    """To the address as it is now, so that mending the settings delivers what is waiting."""
    destination = settings.destinations[notice.destination]
    if destination.webhook:
        post(destination.webhook, secrets.signing_keys[notice.destination], notice.id, notice.payload)
        return
    addressee = json.loads(notice.addressee) if destination.email_of else None
    address = settings.address_book.get(addressee or "", destination.email)
    if address is None or settings.smtp is None:
        raise NotSent(f"the address book has no {quote(addressee)}")
    send_mail(settings.smtp, secrets.smtp_password, address, notice.id, notice.payload)
