"""Writes an event log as XES (IEEE 1849), a trace at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import IO
from xml.sax.saxutils import quoteattr

from gatekit.report.exports.sheets import Value, as_text

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXTENSIONS = {"Concept": "concept", "Time": "time", "Lifecycle": "lifecycle", "Organizational": "org"}


def write_xes(file: IO[bytes], name: str, headings: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """The first column is the case, and a case's rows are together."""
    top = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">',
        *(
            f'  <extension name="{title}" prefix="{prefix}" uri="http://www.xes-standard.org/{prefix}.xesext"/>'
            for title, prefix in _EXTENSIONS.items()
        ),
        f"  {_attribute('concept:name', name)}",
        f"  {_attribute('lifecycle:model', 'standard')}\n",
    ]
    file.write("\n".join(top).encode())
    for case, events in groupby(rows, lambda row: row[0]):
        file.write(f"  <trace>\n    {_attribute('concept:name', case)}\n".encode())
        for row in events:
            pairs = zip(headings[1:], row[1:], strict=True)
            inside = "".join(f"      {_attribute(key, value)}\n" for key, value in pairs if value is not None)
            file.write(f"    <event>\n{inside}    </event>\n".encode())
        file.write(b"  </trace>\n")
    file.write(b"</log>\n")


def _attribute(key: str, value: Value) -> str:
    tag = "date" if key == "time:timestamp" else {bool: "boolean", int: "int"}.get(type(value), "string")
    text = _NOT_IN_XML.sub("\ufffd", as_text(value))
    return f"<{tag} key={quoteattr(key)} value={quoteattr(text)}/>"
