"""The JSON Schemas, made from the same models that read and write the formats."""

from __future__ import annotations

import ast
import inspect
import itertools
import sys
from typing import Any

from pydantic import BaseModel, TypeAdapter

from gatekit.core.events import Event
from gatekit.loading.scenario_schema import PersonaSpec, ScenarioSpec
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.loading.settings_schema import Settings
from gatekit.loading.workflow_schema import WorkflowSpec

_MODELS: dict[str, Any] = {
    "workflow": WorkflowSpec,
    "scenario": ScenarioSpec,
    "trace": list[Event],
    "settings": Settings,
    "persona": PersonaSpec,
}


def json_schema(name: str) -> dict[str, Any]:
    schema = TypeAdapter(_MODELS[name]).json_schema()
    if "properties" in schema:
        schema["properties"]["gatekit"]["const"] = FORMAT_VERSION
        _add_help(schema, _MODELS[name])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"gatekit {name}"}


def _add_help(schema: dict[str, Any], top: type[BaseModel]) -> None:
    """Describes each key with its docstring.

    Pydantic can do this, but it would read the source whenever any command starts.
    """
    module = sys.modules[top.__module__]
    docstrings = {
        (part.name, field.target.id): after.value.value
        for part in ast.parse(inspect.getsource(module)).body
        if isinstance(part, ast.ClassDef)
        for field, after in itertools.pairwise(part.body)
        if isinstance(field, ast.AnnAssign) and isinstance(field.target, ast.Name)
        if isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
    }
    for name, definition in {top.__name__: schema, **schema["$defs"]}.items():
        model = getattr(module, name)
        for (field, info), owner in itertools.product(model.model_fields.items(), model.__mro__):
            if docstring := docstrings.get((owner.__name__, field)):
                definition["properties"][info.alias or field].setdefault("description", docstring)
