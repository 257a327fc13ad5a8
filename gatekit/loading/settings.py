"""Loads a deployment's settings file. No message quotes a secret, or a URL, which may hold one."""

from __future__ import annotations

import base64
import os
import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import urlsplit

from gatekit.loading.schema import FORMAT_VERSION, check_version, validate
from gatekit.loading.settings_schema import DestinationSpec, NoticesSpec, Settings, SignOnSpec, SmtpSpec
from gatekit.loading.source import Place, Source
from gatekit.model.problems import Fault, LoadError, quote
from gatekit.model.workflow import Workflow

OWNER = "owner"
_KEY_BYTES = range(24, 65)
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[a-zA-Z\d-]+(\.[a-zA-Z\d-]+)*", re.ASCII)
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[\da-fA-F:.]*:[\da-fA-F:.]*", re.ASCII)
_HEADER = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_VARIABLE = re.compile(r"[A-Z_][A-Z\d_]*")


@dataclass(frozen=True)
class Secrets:
    smtp_password: str | None = field(default=None, repr=False)
    signing_keys: dict[str, list[bytes]] = field(default_factory=dict, repr=False)
    """Of each webhook. It has two while one replaces the other."""


def load_settings(path: Path, workflow: Workflow) -> tuple[Settings, Secrets]:
    """For one workflow, with the secrets from the environment. Raises `LoadError`, which lists every problem."""
    source = Source.read(path)
    if isinstance(source.data, dict) and "workflow" in source.data:
        raise LoadError.of(path, "this is not a settings file", "Give one that has the key 'notices' or 'sign_on'.")
    settings = _read(source)
    place = source.top / "notices"
    _check_names(place, settings.notices, workflow)
    for group, roles in settings.sign_on.groups.items() if settings.sign_on else ():
        (source.top / "sign_on" / "groups" / group).all_known("role", roles, workflow.roles)
    secrets = _secrets(place, settings.notices)
    source.raise_problems()
    return settings, secrets


def check_settings(source: Source) -> None:
    """All that can be checked with no workflow and no environment. Raises `LoadError`."""
    _read(source)
    source.raise_problems()


def _read(source: Source) -> Settings:
    check_version(source, "settings file")
    settings = validate(source, Settings, {"gatekit": str(FORMAT_VERSION)})
    place, notices = source.top / "notices", settings.notices
    if notices.smtp:
        _check_smtp(place / "smtp", notices.smtp)
    for name, address in notices.address_book.items():
        _check_address(place / "address_book" / name, address)
    for name, destination in notices.destinations.items():
        _check_destination(place / "destinations" / name, destination, notices)
    for number, route in enumerate(notices.routes):
        (place / "routes" / number / "to").all_known("destination", route.to, notices.destinations)
    for name in notices.destinations if not source.problems else ():
        if not any(name in route.to for route in notices.routes):
            (place / "destinations" / name).report(f"no route leads to {name!r}", "Name it in a route's 'to'.")
    if settings.sign_on:
        _check_sign_on(source.top / "sign_on", settings.sign_on)
    return settings


def _check_sign_on(place: Place, sign_on: SignOnSpec) -> None:
    for key, header in (("user_header", sign_on.user_header), ("groups_header", sign_on.groups_header)):
        if not _HEADER.fullmatch(header):
            (place / key).report(f"{quote(header)} is not a header's name", "Write one such as X-Forwarded-Email.")
    if sign_on.user_header.lower() == sign_on.groups_header.lower():
        (place / "groups_header").report("the user and the groups need a header each", "Name another.")
    for group in sign_on.groups:
        if not group or group != group.strip() or sign_on.groups_separator in group:
            advice = f"A group has no {sign_on.groups_separator!r}, which is the separator, and no space at either end."
            (place / "groups" / group).report(f"no header could name the group {quote(group)}", advice)


def _check_address(place: Place, address: str) -> None:
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        place.report(f"{quote(address)} is not an email address", "Write one, in ASCII, such as dana@example.org.")


def _check_variable(place: Place, name: str | None) -> None:
    if name is not None and not _VARIABLE.fullmatch(name):
        advice = "Give its name, in capitals, digits and _. The secret itself does not go in this file."
        place.report("this is not the name of an environment variable", advice)


