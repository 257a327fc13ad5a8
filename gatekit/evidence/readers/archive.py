"""Chooses the reader for a ZIP archive by its main part."""

from __future__ import annotations

from gatekit.evidence.pages import Content
from gatekit.evidence.readers import parsing
from gatekit.evidence.readers.office import Package
from gatekit.model.problems import Fault


def read_archive(data: bytes) -> Content:
    with parsing("file"):
        package = Package(data)
        main = package.related("").get("officeDocument", "")
        root = package.xml(main)
    tag = "" if root is None else root.tag
    if tag.endswith("}document"):
        from gatekit.evidence.readers.word import read_word

        return read_word(package, main, root)
    if tag.endswith("}workbook"):
        from gatekit.evidence.readers.workbook import read_workbook

        return read_workbook(package, main)
    raise Fault("the file is a ZIP archive or an Office file, but not a DOCX or XLSX", "Send a DOCX, XLSX or PDF.")
