"""Bounds on notices. The manual's list of limits is made from these docstrings."""

VALUE_CHARACTERS = 10_000
"""Limit on the characters of one value in a notice. The value is cut short."""
LIST_ITEMS = 200
"""Limit on the failed checks or blockers in a letter. The rest are left out."""
SUBJECT_CHARACTERS = 200
"""Limit on the characters in a letter's subject. The subject is cut short."""
BODY_CHARACTERS = 100_000
"""Limit on the characters in a letter's body. The body is cut short."""

SEND_SECONDS = 15
"""Limit on the seconds for one send, once the host's name is looked up. The send fails, and is tried again."""
# Longer than a send and the wait to record it.
LEASE_SECONDS = 60
"""Limit on the seconds for which one sender reserves a notice. Another sender may send it."""
UNANSWERED_IN_A_ROW = 3
"""Limit on the sends in a row that a destination does not answer. It is left until the next tick. A server leaves it
for half a minute."""
