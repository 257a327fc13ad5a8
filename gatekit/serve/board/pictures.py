"""Pictures of documents' pages. The isolated reader draws each afresh, so a browser never opens a user's file."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import anyio

from gatekit.evidence.files import has_pages, render_page
from gatekit.live.reader import Reader
from gatekit.model.problems import Fault

if TYPE_CHECKING:
    from gatekit.evidence.readers.pictures import PageImage

_DRAWN_AT_ONCE = 2
_KEPT = 16


class Pictures:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._drawing = anyio.CapacityLimiter(_DRAWN_AT_ONCE)
        # A document's bytes never change. Its page needs a picture's size, and then the browser asks for the picture.
        self._drawn = functools.lru_cache(_KEPT)(self._draw)
        self._is_paged = functools.lru_cache(4096)(self._has_pages)

    def has_pages(self, document_id: str) -> bool:
        self._reader.need_document(document_id)  # What is kept here was drawn for whoever asked first.
        return self._is_paged(document_id)

    async def page(self, document_id: str, number: int) -> PageImage:
        """Raises `Fault` if there is no such page, or it cannot be drawn."""
        await anyio.to_thread.run_sync(self._reader.need_document, document_id)
        drawn = await anyio.to_thread.run_sync(self._drawn, document_id, number, limiter=self._drawing)
        if isinstance(drawn, Fault):
            raise Fault(drawn.cause, drawn.suggestion)
        return drawn

    def _has_pages(self, document_id: str) -> bool:
        data = self._reader.file_of(document_id)
        return data is not None and has_pages(data)

    def _draw(self, document_id: str, number: int) -> PageImage | Fault:
        """A failure is kept too, so that a file which hangs its reader is not tried at every look."""
        if not self.has_pages(document_id):
            raise Fault("only a PDF or a picture has pages to show", "Download the original.")
        try:
            return render_page(self._reader.original(document_id)[1], number)
        except Fault as fault:
            return Fault(fault.cause, fault.suggestion)  # Without the traceback, which holds the file.
