"""The shape of a deployment's settings file. Its docstrings are the editor's help text."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from gatekit.loading.schema import Name, Part, Texts, Words, one_or_more
from gatekit.loading.workflow_schema import NoticeName


class SmtpSpec(Part):
    """The server that email is handed to."""

    never_empty = frozenset({"user", "password_env"})

    host: Words
    """The mail server's name or address."""
    port: int | None = Field(None, ge=1, le=65535)
    """By default 587 for starttls, 465 for tls and 25 for none."""
    security: Literal["starttls", "tls", "none"] = "starttls"
    """How the connection is encrypted."""
    from_: Words = Field(alias="from")
    """The sender, such as Connections <connections@example.org>."""
    user: Words | None = None
    """The name to sign in with, if the server needs one."""
    password_env: Words | None = None
    """The name of the environment variable that holds the password."""


class DestinationSpec(Part):
    """One of webhook, email and email_of."""

    webhook: Words | None = None
    """The URL to post to."""
    secret_env: Words | None = None
    """The name of the environment variable that holds the webhook's signing secret."""
    email: Words | None = None
    """One address. With email_of, it takes whatever has no address in the book."""
    email_of: Words | None = None
    """`owner`, or a field as `case.NAME`. Its value is looked up in the address book."""
    after: int | None = Field(None, ge=0)
    """For a new destination, the number of the event to start after. By default, the journal's last. Give 0 for the
    whole journal.
    """


class RouteSpec(Part):
    """Which notices go where."""

    never_empty = frozenset({"roles", "kinds"})

    send: Annotated[list[NoticeName], one_or_more(NoticeName)] = Field(min_length=1)
    """The kinds of notice to send."""
    to: Annotated[Texts, Field(min_length=1)]
    """Destinations."""
    roles: Annotated[Texts, Field(min_length=1)] | None = None
    """Only what is asked of these roles, or is theirs to decide or release."""
    kinds: Annotated[Texts, Field(min_length=1)] | None = None
    """Only what is about these kinds of condition or action, or these clocks."""


class NoticesSpec(Part):
    """Who is told what."""

    smtp: SmtpSpec | None = None
    """The mail server. Only email destinations need it."""
    address_book: dict[str, Words] = {}
    """An email address for each owner, or each value of a field, that `email_of` may meet."""
    destinations: dict[Name, DestinationSpec] = {}
    """The places that notices can go to, by name."""
    routes: list[RouteSpec] = []
    """Which notices go to which destinations."""


class SignOnSpec(Part):
    """Takes the board's users from the headers of a sign-on proxy, which must be named with --proxy."""

    user_header: Words
    """The header that names the user, such as X-Forwarded-Email. The proxy must never pass on a browser's own."""
    groups_header: Words
    """The header that lists the user's groups, such as X-Forwarded-Groups. The same holds for it."""
    groups_separator: str = Field(",", min_length=1, max_length=1)
    """The character between two groups."""
    groups: dict[str, Annotated[Texts, Field(min_length=1)]] = Field(min_length=1)
    """For each group, spelt exactly as the proxy gives it, the role or roles of its members."""


class Settings(Part):
    """A gatekit deployment's settings. Secrets are not in it: it names the environment variables that hold them."""

    never_empty = frozenset({"sign_on"})

    gatekit: int
    """The format version."""
    notices: NoticesSpec = Field(default_factory=NoticesSpec)
    """Who is told what, by email or webhook."""
    sign_on: SignOnSpec | None = None
    """Lets a sign-on proxy say who the board's users are."""
