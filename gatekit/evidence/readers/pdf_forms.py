"""What has been typed into a PDF's form fields, or onto its pages. None of it is in the page's own text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pypdf import PageObject
from pypdf.generic import DictionaryObject, NameObject, StreamObject, create_string_object

from gatekit.evidence.readers.pdf_layout import MARKER

_HIDDEN = 0b100010
_PUSH_BUTTON, _RADIO = 1 << 16, 1 << 15
_FIELD_DEPTH = 20
_ON_A_RULED_LINE = re.compile(rf"(?:[_.…]{{3,200}} *)?({MARKER.pattern})(?: *[_.…]{{3,}})?")


class Entry(NamedTuple):
    names: tuple[str, ...]
    value: str
    spot: tuple[float, float]


def entries_on(page: PageObject) -> Iterator[Entry]:
    for reference in page.annotations or ():
        note = reference.get_object()
        if not isinstance(note, DictionaryObject) or "/Rect" not in note or (_inherited(note, "/F") or 0) & _HIDDEN:
            continue
        if note.get("/Subtype") == "/FreeText":
            yield Entry((), _words(_inherited(note, "/Contents")), _spot(note))
        elif note.get("/Subtype") == "/Widget" and (value := _value(note)) is not None:
            names = (_words(_inherited(note, key)).replace("_", " ").rstrip(": ") for key in ("/TU", "/T"))
            yield Entry(tuple(dict.fromkeys(filter(None, names))), value, _spot(note))


def fill_in(text: str, entries: Sequence[Entry]) -> str:
    """Puts each value where its marker is: beside its printed label, whatever the field is called."""

    def value(marker: re.Match[str]) -> str:
        number = int(marker[2])
        return f"  {entries[number].value or '____'}  " if number < len(entries) else marker[0]

    if not entries:
        return text
    lines: list[str] = []
    for line in text.splitlines():
        boxes = [marker[0] for marker in MARKER.finditer(line)]
        above = re.split(r"\s{2,}", lines[-1]) if lines and not MARKER.search(lines[-1]) else []
        if len(boxes) == len(above) and not MARKER.sub("", line).strip():  # Boxes under their labels.
            lines[-1] = "    ".join(label + box for label, box in zip(above, boxes, strict=True))
        else:
            lines.append(line)
    return "\n".join(_ON_A_RULED_LINE.sub(value, line).strip() for line in lines)


def named_entries(entries: Sequence[Entry]) -> list[str]:
    """Each value under its field's name, for forms whose labels are in a picture, or differ from those names."""
    return [f"{name}: {entry.value}" for entry in entries if entry.value for name in entry.names]


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_FIELD_DEPTH):
        if key in field:
            return field[key]
        if "/Parent" not in field:
            break
        field = field["/Parent"]
    return None


def _value(widget: Any) -> str | None:
    """A form field's value, or None for a button that says nothing: one to press, or a choice that was not made."""
    kind, flags, value = (_inherited(widget, key) for key in ("/FT", "/Ff", "/V"))
    if kind == "/Sig":
        return (_words(_inherited(value, "/Name")) or "digitally signed") if isinstance(value, dict) else ""
    if kind != "/Btn":
        # A choice may store a code, and show the words that its options pair with that.
        options = (option.get_object() for option in _inherited(widget, "/Opt") or ())
        return _words(next((pair[1] for pair in options if isinstance(pair, list) and pair[0] == value), value))
    chosen = widget.get("/AS", value) not in (None, "/Off")
    if (flags or 0) & (_PUSH_BUTTON | _RADIO):
        return _words(value) if chosen and flags & _RADIO else None
    # An empty box is a blank. Any word for it would count as a signature being present.
    return "Yes" if chosen else ""


def _words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_words(each.get_object()) for each in value)
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    if isinstance(value, NameObject):
        value = value[1:]
    return " ".join(str(value).replace("|", "/").split()) if isinstance(value, str | int | float) else ""


def _spot(note: Any) -> tuple[float, float]:
    """Where its first line of text would start."""
    x1, y1, x2, y2 = (float(number.get_object()) for number in note["/Rect"])
    return min(x1, x2) + 2, max(y1, y2) - min(abs(y2 - y1) / 2 + 3, 16)
