"""HTML, as a browser would lay it out in lines and tables."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from lxml import etree

from gatekit.evidence.pages import BLANK, PICTURE, STRUCK, TICKED, UNTICKED, Content
from gatekit.evidence.readers import PastLimit, parsing
from gatekit.evidence.readers.flow import Block, Line, Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.symbols import in_font, raised, symbol_font
from gatekit.model.problems import Fault

HTML_CHARACTERS = 2_000_000
_MOST_SPANNED = 1_000

# Each of these also ends a paragraph that has no end tag.
_BLOCKS = re.compile(
    r"h[1-6r]|p|div|li|[oud]l|d[dt]|pre|table|caption|blockquote|section|article|header|footer|address|aside|main|nav"
    r"|form|fieldset|legend|figure|figcaption|details|summary|center|tr"
)
_UNSEEN = {"script", "style", "title", "template", "datalist", "button"}
_BOLD = re.compile(r"b|strong|th|h[1-6]|dt|legend")
_HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|mso-hide:all|(?<![\w-])opacity:0(?:\.0*)?(?![\d.])"
    r"|(?<![\w-])(?:max-)?height:0(?![\d.]).*overflow:hidden"
)
_RULE = re.compile(r"([^{}]{1,500})\{([^{}]*)\}")
_SIMPLE_SELECTOR = re.compile(r"\w*(?:[.#][\w-]+)?")


class _Look(NamedTuple):
    bold: bool = False
    struck: bool = False
    raised: bool = False
    preformatted: bool = False
    tiny: bool = False
    white: bool = False
    on_colour: bool = False
    font: str = ""


def read_html(html: str) -> Content:
    return set_out([html_blocks(html)])


def html_blocks(html: str) -> list[Block]:
    if len(html) > HTML_CHARACTERS:
        raise PastLimit(f"the HTML is longer than the limit of {HTML_CHARACTERS:,} characters", "Print it to a PDF.")
    with parsing("HTML"):
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
        # A browser shows what follows these end tags, and the parser would drop it.
        root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", html).encode(errors="replace") or b" ", parser)
        if any(error.level_name == "FATAL" for error in parser.error_log):
            raise Fault("the HTML is nested too deeply to be read whole", "Print it to a PDF.")
        return [] if root is None else _Flow(_style_rules(root)).of(root, _Look())


def _style_rules(root: Any) -> dict[str, str]:
    """The declarations for each selector that is a tag, a class or an id. Rules for some screens only are left out."""
    sheet = "".join(each.text or "" for each in root.iter("style"))
    sheet = re.sub(r"(?s)/\*.*?(?:\*/|$)|<!--|-->|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*", "", sheet)
    rules: dict[str, str] = {}
    for rule in filter(None, (_RULE.fullmatch(each + "}") for each in sheet.split("}"))):
        for selector in filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, rule[1].split(","))):
            rules[selector] = f"{rules.get(selector, '')};{rule[2]}"[-2_000:]
    return rules


class _Flow:
    def __init__(self, rules: dict[str, str]) -> None:
        self._rules = rules
        self._blocks: list[Block] = []
        self._runs: list[Run] = []

    def of(self, element: Any, look: _Look) -> list[Block]:
        self._inside(element, look)
        self._end_line()
        return self._blocks

    def _style(self, element: Any) -> str:
        names = ["", *(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
        declared = [self._rules.get(tag + name, "") for name in names for tag in ("", element.tag)]
        return "".join(";".join([*declared, element.get("style", "")]).lower().split())

    def _look(self, element: Any, outer: _Look) -> _Look | None:
        """None if it is not shown."""
        tag, style = element.tag, self._style(element)
        if tag in _UNSEEN or element.get("hidden") is not None or _HIDING.search(style[:4_000]):
            return None
        font = re.search(r"font-family:([^;]*)", style)
        size, colour = re.search(r"font-size:([\d.]+)", style), re.search(r"(?<![\w-])color:([^;!]*)", style)
        ink = colour[1] if colour else element.get("color", "").lower()
        return _Look(
            outer.bold or bool(_BOLD.fullmatch(tag) or re.search(r"font-weight:(?:bold|[6-9]00)", style)),
            outer.struck or tag in ("s", "strike", "del") or "line-through" in style,
            outer.raised or tag == "sup" or "vertical-align:super" in style,
            outer.preformatted or tag == "pre" or "white-space:pre" in style,
            not size[1].strip("0.") if size else outer.tiny,
            ink in ("white", "#fff", "#ffffff", "transparent", "rgb(255,255,255)") if ink else outer.white,
            outer.on_colour or "background" in style or element.get("bgcolor") is not None,
            font[1] if font else element.get("face", outer.font),
        )

    def _inside(self, element: Any, look: _Look) -> None:
        self._text(element.text, look)
        child = next(iter(element), None)
        while child is not None:  # Closing a paragraph gives it new siblings.
            self._element(child, look)
            self._text(child.tail, look)
            child = child.getnext()

    def _element(self, element: Any, outer: _Look) -> None:
        if not isinstance(tag := element.tag, str):
            return
        if tag == "p":
            _close_paragraph(element)
        if (look := self._look(element, outer)) is None:
            return
        if tag == "br":
            self._end_line(even_empty=True)
        elif tag in ("input", "select", "textarea", "img"):
            self._runs.append(Run(_control(element)))
        elif tag == "table":
            self._end_line()
            self._table(element, look)
        elif tag == "dd" and getattr(element.getprevious(), "tag", "") == "dt":
            self._runs.append(Run("\t"))
            self._inside(element, look)
            self._runs.append(Run("" if "".join(element.itertext()).strip() else BLANK))
            self._end_line()
        elif _BLOCKS.fullmatch(tag):
            self._end_line()
            self._inside(element, look)
            if tag != "dt":
                self._end_line()
        else:
            self._inside(element, look)

    def _text(self, text: str | None, look: _Look) -> None:
        if not text or look.tiny or (look.white and not look.on_colour):
            return
        if not look.preformatted:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            text = text.lstrip(" ") if not self._runs or self._runs[-1].text.endswith((" ", "\t")) else text
        if look.struck and text.strip():
            text = STRUCK
        if text:
            text = in_font(text, symbol_font(look.font)) if look.font else text
            self._runs.append(Run(raised(text) if look.raised else text, look.bold))

    def _end_line(self, *, even_empty: bool = False) -> None:
        if any(run.text.strip(" ") for run in self._runs):
            self._blocks += (line._replace(text=line.text.rstrip()) for line in lines_of(self._runs))
        elif even_empty:
            self._blocks.append(Line(""))
        self._runs = []

    def _table(self, table: Any, look: _Look) -> None:
        rows: list[list[TableCell]] = []
        taken_until: dict[int, int] = {}
        for row, row_look in self._rows(table, look):
            rows.append(cells := [])
            column = 0
            for element in row.iterchildren("td", "th"):
                while taken_until.get(column, 0) >= len(rows):
                    column += 1
                columns, down = _span(element, "colspan"), _span(element, "rowspan")
                inner = self._look(element, row_look)
                cells.append(TableCell(_Flow(self._rules).of(element, inner) if inner else [], column, columns, down))
                if down > 1:
                    taken_until |= dict.fromkeys(range(column, column + columns), len(rows) + down - 1)
                column += columns
        self._end_line()
        self._blocks.append(Table(rows))

    def _rows(self, parent: Any, outer: _Look) -> list[tuple[Any, _Look]]:
        """Whatever else is in a table is shown above it."""
        rows = []
        for child in parent.iterchildren("*"):
            if child.tag != "tr" and child.find(".//tr") is None:
                self._element(child, outer)
            elif look := self._look(child, outer):
                rows += [(child, look)] if child.tag == "tr" else self._rows(child, look)
        return rows


def _close_paragraph(paragraph: Any) -> None:
    """Moves out what follows the first block in a paragraph. The parser knows only the older blocks."""
    if (first := next((each for each in paragraph if _BLOCKS.fullmatch(str(each.tag))), None)) is not None:
        parent, moved = paragraph.getparent(), [first, *first.itersiblings()]
        moved[-1].tail, paragraph.tail = (moved[-1].tail or "") + (paragraph.tail or ""), None
        at = parent.index(paragraph) + 1
        parent[at:at] = moved


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name, ""))
    return max(1, min(int(digits[1]), _MOST_SPANNED)) if digits else 1


def _control(element: Any) -> str:
    kind = element.get("type", "text").lower()
    if element.tag == "img":
        return PICTURE
    if kind in ("checkbox", "radio"):
        return f" {UNTICKED if element.get('checked') is None else TICKED} "
    if kind in ("hidden", "submit", "button", "reset", "password", "image", "file"):
        return ""
    value = element.get("value", "") if element.tag == "input" else element.text or ""
    if element.tag == "select":
        # A browser shows the first option when none is selected, but nobody chose it.
        chosen = [each for each in element.iter("option") if each.get("selected") is not None]
        value = chosen[0].text or "" if len(chosen) == 1 else ""
    return f"  {' '.join(value.split()) or BLANK}  "
