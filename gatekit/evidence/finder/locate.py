"""What belongs to a label: the words after its colon, those beside it, or those under it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable

from gatekit.evidence.finder.beside import in_its_setting
from gatekit.evidence.finder.choices import choice_from, ticked_before
from gatekit.evidence.finder.columns import Column
from gatekit.evidence.finder.found import ANYTHING, Found, Wanted, is_an_outcome
from gatekit.evidence.finder.labels import HINT, RULED
from gatekit.evidence.finder.layout import Item, Layout, overlap
from gatekit.evidence.finder.repeats import is_a_retest
from gatekit.evidence.finder.rows import has_a_result_column, in_its_column, is_a_limit, stacked_in_rows
from gatekit.evidence.finder.wrapping import with_its_lines
from gatekit.evidence.pages import PICTURE, STRUCK
from gatekit.model.problems import quote

_FILLER = re.compile(r"[:=]|[(\[][^()\[\]]*(?:print|capitals|dd\W|mm\W)[^()\[\]]*[)\]]", re.IGNORECASE)
_ONLY_RULED = re.compile(rf"{RULED}(?: {RULED})*")
_NEIGHBOURS = 3
_OPTION = re.compile(r"[A-Z][A-Za-z/-]*(?: [A-Za-z-]+){0,2}")
# A number, with any bound before it and any unit after it.
_FIGURE = re.compile(r"[<>≤≥~]?=? ?-?\d[\d.,]*\W?(?: ?[^\W\d]\S{0,9})?")
# After a number: a multiplier or a sum.
_MORE_OF_A_NUMBER = re.compile(r"\(?(?:[x×*+±] ?\d|\d+ ?(?:[x×]|off|no\.?|units?)\)?$|(?:each|per)\b)", re.IGNORECASE)


def locate(layout: Layout, label: Item, wanted: Wanted, later_pages: Iterable[Layout] = ()) -> list[Found]:
    """Nothing if the words are not used as a label here. Several if it heads a column."""
    return [in_its_setting(layout, label, each, wanted) for each in _nearest(layout, label, wanted, later_pages)]


def _nearest(layout: Layout, label: Item, wanted: Wanted, later_pages: Iterable[Layout]) -> list[Found]:
    if found := ticked_before(layout, label):
        return [found]
    after = [each for each in layout.after(label) if not (_FILLER.fullmatch(each.text) or HINT.fullmatch(each.text))]
    if label.rest and not HINT.fullmatch(label.rest):
        return [_inline(layout, label, after, wanted)]
    beside = after[0] if after else None
    if beside and wanted.is_number and not beside.label and has_a_result_column(layout, label, after, wanted):
        return [_beside(layout, label, after, wanted)]
    if beside and _is_too_far(layout, label, beside, wanted):
        after, beside = [], None
    has_value = beside and beside.is_value and not beside.is_label
    column = None if has_value else Column(layout, label, has_sections=wanted.is_list)
    if beside and not beside.is_label and not (beside.mixed and beside.style == label.style):
        as_pair, as_heading = _is_pair(layout, label, after, wanted), _is_heading(layout, label, column)
        if as_pair and not (as_heading and not beside.text):
            return [_beside(layout, label, after, wanted)]
        if not as_heading:
            return [_unsure(layout, label, after, column, wanted)]
    if column and (found_under := _under(layout, label, column, wanted, later_pages)):
        return found_under
    return [Found.at(layout, [label], "")] if label.rest is not None else []


def _inline(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> Found:
    assert label.rest
    if (
        not label.whole and after and after[0].cell == label.cell and (after[0].entered or after[0].text == STRUCK)
    ) and _ONLY_RULED.fullmatch(label.rest):
        return _beside(layout, label, after, wanted)
    step = (label.ink.right - label.ink.left) / len(label.text)
    value = label.part(label.rest, label.ink.right - step * len(label.rest))
    near = [each for each in after if each.cell == label.cell or each.whole]
    options = list(itertools.takewhile(lambda each: not each.is_label, near))
    if any(each.is_box or each.text in ("X", "x") for each in options):
        return choice_from(layout, label, [value, *near], wanted) or Found.at(layout, [value])
    if not label.whole and _FIGURE.fullmatch(value.text):
        # Only one space after the colon does not take a row out of its table.
        if isinstance(cells := in_its_column(layout, label, [value, *near], wanted), Found):
            return cells
        if cells[0] is not value:
            return _with_neighbour(Found.at(layout, cells[:1]), cells[0], cells[1:], wanted)
        near = cells[1:]
    found = _with_neighbour(with_its_lines(layout, label, label, value), label, near, wanted)
    return _among_options(found, label, [value, *near], wanted)


def _beside(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> Found:
    if found := stacked_in_rows(layout, label, after, wanted):
        return found
    if isinstance(cells := in_its_column(layout, label, after, wanted), Found):
        return cells
    if found := choice_from(layout, label, cells, wanted):
        return found
    value, *rest = cells
    if any(overlap(each.box, value.box) > 1 and each.cell != value.cell for each in rest[:1]):
        return Found.at(layout, [value], doubt=f"{quote(rest[0].text)} stands beside the label too")
    if label.whole and value.cell is not None and not value.whole:
        lines = [each for each in after if each.cell == value.cell]
        is_plain = not any(each.is_label for each in lines) and lines[-1].box.top > value.box.top + value.height / 2
        if is_plain:
            return Found.at(layout, [value], more=" ".join(each.text for each in lines[1:]))
    if (
        not label.whole
        and (below := layout.below(label, 0.5))
        and below.text[:1].islower()
        and label.text[:1].isupper()
        and below.box.right < value.box.left
        and not layout.after(below)
    ):
        return Found.at(layout, [value], doubt=f"the label or its value goes on with {quote(below.text)}")
    found = Found.at(layout, [value]) if value.whole or value.entered else with_its_lines(layout, label, value, value)
    found = _with_neighbour(found._replace(text=found.text.removeprefix(":").strip()), value, rest, wanted)
    return _among_options(found, label, cells, wanted)


def _among_options(found: Found, label: Item, line: list[Item], wanted: Wanted) -> Found:
    """Where labels have colons, a line of bare words after one may be options, of which one is ringed or underlined."""
    is_offered = len(line) > 2 and label.rest is not None and not wanted.signs and not found.doubt
    if is_offered and all(_OPTION.fullmatch(each.text) and not each.is_label and not each.entered for each in line[1:]):
        return (
            found._replace(doubt=f"it could be {quote(found.quote)} or {quote(line[1].text)}")
            if _OPTION.fullmatch(found.text)
            else found
        )
    return found


def _with_neighbour(found: Found, holder: Item, after: list[Item], wanted: Wanted) -> Found:
    """What follows a value on its line can be its unit, the rest of it, or another answer."""
    following = [each for each in itertools.takewhile(lambda each: not each.is_label, after) if each.text]
    if not following or not found.text:
        return found
    other = following[0].text
    if found.text.endswith(("/", STRUCK)) or other.startswith(("/", STRUCK)):
        return found._replace(text=" ".join([found.text, *(each.text for each in following)]))
    if wanted.is_unit(other) or wanted.is_unit(found.text):
        return _with_neighbour(
            found._replace(text=f"{found.text} {other}"), following[0], after[after.index(following[0]) + 1 :], wanted
        )
    if found.text[:1].isdigit() and _MORE_OF_A_NUMBER.match(other):
        return found._replace(doubt=f"{quote(found.quote)} goes on with {quote(other)}")
    contraries = (each for each in following if wanted.contradicts(found.text, each.text) or is_a_retest(each.text))
    if not wanted.signs and (contrary := next(contraries, None)):
        return found._replace(doubt=f"it could be {quote(found.quote)} or {quote(contrary.text)}")
    is_a_rival = wanted.fits(other) or bool(_FIGURE.fullmatch(other) and _FIGURE.fullmatch(found.text))
    if wanted.is_list or (wanted.fits(found.text) and is_a_rival and other != found.text):
        return found._replace(doubt=f"it could be {quote(found.quote)} or {quote(other)}")
    is_near = "page" in found.place and following[0].box.left - holder.box.right < 1.1 * holder.height
    if (other[:1].islower() or other[0] == "(" or (is_near and not holder.entered)) and not following[0].whole:
        return found._replace(more=other)
    return found


def _labels_in_line_with(layout: Layout, label: Item) -> list[Item]:
    """The nearest items over and under it, which start where it does or end where it does."""
    found = []
    for step in (layout.above, layout.below):
        item: Item | None = label
        for _ in range(_NEIGHBOURS):
            if (item := item and step(item, 3)) and min(abs(item.box[n] - label.box[n]) for n in (0, 2)) < 3:
                found.append(item)
    return found


def _is_too_far(layout: Layout, label: Item, beside: Item, wanted: Wanted) -> bool:
    """Whether it belongs to another part of the page, such as a second column."""
    if beside.box.left - label.box.right < 9 * label.height or beside.entered:
        return False
    if layout.page.number is None and not label.whole:
        # Typists leave any gap, so only the values of the labels around it can tell.
        around = [
            each
            for each in (layout.above(label, 3), layout.below(label, 3))
            if each and each.is_label and each.rest == ""
        ]
        firsts = [each for other in around for each in layout.after(other)[:1]]
        return len(firsts) == 2 and all(
            label.box.right < each.box.left and each.box.right < beside.box.left for each in firsts
        )
    lined_up = elsewhere = False
    for other in _labels_in_line_with(layout, label):
        first = next(iter(layout.after(other)), None)
        if other.is_label and other.rest:
            elsewhere = True
        elif first and min(abs(first.box[n] - beside.box[n]) for n in (0, 2)) < label.height:
            lined_up |= other.is_label or first.is_value
        elif first and other.is_label and first.box.right < beside.box.left:
            elsewhere = True
    return (
        elsewhere
        if wanted.fits(beside.text) and not lined_up
        else not lined_up and (elsewhere or label.rest is not None)
    )


def _is_pair(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> bool:
    """Whether there is a sign that what is beside the label is its value, and not the next heading."""
    beside = after[0]
    if label.whole and label.rest is None and layout.has_captions_in_cells and not beside.is_value:
        return False
    if label.rest is not None or beside.is_value or wanted.fits(beside.text) or not beside.text.strip(f"_.{PICTURE}"):
        return True
    if beside.style != label.style or any(each.is_box for each in after):
        return True
    if label.cell is not None and not label.whole and layout.has_captions_in_cells:
        return False
    for other in _labels_in_line_with(layout, label):
        first = next(iter(layout.after(other)), None)
        if other.is_label and not other.rest and first and abs(first.box.left - beside.box.left) < label.height:
            is_next = other is layout.above(label, 3) or other is layout.below(label, 3)
            if (first.is_value or (is_next and not first.is_label)) and (
                first.style == beside.style or not beside.bold
            ):
                return True
    return False


def _is_heading(layout: Layout, label: Item, column: Column | None) -> bool:
    """Whether there is a sign that the label's row is one of headings."""
    if column is None or len(column.headings) < 2 or any(each.is_value or each.rest for each in column.headings):
        return False
    at, first = column.headings.index(label), column.entries[0] if column.entries else None
    written = [each for each in first.row if each.text] if first else []
    if label.rest is not None and any(each.rest == "" for each in written):
        return False  # The next row is one of pairs too.
    if len({each.style for each in column.headings}) == 1 and written and all(e.style != label.style for e in written):
        return True
    if len(column.headings) != len(layout.row(label)):
        return False  # Its empty cells are for values.
    # In a row of pairs, every second item is a value.
    if any(each.is_label for each in column.headings[(at + 1) % 2 :: 2]):
        return True
    return bool(
        first and len(first.row) == len(column.headings) and any(each.is_value for each in first.row[at % 2 :: 2])
    )


