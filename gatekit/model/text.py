"""When two pieces of text, or two references, are the same."""

from __future__ import annotations

import functools
import re
import unicodedata

# What word processors type in place of - ' and ", and characters that cannot be seen.
_AS_TYPED = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_RUNS = re.compile(r"[^\W\d_]+|\d+")


def plain(text: str) -> str:
    """The text as it would be typed on a plain keyboard."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_AS_TYPED)


def text_key(text: str) -> str:
    return " ".join(plain(text).casefold().split())


@functools.lru_cache(maxsize=64)  # One call asks about the same id several times.
def reference_key(text: str) -> str:
    """Its runs of letters and of digits. Where they break matters: 2018/852 is not 201/8852."""
    return " ".join(words_in(text))


def words_in(text: str) -> list[str]:
    return _RUNS.findall(plain(text).casefold())
