"""The JSON Schemas, made from the same models that read and write the formats."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter

from gatekit.engine.events import Event
from gatekit.spec.scenario_schema import ScenarioSpec
from gatekit.spec.schema import FORMAT_VERSION
from gatekit.spec.workflow_schema import WorkflowSpec

_MODELS: dict[str, Any] = {"workflow": WorkflowSpec, "scenario": ScenarioSpec, "trace": list[Event]}


def json_schema(name: str) -> dict[str, Any]:
    schema = TypeAdapter(_MODELS[name]).json_schema()
    if "properties" in schema:
        schema["properties"]["gatekit"]["const"] = FORMAT_VERSION
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"gatekit {name}"}
