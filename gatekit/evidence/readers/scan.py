"""The words in a scan or a picture, recognised offline by the `ocr` extra."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import statistics
from typing import Any

from gatekit.evidence.pages import Box, Content, Page, Phrase
from gatekit.evidence.readers.pictures import images
from gatekit.evidence.readers.printed import SCANNED
from gatekit.evidence.readers.symbols import with_marks

SCAN_PAGES = 10
"""Limit on the pages of a scan whose text is recognised. No facts are proposed from the rest."""
_SCALE = 200 / 72
_SMALLEST_SIDE = 200
"""Anything smaller is a logo or an icon."""


def read_scan(data: bytes, is_pdf: bool) -> Content:
    pages, written = [], list[str]()
    with contextlib.closing(images(data, is_pdf, _SCALE)) as drawn:
        for number, (image, size, _) in enumerate(itertools.islice(drawn, SCAN_PAGES), 1):
            is_worth_it = min(image.size) >= _SMALLEST_SIDE and len(image.getcolors(2) or "many") > 1
            pages.append(_page(image, size, number, written) if is_worth_it else Page([], [], number, size))
    return Content("\n".join(written), pages)


@functools.cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Its default models are inside its package, so nothing is fetched.
    threads = {f"EngineConfig.onnxruntime.{name}_op_num_threads": 2 for name in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "critical", **threads})


def _page(image: Any, size: tuple[float, float], number: int, written: list[str]) -> Page:
    result, scale = _engine()(image), size[0] / image.size[0]
    found = list(zip(result.txts or (), result.boxes.tolist() if result.txts else (), strict=True))
    # On a page that was scanned askew, a value is not level with its label until the slope is taken out.
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for _, (a, b, *_) in found if b[0] - a[0] > image.size[0] / 8]
    slope = statistics.median(slopes) if slopes else 0
    lines = []
    for text, corners in found:
        xs, ys = zip(*corners, strict=True)
        height = 0.8 * math.dist(corners[0], corners[3])
        middle = statistics.mean(ys) - slope * (statistics.mean(xs) - image.size[0] / 2)
        lines.append(
            (Box(*(scale * each for each in (min(xs), middle - height / 2, max(xs), middle + height / 2))), text)
        )
    phrases = []
    for box, text in sorted(lines, key=lambda each: each[0].top):
        written.append(text)
        phrases.append(Phrase(with_marks(text.strip(" |")), box, len(written), style=SCANNED))
    return Page([each for each in phrases if each.text], [], number, size)
