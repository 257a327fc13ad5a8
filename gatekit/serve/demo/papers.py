"""The documents of the invented caseload."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from gatekit.model.workflow import DocumentKind
from gatekit.synthesis.samples import write_document

_ISSUERS = {
    "pressure_report": "Tested by Northfold Pipeline Services",
    "sample_report": "Analysed at Brackwater Laboratories",
    "plumbing_certificate": "Inspected by Ferrow Plumbing",
}


def report(kind: DocumentKind, facts: Mapping[str, Any], site: str, developer: str) -> str:
    return f"{write_document(kind, facts)}\nLocation: {site}\nClient: {developer}\n\n{_ISSUERS[kind.name]}\n"


def scan_of(text: str) -> bytes:
    """A PNG of the text, a little askew."""
    page, (title, _, body) = Image.new("L", (620, 440), 250), text.partition("\n")
    draw = ImageDraw.Draw(page)
    draw.text((50, 40), title, 30, ImageFont.load_default(28))
    draw.multiline_text((50, 105), body, 50, ImageFont.load_default(19), spacing=14)
    page.rotate(0.8, Image.Resampling.BILINEAR, fillcolor=225).save(out := io.BytesIO(), "PNG", compress_level=1)
    return out.getvalue()
