"""What a document repeats from earlier ones. Its new words may take that back, so it gives no fact by itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gatekit.evidence.finder.labels import reads_as_value
from gatekit.evidence.pages import Page, Phrase

_OPENS_HISTORY = re.compile(
    r"[-_ ]*(?:begin )?(?:original|forwarded|previous) (?:message|e?-?mail)(?: follows)?[-_: ]*|-{4,} ?forwarded by .*"
    r"|(?:.* )?(?:wrote|writes|a écrit|escribió|ha scritto) ?:|.*\d.* (?:schrieb|schreef|skrev) .*:",
    re.IGNORECASE,
)
_SENDER = re.compile(r"\*?(?:From|Von|De|Van) ?:")
_ANOTHER_HEADER = re.compile(r"\*?(?:Sent|Subject|Gesendet|Envoyé|Enviado|Verzonden) ?:")
_OWN_HEADER = re.compile(r"Email (?:from|to|date|subject):")
_HEADER_LINES = 10
_EARLIER_SECTION = re.compile(
    r"(?:\d[\d.]* )?(?:(?:details|results?|summary) of (?:the )?)?(?:previous|prior|earlier|last(?: year['’]s)?)"
    r" (?:test|inspection|examination|visit|report|certificate|result|reading|sample|survey)s?"
    r"(?: details| results?)?:?",
    re.IGNORECASE,
)


def lines_of_history(pages: Sequence[Page]) -> set[int]:
    phrases = [each for page in pages for each in page.phrases]
    return _quoted(phrases) | set(_in_earlier_sections(phrases))


def _in_earlier_sections(phrases: list[Phrase]) -> Iterator[int]:
    """From a heading such as `Previous test` to the next that looks like it."""
    on_line, style = Counter(each.line for each in phrases), None
    for phrase in phrases:
        is_alone = on_line[phrase.line] == 1
        if is_alone and _EARLIER_SECTION.fullmatch(phrase.text):
            style = phrase.style
        elif (
            is_alone
            and phrase.style == style
            and not re.search(r":.|\.$", phrase.text)
            and not reads_as_value(phrase.text)
        ):
            style = None
        elif style is not None:
            yield phrase.line


def _quoted(phrases: list[Phrase]) -> set[int]:
    """Those marked with `>`, and all that follow a line such as `Original Message` which has new words above it."""
    quoted = {each.line for each in phrases if each.text.startswith(">") and not re.match(r">=? ?\d", each.text)}
    is_email = has_new_words = False
    for at, phrase in enumerate(phrases):
        text = phrase.text[:300]
        if _OWN_HEADER.match(text):
            is_email = True
            continue
        following = phrases[at + 1 : at + _HEADER_LINES]
        is_header = bool(_SENDER.match(text)) and any(_ANOTHER_HEADER.match(each.text) for each in following)
        # A memo or a printed email has one such header of its own.
        opens = (is_header and is_email) or _OPENS_HISTORY.fullmatch(text)
        if opens and has_new_words and not (following and following[0].line in quoted):
            return quoted | {each.line for each in phrases[at:]}
        is_email, has_new_words = is_email or is_header, not opens
    return quoted
