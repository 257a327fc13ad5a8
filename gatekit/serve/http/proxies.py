"""What a reverse proxy that was named with `--proxy` is believed about: the browser's address, and who is using it."""

from __future__ import annotations

import ipaddress
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from gatekit.live.tokens import Token, check_actor
from gatekit.loading.settings_schema import SignOnSpec
from gatekit.model.problems import Fault
from gatekit.serve.http.replies import Refusal

_FROM_PROXY = "gatekit.from_proxy"


class BehindProxies:
    """Notes whether the peer is a proxy, before `X-Forwarded-For` takes the place of its address."""

    def __init__(self, app: Any, proxies: list[str]) -> None:
        self._networks = [ipaddress.ip_network(each) for each in proxies]
        forwarding: Any = ProxyHeadersMiddleware(app, proxies)
        self._app: ASGIApp = forwarding

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        peer = ipaddress.ip_address(scope["client"][0]) if scope.get("client") else None
        scope[_FROM_PROXY] = peer is not None and any(peer in network for network in self._networks)
        await self._app(scope, receive, send)


class SignedOn(NamedTuple):
    """Somebody whom the sign-on proxy has named, and the roles that their groups give them."""

    actor: str
    roles: list[str]

    @property
    def id(self) -> str:
        """No token's id has a space."""
        return f"sign-on {self.actor}"

    def in_role(self, role: str) -> Token:
        return Token(self.id, self.actor, role)


def signed_on(request: Request, spec: SignOnSpec | None) -> SignedOn | None:
    """None unless a named proxy sent the request, and it names a user. Raises `Refusal`."""
    if spec is None or not request.scope.get(_FROM_PROXY) or not (actor := _header(request, spec.user_header)):
        return None
    try:
        check_actor(actor)
    except Fault as fault:
        raise Refusal(400, f"The sign-on proxy gave a name that cannot be used. {fault.suggestion}") from None
    groups = {group.strip() for group in _header(request, spec.groups_header).split(spec.groups_separator)}
    roles = [role for group, given in spec.groups.items() if group in groups for role in given]
    return SignedOn(actor, list(dict.fromkeys(roles)))


def _header(request: Request, name: str) -> str:
    values = request.headers.getlist(name)
    if len(values) > 1:  # One of them may be the browser's own.
        raise Refusal(400, f"The header {name} came twice. The proxy must replace it, and not add to it.")
    try:
        return values[0].encode("latin-1").decode() if values else ""
    except UnicodeError:
        raise Refusal(400, f"The header {name} is not in UTF-8.") from None
