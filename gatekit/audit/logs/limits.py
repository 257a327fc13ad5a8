"""Bounds on a log. docs/limits.md states each one."""

XML_DEPTH = 100

# Events looked at in ordering the ties round one start.
SEARCH_STEPS = 200_000
# Orders tried for the tied statuses of one row, and the courses of one case that are followed at a time.
ORDERS = 120
COURSES = 128