def _unsure(layout: Layout, label: Item, after: list[Item], column: Column | None, wanted: Wanted) -> Found:
    """With no sign either way, it is a pair only if it could not be a heading."""
    beside, entry = after[0], column.entries[0] if column and column.entries else None
    if entry and entry.lines and wanted.fits(entry.lines[0].text):
        return Found.at(layout, entry.lines)
    is_alone = (
        entry is None and not beside.bold and len(layout.row(label)) % 2 == 0 and not layout.has_captions_in_cells
    )
    if is_alone and not ((below := layout.below(label)) and below.whole and not below.text):
        return _beside(layout, label, after, wanted)
    other = quote(entry.lines[0].text) if entry and entry.lines else "a blank under a heading"
    return Found.at(layout, [beside], doubt=f"it could be {quote(beside.text)} or {other}")


def _under(layout: Layout, label: Item, column: Column, wanted: Wanted, later_pages: Iterable[Layout]) -> list[Found]:
    if not column.entries:
        return []
    first = column.entries[0]
    is_table = _is_heading(layout, label, column) and (len(first.row) > 1 or label.whole or label.rest is None)
    if not first.lines:
        return [Found.at(layout, [label], "")._replace(in_column=len(column.entries) > 1)] if is_table else []
    value = first.lines[0]
    if wanted.signs and _is_under_a_space(layout, label) and value.style == label.style and not value.entered:
        return [Found.at(layout, [value], doubt=f"{quote(value.text)} may only say who is to sign in the space above")]
    if over := _captioned(layout, label, value, wanted):
        return [
            Found.at(layout, [value], doubt=f"it could be {quote(over.text)} over it or {quote(value.text)} under it")
        ]
    if label.whole and layout.has_captions_in_cells and not value.is_value and value.style == label.style:
        return []  # Its own cell is blank, and the next has another caption.
    if (value.is_box or (len(first.lines) > 1 and any(each.is_box for each in first.lines))) and (
        len(column.entries) == 1 or not is_table
    ):
        options = first.lines if label.whole else [value, *layout.after(value)]
        options = first.lines if is_table else options
        return [found] if (found := choice_from(layout, label, options, wanted)) else []
    line = [*(each for each in layout.before(value)[:1] if each.is_box), value, *layout.after(value)]
    if not is_table and not label.whole and (found := choice_from(layout, label, line, wanted)):
        return [found]
    if not (is_table or _is_own(layout, label, value, wanted)) or (
        label.bold and value.style == label.style and not value.is_value and not wanted.fits(value.text)
    ):
        return []
    if not is_table and not wanted.is_list and not value.whole:
        return [_stacked(layout, label, [each for entry in column.entries for each in entry.lines], wanted)]
    found_all = _entries(layout, label, column, 0)
    for page in later_pages:
        if not column.go_on(page):
            break
        found_all += _entries(page, label, column, len(found_all))
    if not wanted.is_list and all(is_a_limit(each.row[0]) and each.row[0] not in each.lines for each in column.entries):
        return [found_all[0]._replace(doubt=f"it is given only as {quote(first.row[0].text)}")]
    if column.is_cut and wanted.is_list:
        found_all[-1] = found_all[-1]._replace(doubt="the column may go on after a break")
    return [each._replace(in_column=len(found_all) > 1) for each in found_all]


