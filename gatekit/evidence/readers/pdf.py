"""A PDF's text, laid out as on the page, with what has been typed into its form."""

from __future__ import annotations

import io
import logging
import re

from pypdf import PageObject, PdfReader, apply_configuration
from pypdf.errors import DependencyError, LimitReachedError

from gatekit.evidence.readers import damaged, parsing
from gatekit.evidence.readers.pdf_forms import entries_on, fill_in, named_entries
from gatekit.evidence.readers.pdf_layout import lay_out, marker
from gatekit.evidence.readers.pdf_runs import RunFinder
from gatekit.model.problems import Fault, quote

PDF_PAGES = 200
PDF_STREAM_BYTES = 5_000_000
_STEPS_FOR_A_FIELD = 20

# pypdf logs each flaw that it works round. With no handler, Python would print those to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def pdf_text(data: bytes) -> str:
    _, ended, rest = data.rpartition(b"%%EOF")
    if not ended or re.search(rb"\d obj|xref", rest):
        # What is left can be an earlier revision, which would read as if it were whole.
        raise damaged("PDF", "it is cut short")
    with (
        parsing("PDF"),
        apply_configuration(
            zlib_maximum_output_length=PDF_STREAM_BYTES,
            # Salvaging part of a page would drop the rest of it without a word.
            zlib_maximum_recovery_input_length=1,
        ),
    ):
        try:
            return _read(_open(data))
        except LimitReachedError as error:
            raise _past_a_limit(str(error)) from None
        except DependencyError as error:
            if "AES" in str(error):
                cause = "the PDF is encrypted with AES, which needs the package cryptography"
                advice = "Run `pip install cryptography`. If the PDF has a password, ask for a copy without one."
                raise Fault(cause, advice) from None
            raise Fault("the PDF is packed in a way that cannot be read here", "Print it to a new PDF.") from None


def _past_a_limit(said: str) -> Fault:
    """Says which limit a PDF went past. pypdf has one error for all of its limits, and only its words say which."""
    if "recovery" in said.lower():
        return damaged("PDF", "part of a page cannot be unpacked")
    if "decompressing" in said:
        cause = f"part of the PDF unpacks to more than the limit of {PDF_STREAM_BYTES:,} bytes"
    else:
        cause = f"the PDF is past a limit of its reader, pypdf, which says {quote(said)}"
    return Fault(cause, "Split it, or print it to a new PDF.")


def _open(data: bytes) -> PdfReader:
    try:
        reader = PdfReader(io.BytesIO(data))
        # One that only forbids editing opens with no password, as it does in any viewer.
        locked = reader.is_encrypted and not reader.decrypt("")
    except NotImplementedError:
        locked = True
    if locked:
        raise Fault("the PDF is encrypted with a password", "Ask for a copy without one.")
    if len(reader.pages) > PDF_PAGES:
        cause = f"the PDF has {len(reader.pages):,} pages, which is over the limit of {PDF_PAGES}"
        raise Fault(cause, "Keep only the pages that are needed.")
    return reader


def _read(reader: PdfReader) -> str:
    finder = RunFinder()
    pages = [_page(page, finder) for page in reader.pages]
    if not any(any(map(str.isalnum, text)) for text in pages):
        raise Fault("the PDF has no text: it is probably a scan", "Ask for the original, or run OCR on it.")
    return "\n\n".join(text or f"[Page {n} has no text. It may be a scan.]" for n, text in enumerate(pages, 1))


def _page(page: PageObject, finder: RunFinder) -> str:
    finder.spend(len(page.annotations or ()), 0)
    entries = []
    for entry in entries_on(page):  # Any number of fields can share one long value.
        finder.spend(_STEPS_FOR_A_FIELD, len(entry.value) + sum(map(len, entry.names)))
        entries.append(entry)
    markers = [marker(number, *entry.spot) for number, entry in enumerate(entries)]
    text = fill_in(lay_out(page, finder.runs_on(page) + markers), entries)
    return "\n".join([text, *named_entries(entries)]).strip()
