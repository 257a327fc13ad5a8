"""A file's bytes and text, unpacked and decoded as they are read, within the limits."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from gatekit.loading.extras import require_extra
from gatekit.loading.files import marked_encoding, unopenable
from gatekit.loading.sheets import limits
from gatekit.loading.sheets.remarks import Remarks
from gatekit.model.problems import Fault, LoadError

# Told the fraction of the work that is done.
Progress = Callable[[float], None]

BLOCK_BYTES = 1 << 16
_GZIP_MARK = b"\x1f\x8b"
_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = "the file is not text in a known encoding", "Export it as UTF-8 CSV, or name its encoding with --encoding."
_OR_WINDOWS_1252 = "gatekit.or-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


# Falling back byte by byte takes one pass, and also reads a file that was pasted together from both encodings.
codecs.register_error(_OR_WINDOWS_1252, _as_windows_1252)


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The file itself, or a copy if it is a pipe."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except (OSError, ValueError) as error:
            raise unopenable(path, error) from None
        if not file.seekable():
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "rows")
            with path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        yield path


def check_unpacked(packed: int, unpacked: int, most: int, advice: str) -> None:
    if unpacked > most:
        raise Fault(f"the file unpacks to more than the limit of {most:,} bytes", advice)
    if unpacked > max(limits.UNPACKED_BYTES_ALWAYS_ALLOWED, packed * limits.UNPACKED_RATIO):
        raise Fault(f"the file unpacks to more than the limit of {limits.UNPACKED_RATIO} times its size", advice)


class Unpacked(io.RawIOBase):
    """A file's bytes, gunzipped if need be. One of the bytes in `breaks` must come every so often."""

    def __init__(self, path: Path, progress: Progress | None = None, breaks: bytes = b"") -> None:
        self._file = path.open("rb")
        self.gzipped = self._file.peek(2).startswith(_GZIP_MARK)
        self._content = gzip.GzipFile(fileobj=self._file) if self.gzipped else self._file
        self._size = max(1, os.fstat(self._file.fileno()).st_size)
        self._progress, self._breaks = progress, breaks
        self._given = self._unbroken = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._content.read(min(len(buffer), BLOCK_BYTES))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Fault(f"the gzip file is damaged or cut short ({error})", "Copy or export it again.") from None
        self._given += len(data)
        if self.gzipped:
            advice = "If you trust it, unpack it first."
            check_unpacked(self._file.tell(), self._given, limits.UNPACKED_GZIP_BYTES, advice)
        self._unbroken = 0 if any(mark in data for mark in self._breaks) else self._unbroken + len(data)
        if self._breaks and self._unbroken > limits.LINE_BYTES:
            raise Fault(f"a line or tag is longer than the limit of {limits.LINE_BYTES:,} bytes", "Check the file.")
        if self._progress:
            self._progress(self._file.tell() / self._size)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()


@contextmanager
def reported(remarks: Remarks) -> Iterator[None]:
    """Turns what stops the reading of a file into a `LoadError`."""
    try:
        yield
    except UnicodeError:
        raise remarks.fatal(*_NOT_TEXT) from None
    except Fault as fault:
        raise remarks.fatal(fault.cause, fault.suggestion) from None


def opening_text(path: Path, encoding: str | None, sheet: str | None, name: object) -> tuple[str, str | None] | None:
    """How a file of text begins, and its encoding if that is known. None for a workbook."""
    with Unpacked(path) as content:
        start = content.read(BLOCK_BYTES) or b""
    if start.startswith(_OLD_OFFICE_MARK):
        raise Fault("this is an old XLS workbook, or one with a password", "Save it as plain XLSX or CSV.")
    if start.startswith(_ZIP_MARK):
        require_extra("xlsx", str(name), "openpyxl", "defusedxml")
        return None
    encoding = marked_encoding(start) or encoding
    opening = start.decode(encoding or "utf-8", "replace").lstrip("\ufeff \t\r\n")
    if not opening and len(start) < BLOCK_BYTES:
        raise Fault("the file is empty", "Export it again.")
    if "\0" in opening:
        raise Fault("the file is not text, or has NUL characters in it", "Export it as UTF-8 CSV, without them.")
    if sheet is not None:
        raise Fault("--sheet is for XLSX workbooks, and this is not one", "Leave it out.")
    return opening, encoding


def text_of(content: Unpacked, encoding: str | None) -> io.TextIOWrapper:
    """A file's text, with `\\n` line ends. With no encoding it is UTF-8, or else Windows-1252."""
    buffered = io.BufferedReader(content, BLOCK_BYTES)
    return io.TextIOWrapper(buffered, encoding or "utf-8", "strict" if encoding else _OR_WINDOWS_1252)


def check_encoding(name: str, given_by: object) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise LoadError.of(given_by, f"unknown encoding {name!r}", "Use a name such as utf-8 or cp1250.") from None
