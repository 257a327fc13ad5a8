"""Who a request is from. The token settles the actor and the role, and is looked up afresh every time."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from gatekit.live.tokens import Token, Tokens
from gatekit.model.workflow import Workflow
from gatekit.serve.http import limits
from gatekit.serve.http.rates import Allowance
from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.sessions import Session, Sessions


@dataclass(frozen=True)
class Visitor:
    token: Token
    session: Session


class Authenticator:
    def __init__(
        self, workflow: Workflow, tokens: Tokens, rate: int, timer: Callable[[], float] = time.monotonic
    ) -> None:
        self.sessions = Sessions(timer)
        self._workflow = workflow
        self._tokens = tokens
        self._requests = Allowance(rate, "requests", timer)
        self._failed_sign_ins = Allowance(limits.FAILED_SIGN_INS, "failed sign-ins", timer)
        self._failed_tokens = Allowance(limits.FAILED_TOKENS, "bad tokens", timer)
        self._accepted: set[bytes] = set()

    async def admit(self, request: Request, *, by_cookie: bool, for_page: bool) -> Visitor:
        """Raises `Refusal`."""
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            token = await self._find(secret.strip(), request, self._failed_tokens)
            self._requests.spend(token.id)
            return Visitor(token, Session(token.id))
        session = self.sessions.find(request) if by_cookie else None
        if session is None and not for_page:
            raise _unknown("Send a token from `gatekit token make`, in the header Authorization: Bearer TOKEN.")
        if session is None:
            raise _unknown("" if request.method == "GET" else "Your session has ended, so nothing was done.")
        self._requests.spend(session.token_id)
        held = await run_in_threadpool(self._tokens.get, session.token_id)
        if held is None or held.revoked:
            self.sessions.end(session)
            raise _unknown("Your token has been revoked.")
        return Visitor(self._in_role(held), session)

    async def sign_in(self, request: Request, secret: str) -> Session:
        token = await self._find(secret.strip(), request, self._failed_sign_ins)
        self._requests.spend(token.id)
        if earlier := self.sessions.find(request):
            self.sessions.end(earlier)
        return self.sessions.begin(token.id)

    async def _find(self, secret: str, request: Request, failures: Allowance) -> Token:
        """An address that fails too often gets no more look-ups, except of tokens that have worked here.

        So one broken script cannot lock out the people who share its address.
        """
        address = request.client.host if request.client else ""
        mark = hashlib.sha256(secret.encode(errors="replace")).digest()
        is_new = mark not in self._accepted
        if is_new:
            failures.spend(address)  # In advance, or guesses sent together would all get through.
        token = await run_in_threadpool(self._tokens.find, secret)
        if token is None:
            self._accepted.discard(mark)
            raise _unknown("That token is unknown, or has been revoked.")
        if is_new:
            failures.give_back(address)
            self._accepted.add(mark)
        return self._in_role(token)

    def _in_role(self, token: Token) -> Token:
        if token.role not in self._workflow.roles:
            raise Refusal(403, f"The workflow no longer has the role {token.role}. Ask for a new token.")
        return token


def _unknown(message: str) -> Refusal:
    return Refusal(401, message, {"WWW-Authenticate": "Bearer"})
