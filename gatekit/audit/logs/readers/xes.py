"""XES (IEEE 1849), read as a stream. No tree is built, and no entity is ever expanded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TextIO
from xml.parsers import expat

from gatekit.audit.logs import limits
from gatekit.audit.logs.readers.headings import further_headings
from gatekit.audit.logs.readers.rows import Row, lifecycle_of
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import BLOCK_BYTES
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import quote
from gatekit.model.text import text_key

_NAME = "concept:name"
Attributes = dict[str | None, str]


def read_xes(text: TextIO, named: ColumnsSpec, remarks: Remarks) -> Iterator[Row]:
    reader = _Reader(named, remarks)
    block = text.read(BLOCK_BYTES).lstrip("\ufeff")
    # XML allows nothing ahead of its declaration, but pasting leaves blank lines there.
    reader.lines_above = block[: len(block) - len(block.lstrip())].count("\n")
    block = block.lstrip()
    try:
        while block:
            reader.parser.Parse(block)
            yield from reader.take()
            block = text.read(BLOCK_BYTES)
        reader.parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"the XML is broken or cut short ({expat.ErrorString(error.code)})"
        raise remarks.fatal(cause, "Export it again.", error.lineno + reader.lines_above) from None
    yield from reader.take()


class _Reader:
    """Keeps the attributes directly inside each trace and event.

    Nested ones are not theirs, and a `global` is not a value: exporters fill those with UNKNOWN and 1970.
    """

    def __init__(self, named: ColumnsSpec, remarks: Remarks) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self._open
        self.parser.EndElementHandler = self._close
        self.lines_above = 0
        self._named, self._remarks = named, remarks
        self._further = [text_key(heading) for heading in further_headings(named).values()]
        self._keys: tuple[str, str, str] | None = None
        # For each open element, its attributes if it is a trace or an event.
        self._open_elements: list[Attributes | None] = []
        self._trace: Attributes = {}
        self._events: list[tuple[int, Attributes]] = []
        self._rows: list[Row] = []

    def take(self) -> list[Row]:
        rows, self._rows = self._rows, []
        return rows

    def _line(self) -> int:
        return self.parser.CurrentLineNumber + self.lines_above

    def _doctype(self, name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if has_subset or system:
            cause = "the XML has a DOCTYPE that can declare entities, and entity expansion is refused"
            raise self._remarks.fatal(cause, "XES needs none, so remove it.", self._line())

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        above = self._open_elements
        own: Attributes | None = None
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if len(above) > limits.XML_DEPTH:
            raise self._remarks.fatal(f"the XML is nested deeper than {limits.XML_DEPTH}", "", self._line())
        if not above:
            if tag != "log":
                cause = f"this is XML but not XES: it begins with {quote(tag)}, not 'log'"
                raise self._remarks.fatal(cause, "Export it as XES or CSV.", self._line())
        elif tag == "event":
            own = {}
            self._events.append((self._line(), own))
        elif tag == "trace":
            if len(above) > 1:
                raise self._remarks.fatal("a trace is not directly inside the log", "Export it again.", self._line())
            own = self._trace
        elif (parent := above[-1]) is not None:
            parent[attributes.get("key")] = attributes.get("value", "")
        above.append(own)

    def _close(self, tag: str) -> None:
        self._open_elements.pop()
        # A trace may give its name after its events.
        if len(self._open_elements) == 1:
            self._rows += (self._row(line, event) for line, event in self._events)
            self._trace, self._events = {}, []

    def _row(self, line: int, event: Attributes) -> Row:
        case, activity, time = self._keys = self._keys or self._choose_keys(event)
        return Row(
            line,
            (event.get(case) or self._trace.get(case.removeprefix("case:"), "")).strip(),
            event.get(activity, "").strip(),
            event.get(time, "").strip(),
            lifecycle_of(event.get("lifecycle:transition", ""), event.get("lifecycle:state", "")),
            instance=event.get("concept:instance", ""),
            further=self._further_of(event) if self._further else (),
        )

    def _further_of(self, event: Attributes) -> list[str]:
        """An event's own attribute, or else its trace's."""
        values = {text_key(name): value for key, value in self._trace.items() if key for name in (key, f"case:{key}")}
        values |= {text_key(key): value for key, value in event.items() if key}
        return [values.get(key, "").strip() for key in self._further]

    def _choose_keys(self, event: Attributes) -> tuple[str, str, str]:
        """Chooses the attribute for each column.

        `log.columns` counts where the first event has that key, so that one workflow serves CSV and XES.
        """
        keys = {text_key(key): key for key in event if key}
        of_trace = {text_key(name): f"case:{key}" for key in self._trace if key for name in (key, f"case:{key}")}
        case = (keys | of_trace).get(text_key(self._named.case or ""), f"case:{_NAME}")
        activity = keys.get(text_key(self._named.activity or ""), _NAME)
        time = keys.get(text_key(self._named.time or ""), "time:timestamp")
        self._remarks.note(f"Read the case from {case!r}, activity from {activity!r} and time from {time!r}.")
        return case, activity, time
