"""Bounds on a file of rows. docs/limits.md states each one."""

UNPACKED_GZIP_BYTES = 4_000_000_000
UNPACKED_XLSX_BYTES = 1_000_000_000
# Past the first of these, compressed input may be no more than the second times its packed size.
UNPACKED_BYTES_ALWAYS_ALLOWED = 32_000_000
UNPACKED_RATIO = 250

LINE_BYTES = 4_000_000
LINES_ABOVE_HEADINGS = 100
FAULTS_LISTED = 20

ROWS_IN_A_SHEET = 1_048_576
