"""Bounds on a log. docs/limits.md states each one."""

UNPACKED_GZIP_BYTES = 4_000_000_000
UNPACKED_XLSX_BYTES = 1_000_000_000
# Past the first of these, compressed input may be no more than the second times its packed size.
UNPACKED_BYTES_ALWAYS_ALLOWED = 32_000_000
UNPACKED_RATIO = 250

LINE_BYTES = 4_000_000
LINES_ABOVE_HEADINGS = 100
XML_DEPTH = 100
FAULTS_LISTED = 20

# Events looked at in ordering the ties round one start.
SEARCH_STEPS = 200_000
# Orders tried for the tied statuses of one row, and the courses of one case that are followed at a time.
ORDERS = 120
COURSES = 128
