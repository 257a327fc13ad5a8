"""Reads a document's kind and facts from its text. The file name never counts."""

from __future__ import annotations

import ast
import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from gatekit.model.problems import Fault
from gatekit.model.text import plain, reference_key, text_key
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


@dataclass(frozen=True)
class Mention:
    """One place where a document gives a field."""

    field: str
    line: int
    written: str
    blank: bool
    """Nothing is written, or only something that stands in for a value."""


@dataclass(frozen=True)
class Reading:
    kind: DocumentKind | None
    facts: Mapping[str, Any]
    """A stored value for each of the kind's fields, or None where it is missing."""
    mentions: tuple[Mention, ...]
    fingerprint: str
    """The same for copies that differ only in case and spacing."""

    @functools.cached_property
    def series(self) -> str | None:
        """A key that is shared by the documents that can supersede one another: their kind, references and unit."""
        if self.kind is None:
            return None
        references = [(name, type_) for name, type_ in self.kind.fields.items() if type_.name in ("reference", "case")]
        units = [reference_key(str(self.facts[name] or "")) for name in sorted(self.kind.unit_facts)]
        return "|".join(
            [self.kind.name, *(str(type_.key(self.facts[name]) or "") for name, type_ in references), *units]
        )


def read(workflow: Workflow, text: str) -> Reading:
    """Reads a document's kind and facts.

    Settling reads a case's documents on every call, so many are remembered, but only a few long ones.
    """
    return (_read_short if len(text) < 10_000 else _read_long)(workflow, text)


def _read(workflow: Workflow, text: str) -> Reading:
    fingerprint = hashlib.sha256(text_key(text).encode()).hexdigest()
    lines = [_cells(line) for line in plain(text).splitlines()]
    titles, labels = _titles_and_labels(workflow)
    kind = next((titles[key] for cells in lines for cell in cells if (key := text_key(cell)) in titles), None)
    if kind is None:
        return Reading(None, MappingProxyType({}), (), fingerprint)
    fields = {text_key(label): field for field, names in kind.labels.items() for label in names}
    signatures = _signatures(workflow)[kind.name]
    mentions = tuple(
        Mention(fields[label], number, value, _is_blank(value, signature=fields[label] in signatures))
        for number, cells in enumerate(lines, 1)
        for label, value in _pairs(cells, labels)
        if label in fields
    )
    facts = {name: _fact(type_, [m for m in mentions if m.field == name]) for name, type_ in kind.fields.items()}
    return Reading(kind, MappingProxyType(facts), mentions, fingerprint)


_read_short, _read_long = (functools.lru_cache(maxsize=size)(_read) for size in (4096, 64))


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


def _fact(declared: Type, mentions: list[Mention]) -> Any:
    values = [_value(declared, mention) for mention in mentions]
    return values[0] if len({declared.key(value) for value in values}) == 1 else None


def _value(declared: Type, mention: Mention) -> Any:
    if not mention.blank:
        with contextlib.suppress(Fault):
            return declared.read_fact(mention.written)
    return None


def _is_blank(text: str, *, signature: bool) -> bool:
    key = text_key(text)[:200]
    if not any(map(str.isalnum, text)) or _PLACEHOLDER.fullmatch(key):
        return True
    return signature and bool(_NO_SIGNATURE.fullmatch(" ".join(re.findall(r"[^\W_]+", key))))
