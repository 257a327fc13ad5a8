"""Bounds on a log. The manual's list of limits is made from these docstrings."""

XML_DEPTH = 100
"""Limit on the levels of nesting in an XML log. The file is refused."""

SEARCH_STEPS = 200_000
"""Limit on the steps in the search through tied events for one start of work. The start is reported as uncertain."""
ORDERS = 120
"""Limit on the orders that are tried for the tied statuses of one row. Only some are followed, and a warning names the
case."""
COURSES = 128
"""Limit on the orders of tied statuses that are followed at a time for one case. Only some are followed, and a warning
names the case."""
