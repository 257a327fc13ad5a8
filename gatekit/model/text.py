"""When two pieces of text, or two references, are the same."""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator

# What word processors type in place of - ' and ", and characters that cannot be seen.
_AS_TYPED = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_RUNS = re.compile(r"[^\W\d_]+|\d+")
# Each part of a dotted date or version stands alone. Otherwise a number runs on over its thousands and its fraction.
_NUMBERS = re.compile(r"(?P<dotted>\d+(?:\.\d+){2,})|0*(?P<number>\d+(?:,\d{3}(?!\d))*(?:\.\d*[1-9])?)(?:\.?0+(?!\d))?")
# A range, a fraction or a decimal comma. Not part of a reference, a date or a longer list.
_JOINED = re.compile(
    r"(?<![\w/-])(?<!\d[.,])"
    r"(?:\d+(?:[.,]\d+)*-[£$€]?[1-9]\d*(?:[.,]\d+)*|[1-9]/[1-9]\d?|\d+,(?!0+\b)\d\d?)"
    r"(?![-/,.]?\d)"
)


def plain(text: str) -> str:
    """The text as it would be typed on a plain keyboard."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_AS_TYPED)


def text_key(text: str) -> str:
    return " ".join(plain(text).casefold().split())


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the text has the phrase, with its numbers whole: `5 days` is not in `25 days` or `3-5 days`."""
    text, phrase = text_key(text), text_key(phrase)
    if phrase not in text:
        return False
    inside = {place for start, end in _number_spans(text) for place in range(start + 1, end)}
    starts = (found.start() for found in re.finditer(f"(?={re.escape(phrase)})", text))
    return any(start not in inside and start + len(phrase) not in inside for start in starts)


def _number_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each number lies, without the zeros that pad it, as in 02 and 30.00."""
    yield from (found.span() for found in _JOINED.finditer(text))
    for found in _NUMBERS.finditer(text):
        if found["number"]:
            yield found.span("number")
        else:
            yield from (part.span() for part in _RUNS.finditer(text, *found.span()))


@functools.lru_cache(maxsize=64)  # One call asks about the same id several times.
def reference_key(text: str) -> str:
    """Its runs of letters and of digits. Where they break matters: 2018/852 is not 201/8852."""
    return " ".join(words_in(text))


def words_in(text: str) -> list[str]:
    return _RUNS.findall(plain(text).casefold())


def _folded(text: str) -> str:
    """Without case, accents, or characters that cannot be seen."""
    text = plain(text).casefold()
    return text if text.isascii() else "".join(c for c in unicodedata.normalize("NFKD", text) if not _is_accent(c))


def _is_accent(character: str) -> bool:
    return "\u0300" <= character <= "\u036f"


def bare(text: str) -> str:
    """Just its letters and digits."""
    return "".join(_RUNS.findall(_folded(text)))


def contains(text: str, words: str) -> bool:
    """Whether the text has these words, however they are spaced, cased or punctuated, and not inside a longer one."""
    runs = _RUNS.findall(_folded(text))
    breaks = {0, *itertools.accumulate(map(len, runs))}
    whole, wanted = "".join(runs), bare(words)

    def is_an_end(at: int) -> bool:
        # Chinese and Thai, among others, put no space between words.
        return at in breaks or any(c.isalpha() and not c.islower() for c in whole[at - 1 : at + 1])

    starts = (found.start() for found in re.finditer(f"(?={re.escape(wanted)})", whole)) if wanted else ()
    return any(is_an_end(start) and is_an_end(start + len(wanted)) for start in starts)
