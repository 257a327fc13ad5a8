"""Who a request is from. A token, or the sign-on proxy, settles the actor and the role afresh every time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from gatekit.live.sessions import SessionStore
from gatekit.live.tokens import PREFIX, Token, Tokens, hashed
from gatekit.loading.settings_schema import SignOnSpec
from gatekit.model.expressions import Actor
from gatekit.model.workflow import Workflow
from gatekit.serve.http import limits, logs
from gatekit.serve.http.proxies import SignedOn, signed_on
from gatekit.serve.http.rates import Allowance
from gatekit.serve.http.replies import Refusal
from gatekit.serve.http.sessions import Session, Sessions


@dataclass(frozen=True)
class Visitor:
    token: Token
    """For somebody whom the sign-on proxy named, one that is stored nowhere."""
    session: Session

    @property
    def actor(self) -> Actor:
        return Actor(self.token.actor, self.token.role)


class Authenticator:
    def __init__(
        self,
        workflow: Workflow,
        tokens: Tokens,
        sessions: SessionStore,
        rate: int,
        timer: Callable[[], float],
        sign_on: SignOnSpec | None,
    ) -> None:
        self.sessions = Sessions(sessions)
        self._workflow = workflow
        self._tokens = tokens
        self._sign_on = sign_on
        self._requests = Allowance(rate, "requests", timer)
        self._failed_sign_ins = Allowance(limits.FAILED_SIGN_INS, "failed sign-ins", timer)
        self._failed_tokens = Allowance(limits.FAILED_TOKENS, "bad tokens", timer)
        self._accepted: set[str] = set()

    def recognise(self, request: Request) -> SignedOn | None:
        """Whoever the sign-on proxy names, which a page then finds in the request's state. Raises `Refusal`."""
        person = request.state.signed_on = signed_on(request, self._sign_on)
        if person and not person.roles:
            logs.note(actor=person.actor)
            advice = "Ask whoever runs this board to add you to one that has, and then sign on again."
            raise Refusal(
                403, f"You are signed on as {person.actor}, but none of your groups has a role here. {advice}"
            )
        return person

    async def admit(self, request: Request, *, by_cookie: bool, for_page: bool) -> Visitor:
        """Raises `Refusal`. The sign-on proxy's headers come from a cookie, so they count only where one does."""
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        secret, is_bearer = secret.strip(), scheme.lower() == "bearer"
        # A sign-on proxy may pass on a bearer token of its own.
        if by_cookie and not (is_bearer and secret.startswith(PREFIX)) and (person := self.recognise(request)):
            return await self._admit_signed_on(request, person)
        if is_bearer:
            token = await self._find(secret, request, self._failed_tokens)
            self._requests.spend(token.id)
            return Visitor(token, Session(token.id, token.role))
        session = await self.sessions.find(request) if by_cookie else None
        if session is None and not for_page:
            raise _unknown("Send a token from `gatekit token make`, in the header Authorization: Bearer TOKEN.")
        if session is None:
            raise _no_session(request)
        self._requests.spend(session.holder)
        held = await run_in_threadpool(self._tokens.get, session.holder)
        if held is None:  # It is a session of the sign-on proxy's, which has not vouched for this request.
            raise _no_session(request)
        if held.revoked or self._tokens.has_expired(held):
            await self.sessions.end(session)
            raise _unknown(f"Your token has {'been revoked' if held.revoked else 'expired'}.")
        return Visitor(self._in_role(held), session)

    async def _admit_signed_on(self, request: Request, person: SignedOn) -> Visitor:
        """The session only remembers which role was chosen, and holds while the headers still allow that one."""
        self._requests.spend(person.id)
        session = await self.sessions.find(request)
        if session is None or session.holder != person.id or session.role not in person.roles:
            if len(person.roles) > 1:
                raise _no_session(request)
            session = await self.sessions.begin(request, person.id, person.roles[0])
        return Visitor(person.in_role(session.role), session)

    async def sign_in(self, request: Request, secret: str, role: str = "") -> Visitor:
        """With a token's `secret`, or for somebody whom the sign-on proxy names, in the `role` that they chose."""
        if person := self.recognise(request):
            if role not in person.roles:
                raise Refusal(403, "Your groups do not give you that role. Choose one of these.")
            token = person.in_role(role)
        else:
            token = await self._find(secret.strip(), request, self._failed_sign_ins)
        self._requests.spend(token.id)
        logs.note(actor=token.actor, role=token.role)
        return Visitor(token, await self.sessions.begin(request, token.id, token.role))

    async def _find(self, secret: str, request: Request, failures: Allowance) -> Token:
        """An address that fails too often gets no more look-ups, except of tokens that have worked here.

        So one broken script cannot lock out the people who share its address.
        """
        address = request.client.host if request.client else ""
        mark = hashed(secret)
        is_new = mark not in self._accepted
        if is_new:
            failures.spend(address)  # In advance, or guesses sent together would all get through.
        token = await run_in_threadpool(self._tokens.find, secret)
        if token is None or self._tokens.has_expired(token):
            self._accepted.discard(mark)
            cause = "has expired. Ask for a new one" if token else "is unknown, or has been revoked"
            raise _unknown(f"That token {cause}.")
        if is_new:
            failures.give_back(address)
            self._accepted.add(mark)
        return self._in_role(token)

    def _in_role(self, token: Token) -> Token:
        if token.role not in self._workflow.roles:
            raise Refusal(403, f"The workflow no longer has the role {token.role}. Ask for a new token.")
        return token


def _no_session(request: Request) -> Refusal:
    return _unknown("" if request.method == "GET" else "Your session has ended, so nothing was done.")


def _unknown(message: str) -> Refusal:
    return Refusal(401, message, {"WWW-Authenticate": "Bearer"})
