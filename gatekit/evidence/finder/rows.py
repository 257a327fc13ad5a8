"""Which cell of a label's row is its value, where a table has several columns of values or several rows for a label."""

from __future__ import annotations

import itertools
import math
import re

from gatekit.evidence.finder.choices import is_ticked
from gatekit.evidence.finder.found import Found, Wanted, is_an_outcome
from gatekit.evidence.finder.layout import Item, Layout, overlap
from gatekit.evidence.finder.repeats import says_again
from gatekit.evidence.pages import CROSS
from gatekit.model.problems import listed, quote
from gatekit.model.text import text_key

_MOST_OPTIONS = 30
_LONG_TABLE = 50
_LIMIT = re.compile(
    r"\b(?:limits?|required|requirements?|permitted|permissible|allowed|allowable|max(?:imum)?|min(?:imum)?|target"
    r"|expected|spec|specified|specification|criteri(?:a|on)|threshold|tolerance|nominal|acceptable|guideline)\b"
)
_MEASURED = re.compile(r"(?:measured|actual|observed|recorded|achieved|reading|measurement|value|result)s?(?: \w+)?")
_RESULT = re.compile(
    r"(?:(?:test|lab|laboratory|analytical|sample|level|amount|concentration|value) )?"
    r"(?:result|reading|measurement|measured|actual|observed|recorded|achieved|detected|found)s?"
    r"(?: (?:value|result|reading|level|concentration))?|as[ -](?:tested|measured|found|built|installed)"
)
_BESIDE_THE_VALUE = re.compile(r"units?|uom|remarks?|comments?|notes?|guidance|(?:test )?method|clause")
_VERDICT = re.compile(r"pass ?/ ?fail|status|verdict|outcome|result|complies|compliant|ok")
_IN_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]$")
_UNIT_AFTER = re.compile(r", \S{1,6}$|(?<=\w) \w{1,3}/\w{1,5}$")
_BOUNDS = ("<", ">", "≤", "≥", "<=", ">=")


def _words(heading: Item) -> str:
    return text_key(_UNIT_AFTER.sub("", _IN_BRACKETS.sub("", heading.text[:100]))).strip(" .:*?")


def is_a_limit(heading: Item) -> bool:
    is_short = len(heading.text) < 60 and len(_words(heading).split()) <= 4 and not heading.rest
    is_remark = _BESIDE_THE_VALUE.fullmatch(_words(heading)) or _words(heading).startswith("not ")
    return is_short and not is_remark and bool(_LIMIT.search(text_key(heading.text)))


def _is_known(heading: Item) -> bool:
    return is_a_limit(heading) or any(form.fullmatch(_words(heading)) for form in (_MEASURED, _RESULT))


def _unit_in(heading: Item, wanted: Wanted) -> str:
    """As in `Result (mg/l)` or `Result, mg/l`."""
    unit = found[1] if (found := _IN_BRACKETS.search(heading.text)) else heading.text.rpartition(" ")[2]
    return unit if wanted.is_unit(unit) else ""


def _is_the_result(heading: Item, wanted: Wanted) -> bool:
    """Anything in brackets but a unit, such as `(last year)`, could make it another thing."""
    words = heading.text[:100].replace(_unit_in(heading, wanted) or "%", "").replace("()", "").replace("[]", "")
    return bool(_RESULT.fullmatch(text_key(words).strip(" .,:*/")))


