"""The ZIP package that holds a Word document or a workbook."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from typing import Any
from urllib.parse import unquote

from lxml import etree

from gatekit.evidence.readers import PastLimit, damaged, locked

UNPACKED_BYTES = 20_000_000
"""Limit on the bytes of unpacked XML in a DOCX or XLSX document. The document is refused."""
PARTS = 2_000
"""Limit on the parts in a DOCX or XLSX document. The document is refused."""

# The attribute by which an element names a related part.
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Package:
    """Its XML parts, unpacked within the limit whatever sizes the archive claims, in Transitional namespaces."""

    def __init__(self, data: bytes) -> None:
        self.parts: dict[str, bytes] = {}
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                self._unpack(archive)
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise damaged("file", "its ZIP archive is cut short or spoilt") from None
        self._names = {name.lower(): name for name in self.parts}

    def _unpack(self, archive: zipfile.ZipFile) -> None:
        members = {each.filename.replace("\\", "/"): each for each in archive.infolist()}
        if "_rels/.rels" not in members:
            return
        if len(members) > PARTS:
            raise PastLimit(f"the file has more than the limit of {PARTS:,} parts", "Split it.")
        left = UNPACKED_BYTES
        for name, member in members.items():
            if member.flag_bits & 1:
                raise locked("file")
            if name.lower().endswith((".xml", ".rels", ".vml")):
                with archive.open(member) as file:
                    part = file.read(left + 1)
                if (left := left - len(part)) < 0:
                    raise PastLimit(f"the file unpacks to more than the limit of {UNPACKED_BYTES:,} bytes", "Split it.")
                self.parts[name] = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)

    def xml(self, name: str | None, *, recover: bool = False) -> Any:
        """A part's root, or None if there is no such part. Names ignore case."""
        if name is None or name.lower() not in self._names:
            return None
        parser = etree.XMLParser(
            resolve_entities=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            huge_tree=True,
            recover=recover,
        )
        part = self.parts[self._names[name.lower()]]
        try:
            return etree.fromstring(part.replace(b"<br>", b"<br/> ") if recover else part, parser)
        except etree.XMLSyntaxError:
            raise damaged("file", f"{name[:60]} is not whole XML") from None

    def related(self, name: str) -> dict[str, str]:
        """The parts that one points to, by id and by the last word of their type. Links lead anywhere or nowhere."""
        folder, file = posixpath.split(name)
        links, found = self.xml(posixpath.join(folder, "_rels", f"{file}.rels")), {}
        for link in () if links is None else links.iterchildren("{*}Relationship"):
            target = posixpath.normpath(
                posixpath.join("/", folder, unquote(link.get("Target", "")).replace("\\", "/"))
            ).lstrip("/")
            found[link.get("Id", "")] = found[link.get("Type", "").rpartition("/")[2]] = target
        return found
