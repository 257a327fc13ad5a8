"""Compiles declared fields, tables and kinds of document."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import DocumentSpec, FactSpec, FieldSpec, TableSpec
from gatekit.model.dates import Calendar
from gatekit.model.expressions.compiler import RESERVED_NAMES
from gatekit.model.tables import BUILT_IN_TABLES, Table
from gatekit.model.text import text_key
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind


def compile_fields(
    place: Place, specs: Mapping[str, FieldSpec], calendar: Calendar, reserved: Collection[str] = ()
) -> dict[str, Type]:
    return {
        name: _type(place / name, spec, calendar)
        for name, spec in specs.items()
        if is_free(place / name, name, reserved, "field")
    }


def is_free(place: Place, name: str, reserved: Collection[str], what: str) -> bool:
    if name in reserved:
        place.report(f"the {what} name {name!r} is taken by gatekit itself", "Choose another.")
    return name not in reserved


def _type(place: Place, spec: FieldSpec, calendar: Calendar) -> Type:
    if spec.type == "signature":
        if not isinstance(spec, FactSpec):
            place.report("only a document has a signature", "Use 'type: text'.")
        return replace(_type(place, spec.model_copy(update={"type": "text"}), calendar), signs=True)
    if spec.type == "list":
        if spec.of is None:
            place.report("a list needs the type of its items", "Write {type: list, of: text}.")
        item: dict[str, Any] = {
            "type": spec.of or "text",
            "of": None,
            "optional": False,
            "examples": [],
            "description": "",
        }
        of = _type(place, spec.model_copy(update=item), calendar)
        declared = Type("list", spec.optional, description=spec.description, calendar=calendar, of=of)
        return replace(declared, examples=_read_all(place / "examples", spec.examples, declared))
    if spec.of:
        (place / "of").report(f"a value of type {spec.type} has no items", "Use 'type: list'.")
    if spec.type == "quantity" and spec.unit is None:
        place.report("a quantity needs a unit", "Write {type: quantity, unit: kW}.")
        return Type("number", spec.optional)
    declared = Type(spec.type, spec.optional, description=spec.description, calendar=calendar)
    if spec.type == "quantity":
        declared = replace(declared, unit=spec.unit or "")
    elif spec.unit:
        (place / "unit").report(f"a value of type {spec.type} has no unit", "Use 'type: quantity'.")
    if spec.type == "text":
        declared = replace(declared, one_of=_read_all(place / "one_of", spec.one_of, declared))
    elif spec.one_of:
        (place / "one_of").report("one_of limits only text", "Use 'type: text', or a check with 'in'.")
    return replace(declared, examples=_read_all(place / "examples", spec.examples, declared))


def _read_all(place: Place, written: list[Any], declared: Type) -> tuple[Any, ...]:
    values = []
    for n, value in enumerate(written):
        with (place / n).catching():
            values.append(declared.read(value))
    return tuple(values)


def compile_tables(place: Place, specs: Mapping[str, TableSpec], calendar: Calendar) -> dict[str, Table]:
    tables = {}
    for name, spec in specs.items():
        if is_free(place / name, name, (*BUILT_IN_TABLES, *RESERVED_NAMES), "table"):
            fields = compile_fields(place / name / "fields", spec.fields, calendar, reserved=["id"])
            tables[name] = Table(name, {"id": Type("id"), **fields}, spec.work, spec.description)
    return tables


def compile_documents(
    place: Place, specs: Mapping[str, DocumentSpec], calendar: Calendar, roles: Collection[str]
) -> dict[str, DocumentKind]:
    kinds = {}
    titles: dict[str, str] = {}
    for name, spec in specs.items():
        _claim(place / name / "titles", "title", spec.titles, name, titles)
        labels = {
            field: tuple(label.rstrip(": ") for label in fact.labels) or (field.replace("_", " "),)
            for field, fact in spec.fields.items()
        }
        claimed: dict[str, str] = {}
        for field, names in labels.items():
            _claim(place / name / "fields" / field / "labels", "label", names, field, claimed)
        fields = compile_fields(place / name / "fields", spec.fields, calendar)
        attested_by = frozenset((place / name / "attested_by").all_known("role", spec.attested_by, roles))
        kinds[name] = DocumentKind(name, tuple(spec.titles), fields, labels, attested_by)
    return kinds


def _claim(place: Place, what: str, texts: Collection[str], owner: str, owners: dict[str, str]) -> None:
    for n, text in enumerate(texts):
        first = owners.setdefault(text_key(text), owner)
        if first != owner:
            (place / n).report(f"the {what} {text!r} already belongs to {first!r}", "Keep it in one place.")
