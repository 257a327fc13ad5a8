"""JSON Lines: one object for each event."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from gatekit.audit.logs.readers.headings import layout_of
from gatekit.audit.logs.readers.rows import Row
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault, quote

# Numbers stay as they were written, so that no id is rounded. Pairs show a key that is given twice.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=tuple)
_ONE_A_LINE = "Write one JSON object on each line."


def read_json_lines(lines: Iterable[str], named: ColumnsSpec, remarks: Remarks) -> Iterator[Row]:
    layout_for = lru_cache(1024)(partial(layout_of, named=named, sparse=True))
    first = None
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            keys, values = zip(*_pairs(line), strict=True)
            layout = layout_for(keys)
            if first is None:
                remarks.note(str(first := layout))
            elif layout.essentials != first.essentials:
                # Otherwise a line that lacked its "timestamp" would quietly be dated by its "created_at".
                raise Fault("the line lacks a key that the first event has", str(first))
            cells = [value if type(value) is str else "" for value in values]
            for place in layout.places + layout.further:
                if place is not None and not cells[place] and values[place] not in (None, ""):
                    raise Fault(f"{quote(keys[place])} is neither text nor a number")
        except Fault as fault:
            remarks.fault(number, fault.cause, fault.suggestion)
        else:
            yield layout.row(number, cells)


def _pairs(line: str) -> tuple[tuple[str, object], ...]:
    try:
        pairs = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise Fault(f"the line is not JSON ({error.msg.lower()}: column {error.colno})", _ONE_A_LINE) from None
    except RecursionError:
        raise Fault("the line is nested too deeply", _ONE_A_LINE) from None
    if not isinstance(pairs, tuple) or not pairs:
        raise Fault("the line is not an object with a case, an activity and a time", _ONE_A_LINE)
    return pairs
