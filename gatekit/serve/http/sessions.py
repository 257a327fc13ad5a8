"""Who is signed in to the board. Sessions live in this process, so no copy of the database can forge one."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from gatekit.serve.http import limits


@dataclass(frozen=True)
class Notice:
    """What came of a form, to show once, beside that form."""

    ok: bool
    message: str
    place: str = ""
    details: tuple[str, ...] = ()
    typed: dict[str, list[str]] = field(default_factory=dict)
    """A refused form's values, so that nobody has to type them again."""


@dataclass
class Session:
    token_id: str
    ends: float = 0
    id: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    csrf: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    notice: Notice | None = None


class Sessions:
    """Only the event loop's thread uses this."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._open: dict[str, Session] = {}

    def begin(self, token_id: str) -> Session:
        now = self._clock()
        same_token = [each for each in self._open.values() if each.token_id == token_id]
        lapsed = [each for each in self._open.values() if each.ends <= now]
        for each in lapsed + same_token[: 1 - limits.SESSIONS_PER_TOKEN]:
            self.end(each)
        session = Session(token_id, now + limits.SESSION_HOURS * 3600)
        self._open[session.id] = session
        return session

    def find(self, request: Request) -> Session | None:
        session = self._open.get(request.cookies.get(cookie_name(request), ""))
        return session if session and self._clock() < session.ends else None

    def end(self, session: Session) -> None:
        self._open.pop(session.id, None)


def signed_in(request: Request, session: Session, onward: str) -> Response:
    """Gives the browser its session, and sends it on to a page."""
    response = RedirectResponse(onward, 303)
    is_secure = request.scope["scheme"] == "https"
    response.set_cookie(cookie_name(request), session.id, secure=is_secure, httponly=True, samesite="lax")
    return response


def cookie_name(request: Request) -> str:
    """A browser shares cookies among a host's ports, so two boards on one machine need two names."""
    _, port = request.scope.get("server") or (None, None)
    return f"gatekit_session_{port}"
