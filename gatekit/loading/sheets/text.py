"""Text in a cell. An apostrophe in front keeps it from becoming a formula or an error, or losing its end spaces."""

from __future__ import annotations

import re

from gatekit.model.text import plain

_FORMULA_MARKS = ("=", "+", "-", "@")
# As Excel and LibreOffice write them in any language, and the hashes of a column that is too narrow.
_ERROR_VALUE = re.compile(r"#(?:N/[ABD]|NV|GETTING_DATA|[¡¿]?[A-ZÀ-ÞĀ-ſЀ-Я][A-ZÀ-ÞĀ-ſЀ-Я/0]+[!?]|##+)|Err:5\d\d")


def is_like_error(text: str) -> bool:
    return bool(_ERROR_VALUE.fullmatch(text))


def is_like_formula(text: str) -> bool:
    if text[:1].isascii() and text[:1].isalnum():
        return False
    return "".join(filter(str.isprintable, plain(text))).lstrip().startswith(_FORMULA_MARKS)


def _needs_apostrophe(text: str) -> bool:
    """So does text that begins with apostrophes of its own and would otherwise be read as having been given one."""
    bare = text.lstrip("'")
    return not bare or bare != bare.strip() or is_like_formula(bare) or is_like_error(bare)


def to_cell(text: str, *, is_typed: bool = False) -> str:
    """`is_typed` is for a format whose cells say that they hold text, and so cannot be taken for formulas."""
    if is_typed and text == text.strip() and not text.startswith("'") and text:
        return text
    return f"'{text}" if _needs_apostrophe(text) else text


def from_cell(cell: str) -> str | None:
    """None if it is blank."""
    return cell[1:] if cell.startswith("'") and _needs_apostrophe(cell[1:]) else cell.strip() or None
