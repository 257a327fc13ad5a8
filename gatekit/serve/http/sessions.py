"""Who is signed in to the board: the cookie, the secret of each form, and what the next page must show once."""

from __future__ import annotations

import contextlib
import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass, field

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import Message, Send

from gatekit.live.sessions import SessionStore
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.serve.http import limits

_COOKIE = re.compile(r"[\w-]{43}", re.ASCII)
_PORT = re.compile(r":([0-9]{1,5})$")


@dataclass(frozen=True)
class Notice:
    """What came of a form, to show once, beside that form."""

    ok: bool
    message: str
    place: str = ""
    details: tuple[str, ...] = ()
    typed: dict[str, list[str]] = field(default_factory=dict)
    """A refused form's values, so that nobody has to type them again."""
    is_recorded: bool = False
    """The call was kept, and it is the work bound to it that went wrong."""


@dataclass
class Session:
    holder: str
    """The id of a token, or of somebody whom the sign-on proxy has named."""
    role: str
    cookie: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    notice: Notice | None = None
    stored_notice: str | None = None
    is_new: bool = False
    has_ended: bool = False

    @property
    def csrf(self) -> str:
        """It follows from the cookie, so every server knows it and the database does not."""
        return hmac.digest(self.cookie.encode(), b"csrf", "sha256").hex()


class Sessions:
    """Whatever a request does to the session that it finds or begins, `keeping` passes on."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store

    async def begin(self, request: Request, holder: str, role: str) -> Session:
        """In place of any that the browser has."""
        if earlier := _cookie_of(request):
            await run_in_threadpool(self._store.end, earlier)
        session = Session(holder, role, is_new=True)
        bounds = {"seconds": limits.SESSION_HOURS * 3600, "most": limits.SESSIONS_PER_TOKEN}
        await run_in_threadpool(self._store.begin, session.cookie, holder, role, **bounds)
        request.state.session = session
        return session

    async def find(self, request: Request) -> Session | None:
        cookie = _cookie_of(request)
        if not cookie or (stored := await run_in_threadpool(self._store.find, cookie)) is None:
            return None
        session = Session(stored.holder, stored.role, cookie, _read(stored.notice), stored.notice)
        request.state.session = session
        return session

    async def end(self, session: Session) -> None:
        await run_in_threadpool(self._store.end, session.cookie)
        session.has_ended = True

    def keeping(self, request: Request, send: Send) -> Send:
        """Stores the notice before the browser hears anything, since its next request may go to another server."""

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start" and (session := request.scope["state"].pop("session", None)):
                with waiting.from_now():
                    await self._keep_notice(session)
                if session.is_new or session.has_ended:
                    MutableHeaders(scope=message).append("Set-Cookie", _set_cookie(request, session))
            await send(message)

        request.scope.setdefault("state", {})
        return sending

    async def _keep_notice(self, session: Session) -> None:
        if session.notice is None and session.stored_notice:
            with contextlib.suppress(StoreError):  # At worst it is shown twice.
                await run_in_threadpool(self._store.remove_notice, session.cookie, session.stored_notice)
        elif session.notice and (written := _written(session.notice)) != session.stored_notice:
            await run_in_threadpool(self._store.leave_notice, session.cookie, written)


def _written(notice: Notice) -> str:
    typed = {name: values for name, values in notice.typed.items() if name != "csrf"}
    return json.dumps(asdict(notice) | {"typed": typed})


def _read(stored: str | None) -> Notice | None:
    """None for one that another release wrote in another shape."""
    try:
        return Notice(**json.loads(stored)) if stored else None
    except (TypeError, ValueError):
        return None


def _cookie_of(request: Request) -> str:
    cookie = request.cookies.get(_cookie_name(request), "")
    return cookie if _COOKIE.fullmatch(cookie) else ""


def _set_cookie(request: Request, session: Session) -> str:
    value = "; Max-Age=0" if session.has_ended else session.cookie
    secure = "; Secure" if request.scope["scheme"] == "https" else ""
    return f"{_cookie_name(request)}={value}; HttpOnly; Path=/; SameSite=lax{secure}"


def _cookie_name(request: Request) -> str:
    """A browser shares cookies among a host's ports, so two boards on one machine need two names.

    The port is the one that the browser asked for, which servers behind one proxy have in common.
    """
    port = _PORT.search(request.headers.get("host", ""))
    return f"gatekit_session_{port[1]}" if port else "gatekit_session"
