"""What becomes of a stored reading when the workflow's kinds of document change.

Only what the change is about is read again. Every other fact stays, even if a later release would read it differently.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gatekit.evidence.files import documents_in
from gatekit.evidence.finder.find import find
from gatekit.evidence.readers.flow import from_text
from gatekit.model.problems import Fault, LoadError
from gatekit.model.tables import Record
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Workflow

Json = dict[str, Any]


def reread(old: Workflow, new: Workflow, row: Record, original: Callable[[], bytes | None]) -> Json | None:
    """The row's reading under the new workflow, or None if it stays. `original` gives None for one filed as text."""
    stored = row.get("reading")
    if stored is None or (row.get("unread") and "proposed" not in stored):
        return None
    was = stored.get("proposed", stored)
    before, after = old.documents.get(was["kind"]), new.documents.get(was["kind"])
    keeps_kind = _keeps_kind(old, new, before, after)
    kept = [name for name in after.fields if _asked(before, name) == _asked(after, name)] if before and after else []
    if keeps_kind and (not (before and after) or kept == list(after.fields) == list(before.fields)):
        return None
    data = original()
    pages = from_text(row["text"]).pages if data is None else _pages(row, data)
    found = find(new, pages, stored["year"], after if keeps_kind else None)
    if found["kind"] == was["kind"]:
        for part in ("facts", "places", "missing"):
            fresh = {name: value for name, value in found[part].items() if name not in kept}
            found[part] = fresh | {name: was[part][name] for name in kept if name in was[part]}
    if "proposed" in stored:
        rest = {key: value for key, value in stored.items() if key != "proposed"}
        return rest | ({"proposed": found} if found["kind"] else {})
    return {**stored, **found}


def _keeps_kind(old: Workflow, new: Workflow, before: DocumentKind | None, after: DocumentKind | None) -> bool:
    """A new title may be the first in any document, and one that is gone may have been this document's."""
    were = {(kind.name, title) for kind in old.documents.values() for title in kind.titles}
    has_new = any((kind.name, title) not in were for kind in new.documents.values() for title in kind.titles)
    return not has_new and (before is None or (after is not None and set(before.titles) <= set(after.titles)))


def _asked(kind: DocumentKind, name: str) -> object:
    """All that the finder is told about a field."""
    return name in kind.fields and (kind.labels[name], _meaning(kind.fields[name]))


def _meaning(declared: Type) -> object:
    calendar = (declared.calendar.order, declared.calendar.zone) if declared.is_date else None
    return (
        declared.name,
        declared.unit,
        declared.one_of,
        declared.signs,
        calendar,
        declared.of and _meaning(declared.of),
    )


def _pages(row: Record, data: bytes) -> Any:
    try:
        document = documents_in(row["filename"], data, ocr=bool(row.get("unread")))[0]
    except LoadError as error:
        raise Fault(f"a document cannot be read again: {error.problems[0].cause}", "Keep its kind as it is.") from None
    if document.unread and not row.get("unread"):
        raise Fault(
            f"a document cannot be read again: {document.unread.cause}", "Try again, or keep its kind as it is."
        )
    return document.pages
