"""When two actors' names are one person's. In doubt they are, since that can only ask for another pair of eyes."""

from __future__ import annotations

import functools
import re
import sys
import unicodedata

from gatekit.model.text import text_key

# An event holds an unprintable character as its escape, which a name may also contain as plain text.
_NUMBERED_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U([0-9a-f]{8}))")
_LETTERED_ESCAPE = re.compile(r"\\[tnr]")
_ACCOUNT = re.compile(r"[\w.-]+\\[tnr][\w.-]+")
# Drawn as a gap or as nothing, depending on the font: odd spaces, Hangul fillers, and blanks in braille and music.
_BLANK = re.compile(r"[^\S ]|[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
# The rest of what Unicode ignores by default, beside controls and format characters. Most are variation selectors.
_IGNORABLE = re.compile(r"[\u034f\u17b4\u17b5\u180b-\u180f\u2065\ufe00-\ufe0f\ufff0-\ufff8\U000e0000-\U000e0fff]")


def is_same_person(one: str, other: str) -> bool:
    """Whether the names differ only by invisible characters, spacing, Unicode form or letter case."""
    if _ACCOUNT.fullmatch(one) and _ACCOUNT.fullmatch(other):
        return _key(one) == _key(other)  # CORP\nick and CORP\rick hold no line breaks.
    return not _readings(one).isdisjoint(_readings(other))


@functools.lru_cache(maxsize=1024)  # The same few people file and accept, case after case.
def _readings(name: str) -> frozenset[str]:
    unescaped = _NUMBERED_ESCAPE.sub(_character, name)
    spellings = {name, unescaped, _LETTERED_ESCAPE.sub("\t", unescaped)}
    return frozenset(_key(_BLANK.sub(gap, spelling)) for spelling in spellings for gap in ("", " "))


def _character(escape: re.Match[str]) -> str:
    number = int(escape[1] or escape[2] or escape[3], 16)
    return chr(number) if number <= sys.maxunicode else escape[0]


def _key(name: str) -> str:
    visible = "".join(c for c in _IGNORABLE.sub("", name) if unicodedata.category(c) not in ("Cc", "Cf"))
    # By way of capitals, and without the dot, so that Turkish's two kinds of i each match their other case.
    folded = unicodedata.normalize("NFKD", visible).upper().casefold().replace("i\u0307", "i")
    return text_key(folded)
