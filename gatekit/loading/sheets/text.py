"""Text in a cell. An apostrophe in front keeps it from becoming a formula, or from losing the spaces at its ends."""

from __future__ import annotations

from gatekit.model.text import plain

_FORMULA_MARKS = ("=", "+", "-", "@")


def is_like_formula(text: str) -> bool:
    if text[:1].isascii() and text[:1].isalnum():
        return False
    return "".join(filter(str.isprintable, plain(text))).lstrip().startswith(_FORMULA_MARKS)


def _needs_apostrophe(text: str) -> bool:
    """So does text that begins with apostrophes of its own and would otherwise be read as having been given one."""
    bare = text.lstrip("'")
    return not bare or bare != bare.strip() or is_like_formula(bare)


def to_cell(text: str, *, is_typed: bool = False) -> str:
    """`is_typed` is for a format whose cells say that they hold text, and so cannot be taken for formulas."""
    if is_typed and text == text.strip() and not text.startswith("'") and text:
        return text
    return f"'{text}" if _needs_apostrophe(text) else text


def from_cell(cell: str) -> str | None:
    """None if it is blank."""
    return cell[1:] if cell.startswith("'") and _needs_apostrophe(cell[1:]) else cell.strip() or None
