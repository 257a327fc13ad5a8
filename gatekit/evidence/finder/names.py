"""Whether the words in a signature's place look like somebody's name."""

from __future__ import annotations

import re

_MOST_WORDS = 8
HOW_SIGNED = re.compile(
    r"(?:/s/|s/|/(?=.*/$)|p\.?p\.? |\(signed\)|(?:(?:digitally|electronically) |e-?)?signed\b"
    r"(?: (?:digitally|electronically))?(?: by\b)?:?|docusigned by:?)\s*",
    re.IGNORECASE,
)
_MARKS = re.compile(r"yes|true|signed(?: by hand)?|(?:digitally|electronically) signed|signed (?:digit|electronic)ally")
# A post, a firm, a date or a number may follow the name.
_AFTER_THE_NAME = re.compile(r"[,;(\[|]| [-–—/] | (?:for|on|of|at|pp|p\.p\.) | (?=\S*\d)")
_INITIALLED = re.compile(r"(?<![\w./])(?:[A-Z]\. ?|[B-HJ-Z] )+[A-Z][^\W\d_]")
_PARTICLES = re.compile(
    r"d[aeiou]s?|de[lnr]|dell[ae]|v[ao]n|te[nr]?|l[aeo]s?|[ae]l|bint?i?|ibn|ben|a[fpv]|zu[mr]?|op|het|[yei]|and"
    r"|[a-z]{1,3}['’-][A-Z].*|[a-z]/[a-z]"
)
_POSTS = re.compile(
    r"inspector|engineer|officer|manager|director|applicant|holder|owner|contractor|installer|supervisor|person"
    r"|representative|signatory|technician|surveyor|tester|client|customer|witness|the"
)
# These say that nobody signed, even after a name.
_NOT_THERE = re.compile(
    r"\b(?:absent|unavailable|unable|not (?:available|present|here|obtained|required|given)|(?:to|will|must|cannot|not)"
    r" (?:sign|be signed)|on (?:leave|holiday|request|completion|return)|off sick)\b"
)
# Words of grammar and of paperwork, and the endings of words that describe a thing.
_NO_NAME = re.compile(
    r"to|be|is|are|was|has|have|not|no|none|see|only|as|at|by|for|from|in|on|of|off|if|it|per|with|without|when|upon"
    r"|after|before|above|below|later|here|there|this|that|same|yet|still|please|via|refer|away|ditto|overleaf"
    r"|sign|signs|signing|signatures?|copy|original|ink|paper|file|form|attached|enclosed|electronic|digital|hardcopy"
    r"|licen[cs]e|number|reg|registration|id|ref|certificate|sample|example|specimen|placeholder|test|empty|left"
    r"|n/a|tb[acd]|needed|needs|due|sent|held|lost|sick|vacant|waiting|exempt|anonymous|incomplete|invalid|error|undefined|verbal"
    r"|(?:un|in|il|non-?)\w{3,}(?:able|ible)|un\w{3,}ed|\w{2,}(?:uired|cted|tted|fied|ated|i[sz]ed|vided|ained|oved"
    r"|elled|erred|[ae]ived|ested|layed|pired|eased|losed|leted|firmed|ailable|icable|tion(?:al)?|ically)"
)


def says_nobody_signed(text: str) -> bool:
    return bool(_NOT_THERE.search(text.casefold()))


def is_a_name(text: str) -> bool:
    """A few words, all in one case or each with its capital, of which none is a word of a sentence."""
    text = text[:200].strip()
    if _MARKS.fullmatch(text.casefold().strip(".")):
        return True
    if says_nobody_signed(text):
        return False
    if how := HOW_SIGNED.match(text):
        text = text[how.end() :]
    if initialled := _INITIALLED.search(text):
        return not re.match(r"see|refer|ask|contact|no\b|not\b", text[: initialled.start()], re.IGNORECASE)
    words = [each.strip("./\"“”'") for each in _AFTER_THE_NAME.split(text, maxsplit=1)[0].split()]
    is_in_lower_case = " ".join(words).islower()
    if len(words) == 2 and _POSTS.fullmatch(words[1].casefold()):
        return False  # A post, such as Lift Engineer.
    words = [each for each in words if each and not _POSTS.fullmatch(each.casefold())]
    if not 0 < len(words) <= _MOST_WORDS or not any(map(str.isalpha, words[0])):
        return False
    if re.search(r"\d", words[0]) and not words[0].islower():
        return False  # A number, and not a user's name.
    ordinary = [each for each in words if _NO_NAME.fullmatch(each.casefold())]
    # To, See and No are also surnames.
    is_surname = ordinary == words[1:] and words[-1] in ("To", "See", "No") and not re.search(r"\d", text)
    if ordinary and not is_surname and not re.fullmatch(r"(?:To|See|No) [A-Z][a-z]+-[a-z]+", text):
        return False
    return is_in_lower_case or not any(each[0].islower() and not _PARTICLES.fullmatch(each) for each in words)
