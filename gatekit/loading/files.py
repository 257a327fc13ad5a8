"""Files as editors save them, read the same way in every locale."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gatekit.model.problems import LoadError, nearest

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise unopenable(path, error) from None
    if len(data) > limit:
        raise LoadError.of(path, f"the file is larger than the limit of {limit:,} bytes", "Split it.")
    return data


def unopenable(path: Path, error: Exception) -> LoadError:
    if not isinstance(error, FileNotFoundError):
        return LoadError.of(path, f"cannot be read: {getattr(error, 'strerror', None) or error}")
    close = nearest(path.name, (sibling.name for sibling in path.parent.glob("*")))
    suggestion = f"Did you mean {str(path.with_name(close))!r}?" if close else "Check the path."
    return LoadError.of(path, "no such file or folder", suggestion)


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a file's first bytes prove, if they prove one."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows itself by a zero in every other byte.
    even, odd = start[0:400:2], start[1:400:2]
    if odd.count(0) * 2 > len(odd) and even.count(0) * 10 < len(even):
        return "utf-16-le"
    if even.count(0) * 2 > len(even) and odd.count(0) * 10 < len(odd):
        return "utf-16-be"
    return None


def decode(data: bytes, file: object) -> str:
    """Text with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    marked = marked_encoding(data)
    for encoding in (marked,) if marked else ("utf-8", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise LoadError.of(file, "the file is not text in a known encoding", "Save it as UTF-8.", line=1)


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Replaces a file in one step. A reader finds the old file or the new one, and never half of one."""
    # Standard output may lead to a file, which is the shell's and is not to be replaced.
    if path.is_fifo() or str(path.absolute().parent) in ("/dev", "/dev/fd"):
        with path.open("ab") as file:
            yield file
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            if path.is_file():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