def has_a_result_column(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> bool:
    headings = _headings(layout, label, _own_cells(after))
    return len(headings) > 1 and any(_is_the_result(each, wanted) for each in headings)


def _own_cells(after: list[Item]) -> list[Item]:
    return list(itertools.takewhile(lambda each: each is after[0] or not each.label, after))


def _column_of_a_number(values: list[Item], under: dict[Item, Item], wanted: Wanted) -> list[Item]:
    """The headings that it may be under. No list has every word for a limit, so the result's must say what it is."""
    figures = {heading for heading, cell in under.items() if any(map(str.isdigit, cell.text))}
    # A number is not its own verdict.
    columns = [each for each in values if each in figures or not _VERDICT.fullmatch(_words(each))]
    if len(columns) == 1 and re.fullmatch(r"values?|(?:measured|actual) \w{3,}", _words(columns[0])):
        return columns
    results = [each for each in columns if _is_the_result(each, wanted)]
    again = (
        each
        for each in columns
        if each not in results and (says_again(each.text) or re.search(r"\bresult|^as ", _words(each)))
    )
    return [*results, *again] if results else []


def in_its_column(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> Found | list[Item]:
    """The value's cell and those that may bear on it, or why no cell is the value."""
    cells = _own_cells(after)
    has_boxes = any(each.is_box for each in cells)
    headings = _headings(layout, label, cells)
    if not headings and (limit := _limit_further_up(layout, label, cells, wanted)):
        return Found.at(layout, cells[:1], doubt=f"it may be in the column of {quote(limit.text)}, further up")
    if not headings:
        return after if has_boxes else _without_headings(layout, label, after, wanted)
    if has_boxes and not any(map(is_a_limit, headings)):
        return after
    names = listed(quote(each.text) for each in headings[:5])
    unclear = Found.at(layout, cells, doubt=f"it is not clear which is its value, under {names}")
    values = [each for each in headings if not is_a_limit(each) and not _BESIDE_THE_VALUE.fullmatch(_words(each))]
    if len(values) == 1 == len(headings):
        return after
    if not values:
        is_limit = any(map(is_a_limit, headings))
        return unclear._replace(doubt=f"its row gives no value, only {names}") if is_limit else after
    if has_boxes or (under := _placed(layout, cells, headings)) is None:
        return unclear
    if wanted.is_number and (len(values) > 1 or any(map(is_a_limit, headings))):
        values = _column_of_a_number(values, under, wanted)
    if len(values) != 1 or any(each.text in _BOUNDS for each in cells):
        return unclear
    if (value := under.get(values[0])) is None:
        return Found.at(layout, [label], "")
    if (unit := _unit_in(values[0], wanted)) and value.text[-1:].isdigit():
        return Found.at(layout, [value], f"{value.text} {unit}")
    others = [under[each] for each in headings if each in under and _BESIDE_THE_VALUE.fullmatch(_words(each))]
    return [value, *sorted(others, key=lambda each: not wanted.is_unit(each.text))]


def _limit_further_up(layout: Layout, label: Item, cells: list[Item], wanted: Wanted) -> Item | None:
    """The heading over the first value, if it is no result's and the row is set like those of the last such table."""
    value = next((each for each in cells if each.text), None)
    if value is None or any(each.is_label for each in layout.after(label)):
        return None
    page: Layout | None = layout
    while page:
        for headings, first in reversed(_limit_tables(page)):
            if page is not layout or first.box.top < label.box.top:
                is_alike = (first.whole, first.rest is None) == (label.whole, label.rest is None)
                if not is_alike or abs(first.box.left - label.box.left) > 2 * label.height:
                    return None
                lines_up = all if label.whole else any
                in_line = (h for h in headings if lines_up(abs(h.box[n] - value.box[n]) < 11 for n in (0, 2)))
                centred = (
                    h
                    for h in headings
                    if not label.whole and h.box.holds(h.box._replace(left=value.box.left, right=value.box.right))
                )
                has_result = wanted.is_number and any(_is_the_result(each, wanted) for each in headings[1:])
                over = itertools.chain(in_line, centred)
                return next((h for h in over if is_a_limit(h) or (has_result and not _is_the_result(h, wanted))), None)
        page = page.earlier
    return None


def _limit_tables(layout: Layout) -> list[tuple[list[Item], Item]]:
    if layout.limit_tables is None:
        layout.limit_tables = []
        for item in (each for each in layout.items if _may_head_values(each.text[:60].lower()) and _is_known(each)):
            row = layout.row(item)
            if (len(row) > 2 or sum(map(_is_known, row)) > 1) and _may_be_headings(row):
                under = next((each for each in layout.downwards(item.box.bottom - 2) if each.text), row[0])
                layout.limit_tables.append((row, layout.row(under)[0]))
    return layout.limit_tables


def _may_head_values(text: str) -> bool:
    return bool(_LIMIT.search(text) or _RESULT.match(text))


def _placed(layout: Layout, cells: list[Item], headings: list[Item]) -> dict[Item, Item] | None:
    """The cell under each heading, or None if the row does not keep to the columns."""
    if not all(each.whole for each in cells):
        if len(cells) == len(headings):
            return dict(zip(headings, cells, strict=True))
        if layout.page.number is None and any(
            all(abs(cell.box.left - each.box.left) > 1 for each in headings) for cell in cells
        ):
            return None
    under: dict[Item, Item] = {}
    for cell in cells:
        over = [each for each in headings if overlap(each.box, cell.box) > 1]
        if len(over) == 1 and over[0] not in under:
            under[over[0]] = cell
        elif cell.text:
            return None
    return under


def _headings(layout: Layout, label: Item, cells: list[Item]) -> list[Item]:
    """Those over the cells after a label. None are found in a form, whose top row is pairs like the rest."""
    row = _top_row(layout, label)
    if label in row or not _may_be_headings(row):
        return []
    if label.whole:
        # A sheet has no cell where nothing is written, so the headings may reach further than the row does.
        end = next((each.box.left for each in layout.after(label) if each.label), math.inf)
        headings = [each for each in row if each.text and label.box.right + 1 < each.box.right < end + 1]
    else:
        has_corner = row[0].box.left < label.box.right and not _is_known(row[0])
        headings = [each for each in row[has_corner:] if each.text and each.box.right > label.box.left]
    is_apart = label.box.top - row[0].box.bottom > label.height
    if is_apart and len(headings) > 1 and len(cells) == 1 and not label.whole and label.rest is not None:
        return []  # It is a pair that follows the table.
    if any(map(_is_known, headings)):
        return headings
    written = [each for each in row if each.text]
    is_even = len({each.style for each in written}) == 1
    stand_out = is_even and written[0].style != cells[0].style
    # In a row of pairs, the first, third and fifth items are labels.
    if len(headings) < 2 or row[0].label or (not stand_out and any(each.label for each in row[::2])):
        return []
    is_no_pair = len(cells) < 2 or not cells[1].text or cells[1].is_value or overlap(cells[1].box, headings[1].box) < 1
    stand_out |= is_even and is_no_pair and not any(each.is_label for each in row[::2])
    if label.whole:
        has_no_corner = written[0].box.left > label.box.right - 1
        return headings if stand_out or has_no_corner or len(written) % 2 else []
    is_in_line = all(any(abs(each.box.left - cell.box.left) < 3 for each in headings) for cell in cells)
    return headings if is_in_line and (stand_out or len(headings) == 2) else []


def _may_be_headings(row: list[Item]) -> bool:
    written = [each for each in row if each.text]
    if len(row) < 2 or not written or any(each.rest or each.is_box or each.entered for each in row):
        return False
    if len(written) == 2 and (row[0].label or row[0].rest is not None):
        return False  # It is a pair, such as `Retest: Required`.
    known = sum(map(_is_known, written))
    if known > 1 or (len(written) > 2 and all(each.bold for each in written) and not written[0].is_label):
        return True
    # `Approved` is an answer, but may head a column in a row that cannot be pairs.
    values = [each for each in written if each.is_value and not _is_known(each)]
    is_no_form = bool(known) and len(row) % 2 == 1 and not any(each.label for each in row[:2])
    return not values or (is_no_form and all(is_an_outcome(each.text) for each in values))


def _top_row(layout: Layout, label: Item) -> list[Item]:
    """The nearest row over the label that is plainly one of headings, or else the first of its table."""
    passed, item, breaks = list[Item](), label, 0
    top = row = layout.row(label)
    while item not in layout.top_rows and breaks < 3:
        passed.append(item)
        if (above := next((found for each in row[:4] if (found := layout.above(each, 2.4))), None)) is None:
            above, breaks = _over_an_empty_row(layout, item), breaks + 1
        if above is None or above.box.top >= item.box.top or above.whole != label.whole:
            break
        is_after_a_gap = (
            breaks or not any(e.text for e in layout.row(above)) or item.box.top - above.box.bottom > item.height
        )
        if is_after_a_gap and label not in top and len(top) > 2 and _may_be_headings(top):
            break  # The table has headings of its own.
        if breaks and label.whole and all(abs(above.box.right - each.box.right) > 1 for each in row):
            break  # It is another table, with other columns.
        item, row = above, layout.row(above)
        if sum(bool(each.text) for each in row) < 2:
            breaks += not label.whole  # A band across a ruled table does not end it.
            continue
        known = sum(map(_is_known, row)) if _may_be_headings(row) else 0
        # After a break, only such as `Limit | Measured` are taken to head the same table.
        top = row if known > 1 or not breaks else top
        if known > 1 or (known and len(row) + (row[0].box.left > label.box.right) > 2):
            break
    else:
        top = top if breaks else layout.top_rows[item]
    if not breaks or len(passed) > _LONG_TABLE:
        layout.top_rows.update(dict.fromkeys(passed[1:], top))
    return top


def _over_an_empty_row(layout: Layout, item: Item) -> Item | None:
    near = layout.between(item.box.top - 3 * item.height, item.box.top)
    return max((e for e in near if e.box.bottom <= item.box.top), key=lambda each: each.box.bottom, default=None)


def _without_headings(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> Found | list[Item]:
    """A second cell is another value, unless it is a unit or could be the label of a third."""
    cells = list(itertools.takewhile(lambda each: not each.is_label, after))
    if not label.whole or not 0 < len(cells) < 3 or wanted.signs or not all(each.whole for each in cells):
        return after
    value, other = cells[0], cells[1].text if len(cells) > 1 else ""
    if not value.text or any(wanted.is_unit(each.text) for each in cells) or other == value.text:
        return after
    if other and len(after) == 2:
        return Found.at(layout, [value], doubt=f"it could be {quote(value.text)} or {quote(other)}")
    for near in (layout.above(value), layout.below(value)) if not other and after == cells else ():
        pair = [near, *layout.after(near)] if near else []
        if len(pair) == 2 and all(each.text[:1].isdigit() for each in (value, *pair)):
            return Found.at(layout, [value], doubt="its table has two columns of values, and no headings")
    return after


def stacked_in_rows(layout: Layout, label: Item, after: list[Item], wanted: Wanted) -> Found | None:
    """Where rows with no label of their own go on from the label's: the ticked option, or why there is no one value."""
    own = list(itertools.takewhile(lambda each: not each.is_label, after))
    if not label.whole or not own:
        return None
    under, over = _unlabelled(layout, label, own, 1), _unlabelled(layout, label, own, -1)
    rows = [[each for each in row if each.text] for row in (own, *under)]
    captions = [[each for each in row if not each.is_box] for row in rows]
    first = captions[0][0].text if captions[0] else ""
    for row in over:
        words = [each.text for each in row if each.text and not each.is_box]
        if len(words) == 1 and wanted.are_alternatives(first, words[0]):
            return Found.at(layout, own, doubt=f"it could be {quote(first)} or {quote(words[0])}")
    if not under:
        return None
    boxes = [[each for each in row if each.is_box] for row in rows]
    if any(boxes) and any(captions):
        everything = list(itertools.chain(*rows))
        if any(len(words) != 1 or len(marks) > 1 for words, marks in zip(captions, boxes, strict=True)):
            return Found.at(layout, everything, doubt="it is not clear which box goes with which words")
        chosen = [[*words, *marks] for words, marks in zip(captions, boxes, strict=True) if any(map(is_ticked, marks))]
        if len(chosen) != 1:
            return Found.at(layout, everything, doubt=f"{'several options are' if chosen else 'no option is'} chosen")
        doubt = "a cross can choose it or refuse it" if chosen[0][1].text == CROSS else ""
        return Found.at(layout, chosen[0], chosen[0][0].text, doubt=doubt)
    for other in (words[0].text for words in captions[1:] if words and first):
        are_both = wanted.fits(first) and wanted.fits(other) and first != other
        if wanted.is_list or are_both or wanted.contradicts(first, other):
            return Found.at(layout, own, first, doubt=f"it could be {quote(first)} or {quote(other)}")
    return None


def _unlabelled(layout: Layout, label: Item, own: list[Item], direction: int) -> list[list[Item]]:
    """The next rows that are blank in the label's column, as far as the label's own cells reach."""
    rows: list[list[Item]] = []
    step, row = layout.below if direction > 0 else layout.above, own
    while len(rows) < _MOST_OPTIONS and (item := next(filter(None, map(step, row[:4])), None)):
        level = layout.row(item)
        if item in own or any(each.text and each.box.left < label.box.right - 1 for each in layout.level_with(item)):
            break
        row = [each for each in level if each.box.left > label.box.right - 1]
        row = list(itertools.takewhile(lambda each: not each.is_label, row))
        if not any(each.text and overlap(each.box, cell.box) > 1 for each in row for cell in own):
            break
        rows.append(row)
    return rows
