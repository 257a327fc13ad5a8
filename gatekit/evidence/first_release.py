"""How the first release took facts from a document's text.

Its documents have no stored reading, and must be judged as they were. So nothing here may be improved.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gatekit.model.numbers import is_abbreviated_money
from gatekit.model.problems import Fault, listed, quote
from gatekit.model.text import plain, text_key
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Workflow

_GAP = re.compile(r"\s{2,}|\t")
# Starts with a letter, and its colon is not that of a time or a web address.
_ANY_PAIR = re.compile(r"[^\W\d_][^:]*(?:(?<!\d):(?!//)|:(?![\d/]))")
_ONE_WORD_LABEL = re.compile(r"[^\W\d_]+:(?: |$)")
# A ruled line is still blank when another pair follows it, or a caption such as "(signature)".
_PLACEHOLDER = re.compile(r"[\W_]*(?:n/a|tbc)?[\W_]*|(?:_{3}|\.{4})(?:.*:.*|[_. ]*\(.*\)[_. ]*)")
_SIGNING = re.compile(r"(?<![a-z])(?:counter)?sign(?:ed|ature|atory)", re.IGNORECASE)
# What people, and templates, leave where a signature should be. Matched against its words alone.
_NO_SIGNATURE = re.compile(
    r"(?:x|no|none|nil|tb[acd]|pending|awaited|outstanding|missing|to follow|to be (?:signed|confirmed)"
    r"|unsigned(?: copy| draft)?|not (?:yet )?signed(?: yet)?|(?:please )?sign here"
    r"|(?:(?:no|awaiting|pending|insert|your|print|authori[sz]ed) )?(?:signature|name)"
    r"(?: (?:here|required|pending|awaited|missing|to follow))?)"
)


class _Mention(NamedTuple):
    line: int
    written: str
    blank: bool


def find(workflow: Workflow, text: str) -> dict[str, Any]:
    """In the form that the finder gives."""
    lines = [_cells(line) for line in plain(text).splitlines()]
    titles, labels = _titles_and_labels(workflow)
    kind = next((titles[key] for cells in lines for cell in cells if (key := text_key(cell)) in titles), None)
    found: dict[str, Any] = {"kind": kind and kind.name, "facts": {}, "places": {}, "missing": {}}
    if kind is None:
        return found
    pairs = [(number, *pair) for number, cells in enumerate(lines, 1) for pair in _pairs(cells, labels)]
    for name, declared in kind.fields.items():
        keys, signs = set(map(text_key, kind.labels[name])), declared.signs or name in _signatures(workflow)[kind.name]
        mentions = [_Mention(n, value, _is_blank(value, signature=signs)) for n, label, value in pairs if label in keys]
        # It read no columns, so it cannot give the whole of a list.
        found["facts"][name] = None if declared.of else _fact(declared, mentions)
        if mentions:
            found["places"][name] = [{"line": each.line, "quote": each.written} for each in mentions]
        if found["facts"][name] is None:
            found["missing"][name] = _why_missing(declared, kind.labels[name], mentions)
    return found


def _why_missing(declared: Type, labels: tuple[str, ...], mentions: list[_Mention]) -> str:
    if not mentions or declared.of:
        return f"no label {listed(map(repr, labels), 'or')} with a value"
    for mention in mentions:
        if mention.blank:
            return f"line {mention.line}: left blank" + (f" ({quote(mention.written)})" if mention.written else "")
        try:
            _read(declared, mention.written)
        except Fault as fault:
            return f"line {mention.line}: {fault.cause}"
    return f"given differently: {listed(f'{quote(each.written)} on line {each.line}' for each in mentions[:5])}"


@functools.lru_cache(maxsize=64)
def _titles_and_labels(workflow: Workflow) -> tuple[dict[str, DocumentKind], frozenset[str]]:
    kinds = workflow.documents.values()
    labels = (label for kind in kinds for names in kind.labels.values() for label in names)
    return {text_key(title): kind for kind in kinds for title in kind.titles}, frozenset(map(text_key, labels))


@functools.lru_cache(maxsize=64)
def _signatures(workflow: Workflow) -> dict[str, set[str]]:
    """By kind of document, the fields about signing in which any text would pass `present`."""
    found: dict[str, set[str]] = {name: set() for name in workflow.documents}
    for evidence in filter(None, (condition.evidence for condition in workflow.conditions.values())):
        kind, checks = evidence.document, " ".join(ast.unparse(check.that.tree) for check in evidence.checks)
        found[kind.name] |= {
            name
            for name, declared in kind.fields.items()
            if declared.name == "text"
            and checks.count(f"present(doc.{name})") == len(re.findall(rf"\bdoc\.{name}\b", checks)) > 0
            and f"not present(doc.{name})" not in checks
            and _SIGNING.search(" ".join([name, *kind.labels[name]]))
        }
    return found


def _cells(line: str) -> list[str]:
    """Splits a line into cells. Padding between cells is not a cell, but the blank between two bars is."""
    return [cell for column in line.split("|") for cell in _GAP.split(column.strip())]


def _pairs(cells: list[str], labels: frozenset[str]) -> Iterator[tuple[str, str]]:
    def is_value(cell: str) -> bool:
        return text_key(cell.partition(":")[0]) not in labels and not _ANY_PAIR.match(cell)

    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        head, colon, rest = cell.partition(":")
        if (label := text_key(head)) not in labels:
            continue
        if rest := rest.strip():
            # In "Signed by: Date: 9 June" the signature was left blank.
            blank = _ONE_WORD_LABEL.match(rest) or (":" in rest and text_key(rest.partition(":")[0]) in labels)
            yield label, "" if blank else rest
        elif following is not None and is_value(following):
            yield label, following.removeprefix(":").strip()
        elif colon:
            yield label, ""


def _fact(declared: Type, mentions: list[_Mention]) -> Any:
    values = [_value(declared, mention) for mention in mentions]
    return values[0] if len({declared.key(value) for value in values}) == 1 else None


def _value(declared: Type, mention: _Mention) -> Any:
    if not mention.blank:
        with contextlib.suppress(Fault):
            return _read(declared, mention.written)
    return None


def _read(declared: Type, written: str) -> Any:
    if declared.unit and is_abbreviated_money(written):
        raise Fault(f"{quote(written)} is not a quantity", "")
    return declared.read_fact(written)


def _is_blank(text: str, *, signature: bool) -> bool:
    key = text_key(text)[:200]
    if not any(map(str.isalnum, text)) or _PLACEHOLDER.fullmatch(key):
        return True
    return signature and bool(_NO_SIGNATURE.fullmatch(" ".join(re.findall(r"[^\W_]+", key))))
