"""Many tidy lines of CSV at a time, through pyarrow, which the `logs` extra installs.

pyarrow splits the lines, finds the distinct values and does the arithmetic on times. What a value means is still asked
of the usual code, once for each distinct value. Lines with anything unusual are declined, and are then read as they
are without the extra, so every error comes from there.

Arrays are made from bytes, because making one from a list would import pandas where that is installed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from itertools import repeat
from operator import truediv
from typing import Any

import pyarrow
from pyarrow import compute, csv

from gatekit.audit.logs.readers.headings import Layout
from gatekit.loading.sheets.times import DIGITS_AS_ZEROS, are_zoned


class Columns:
    """Raises `ValueError` unless each line is one row, with a cell for each heading and a plain ISO 8601 time."""

    def __init__(self, lines: str, separator: str, layout: Layout) -> None:
        columns = _split(lines, separator, layout)
        self._times = columns[layout.time]
        self.are_zoned, self._microseconds = _read_times(self._times)
        self.rows = len(self._times)
        self.cases, self._case_codes = _distinct(columns[layout.case])
        kinds = columns[layout.activity]
        if layout.transition is not None:
            line_end = _array(pyarrow.binary(1), b"\n").cast("string")
            kinds = compute.binary_join_element_wise(kinds, columns[layout.transition], line_end[0])
        encoded = kinds.dictionary_encode()
        parts = (kind.partition("\n") for kind in encoded.dictionary.to_pylist())
        self.kinds = [(activity.strip(), transition.strip()) for activity, _, transition in parts]
        """Each activity with each of its lifecycles. These and `cases` are in the order of their first rows."""
        self._kind_codes = encoded.indices
        self.counts = _numbers(self._kind_codes.value_counts().field("counts"))
        """How many rows there are of each kind."""

    def of_kinds(self, wanted: Iterable[bool]) -> Chosen:
        places = compute.indices_nonzero(_array(pyarrow.uint8(), bytes(wanted)).take(self._kind_codes))
        columns = self._case_codes, self._kind_codes, self._times, self._microseconds
        return Chosen(places, *(column.take(places) for column in columns))


class Chosen:
    """Some rows of `Columns`, each by its place there, and with the places of its case and its kind."""

    def __init__(self, places: Any, cases: Any, kinds: Any, times: Any, microseconds: Any) -> None:
        self.places, self.cases, self.kinds = map(_numbers, (places, cases, kinds))
        self._times, self._microseconds = times, microseconds

    def times(self) -> list[str]:
        return list(self._times.to_pylist())

    def instants(self) -> list[float]:
        """Unix seconds, for times that have offsets."""
        return list(map(truediv, _numbers(self._microseconds), repeat(10**6)))

    def zones(self) -> tuple[list[tzinfo | None], Sequence[int]]:
        """The distinct offsets, and the place among them of each row's."""
        after_minutes = compute.binary_replace_slice(self._times, 0, len("0000-00-00T00:00"), "")
        offsets, codes = _distinct(compute.ascii_ltrim(after_minutes, ":.0123456789"))
        return [datetime.fromisoformat(f"2000-01-01T00:00{offset}").tzinfo for offset in offsets], _numbers(codes)


def _split(lines: str, separator: str, layout: Layout) -> dict[int, Any]:
    if lines.startswith("\ufeff"):
        raise ValueError("pyarrow would drop the byte order mark")
    data, names = lines.encode(), [str(place) for place in range(len(layout.headings))]
    used = {names[place]: pyarrow.string() for place in layout.places if place is not None}
    table = csv.read_csv(
        pyarrow.BufferReader(data),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=separator, quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=used, include_columns=list(used), check_utf8=False),
    )
    (block,) = table.to_batches()
    return {int(name): block[name] for name in used}


def _read_times(times: Any) -> tuple[bool, Any]:
    _, ends, characters = times.buffers()
    as_zeros = pyarrow.py_buffer(characters.to_pybytes().translate(DIGITS_AS_ZEROS))
    shapes = pyarrow.Array.from_buffers(times.type, len(times), [None, ends, as_zeros], offset=times.offset)
    millennia = "".join(text[:1] for text in compute.min_max(times).as_py().values())
    if (zoned := are_zoned(shapes.unique().to_pylist(), millennia)) is None:
        raise ValueError("not plain ISO 8601")
    return zoned, times.cast(pyarrow.timestamp("us", "UTC" if zoned else None)).view("int64")


def _distinct(column: Any) -> tuple[list[str], Any]:
    encoded = column.dictionary_encode()
    return list(map(str.strip, encoded.dictionary.to_pylist())), encoded.indices


def _array(element: Any, data: bytes) -> Any:
    return pyarrow.Array.from_buffers(element, len(data), [None, pyarrow.py_buffer(data)])


def _numbers(array: Any) -> list[int]:
    """Several times as quick as `to_pylist`."""
    data = memoryview(array.buffers()[1] or b"").cast("B")[: (array.offset + len(array)) * array.type.byte_width]
    return (data.cast("q") if array.type.byte_width == 8 else data.cast("i"))[array.offset :].tolist()
