"""A Word document as it would print with its tracked changes accepted: headers, body and footers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml import etree

from gatekit.evidence.pages import BLANK, PICTURE, STRUCK, TICKED, UNTICKED, Content
from gatekit.evidence.readers import parsing
from gatekit.evidence.readers.flow import Block, Line, Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.office import LINK_ID, Package
from gatekit.evidence.readers.symbols import note_mark, raised, typed_in
from gatekit.evidence.readers.word_styles import Properties, Styles, W, font_of, is_filled, is_on, value_of
from gatekit.model.problems import Fault

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MARKS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# A paragraph's properties list its tab stops, and `rt` is a guide to pronunciation.
_UNSEEN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}sdtPr", f"{W}rt"}
_REFERENCES = (f"{W}footnoteReference", f"{W}endnoteReference")
_DRAWINGS = (f"{W}drawing", f"{W}pict", f"{W}object")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5}|0x[0-9a-f]{1,4})\b(?:.*\\f\s*"([^"]*)")?', re.IGNORECASE)
_MOST_COLUMNS = 1_000


@dataclass
class _Field:
    """Its instruction comes first, and then the result that is shown."""

    has_own_state: bool
    instruction: str = ""
    in_result: bool = False
    result: str = ""


def read_word(package: Package, name: str, document: Any) -> Content:
    with parsing("Word document"):
        if document.find(f".//{W}altChunk") is not None:
            raise Fault("part of the Word document is another file set inside it", "Open it in Word and save it again.")
        related = package.related(name)
        settings = package.xml(related.get("settings"))
        even = settings is not None and is_on(settings.find(f"{W}evenAndOddHeaders"))
        headers, footers = (
            [package.xml(related.get(each)) for each in _margins(document, edge, even)] for edge in ("header", "footer")
        )
        reader = _Reader(Styles(*(package.xml(related.get(each)) for each in ("styles", "numbering"))))
        blocks: list[Block] = []
        notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            if (held := package.xml(related.get(f"{kind}s"))) is not None
            for note in held
        }
        for part in itertools.chain(headers, [document], reader.cited(notes), footers):
            if part is not None and (found := list(reader.blocks(_one_version(part)))) != [Line("", [])]:
                blocks += [*found, Table([])]  # An empty table keeps a footer from going on with the last line.
        return set_out([blocks])


def _margins(document: Any, edge: str, even: bool) -> list[str]:
    """The headers, or footers, that print. A file may keep others that are switched off."""
    found = []
    for section in document.iter(f"{W}sectPr"):
        prints = {"first": is_on(section.find(f"{W}titlePg")), "default": True, "even": even}
        found += [
            each.get(LINK_ID)
            for each in section.iterfind(f"{W}{edge}Reference")
            if prints.get(each.get(f"{W}type", "default"))
        ]
    return list(dict.fromkeys(found))


def _one_version(part: Any) -> Any:
    """Of what is written both for new versions of Word and for old, keeps the first version that has any text."""
    for versions in list(part.iter(f"{_MC}AlternateContent")):
        with_text = (each for each in versions if next(each.iter(f"{W}t", f"{W}sym", f"{_M}t"), None) is not None)
        versions[:] = next(with_text, versions[0] if len(versions) else ())[:]
    etree.strip_tags(part, f"{_MC}AlternateContent")
    return part


def _count(element: Any, default: int) -> int:
    return min(int(text), _MOST_COLUMNS) if (text := value_of(element)).isdecimal() else default


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost visible elements with these tags, through wrappers such as links and content controls."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _is_hidden(drawing: Any) -> bool:
    return any(
        each.get("hidden") in ("1", "true") or "visibility:hidden" in each.get("style", "")
        for each in (*drawing.iterfind("*/{*}docPr"), *drawing)
    )


def _equation(element: Any) -> str:
    """On one line. Brackets keep the digits of its parts from running together."""
    if element.tag in (f"{_M}t", f"{W}t"):
        return str(element.text or "")
    text = "".join(_equation(each) for each in element if each.tag not in _UNSEEN)
    name = str(element.tag).removeprefix(_M)
    forms = {"sup": raised(text), "num": f"({text})/", "den": f"({text})", "rad": f"√({text})", "sub": f"({text})"}
    return forms.get(name, text) if text else ""


def _symbol(instruction: str, look: Properties) -> str:
    if not (found := _SYMBOL_FIELD.match(instruction)):
        return ""
    return typed_in(chr(int(found[1], 16 if "x" in found[1].lower() else 10)), found[2] or font_of(look))


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._text_boxes: list[Any] = []
        self._notes: dict[tuple[str, str], int] = {}
        """The number of each footnote and endnote, in one series."""
        self._note = 0
        self._last = ""

    def cited(self, notes: dict[tuple[str, str], Any]) -> Iterator[Any]:
        """The notes that what has been read refers to. Each must be read before the next is taken."""
        for key, number in list(self._notes.items()):
            self._note = number
            yield notes.get(key)

    def blocks(self, container: Any) -> Iterator[Block]:
        runs: list[Run] = []
        blocks = list(_within(container, f"{W}p", f"{W}tbl"))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.tag == f"{W}tbl":
                yield self._table(block)
                continue
            own, mark = list(self._runs(block, block)), self._styles.look(block, block.find(f"{W}pPr"))
            if own and not runs and (box := self._styles.bullet(block)):
                runs.append(Run(box))
            runs += own
            # A tick box that never ends hides no more.
            self._fields = [each for each in self._fields if not each.has_own_state]
            is_joined = is_on(mark.get(f"{W}vanish")) or f"{W}del" in mark or f"{W}moveFrom" in mark
            if not (is_joined and following is not None and following.tag == f"{W}p"):
                yield from lines_of(runs)
                boxes, runs, self._text_boxes = self._text_boxes, [], []
                for each in boxes:
                    yield from (Table([]), *self.blocks(each), Table([]))

    def _table(self, table: Any) -> Table:
        rows: list[list[TableCell]] = []
        last: dict[int, tuple[int, int]] = {}
        for row in _within(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None or is_on(row.find(f"{W}trPr/{W}hidden")):
                continue
            rows.append(cells := list[TableCell]())
            column, heads = _count(row.find(f"{W}trPr/{W}gridBefore"), 0), is_on(row.find(f"{W}trPr/{W}tblHeader"))
            for cell in _within(row, f"{W}tc"):
                if cell.find(f"{W}tcPr/{W}cellDel") is not None:
                    continue
                columns = max(1, _count(cell.find(f"{W}tcPr/{W}gridSpan"), 1))
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                across = cell.find(f"{W}tcPr/{W}hMerge")
                if across is not None and value_of(across) != "restart" and cells:
                    cells[-1] = cells[-1]._replace(columns=cells[-1].columns + columns)
                elif merge is not None and value_of(merge) != "restart" and column in last:
                    above, at = last[column]
                    rows[above][at] = rows[above][at]._replace(rows=len(rows) - above)
                else:
                    last[column] = (len(rows) - 1, len(cells))
                    shaded = heads or is_filled(cell.find(f"{W}tcPr/{W}shd"))
                    cells.append(TableCell(list(self.blocks(cell)), column, columns, shaded=shaded))
                column += columns
        return Table(rows)

    def _runs(self, parent: Any, paragraph: Any) -> Iterator[Run]:
        for element in _within(parent, f"{W}r", f"{W}sdt", f"{W}fldSimple", f"{_M}oMath"):
            if element.tag == f"{W}r":
                yield from self._run(element, paragraph)
            elif element.tag == f"{_M}oMath":
                yield Run(_equation(element))
            elif (box := element.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                if list(self._runs(element, paragraph)) or element.find(f".//{W}r") is None:
                    yield Run(TICKED if is_on(box.find("{*}checked")) else UNTICKED)
            elif runs := list(self._runs(element, paragraph)):
                yield from runs
            elif symbol := _symbol(element.get(f"{W}instr", ""), {}):
                yield Run(symbol)

    def _run(self, run: Any, paragraph: Any) -> Iterator[Run]:
        look, boxes = self._styles.look(paragraph, run), len(self._text_boxes)
        text = "".join(self._piece(piece, look) for piece in run)
        if is_on(look.get(f"{W}vanish")):
            del self._text_boxes[boxes:]
            return
        is_cited = self._is_shown() and any(piece.tag in _REFERENCES for piece in run)
        if not (text or is_cited) or self._styles.is_white_on_white(run, look):
            return
        # "Click or tap here to enter text" is a prompt in an empty control, and no value.
        controls = list(run.iterancestors(f"{W}sdt"))
        if any(is_on(control.find(f"{W}sdtPr/{W}showingPlcHdr")) for control in controls) or (
            controls and text in _prompts(controls[0])
        ):
            text = BLANK
        elif text.strip() and (is_on(look.get(f"{W}strike")) or is_on(look.get(f"{W}dstrike"))):
            text = STRUCK
        elif value_of(look.get(f"{W}vertAlign")) == "superscript" or _count(look.get(f"{W}position"), 0) > 3:
            text = raised(text)
        elif not text.strip() and len(text.expandtabs()) > 3 and value_of(look.get(f"{W}u"), "none") != "none":
            text = f" {BLANK} "
        if text != STRUCK:
            text += "".join(self._mark(piece, self._last + text) for piece in run)
        self._last = text
        yield Run(text, is_on(look.get(f"{W}b")))

    def _mark(self, piece: Any, after: str) -> str:
        if piece.tag not in _REFERENCES:
            return ""
        number = self._notes.setdefault((piece.tag, piece.get(f"{W}id")), len(self._notes) + 1)
        return "" if piece.get(f"{W}customMarkFollows") in ("1", "true", "on") else note_mark(number, after)

    def _piece(self, piece: Any, look: Properties) -> str:
        if piece.tag == f"{W}fldChar":
            return self._field(piece, look)
        if self._fields and not self._fields[-1].in_result and piece.tag == f"{W}instrText":
            self._fields[-1].instruction += piece.text or ""
        if not self._is_shown():
            return ""
        text = _MARKS.get(piece.tag, "")
        if piece.tag == f"{W}t":
            text = typed_in(piece.text or "", font_of(look))
        elif piece.tag == f"{W}sym":
            text = typed_in(chr(int(piece.get(f"{W}char", "20"), 16)), piece.get(f"{W}font", ""))
        elif piece.tag in (f"{W}footnoteRef", f"{W}endnoteRef"):
            text = raised(str(self._note))
        elif piece.tag == f"{W}ruby":
            text = "".join(each.text or "" for each in _within(piece, f"{W}t"))
        elif piece.tag in _DRAWINGS and not _is_hidden(piece):
            self._text_boxes += (boxes := list(_within(piece, f"{W}txbxContent")))
            # An ActiveX control's state is not read. An empty box keeps its caption from being taken as chosen.
            text = UNTICKED if piece.find(f"{W}control") is not None else "" if boxes else PICTURE
        if self._fields:
            self._fields[-1].result += text
        return text

    def _is_shown(self) -> bool:
        return all(each.in_result and not each.has_own_state for each in self._fields)

    def _field(self, mark: Any, look: Properties) -> str:
        """A tick box or a drop-down keeps its state in the mark that begins it, and not in its text."""
        kind, is_shown = mark.get(f"{W}fldCharType"), self._is_shown()
        if kind == "separate" and self._fields:
            self._fields[-1].in_result = True
        if kind == "end" and self._fields:
            field = self._fields.pop()
            if self._is_shown() and not field.result.strip():
                return BLANK if "FORMTEXT" in field.instruction else _symbol(field.instruction, look)
        if kind != "begin":
            return ""
        box, menu = mark.find(f"{W}ffData/{W}checkBox"), mark.find(f"{W}ffData/{W}ddList")
        self._fields.append(_Field(box is not None or menu is not None))
        if not is_shown:
            return ""
        if box is not None:
            state = box.find(f"{W}checked")
            return TICKED if is_on(box.find(f"{W}default") if state is None else state) else UNTICKED
        if menu is None:
            return ""
        chosen = _count(menu.find(f"{W}result"), _count(menu.find(f"{W}default"), 0))
        return "".join(map(value_of, menu.findall(f"{W}listEntry")[chosen : chosen + 1])).strip() or BLANK


def _prompts(control: Any) -> Iterator[str]:
    """A drop-down's entries that have no value, such as "Choose an item"."""
    entries = control.iterfind(f"{W}sdtPr/*/{W}listItem")
    return (each.get(f"{W}displayText") for each in entries if not each.get(f"{W}value"))
