"""Bounds on requests. The manual's list of limits is made from these docstrings."""

from gatekit.evidence.files import FILE_BYTES

BODY_BYTES = 8_000_000
"""Limit on the bytes in a request's body. The server answers 413."""
UPLOAD_BYTES = FILE_BYTES + 100_000
"""Limit on the bytes in an upload, with the rest of its form. The server answers 413."""
KEPT_FORM_BYTES = 200_000
"""Limit on the bytes of a form that is kept while its sender signs in again. The sign-in page says that it was not
kept."""
# A token, and a kept form in base64.
SIGN_IN_BYTES = 300_000
"""Limit on the bytes in the sign-in form. The server answers 413."""
BODY_SECONDS = 120
"""Limit on the seconds for a request's body to arrive. The server answers 408."""
FILES_AT_ONCE = 20
"""Limit on the files in a form. The server answers 400."""
FORM_FIELDS = 1_000
"""Limit on the fields in a form. The server answers 400."""

FAILED_SIGN_INS = 10
"""Limit on the failed sign-ins in a minute from one address. The server answers 429, with `Retry-After`."""
FAILED_TOKENS = 120
"""Limit on the unknown tokens in a minute from one address. The server answers 429, with `Retry-After`."""

PAGE = 500
"""Limit on the items that a request may ask for in one page of a list. The server answers 400."""
HEALTH_SECONDS = 5
"""Limit on the seconds for the database to answer `/health`. The server answers 503."""

SESSION_HOURS = 12
"""Limit on the hours that a board session lasts. The session ends."""
SESSIONS_PER_TOKEN = 20
"""Limit on the board sessions at once for each token or signed-on user. The oldest session ends."""
