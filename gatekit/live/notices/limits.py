"""Bounds on notices. docs/limits.md states each one."""

VALUE_CHARACTERS = 10_000
LIST_ITEMS = 200
SUBJECT_CHARACTERS = 200
BODY_CHARACTERS = 100_000

SEND_SECONDS = 15
LEASE_SECONDS = 60
"""Longer than a send and the wait to record it."""
UNANSWERED_IN_A_ROW = 3
