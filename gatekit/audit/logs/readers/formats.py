"""Reads a log in any format. Its content says which, since names often mislead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gatekit.audit.logs.readers.delimited import Shortcut, read_delimited
from gatekit.audit.logs.readers.json_lines import read_json_lines
from gatekit.audit.logs.readers.rows import Batch, batched
from gatekit.audit.logs.readers.xes import read_xes
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import (
    Progress,
    Unpacked,
    check_encoding,
    opening_text,
    reported,
    text_of,
)
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault

_XML = re.compile(r"<[?!]|<(\w+:)?(log|html)\b")
_XML_ENCODING = re.compile(r"""<\?xml[^>]*encoding=["'](?!utf-?(?:8|16))([\w.-]+)""", re.IGNORECASE)
# On the second line too, so that a comment above the objects is reported as that.
_JSON_OBJECT = re.compile(r"""(.*\n)?\{\s*["'}]""")
_JSON_ARRAY = re.compile(r"\[\s*[{\]]")


@dataclass(frozen=True)
class LogFile:
    path: Path
    columns: ColumnsSpec
    sheet: str | None = None
    encoding: str | None = None
    shortcut: Shortcut | None = None
    """The rows that it takes are in no batch."""

    def batches(self, remarks: Remarks, progress: Progress | None = None) -> Iterator[Batch]:
        with reported(remarks):
            if text := opening_text(self.path, self.encoding, self.sheet, remarks.file):
                yield from self._text(*text, remarks, progress)
            else:
                yield from self._workbook(remarks, progress)

    def _workbook(self, remarks: Remarks, progress: Progress | None) -> Iterator[Batch]:
        from gatekit.audit.logs.readers.xlsx import choose_sheet, read_xlsx
        from gatekit.loading.sheets.workbook import open_sheet

        with open_sheet(self.path, self.sheet, partial(choose_sheet, named=self.columns), remarks, progress) as sheet:
            yield from batched(read_xlsx(sheet, self.columns, remarks))

    def _text(self, opening: str, encoding: str | None, remarks: Remarks, progress: Progress | None) -> Iterator[Batch]:
        if _JSON_ARRAY.match(opening):
            raise Fault("this is one JSON array, not JSON Lines", "Write one object on each line, as jq -c '.[]' does.")
        is_xml = _XML.match(opening)
        if not encoding and (declared := _XML_ENCODING.match(opening)):
            check_encoding(encoding := declared[1], remarks.file)
        with text_of(Unpacked(self.path, progress, b"<" if is_xml else b"\n\r"), encoding) as text:
            if is_xml:
                yield from batched(read_xes(text, self.columns, remarks))
            elif _JSON_OBJECT.match(opening):
                yield from batched(read_json_lines(text, self.columns, remarks))
            else:
                yield from read_delimited(text, self.columns, remarks, self.shortcut)
