"""A document's kind, from the first of its lines or cells that is a title."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from gatekit.evidence.finder.labels import FOOTNOTE_MARKS, key_of
from gatekit.evidence.pages import Page, Phrase
from gatekit.model.text import text_key

_LONGEST = 300
_MOST_LINES = 3
_CODE = r"(?:(?=[a-z/.-]{0,12}\d)[a-z\d][a-z\d/.-]{0,30})"
_NUMBERED = r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]"
_BEFORE = re.compile(
    rf"(?:#{{1,4}}|(?:form|part|section|schedule|appendix|annex)(?: no\.?)? (?:(?:[a-z]{{1,4}} )?{_CODE}"
    rf"|[a-z]{{1,4}})|{_NUMBERED}|{_CODE})(?: ?[-:] ?| )"
)
_REISSUE = (
    r"(?:corrected|correction|amended|amendment|revised|re-?issued?|replacement|updated|superseding)"
    r"(?: (?:copy|version|issue|edition))?"
)
_REISSUED = re.compile(rf"[(\[]?{_REISSUE}(?:(?:,| and| &) {_REISSUE})?[)\]]?(?: ?[-:] ?| )")
_WHEN = r"(?: (?:on )?\d\d?(?:st|nd|rd|th)? [a-z]{3,9} \d{4})?"
_DETAIL = (
    rf"(?:(?:rev(?:ision)?|issue|version|ver|v|edition|amendment|form|part)\.? ?(?:no\.? ?)?(?:{_CODE}|[a-z]{{1,2}})"
    rf"|(?:(?:no|number|nr|ref)\.?:? ?|# ?)?"
    rf"(?:[a-z]{{1,4}}(?= \d{{3}})(?<!for)(?<!of)(?<!in)(?<!by)(?<!due) )?{_CODE}|{_REISSUE}{_WHEN})"
)
_AFTER = re.compile(rf"(?: ?[-,/] ?| )(?:{_DETAIL})$| ?[(\[]{_DETAIL}(?:,? {_DETAIL})?[)\]]$")
_MENTION = re.compile(r"(?:subject|re|fwd?|encl?s?|enclos\w+|attach\w+|see also)[.:]*")
_SENTENCE_GOES_ON = re.compile(r".* (?:the|a|an|your|our|their|its|this|of|for|new|valid|signed)")


def find_title(pages: Sequence[Page], titles: Mapping[str, str]) -> str | None:
    """`titles` gives the kind for each title's key. An entry in a numbered list gives way to a later title."""
    numbered = None
    openings = tuple({title[:4] for title in titles})
    for page in pages:
        for at, phrase in enumerate(page.phrases):
            if len(phrase.text) > _LONGEST or not any(each in key_of(phrase.text) for each in openings):
                continue
            for text in _wrapped(page.phrases, at):
                kind = next((titles[key] for key in _bare(text) if key in titles), None)
                if kind is None or _is_mention(page.phrases, at):
                    continue
                if key_of(text) in titles or not re.match(rf"{_NUMBERED} ", text_key(text)):
                    return kind
                numbered = numbered or kind
    return numbered


def _wrapped(phrases: list[Phrase], at: int) -> list[str]:
    """It with the lines that it could run on to, the longest first."""
    last, texts = phrases[at], [phrases[at].text]
    for each in phrases[at + 1 : at + 12]:
        height = last.box.bottom - last.box.top
        is_under = each.box.left < last.box.right and each.box.right > last.box.left
        if is_under and each.style == last.style and -height / 2 < each.box.top - last.box.bottom < height:
            texts.append(f"{texts[-1]} {each.text}")
            last = each
    return texts[:_MOST_LINES][::-1]


def _bare(text: str) -> Iterator[str]:
    """Its key, and its keys without a number, a form code or a revision."""
    yield key_of(text)
    whole = text_key(text.strip(FOOTNOTE_MARKS + "= "))
    before = _BEFORE.match(whole)
    keys = [whole, whole[before.end() :]] if before else [whole]
    keys += [key[reissued.end() :] for key in keys if (reissued := _REISSUED.match(key))]
    for key in keys:
        for _ in range(3):
            yield key_of(key)
            if not (ends := [found.start() for at in range(len(key)) if (found := _AFTER.match(key, at))]):
                break
            yield from (key_of(key[:end]) for end in ends)
            key = key[: ends[0]]


def _is_mention(phrases: list[Phrase], at: int) -> bool:
    if not at:
        return False
    last, phrase = phrases[at - 1], phrases[at]
    if _MENTION.fullmatch(text_key(last.text)):
        return True
    is_close = 0 <= phrase.box.top - last.box.bottom < (last.box.bottom - last.box.top) / 2
    return is_close and last.style == phrase.style and bool(_SENTENCE_GOES_ON.fullmatch(last.text))
