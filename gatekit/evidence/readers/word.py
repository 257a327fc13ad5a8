"""A Word document as it would print with its tracked changes accepted: headers, body and footers."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from gatekit.evidence.pages import BLANK, PICTURE, STRUCK, TICKED, UNTICKED, Content
from gatekit.evidence.readers import parsing
from gatekit.evidence.readers.flow import Block, Line, Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.office import Package
from gatekit.evidence.readers.symbols import in_font, raised, symbol_font
from gatekit.model.problems import Fault

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MARKS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# A fallback repeats a text box for old versions of Word, and a paragraph's properties list its tab stops.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}sdtPr", _FALLBACK}
_STYLE_DEPTH = 20
_MOST_COLUMNS = 1_000

Properties = dict[str, Any]


def read_word(package: Package, name: str, document: Any) -> Content:
    with parsing("Word document"):
        if document.find(f".//{W}altChunk") is not None:
            raise Fault("part of the Word document is another file set inside it", "Open it in Word and save it again.")
        related = package.related(name)
        settings = package.xml(related.get("settings"))
        even = settings is not None and _is_on(settings.find(f"{W}evenAndOddHeaders"))
        headers, footers = (
            [package.xml(related.get(each)) for each in _margins(document, edge, even)] for edge in ("header", "footer")
        )
        reader, blocks = _Reader(package.xml(related.get("styles"))), list[Block]()
        for part in (*headers, document, *footers):
            if part is not None and (found := list(reader.blocks(part))) != [Line("", [])]:
                blocks += [*found, Table([])]  # An empty table keeps a footer from going on with the last line.
        return set_out([blocks])


def _margins(document: Any, edge: str, even: bool) -> list[str]:
    """The headers, or footers, that print. A file may keep others that are switched off."""
    found = []
    for section in document.iter(f"{W}sectPr"):
        prints = {"first": _is_on(section.find(f"{W}titlePg")), "default": True, "even": even}
        found += [each.get(_ID) for each in section.iterfind(f"{W}{edge}Reference") if prints.get(each.get(f"{W}type"))]
    return list(dict.fromkeys(found))


def _is_on(switch: Any) -> bool:
    return switch is not None and _value(switch) not in ("0", "false", "off")


def _value(element: Any, default: str = "") -> str:
    given = () if element is None else (value for name, value in element.items() if name.endswith("}val"))
    return str(next(iter(given), default))


def _count(element: Any, default: int) -> int:
    return min(int(text), _MOST_COLUMNS) if (text := _value(element)).isdecimal() else default


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost visible elements with these tags, through wrappers such as links and content controls."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _fill(properties: Any) -> bool:
    shading = None if properties is None else properties.find(f"{W}shd")
    return shading is not None and shading.get(f"{W}fill", "auto").lower() not in ("auto", "ffffff")


class _Reader:
    def __init__(self, styles: Any) -> None:
        self._styles = {} if styles is None else {each.get(f"{W}styleId"): each for each in styles.iter(f"{W}style")}
        self._of_style = functools.cache(self._properties_of_style)
        self._fields: list[bool] = []
        """For each field that is open, whether its text is shown."""

    def blocks(self, container: Any) -> Iterator[Block]:
        for block in _within(container, f"{W}p", f"{W}tbl"):
            if block.tag == f"{W}tbl":
                yield self._table(block)
                continue
            inherited = self._of_style(_value(block.find(f"{W}pPr/{W}pStyle")))
            yield from lines_of(self._runs(block, inherited))
            self._fields = [shown for shown in self._fields if shown]  # A field that never ends hides no more.
            for box in _within(block, f"{W}txbxContent"):
                yield from (Table([]), *self.blocks(box), Table([]))

    def _table(self, table: Any) -> Table:
        rows: list[list[TableCell]] = []
        last: dict[int, tuple[int, int]] = {}
        for row in _within(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None or _is_on(row.find(f"{W}trPr/{W}hidden")):
                continue
            rows.append(cells := list[TableCell]())
            column, heads = _count(row.find(f"{W}trPr/{W}gridBefore"), 0), _is_on(row.find(f"{W}trPr/{W}tblHeader"))
            for cell in _within(row, f"{W}tc"):
                columns = max(1, _count(cell.find(f"{W}tcPr/{W}gridSpan"), 1))
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                if merge is not None and _value(merge) != "restart" and column in last:
                    above, at = last[column]
                    rows[above][at] = rows[above][at]._replace(rows=len(rows) - above)
                else:
                    last[column] = (len(rows) - 1, len(cells))
                    shaded = heads or _fill(cell.find(f"{W}tcPr"))
                    cells.append(TableCell(list(self.blocks(cell)), column, columns, shaded=shaded))
                column += columns
        return Table(rows)

    def _properties_of_style(self, name: str) -> Properties:
        found: Properties = {}
        for _ in range(_STYLE_DEPTH):
            if (style := self._styles.get(name)) is None:
                break
            found = {each.tag: each for each in style.iterfind(f"{W}rPr/*")} | found
            name = _value(style.find(f"{W}basedOn"))
        return found

    def _runs(self, parent: Any, inherited: Properties) -> Iterator[Run]:
        for element in _within(parent, f"{W}r", f"{W}sdt"):
            if element.tag == f"{W}r":
                yield from self._run(element, inherited)
            elif (box := element.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                yield Run(TICKED if _is_on(box.find("{*}checked")) else UNTICKED)
            else:
                yield from self._runs(element, inherited)

    def _run(self, run: Any, inherited: Properties) -> Iterator[Run]:
        own = {each.tag: each for each in run.iterfind(f"{W}rPr/*")}
        look = inherited | self._of_style(_value(own.get(f"{W}rStyle"))) | own
        text = "".join(self._piece(piece, look) for piece in run)
        if not text or _is_on(look.get(f"{W}vanish")) or _is_white_on_white(run, look):
            return
        # "Click or tap here to enter text" is a prompt in an empty control, and no value.
        if any(_is_on(control.find(f"{W}sdtPr/{W}showingPlcHdr")) for control in run.iterancestors(f"{W}sdt")):
            text = BLANK
        elif text.strip() and (_is_on(look.get(f"{W}strike")) or _is_on(look.get(f"{W}dstrike"))):
            text = STRUCK
        elif _value(look.get(f"{W}vertAlign")) == "superscript" or _count(look.get(f"{W}position"), 0) > 3:
            text = raised(text)
        elif not text.strip() and len(text.expandtabs()) > 3 and _value(look.get(f"{W}u"), "none") != "none":
            text = f" {BLANK} "
        yield Run(text, _is_on(look.get(f"{W}b")))

    def _piece(self, piece: Any, look: Properties) -> str:
        if piece.tag == f"{W}fldChar":
            return self._field(piece)
        if not all(self._fields):
            return ""
        if piece.tag == f"{W}t":
            fonts = look.get(f"{W}rFonts")
            return in_font(piece.text or "", None if fonts is None else symbol_font(fonts.get(f"{W}ascii", "")))
        if piece.tag == f"{W}sym":
            return in_font(chr(int(piece.get(f"{W}char", "20"), 16)), symbol_font(piece.get(f"{W}font", "")) or {})
        if piece.tag in (f"{W}drawing", f"{W}pict", f"{W}object"):
            return PICTURE if piece.find(f".//{W}txbxContent") is None else ""
        return _MARKS.get(piece.tag, "")

    def _field(self, mark: Any) -> str:
        """A tick box or a drop-down keeps its state in the mark that begins it, and not in its text."""
        kind = mark.get(f"{W}fldCharType")
        if kind == "end" and self._fields:
            self._fields.pop()
        if kind != "begin":
            return ""
        box, menu = mark.find(f"{W}ffData/{W}checkBox"), mark.find(f"{W}ffData/{W}ddList")
        self._fields.append(box is None and menu is None)
        if box is not None:
            state = box.find(f"{W}checked")
            return TICKED if _is_on(box.find(f"{W}default") if state is None else state) else UNTICKED
        if menu is None:
            return ""
        chosen = _count(menu.find(f"{W}result"), _count(menu.find(f"{W}default"), 0))
        return "".join(map(_value, menu.findall(f"{W}listEntry")[chosen : chosen + 1])).strip() or BLANK


def _is_white_on_white(run: Any, look: Properties) -> bool:
    if _value(look.get(f"{W}color")).lower() != "ffffff" or f"{W}highlight" in look or f"{W}shd" in look:
        return False
    # A text box, a paragraph's style or a table's first row can have a colour that is set elsewhere.
    return not any(
        each.tag == f"{W}txbxContent"
        or _fill(each.find(f"{W}tcPr"))
        or _fill(each.find(f"{W}pPr"))
        or each.find(f"{W}pPr/{W}pStyle") is not None
        or (each.tag == f"{W}tr" and each.getparent().find(f"{W}tr") is each)
        for each in run.iterancestors()
    )
