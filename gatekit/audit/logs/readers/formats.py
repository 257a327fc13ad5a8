"""Reads a log in any format. Its content says which, since names often mislead."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gatekit.audit.logs.readers.delimited import read_delimited
from gatekit.audit.logs.readers.json_lines import read_json_lines
from gatekit.audit.logs.readers.rows import Batch, Remarks, batched
from gatekit.audit.logs.readers.stream import BLOCK_BYTES, Progress, Unpacked, check_encoding, text_of
from gatekit.audit.logs.readers.xes import read_xes
from gatekit.loading.extras import require_extra
from gatekit.loading.files import marked_encoding
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.problems import Fault

_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_XML = re.compile(r"<[?!]|<(\w+:)?(log|html)\b")
_XML_ENCODING = re.compile(r"""<\?xml[^>]*encoding=["'](?!utf-?(?:8|16))([\w.-]+)""", re.IGNORECASE)
# On the second line too, so that a comment above the objects is reported as that.
_JSON_OBJECT = re.compile(r"""(.*\n)?\{\s*["'}]""")
_JSON_ARRAY = re.compile(r"\[\s*[{\]]")
_NOT_TEXT = "the file is not text in a known encoding", "Export it as UTF-8 CSV, or name its encoding with --encoding."


@dataclass(frozen=True)
class LogFile:
    path: Path
    columns: ColumnsSpec
    sheet: str | None = None
    encoding: str | None = None

    def batches(self, remarks: Remarks, progress: Progress | None = None) -> Iterator[Batch]:
        try:
            with Unpacked(self.path) as content:
                start, gzipped = content.read(BLOCK_BYTES) or b"", content.gzipped
            if start.startswith(_OLD_OFFICE_MARK):
                raise Fault("this is an old XLS workbook, or one with a password", "Save it as plain XLSX or CSV.")
            if start.startswith(_ZIP_MARK):
                yield from self._workbook(gzipped, remarks, progress)
            else:
                yield from self._text(start, remarks, progress)
        except UnicodeError:
            raise remarks.fatal(*_NOT_TEXT) from None
        except Fault as fault:
            raise remarks.fatal(fault.cause, fault.suggestion) from None

    def _workbook(self, gzipped: bool, remarks: Remarks, progress: Progress | None) -> Iterator[Batch]:
        require_extra("xlsx", str(remarks.file), "openpyxl", "defusedxml")
        from gatekit.audit.logs.readers.xlsx import read_xlsx

        with tempfile.TemporaryFile() if gzipped else self.path.open("rb") as file:
            if gzipped:
                with Unpacked(self.path) as content:
                    shutil.copyfileobj(content, file)
            yield from batched(read_xlsx(file, self.sheet, self.columns, remarks, progress))

    def _text(self, start: bytes, remarks: Remarks, progress: Progress | None) -> Iterator[Batch]:
        encoding = marked_encoding(start) or self.encoding
        opening = start.decode(encoding or "utf-8", "replace").lstrip("\ufeff \t\r\n")
        if not opening and len(start) < BLOCK_BYTES:
            raise Fault("the file is empty", "Export the log again.")
        if "\0" in opening:
            raise Fault("the file is not text, or has NUL characters in it", "Export it as UTF-8 CSV, without them.")
        if self.sheet is not None:
            raise Fault("--sheet is for XLSX workbooks, and this is not one", "Leave it out.")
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
                yield from read_delimited(text, self.columns, remarks)
