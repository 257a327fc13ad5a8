"""Ticks, boxes and raised digits, as fonts and typists write them."""

from __future__ import annotations

import re

from gatekit.evidence.pages import CROSS, STRUCK, TICK, TICKED, UNTICKED


def _marks(unticked: str, ticked: str, tick: str, cross: str) -> dict[int, str]:
    meanings = ((unticked, UNTICKED), (ticked, TICKED), (tick, TICK), (cross, CROSS))
    return {ord(character): mark for characters, mark in meanings for character in characters}


_UNICODE = _marks("□▢◻◽❏❐❑❒⬜○◯⚪❍🔲", "☑⊠⌧✅❎🗹🗷◉⦿🔘", "✔🗸", "✘✕✖❌")
# Wingdings' own codes, which a PDF keeps when another font stands in for it.
_UNICODE |= _marks("\uf0a8\uf06f\uf071", "\uf0fe\uf0fd\uf078", "\uf0fc", "\uf0fb")
# These fonts draw symbols at the codes of letters.
_FONTS = {
    "wingdings2": _marks("\xa3\x2a\x99\x9a", "\x51\x52\x53\x54\x9c\x9d\x9e", "\x50", "\x4f"),
    "wingdings": _marks("\xa8\x6f\x70\x71\x72\xa1\x6d", "\xfe\xfd\x78\xa4", "\xfc", "\xfb"),
    "zapfdingbats": _marks("mopqr", "", "34", "5678"),
}
# The font called Symbol draws Greek and mathematics there, so that `mg` is shown as micrograms.
_SYMBOL = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzDFGLPQSW\xa3\xb3\xb4\xb8\xb9\xbb\xb7\xd6\xa5\xae\xa2\xb2",
    "αβχδεφγηιϕκλµνοπθρστυϖωξψζΔΦΓΛΠΘΣΩ≤≥×÷≠≈•√∞→′″",
)
_TYPED_BOX = re.compile(
    rf"\[ ?([xX{TICK}{CROSS}]) ?\]|\( ?([xX{TICK}]) ?\)(?= ?\w|$)|\[[ _\xa0]{{1,3}}\]|\([ \xa0]{{1,3}}\)"
)
_TICKED_LINE = re.compile(rf"(?<!_)_{{1,9}}[xX{TICK}]_+(?!\w)")
_TYPED_STRIKE = re.compile(r"~~[^~]{1,200}~~|(?:.\u0336)+")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def with_marks(text: str) -> str:
    """With every way of writing a box or a tick as the mark for it."""
    text = text if text.isascii() else text.translate(_UNICODE).replace("\ufe0f", "")
    if "~~" in text or "\u0336" in text:
        text = _TYPED_STRIKE.sub(STRUCK, text)
    if "_" in text and _TICKED_LINE.search(text):
        text = re.sub("_{2,}", UNTICKED, _TICKED_LINE.sub(TICKED, text))
    if "[" not in text and "(" not in text:
        return text
    return _TYPED_BOX.sub(lambda box: TICKED if box[1] or box[2] else UNTICKED, text)


def symbol_font(name: str) -> dict[int, str] | None:
    key = re.sub(r"[\W_]", "", name).lower()
    return next((marks for font, marks in _FONTS.items() if font in key), None)


def in_font(text: str, marks: dict[int, str] | None) -> str:
    """Symbol fonts repeat their codes from U+F000. A symbol that is no box or tick is a bullet."""
    if marks is None:
        return text
    return "".join(chr(code) if code <= 32 or code > 0xFF else marks.get(code, "•") for code in _codes(text))


def typed_in(text: str, font: str) -> str:
    """What a font shows for the letters that were typed."""
    if font.partition(",")[0].strip("'\" ").lower() == "symbol":
        return "".join(map(chr, _codes(text))).translate(_SYMBOL)
    return in_font(text, symbol_font(font)) if font else text


def _codes(text: str) -> list[int]:
    return [ord(each) & 0xFF if 0xF000 <= ord(each) <= 0xF0FF else ord(each) for each in text]


def note_mark(number: int, after: str) -> str:
    """For a note that a file keeps apart from its text. A space keeps it from being a power, or part of one."""
    return " " * (after[-1:].isdigit() or after.endswith("m")) + raised(str(number))


def raised(text: str) -> str:
    """Raised digits stay raised. A raised letter is a footnote mark, unless it ends an ordinal."""
    if re.fullmatch(r"\s*(?:[a-z]|[ivx]{2,4}|[\[(]\w{1,2}[\])]|[\[\]]|\d\d?\)|\[?[Nn]ote ?\w\w?\]?)\s*", text):
        return "*"
    return text.replace(",", "˒").translate(_RAISED) if re.fullmatch(r"[\d\s,+−-]+", text) else text
