"""A form that was sent after its session had ended. The sign-in form carries it, so the server holds nothing.

It is only ever put back into its page, for the person whom that page named. Nothing is done until they send it again.
"""

from __future__ import annotations

import base64
from urllib.parse import parse_qs, urlencode

from gatekit.serve.http import limits
from gatekit.serve.http.bodies import Form


def packed(form: Form) -> str:
    """Empty if it is too long to keep."""
    text = urlencode({name: each for name, each in form.values.items() if name not in ("csrf", "nonce")}, doseq=True)
    return base64.urlsafe_b64encode(text.encode()).decode() if len(text) <= limits.KEPT_FORM_BYTES else ""


def unpacked(text: str) -> Form | None:
    try:
        query = base64.urlsafe_b64decode(text).decode()
        values = parse_qs(query, keep_blank_values=True, max_num_fields=limits.FORM_FIELDS)
    except ValueError:
        return None
    return Form(values, []) if values else None