def _check_smtp(place: Place, smtp: SmtpSpec) -> None:
    if not _HOST.fullmatch(smtp.host):
        (place / "host").report("this is not a host's name", "Write one such as smtp.example.org, with no port.")
    address = parseaddr(smtp.from_)[1]
    is_one = smtp.from_.isprintable() and (smtp.from_ == address or smtp.from_.endswith(f"<{address}>"))
    _check_address(place / "from", address if is_one else smtp.from_)
    _check_variable(place / "password_env", smtp.password_env)
    if (smtp.user is None) != (smtp.password_env is None):
        place.report("'user' and 'password_env' go together", "Give both, or neither.")
    elif smtp.user and smtp.security == "none":
        (place / "security").report("the password would travel unencrypted", "Use starttls or tls.")


def _check_destination(place: Place, destination: DestinationSpec, notices: NoticesSpec) -> None:
    dropped = place.source.dropped
    if bool(destination.webhook) == bool(destination.email or destination.email_of):
        if destination.webhook or not dropped:
            place.report("a destination is either a webhook or email", "Give 'webhook', or else 'email' or 'email_of'.")
    elif destination.webhook:
        with (place / "webhook").catching():
            _check_url(destination.webhook)
        if destination.secret_env is None:
            place.report("a webhook needs 'secret_env'", "Name the environment variable that holds its signing secret.")
        _check_variable(place / "secret_env", destination.secret_env)
    else:
        if notices.smtp is None and "smtp" not in dropped:
            place.report("email needs a server", "Add 'smtp' under 'notices', with 'host' and 'from'.")
        if destination.email:
            _check_address(place / "email", destination.email)
        if destination.secret_env:
            (place / "secret_env").report("only a webhook has 'secret_env'", "Remove it.")


def _check_url(url: str) -> None:
    wrong = Fault("this is not a webhook's URL", "Write one such as https://crm.example.org/hooks, in ASCII.")
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and _HOST.fullmatch(parts.hostname or "") and parts.port != 0
    except ValueError:
        raise wrong from None
    if not is_sound or not re.fullmatch(r"[!-~]+", url):
        raise wrong
    if "@" in parts.netloc:
        raise Fault("a webhook's URL cannot hold a user or password", "The receiver checks the signature instead.")


def _check_names(place: Place, notices: NoticesSpec, workflow: Workflow) -> None:
    fields = [f"case.{name}" for name, declared in workflow.case.fields.items() if not declared.of]
    for name, destination in notices.destinations.items():
        if destination.email_of:
            (place / "destinations" / name / "email_of").known("field", destination.email_of, [OWNER, *fields])
    kinds = [*workflow.requirements, *workflow.clocks]
    for number, route in enumerate(notices.routes):
        (place / "routes" / number / "roles").all_known("role", route.roles or [], workflow.roles)
        (place / "routes" / number / "kinds").all_known("condition, action or clock", route.kinds or [], kinds)


def _secrets(place: Place, notices: NoticesSpec) -> Secrets:
    password, keys = None, {}
    if notices.smtp and _VARIABLE.fullmatch(variable := notices.smtp.password_env or ""):
        with (place / "smtp" / "password_env").catching():
            password = _variable(variable)
    for name, destination in notices.destinations.items():
        if _VARIABLE.fullmatch(variable := destination.secret_env or ""):
            with (place / "destinations" / name / "secret_env").catching():
                keys[name] = [_signing_key(variable, secret) for secret in _variable(variable).split()]
    return Secrets(password, keys)


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "")).strip():
        raise Fault(f"the environment variable {name} is not set", "Set it to the secret.")
    return value


def _signing_key(variable: str, secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.removeprefix("whsec_").rstrip("=") + "==")
    except ValueError:
        key = b""
    if len(key) not in _KEY_BYTES or not re.fullmatch(r"(whsec_)?[A-Za-z\d+/]+=*", secret, re.ASCII):
        advice = f"It is whsec_ and then {_KEY_BYTES[0]} to {_KEY_BYTES[-1]} random bytes in base64."
        raise Fault(f"{variable} does not hold a signing secret", advice)
    return key