def _is_under_a_space(layout: Layout, label: Item) -> bool:
    top = label.box.top - (3.5 if layout.page.number else 2.5) * label.height
    is_empty = not any(top < each.box.bottom < label.box.top + 1 for each in layout.between(top, label.box.top))
    return is_empty and label.rest is None and label.cell is None


def _captioned(layout: Layout, label: Item, under: Item, wanted: Wanted) -> Item | None:
    """What stands over a label that may be its caption, because it is nearer than what is under it or fits better."""
    over = layout.above(label, 0.6)
    if over is None or over.is_label or label.rest is not None or over.style != under.style:
        return None
    is_nearer = under.box.top - label.box.bottom > label.box.top - over.box.bottom + 0.3 * label.height
    fit = [wanted.fits(each.text) or is_an_outcome(each.text) for each in (over, under)]
    return over if is_nearer or (fit == [True, False] and not under.is_box and under.is_value) else None


def _entries(layout: Layout, label: Item, column: Column, start: int) -> list[Found]:
    found = []
    for lines, row in column.entries[start:]:
        if any(each.is_box for each in lines):
            found.append(choice_from(layout, label, lines, ANYTHING, one_line=True) or Found.at(layout, lines))
        else:
            found.append(Found.at(layout, lines) if lines else Found.at(layout, row, ""))
    return found


