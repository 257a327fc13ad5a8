"""Bounds on a file of rows. The manual's list of limits is made from these docstrings."""

UNPACKED_GZIP_BYTES = 4_000_000_000
"""Limit on the unpacked bytes in a gzipped log. The file is refused."""
UNPACKED_XLSX_BYTES = 1_000_000_000
"""Limit on the unpacked bytes in an XLSX log. The file is refused."""
UNPACKED_BYTES_ALWAYS_ALLOWED = 32_000_000
"""Limit on the unpacked bytes that are allowed however well a file is compressed. The next limit applies."""
UNPACKED_RATIO = 250
"""Limit on the ratio of a file's unpacked size to its packed size. The file is refused."""

LINE_BYTES = 4_000_000
"""Limit on the bytes in a line or an XML tag. The file is refused."""
LINES_ABOVE_HEADINGS = 100
"""Limit on the lines above the headings. The file is refused, as having no headings."""
FAULTS_LISTED = 20
"""Limit on the unreadable rows that are listed. The log is refused without reading on. An import lists them all."""

ROWS_IN_A_SHEET = 1_048_576
"""Limit on the rows in a sheet. The file is refused."""
