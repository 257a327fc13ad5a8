"""Templates, and the words, tones and links that they share."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from gatekit.core.events import TIMEOUT
from gatekit.live.caseload.work import SOON
from gatekit.live.work import kind_released
from gatekit.model.lifecycles import (
    APPROVED,
    CLOSED,
    COMPLETED,
    OPEN,
    REFERRED_BACK,
    REFUSED,
    RELEASED,
    SATISFIED,
    STATUSES,
    SUSPENDED,
    WAIVED,
    WITHDRAWN,
)
from gatekit.model.problems import counted, listed, some
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import clock_state, clock_tone
from gatekit.report.documents import awaits_reading
from gatekit.report.html.templating import asset, environment, policy_hash
from gatekit.report.tones import tone, tone_rules
from gatekit.report.units import alike, by_kind, titled
from gatekit.serve.http.replies import Refusal
from gatekit.wording.values import day_text, moment_text, singular, value_text, words

PAGE_ROWS = 25

# The style sheet is part of each page, so that the sign-in page needs no other open route.
_STYLE = tone_rules(plain=".plain", action=".action:not(div)", good=".good", warn=".warn", bad=".bad")
_STYLE += "".join(asset(__package__, name) for name in ("board.css", "lists.css", "case.css", "play.css"))
_STYLE_HASH = policy_hash(_STYLE)
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)

_VERBS: dict[str, str] = {
    SATISFIED: "Accept",
    REFERRED_BACK: "Refer back",
    WAIVED: "Waive",
    OPEN: "Reopen",
    APPROVED: "Approve",
    REFUSED: "Refuse",
    WITHDRAWN: "Withdraw",
    SUSPENDED: "Suspend",
    CLOSED: "Close",
    RELEASED: "Release",
    COMPLETED: "Complete",
}
# Each part of the board, with its first page and then the others that are in it.
_SECTIONS = {
    "Worklist": ("/",),
    "Cases": ("/cases", "/case", "/new"),
    "Inbox": ("/inbox",),
    "Reports": ("/reports",),
}
_HEADINGS = {403: "Not allowed", 404: "Not found", 413: "Too large", 429: "Too many requests", 503: "Not available"}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def label(name: str) -> str:
    return name[:1].upper() + words(name[1:])


def any_of(roles: Iterable[str]) -> str:
    return listed(map(words, sorted(roles)), "or")


def work_name(workflow: Workflow, tool: str) -> str:
    """For the `tool` of an event that has bound work."""
    if (kind := kind_released(tool)) is None:
        return label(tool)
    return f"Release of “{workflow.actions[kind].title if kind in workflow.actions else label(kind)}”"


def _verb(status: str) -> str:
    return _VERBS.get(status, f"Mark {words(status)}")


def deed(status: str) -> str:
    """Moving a row to a status, as in `refer it back`."""
    verb, _, rest = _verb(status).lower().partition(" ")
    return f"{verb} it {rest}".strip()


def link(path: str, **query: object) -> str:
    """A path with a query. An id is always in the query, where a browser leaves `/` and `..` alone."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, quote_via=quote, safe='/')}" if given else path


def _time_left(due: str, today: date) -> str:
    days = (date.fromisoformat(due) - today).days
    return f"{counted(abs(days), 'day')} {'left' if days > 0 else 'late'}" if days else "today"


def _typed(stored: Any) -> str:
    """A stored value as an input holds it. A list has an item on each line."""
    if isinstance(stored, list):
        return "\n".join(map(_typed, stored))
    return "" if stored is None else stored if isinstance(stored, str) else json.dumps(stored)


def _pairs(values: Iterable[str], labelled: bool = False) -> list[tuple[str, str]]:
    """The options of a select."""
    return [(value, label(value) if labelled else value) for value in values]


_TEMPLATES = environment(__package__)
_TEMPLATES.globals.update(style=Markup(_STYLE), link=link, pairs=_pairs, tone=tone, soon_days=SOON.days)
_TEMPLATES.globals.update({status.name: status for statuses in STATUSES.values() for status in statuses})
_TEMPLATES.globals.update(alike=alike, titled=titled, by_kind=by_kind, some=some)
_TEMPLATES.globals.update(work_name=work_name, TIMED_OUT=TIMEOUT["message"])
# The pages of a trial give their own.
_TEMPLATES.globals.update(trial=None, can_call=lambda tool: True)
_TEMPLATES.tests.update(awaiting_reading=awaits_reading)
_TEMPLATES.filters.update(
    words=words,
    label=label,
    capitalised=capitalised,
    day=day_text,
    moment=moment_text,
    shown=value_text,
    typed=_typed,
    time_left=_time_left,
    singular=singular,
    named=lambda ids, names: [(each, names.of(each)) for each in ids],
    clock_state=clock_state,
    clock_tone=clock_tone,
    verb=_verb,
    roles=lambda roles: any_of(roles) or "nobody",
)


def sections(path: str, parts: Mapping[str, tuple[str, ...]] = _SECTIONS) -> list[tuple[str, str, str]]:
    """The link, name and `aria-current` of each."""
    return [
        (first, name, "page" if path == first else "true" if path in others else "")
        for name, (first, *others) in parts.items()
    ]


def page(
    request: Request,
    workflow: Workflow,
    template: str,
    values: Mapping[str, Any],
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> Response:
    visitor, notice = getattr(request.state, "visitor", None), None
    if visitor:
        notice, visitor.session.notice = visitor.session.notice, None

    def handed_back(place: str, name: str, otherwise: str = "") -> str:
        """What was typed in an input, if the form at `place` has just been refused."""
        return notice.typed.get(name, [""])[0] if notice and notice.place == place else otherwise

    shared = {
        "handed_back": handed_back,
        "workflow": workflow,
        "visitor": visitor,
        "signed_on": getattr(request.state, "signed_on", None),
        "notice": notice,
        "sections": sections(request.scope["path"]),
        "unit": None,
        "document_id": None,
        "nonce": secrets.token_urlsafe(16),
    }
    html = _TEMPLATES.get_template(template).render({**shared, **values, "form_is_gone": False})
    if notice and notice.place and f'name="place" value="{notice.place}"' not in html:
        # The case has moved on and no longer offers that form, so the notice must show what was typed in it.
        html = _TEMPLATES.get_template(template).render({**shared, **values, "form_is_gone": True})
    return Response(html.encode(errors="replace"), status, headers, "text/html")


def refusal_values(refusal: Refusal) -> dict[str, str]:
    return {"message": str(refusal), "heading": _HEADINGS.get(refusal.status, "That did not work")}


def refusal_page(request: Request, workflow: Workflow, refusal: Refusal, kept: str | None = None) -> Response:
    """The page for a refusal.

    Somebody who is not signed in gets the form for that, and afterwards the page that they asked for. `kept` is
    the form that they sent, packed, or empty if it could not be kept.
    """
    values = refusal_values(refusal)
    if refusal.status != 401:
        return page(request, workflow, "refusal.html", values, refusal.status, refusal.headers)
    asked = f"{quote(request.scope['path'])}?{request.scope['query_string'].decode('latin-1')}".rstrip("?")
    values["next"] = asked if request.method == "GET" else "/"
    return page(request, workflow, "sign_in.html", {**values, "kept": kept}, 401, refusal.headers)