def _is_own(layout: Layout, label: Item, value: Item, wanted: Wanted) -> bool:
    """Whether the line under a lone label is its value, and not whatever comes after a blank."""
    before = next(iter(layout.before(value)), None)
    is_offset = abs(value.box.left - label.box.left) > label.height
    if before and before.is_label and (before.rest == "" or (before.rest is None and is_offset)):
        return False
    if value.entered or wanted.fits(value.text):
        return True
    if layout.page.number is None and value.box.top - label.box.bottom > label.height:
        return False  # An empty line is where the value would be.
    above = layout.above(label, 0.8)
    if above and _ONLY_RULED.fullmatch(above.text) and label.rest is None:
        return False  # It is the caption of the line above it.
    if label.cell is not None and not label.whole and above is None:
        return True
    others = [each for each in layout.labelled[:200] if each is not label and not each.text.startswith("Email ")]
    if any(each.is_label and each.rest for each in _labels_in_line_with(layout, label)):
        return False
    if any(
        (first := next(iter(layout.after(each)), None)) and first.is_value
        for each in _labels_in_line_with(layout, label)
        if each.is_label
    ):
        return False
    stacked = [(each, below) for each in others if not each.rest and (below := layout.below(each)) and below.is_value]
    if stacked:
        is_indented = [under.box.left > over.box.left + over.height for over, under in ((label, value), *stacked)]
        return any(each.style == value.style for _, each in stacked) and (is_indented[0] or not all(is_indented[1:]))
    return value.style != label.style and not any(each.rest for each in others)


