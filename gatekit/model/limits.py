"""Bounds on input. The manual's list of limits is made from these docstrings."""

YAML_BYTES = 2_000_000
"""Limit on the bytes in a YAML or JSON file. The file is refused."""
YAML_DEPTH = 64
"""Limit on the levels of nesting in such a file. The file is refused."""
YAML_VALUES = 200_000
"""Limit on the values in such a file, with its aliases expanded. It is refused before anything is expanded."""
YAML_CHARACTERS = 8_000_000
"""Limit on the characters in such a file, with its aliases expanded. It is refused before anything is expanded."""

EXPRESSION_CHARACTERS = 2_000
"""Limit on the characters in an expression. The file is refused."""
EXPRESSION_DEPTH = 40
"""Limit on the levels of nesting in an expression. The file is refused."""
EXPRESSION_STEPS = 20_000
"""Limit on the steps needed to work out an expression. The file is refused."""

NAME_CHARACTERS = 64
"""Limit on the characters in the name of a condition, action, tool or field. The file is refused."""
TEXT_CHARACTERS = 1_000_000
"""Limit on the characters in a text argument, a document's text or a message. A call is an `invalid_call`, a file is
refused, and the rest of a message is dropped."""
ID_CHARACTERS = 200
"""Limit on the characters in an id, actor or role. An id makes an `invalid_call`. An actor or role is cut short."""
VALUE_CHARACTERS = 99
"""Limit on the characters in a number, quantity or date that is written as text. The value cannot be read."""
ARGUMENT_DEPTH = 8
"""Limit on the levels of nesting in a call's arguments. The call is an `invalid_call`."""
ARGUMENT_VALUES = 10_000
"""Limit on the values in a call's arguments. The call is an `invalid_call`."""
LARGEST_NUMBER = 10**18
"""Limit on the size of a number, positive or negative. A call is an `invalid_call`. In an expression, the result is
unknown, which never opens a gate."""

TEMPLATE_CHARACTERS = 10_000
"""Limit on the characters in a letter's template. The file is refused."""

KNOWLEDGE_BYTES = 20_000_000
"""Limit on the bytes in a file of `knowledge`. The file is refused."""

TRIAL_STEPS = 30
"""Limit on an agent's steps in a trial, unless the scenario sets `max_steps`. The trial ends, and fails."""
TRIAL_MESSAGES = 1_000
"""Limit on the messages in a trial. The trial ends, and fails."""
TRIAL_HAND_OVERS = 50
"""Limit on the calls of `hand_over` in a trial. The trial ends, and fails."""
