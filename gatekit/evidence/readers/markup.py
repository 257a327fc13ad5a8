"""HTML, as a browser would lay it out in lines and tables."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from gatekit.evidence.pages import BLANK, PICTURE, STRUCK, TICKED, UNTICKED, Content
from gatekit.evidence.readers import PastLimit, parsing
from gatekit.evidence.readers.flow import Block, Line, Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.markup_styles import Style, Styles
from gatekit.evidence.readers.symbols import raised, typed_in
from gatekit.model.problems import Fault

HTML_CHARACTERS = 2_000_000
"""Limit on the characters in an HTML document. The document is refused."""
_MOST_SPANNED = 1_000

_BOLD = re.compile(r"b|strong|th|h[1-6]|dt|legend")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
_FAR_OFF = re.compile(r"-\d{3,}.*")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_OWN_LINE = ("block", "list-item", "flex", "grid", "table", "table-row", "flow-root")


class _Look(NamedTuple):
    bold: bool = False
    struck: bool = False
    raised: bool = False
    spacing: str = ""
    tiny: bool = False
    invisible: bool = False
    ink: str = ""
    on_colour: bool = False
    font: str = ""
    in_a_row: bool = False
    """Its children stand side by side."""

    @property
    def is_seen(self) -> bool:
        return not (
            self.tiny or self.invisible or self.ink == "transparent" or (self.ink in _WHITE and not self.on_colour)
        )


def read_html(html: str) -> Content:
    return set_out([html_blocks(html)])


def html_blocks(html: str) -> list[Block]:
    if len(html) > HTML_CHARACTERS:
        raise PastLimit(f"the HTML is longer than the limit of {HTML_CHARACTERS:,} characters", "Print it to a PDF.")
    with parsing("HTML"):
        # The parser runs no scripts, so it would take the insides of `noscript` for part of the page.
        html = re.sub(r"(?i)<(/?)noscript\b", r"<\1noembed", html)
        page = LexborHTMLParser(html.encode(errors="replace").decode())
        try:
            return _Flow(Styles(page)).of(page.root, _Look())
        except RecursionError:
            raise Fault("the HTML is nested too deeply to be read whole", "Print it to a PDF.") from None


def _is_hidden(style: Style) -> bool:
    if style.get("display") == "none" or style.get("mso-hide") == "all" or _ZERO.fullmatch(style.get("opacity", "")):
        return True
    sizes = (style.get(name, "") for name in ("height", "max-height", "width", "max-width"))
    if style.get("overflow") == "hidden" and any(each == "1px" or _ZERO.fullmatch(each) for each in sizes):
        return True
    is_placed = style.get("position") in ("absolute", "fixed")
    return is_placed and any(_FAR_OFF.fullmatch(style.get(name, "")) for name in ("left", "top"))


def _look(tag: str, given: dict[str, str | None], style: Style, outer: _Look) -> _Look:
    size, visibility = style.get("font-size"), style.get("visibility", "inherit")
    ink, fill = (
        style.get("color") or (given.get("color") or "").lower(),
        style.get("background") or given.get("bgcolor"),
    )
    is_plain = (fill or "").lower() in ("", "none", "transparent", "inherit", "initial")
    return _Look(
        outer.bold or bool(_BOLD.fullmatch(tag) or re.match(r"bold|[6-9]00", style.get("font-weight", ""))),
        outer.struck
        or "line-through" in style.get("text-decoration", "line-through" * (tag in ("s", "strike", "del"))),
        outer.raised or tag == "sup" or style.get("vertical-align") == "super",
        style.get("white-space", "pre" if tag in ("pre", "xmp", "listing", "plaintext") else outer.spacing),
        bool(_ZERO.fullmatch(size)) if size else outer.tiny,
        outer.invisible if visibility == "inherit" else visibility in ("hidden", "collapse"),
        ink if ink not in ("", "inherit") else outer.ink,
        "background-image" in style or (outer.on_colour if is_plain else (fill or "").lower() not in _WHITE),
        style.get("font-family") or given.get("face") or outer.font,
        style.get("display") == "table-row"
        or (style.get("display") in ("flex", "inline-flex") and "column" not in style.get("flex-direction", "")),
    )


class _Flow:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._blocks: list[Block] = []
        self._runs: list[Run] = []

    def of(self, element: Any, look: _Look) -> list[Block]:
        self._inside(element, look)
        self._end_line()
        return self._blocks

    def _shown(self, parent: Any, outer: _Look, *tags: str) -> list[tuple[Any, _Look]]:
        styled = ((child, self._styles.of(child)) for child in parent.iter() if child.tag in tags)
        return [
            (each, _look(each.tag, each.attributes, style, outer)) for each, style in styled if not _is_hidden(style)
        ]

    def _inside(self, element: Any, look: _Look) -> None:
        is_folded = element.tag == "details" and "open" not in element.attributes
        self._generated(element, "before", look)
        for child in element.iter(include_text=True):
            if child.is_element_node:
                self._element(child, look)
            elif child.is_text_node and not is_folded:
                self._text(child.text_content, look)
        self._generated(element, "after", look)

    def _generated(self, element: Any, part: str, look: _Look) -> None:
        if (style := self._styles.of(element, part)) and not _is_hidden(style):
            self._text(style.get("content"), _look("", {}, style, look))

    def _element(self, element: Any, outer: _Look) -> None:
        tag, style, given = element.tag, self._styles.of(element), element.attributes
        look, display = _look(tag, given, style, outer), style.get("display")
        if (given.get("type") or "").lower() in ("checkbox", "radio") and outer.is_seen:
            # A page that draws its own boxes hides the real ones, which still hold the choice.
            self._runs.append(Run(f" {TICKED if 'checked' in given else UNTICKED} "))
        elif _is_hidden(style):
            return
        elif tag == "br":
            self._end_line(even_empty=True)
        elif tag in ("input", "select", "textarea", "img"):
            self._runs.append(Run("" if look.invisible else _control(element)))
        elif tag == "table":
            self._table(element, look)
        elif tag == "dd" and getattr(_previous(element), "tag", "") == "dt":
            self._runs.append(Run("\t"))
            self._inside(element, look)
            self._runs.append(Run("" if element.text().strip() else BLANK))
            self._end_line()
        elif outer.in_a_row or display in ("table-cell", "inline-block"):
            self._runs.append(Run("  " * bool(self._runs)))
            self._inside(element, look)
            self._runs.append(Run("  "))
        elif display in _OWN_LINE:
            self._end_line()
            self._inside(element, look)
            if tag != "dt":
                self._end_line()
        else:
            self._inside(element, look)

    def _text(self, text: str | None, look: _Look) -> None:
        if not text or not look.is_seen:
            return
        if look.spacing not in ("pre", "pre-wrap", "break-spaces"):
            text = re.sub(r"[ \t\r\f]+" if look.spacing == "pre-line" else r"[ \t\r\n\f]+", " ", text)
            text = text.lstrip(" ") if not self._runs or self._runs[-1].text.endswith((" ", "\t")) else text
        if look.struck and text.strip():
            text = STRUCK
        if text := typed_in(text.replace("\xad", ""), look.font):
            self._runs.append(Run(raised(text) if look.raised else text, look.bold))

    def _end_line(self, *, even_empty: bool = False) -> None:
        if any(run.text.strip(" ") for run in self._runs):
            self._blocks += (line._replace(text=line.text.rstrip()) for line in lines_of(self._runs))
        elif even_empty:
            self._blocks.append(Line(""))
        self._runs = []

    def _table(self, table: Any, look: _Look) -> None:
        self._end_line()
        for caption, inner in self._shown(table, look, "caption"):
            self._blocks += _Flow(self._styles).of(caption, inner)
        groups = [each for tag in ("thead", "tbody", "tfoot") for each in self._shown(table, look, tag)]
        self._blocks.append(Table([row for group in groups for row in self._rows(*group)]))

    def _rows(self, group: Any, look: _Look) -> list[list[TableCell]]:
        rows: list[list[TableCell]] = []
        taken_until: dict[int, int] = {}
        for row, row_look in (shown := self._shown(group, look, "tr")):
            left, column = len(shown) - len(rows), 0
            rows.append(cells := [])
            for element, inner in self._shown(row, row_look, "td", "th"):
                while taken_until.get(column, 0) >= len(rows):
                    column += 1
                columns, down = _span(element, "colspan") or 1, min(_span(element, "rowspan") or left, left)
                cells.append(TableCell(_Flow(self._styles).of(element, inner), column, columns, down))
                if down > 1:
                    taken_until |= dict.fromkeys(range(column, column + columns), len(rows) + down - 1)
                column += columns
        return rows


def _previous(element: Any) -> Any:
    while (element := element.prev) is not None and not element.is_element_node:
        pass
    return element


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.attributes.get(name) or "")
    return min(int(digits[1]), _MOST_SPANNED) if digits else 1


def _control(element: Any) -> str:
    if element.tag == "img":
        return PICTURE
    kind = (element.attributes.get("type") or "").lower()
    if kind in ("hidden", "submit", "button", "reset", "password", "image", "file", "checkbox", "radio"):
        return ""
    value = element.attributes.get("value") or "" if element.tag == "input" else element.text()
    if element.tag == "select":
        # A browser shows the first option when none is selected, but nobody chose it. Nor is a prompt a choice.
        chosen = element.css("option[selected]")
        given = chosen[0].attributes if len(chosen) == 1 else {"disabled": None}
        value = "" if "disabled" in given or not given.get("value", "?") else given.get("label") or chosen[0].text()
    return f"  {' '.join(value.split()) or BLANK}  "
