"""Bounds on requests. docs/limits.md states each one."""

from gatekit.evidence.files import FILE_BYTES

BODY_BYTES = 8_000_000
# A file, and the rest of its form.
UPLOAD_BYTES = FILE_BYTES + 100_000
KEPT_FORM_BYTES = 200_000
# A token, and a kept form in base64.
SIGN_IN_BYTES = 300_000
BODY_SECONDS = 120
FILES_AT_ONCE = 20
FORM_FIELDS = 1_000

# In a minute, from one address. `gatekit serve --rate` limits each token.
FAILED_SIGN_INS = 10
FAILED_TOKENS = 120

PAGE = 500
HEALTH_SECONDS = 5

SESSION_HOURS = 12
SESSIONS_PER_TOKEN = 20
