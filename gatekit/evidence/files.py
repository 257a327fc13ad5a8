"""From a file to the text of the documents in it."""

from __future__ import annotations

from pathlib import Path

from gatekit.spec import limits
from gatekit.spec.files import read_text


def read_documents(path: Path) -> list[tuple[str, str]]:
    """The name and text of each. Raises `LoadError`."""
    return [(path.name, read_text(path, limits.TEXT_CHARACTERS))]
