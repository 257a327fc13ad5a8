"""A suite on disk. It carries its own copy of the workflow, so the folder can be moved."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from gatekit.authoring.generate.documents import slug
from gatekit.loading.yaml_writer import write_yaml
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow

if TYPE_CHECKING or not yaml.__with_libyaml__:
    from yaml import SafeDumper
else:
    from yaml import CSafeDumper as SafeDumper


class _Dumper(SafeDumper):
    """Lays out a scenario."""


def _mapping(dumper: SafeDumper, data: dict[str, Any]) -> yaml.Node:
    """Represents a mapping in YAML. A step or an outcome takes one line, unless it holds a document."""
    is_short = not {"tool", "status", "table", "say"}.isdisjoint(data) and "filename" not in data.get("args", ())
    is_short &= "stood" not in data
    return dumper.represent_mapping("tag:yaml.org,2002:map", data.items(), flow_style=is_short)


_Dumper.add_representer(dict, _mapping)


def scenario_text(data: dict[str, Any]) -> str:
    return write_yaml(data, _Dumper)


def workflow_file(workflow: Workflow) -> str:
    """The name of the suite's copy of the workflow. Its suffix leaves `*.yaml` meaning just the scenarios."""
    suffix = ".json" if workflow.path.suffix.lower() == ".json" else ".yml"
    return f"workflows/{slug(workflow.name) or 'workflow'}{suffix}"


def write_suite(
    folder: Path, workflow: Workflow, scenarios: Mapping[str, str], others: Mapping[str, bytes] | None = None
) -> None:
    """Writes a suite to a folder.

    Raises `LoadError`, before anything is written, rather than change a file that is there.
    """
    files = {
        folder / name: text.encode() for name, text in {workflow_file(workflow): workflow.text, **scenarios}.items()
    }
    files |= {folder / name: data for name, data in (others or {}).items()}
    try:
        if taken := next((path for path, data in files.items() if path.exists() and path.read_bytes() != data), None):
            cause = "this file already exists with other contents, so nothing was written"
            raise LoadError.of(taken, cause, "Choose another folder, or empty this one.")
        for parent in sorted({path.parent for path in files}):
            parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LoadError.of(folder, f"cannot be used as a folder: {error.strerror}", "Choose another.") from None
    for path, data in files.items():
        path.write_bytes(data)
