"""Finds workflow and scenario files, and loads them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.scenario_schema import CallListSpec, PersonaSpec, ScenarioSpec, StepSpec
from gatekit.loading.schema import validate
from gatekit.loading.settings_schema import Settings
from gatekit.loading.source import Source
from gatekit.loading.workflow_schema import WorkflowSpec
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow

StrPath = str | os.PathLike[str]

_SUFFIXES = (".yaml", ".yml")
_ONLY_IN_SCENARIOS = ScenarioSpec.model_fields.keys() - WorkflowSpec.model_fields.keys()
_ONLY_IN_WORKFLOWS = WorkflowSpec.model_fields.keys() - ScenarioSpec.model_fields.keys()
_ONLY_IN_SETTINGS = Settings.model_fields.keys() - WorkflowSpec.model_fields.keys()


def load_workflow(path: StrPath) -> Workflow:
    """Read and check a workflow file. Raises `LoadError`, which lists every problem."""
    source = Source.read(Path(path))
    if kind_of(source) == "scenario":
        raise LoadError.of(path, "this is a scenario, and a workflow is needed", "Give the file that it names.")
    if kind_of(source) == "settings":
        raise LoadError.of(path, "this is a settings file, and a workflow is needed", "Give it with --settings.")
    if kind_of(source) == "persona":
        raise LoadError.of(path, "this is a persona, and a workflow is needed", "Name it in a scenario's persona_file.")
    return compile_workflow(source)


def kind_of(source: Source) -> str | None:
    """`workflow`, `scenario`, `persona`, `settings`, or None for somebody else's YAML. The file may be broken."""
    data = source.data
    if not isinstance(data, Map):
        return None
    if "gatekit" in data and "workflow" not in data and data.keys() & _ONLY_IN_SETTINGS:
        return "settings"
    if _is_a_persona(data):
        return "persona"
    names_a_file = str(data.get("workflow")).lower().endswith((*_SUFFIXES, ".json"))
    as_scenario = len(data.keys() & _ONLY_IN_SCENARIOS) + 2 * names_a_file
    as_workflow = len(data.keys() & _ONLY_IN_WORKFLOWS)
    if "gatekit" not in data and "workflow" not in data and max(as_scenario, as_workflow) < 3:
        return None
    return "scenario" if as_scenario > as_workflow else "workflow"


def _is_a_persona(data: Map) -> bool:
    """It has some of a scenario's keys about the user, and no other key of a scenario or a workflow."""
    own = PersonaSpec.model_fields.keys()
    others = (ScenarioSpec.model_fields.keys() | WorkflowSpec.model_fields.keys()) - own
    return "gatekit" in data and bool(data.keys() & {"persona", "user"}) and not data.keys() & others


def find_files(paths: Iterable[StrPath]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether it was named outright or found in a folder."""
    seen = set()
    for path in map(Path, paths):
        is_folder = os.path.isdir(path)
        for file in _yaml_below(path) if is_folder else [path]:
            if (absolute := os.path.abspath(file)) not in seen:
                seen.add(absolute)
                yield file, not is_folder


def _yaml_below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def read_call_list(path: StrPath) -> tuple[Source, list[StepSpec]]:
    source = Source.read(Path(path))
    if not isinstance(source.data, Seq):
        advice = "Write one step on each line: - {tool: get_case, args: {case_id: CONN-1}}"
        raise LoadError.of(path, "a calls file is a list of steps", advice, line=1)
    return source, validate(source, CallListSpec).root
