"""The pages of a PDF or a picture file, as images."""

from __future__ import annotations

import contextlib
import io
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from gatekit.evidence.readers import PastLimit, parsing
from gatekit.model.problems import Fault

PICTURE_PIXELS = 64_000_000
"""Limit on the pixels in a picture. It is filed, but it is not shown and its text is not recognised."""
LONGEST_SIDE = 2_400
"""Pixels, of a page that is drawn or recognised."""


class PageImage(NamedTuple):
    png: bytes
    width: float
    height: float
    """In the units of a fact's `box`, which are points in a PDF and pixels in a picture."""
    pages: int


def page_image(data: bytes, is_pdf: bool, number: int, scale: float) -> PageImage:
    with contextlib.closing(images(data, is_pdf, scale, number - 1)) as drawn:
        image, (width, height), pages = next(drawn)
    image.save(png := io.BytesIO(), "PNG")
    return PageImage(png.getvalue(), width, height, pages)


def images(data: bytes, is_pdf: bool, scale: float, first: int = 0) -> Any:
    """From the page `first`, each image with its page's size and the number of pages."""
    return _of_pdf(data, scale, first) if is_pdf else _of_picture(data, first)


def _pages(first: int, count: int) -> range:
    if not 0 <= first < count:
        raise Fault(f"there is no page {first + 1}", f"Give one from 1 to {count}.")
    return range(first, count)


def _of_pdf(data: bytes, scale: float, first: int) -> Iterator[tuple[Any, tuple[float, float], int]]:
    from gatekit.evidence.readers.pdf import opened

    with opened(data) as document:
        for number in _pages(first, len(document)):
            with contextlib.closing(document[number]) as page:
                size = page.get_size()
                yield page.render(scale=min(scale, LONGEST_SIDE / max(size))).to_pil().copy(), size, len(document)


def _of_picture(data: bytes, first: int) -> Iterator[tuple[Any, tuple[float, float], int]]:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None  # The limit is checked here, with a message of our own.
    with (
        parsing("picture"),
        Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP", "AVIF")) as file,
    ):
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        for number in _pages(first, count):
            file.seek(number)
            if math.prod(file.size) > PICTURE_PIXELS:
                raise PastLimit(f"the picture has more than the limit of {PICTURE_PIXELS:,} pixels", "Make it smaller.")
            image = ImageOps.exif_transpose(file).convert("RGBA")
            size = image.size
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            yield Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"), size, count
