"""How a run of a Word document looks, once its styles are applied (ECMA-376 Part 1, 17.7)."""

from __future__ import annotations

import functools
from typing import Any

from gatekit.evidence.pages import TICKED, UNTICKED
from gatekit.evidence.readers.symbols import typed_in, with_marks

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TOGGLES = (f"{W}vanish", f"{W}strike", f"{W}b")
_STYLE_DEPTH = 20

Properties = dict[str, Any]


def value_of(element: Any, default: str = "") -> str:
    given = () if element is None else (value for name, value in element.items() if name.endswith("}val"))
    return str(next(iter(given), default))


def is_on(switch: Any) -> bool:
    return switch is not None and value_of(switch) not in ("0", "false", "off")


def is_filled(shading: Any) -> bool:
    if shading is None:
        return False
    colour = shading.get(f"{W}color", "000000") if value_of(shading) == "solid" else shading.get(f"{W}fill", "ffffff")
    return colour.lower() != "ffffff" and (colour != "auto" or value_of(shading) == "solid")


def font_of(look: Properties) -> str:
    fonts = look.get(f"{W}rFonts")
    return "" if fonts is None else str(fonts.get(f"{W}ascii", ""))


def _children(element: Any, path: str) -> Properties:
    return {} if element is None else {each.tag: each for each in element.iterfind(f"{path}/*")}


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        listed = [] if styles is None else list(styles.iter(f"{W}style"))
        self._styles = {each.get(f"{W}styleId"): each for each in listed}
        self._usual = {
            each.get(f"{W}type"): each.get(f"{W}styleId", "")
            for each in listed
            if each.get(f"{W}default") in ("1", "true", "on")
        }
        self._defaults = _children(styles, f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._of_style = functools.cache(self._properties_of_style)
        self._styled = functools.cache(self._look_of_styles)
        self._boxes = {} if numbering is None else _boxes_for_bullets(numbering)

    def look(self, paragraph: Any, run: Any) -> Properties:
        """`run` is whatever holds the `rPr`, which for a paragraph's own mark is its `pPr`."""
        own, table = _children(run, f"{W}rPr"), next(paragraph.iterancestors(f"{W}tbl"), None)
        of_table = "" if table is None else value_of(table.find(f"{W}tblPr/{W}tblStyle"))
        return self._styled(of_table, self._name(paragraph), value_of(own.get(f"{W}rStyle"))) | own

    def bullet(self, paragraph: Any) -> str:
        """The tick box that a list puts before a paragraph, if any."""
        if not self._boxes or (item := self._layout(paragraph).get(f"{W}numPr")) is None:
            return ""
        return self._boxes.get((value_of(item.find(f"{W}numId")), value_of(item.find(f"{W}ilvl"), "0")), "")

    def is_white_on_white(self, run: Any, look: Properties) -> bool:
        if value_of(look.get(f"{W}color")).lower() != "ffffff":
            return False
        if value_of(look.get(f"{W}highlight"), "none") not in ("none", "white") or is_filled(look.get(f"{W}shd")):
            return False
        # A text box, a header, a page or a table's first row can have a colour that is set elsewhere.
        return not any(
            each.tag in (f"{W}txbxContent", f"{W}hdr", f"{W}ftr")
            or is_filled(each.find(f"{W}tcPr/{W}shd"))
            or is_filled(each.find(f"{W}tblPr/{W}shd"))
            or (each.tag == f"{W}p" and is_filled(self._layout(each).get(f"{W}shd")))
            or (each.tag == f"{W}document" and each.find(f"{W}background") is not None)
            or (each.tag == f"{W}tr" and each.getparent().find(f"{W}tr") is each)
            for each in run.iterancestors()
        )

    def _name(self, paragraph: Any) -> str:
        name = value_of(paragraph.find(f"{W}pPr/{W}pStyle"))
        return name if name in self._styles else self._usual.get("paragraph", "")

    def _layout(self, paragraph: Any) -> Properties:
        return self._of_style(self._name(paragraph), "pPr") | _children(paragraph, f"{W}pPr")

    def _look_of_styles(self, *names: str) -> Properties:
        """Of a table's, a paragraph's and a character's style, each that sets a toggle reverses it."""
        look: Properties = {}
        for name in names:
            for tag, each in self._of_style(name, "rPr").items():
                if tag not in _TOGGLES or not is_on(look.get(tag)):
                    look[tag] = each
                elif is_on(each):
                    del look[tag]
        return self._defaults | look

    def _properties_of_style(self, name: str, group: str) -> Properties:
        found: Properties = {}
        for _ in range(_STYLE_DEPTH):
            if (style := self._styles.get(name)) is None:
                break
            found = _children(style, W + group) | found
            name = value_of(style.find(f"{W}basedOn"))
        return found


def _boxes_for_bullets(numbering: Any) -> dict[tuple[str, str], str]:
    """By list and level."""
    designs = {each.get(f"{W}abstractNumId"): list(each) for each in numbering.iterfind(f"{W}abstractNum")}
    bullets = {}
    for used in numbering.iterfind(f"{W}num"):
        for level in (*designs.get(value_of(used.find(f"{W}abstractNumId")), ())[:20], *used.iter(f"{W}lvl")):
            bullet = typed_in(value_of(level.find(f"{W}lvlText")), font_of(_children(level, f"{W}rPr")))
            bullets[used.get(f"{W}numId"), level.get(f"{W}ilvl")] = with_marks(bullet)
    return {key: f"{bullet} " for key, bullet in bullets.items() if bullet in (TICKED, UNTICKED)}