def _stacked(layout: Layout, label: Item, lines: list[Item], wanted: Wanted) -> Found:
    """The lines under a lone label, as far as they look alike and keep close."""
    kept = [lines[0]]
    # Where the value is in the label's own paragraph, it ends with that paragraph.
    in_paragraph = layout.page.number is None and lines[0].box.top == label.box.bottom
    reach = 0 if in_paragraph else 0.7
    for line in lines[1:]:
        if lines[0].entered or line.style != lines[0].style or line.box.top - kept[-1].box.bottom > reach * line.height:
            break
        kept.append(line)
    if len(kept) > 1 and wanted.fits(kept[0].text) and wanted.fits(kept[1].text):
        return Found.at(layout, kept, doubt=f"it could be {quote(kept[0].text)} or {quote(kept[1].text)}")
    is_bounded = in_paragraph or label.cell is not None or (label.style != lines[0].style and bool(layout.page.number))
    if len(kept) == 1 or (is_bounded and not wanted.fits(kept[0].text)) or kept[1].text[:1].islower():
        return _with_neighbour(
            Found.at(layout, kept), kept[0], layout.after(kept[0]) if not layout.after(label) else [], wanted
        )
    return Found.at(layout, kept[:1], more=" ".join(each.text for each in kept[1:]))
