"""CSV and TSV, with any usual separator and anything above the headings."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, islice

from gatekit.audit.logs import limits
from gatekit.audit.logs.headings import Layout, likeliest
from gatekit.audit.logs.rows import BATCH_ROWS, Batch, Remarks, batched
from gatekit.audit.logs.tables import check_title, looks_like_event, read_headings, rows_under
from gatekit.spec.workflow_schema import ColumnsSpec

_SEPARATORS = ",;\t|"
_UNCLOSED = "Close the quotation mark, or remove it."


def read_delimited(text: Iterable[str], named: ColumnsSpec, remarks: Remarks) -> Iterator[Batch]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    lines = iter(text)
    top = [line.lstrip("\ufeff") for line in islice(lines, limits.LINES_ABOVE_HEADINGS + 1)]
    above, separator = _find_headings(top, named)
    reader = csv.reader(chain(top[above:], lines), delimiter=separator, skipinitialspace=True)
    records: list[list[str]] = []
    first = above + 1
    try:
        layout = read_headings(first, next(reader), named, remarks)
        check_title(enumerate((_cells(line, separator) for line in top[:above]), 1), layout, remarks)
        while True:
            first, records = above + reader.line_num + 1, []
            records.extend(islice(reader, BATCH_ROWS))  # Which keeps those ahead of an error.
            if not records:
                return
            numbers: Sequence[int] = range(first, above + reader.line_num + 1)
            if len(numbers) != len(records):
                numbers = _first_lines(first, records)[:-1]
                _check_quotes(numbers, records, separator, layout, remarks)
            yield from _batches(numbers, records, layout, remarks)
    except csv.Error as error:
        raise remarks.fatal(f"the row cannot be read ({error})", _UNCLOSED, _first_lines(first, records)[-1]) from None


def _find_headings(top: list[str], named: ColumnsSpec) -> tuple[int, str]:
    """How many lines are above them, and their separator."""
    declared = top[0].strip('"\n')
    separators = declared[4] if declared.lower().startswith("sep=") and len(declared) == 5 else _SEPARATORS
    best = likeliest((_cells(line, separator) for line in top for separator in separators), named)
    return best // len(separators), separators[best % len(separators)]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def _first_lines(first: int, records: list[list[str]]) -> list[int]:
    return list(accumulate((1 + "".join(cells).count("\n") for cells in records), initial=first))


def _check_quotes(
    numbers: Sequence[int], records: list[list[str]], separator: str, layout: Layout, remarks: Remarks
) -> None:
    """A stray quotation mark makes one cell of the rows below it, and they would be lost."""
    for number, cells in zip(numbers, records, strict=True):
        inside = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
        if any(looks_like_event(line.split(separator), layout) for line in inside):
            remarks.fault(number, "a quoted cell runs on into the rows below", _UNCLOSED)


def _batches(numbers: Sequence[int], records: list[list[str]], layout: Layout, remarks: Remarks) -> Iterator[Batch]:
    if not all(records):
        numbers, records = list(compress(numbers, records)), list(filter(None, records))
    if batch := _whole(numbers, records, layout):
        yield batch
    else:
        yield from batched(rows_under(layout, _aligned(numbers, records, layout, remarks), remarks))


def _whole(numbers: Sequence[int], records: list[list[str]], layout: Layout) -> Batch | None:
    """All the rows at once, unless any needs a closer look."""
    if set(map(len, records)) != {len(layout.headings)}:
        return None
    columns = list(zip(*records, strict=True))
    cases, activities, times, transitions, began, clocks = (
        [] if place is None else list(map(str.strip, columns[place])) for place in layout.places
    )
    if not all(times) or not max(times)[0].isdigit():
        return None
    if clocks:
        times = [f"{day} {clock}".rstrip() for day, clock in zip(times, clocks, strict=True)]
    return Batch(numbers, cases, activities, times, transitions, began)


def _aligned(
    numbers: Sequence[int], records: list[list[str]], layout: Layout, remarks: Remarks
) -> Iterator[tuple[int, list[str]]]:
    width = len(layout.headings)
    for number, cells in zip(numbers, records, strict=True):
        if "".join(cells[width:]).strip():
            advice = "Put quotation marks round a cell that holds the separator."
            remarks.fault(number, f"the row has {len(cells)} cells, and there are {width} headings", advice)
        else:
            yield number, cells
