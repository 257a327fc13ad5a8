"""Finds workflow and scenario files, and loads them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.schema import validate
from gatekit.loading.source import Source
from gatekit.loading.workflow_schema import WorkflowSpec
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow

if TYPE_CHECKING:
    from gatekit.loading.scenario_schema import StepSpec

StrPath = str | os.PathLike[str]

_SUFFIXES = (".yaml", ".yml")
_NOT_WORKFLOWS = {
    "scenario": ("a scenario", "Give the file that it names."),
    "settings": ("a settings file", "Give it with --settings."),
    "persona": ("a persona", "Name it in a scenario's persona_file."),
}


def load_workflow(path: StrPath) -> Workflow:
    """Read and check a workflow file. Raises `LoadError`, which lists every problem."""
    source = Source.read(Path(path))
    if (kind := kind_of(source)) in _NOT_WORKFLOWS:
        what, advice = _NOT_WORKFLOWS[kind]
        raise LoadError.of(path, f"this is {what}, and a workflow is needed", advice)
    return compile_workflow(source)


def kind_of(source: Source) -> str | None:
    """`workflow`, `scenario`, `persona`, `settings`, or None for somebody else's YAML. The file may be broken."""
    data = source.data
    if not isinstance(data, Map):
        return None
    keys, of_workflows = data.keys(), WorkflowSpec.model_fields.keys()
    names_a_file = str(data.get("workflow")).lower().endswith((*_SUFFIXES, ".json"))
    if "workflow" in keys and keys <= of_workflows and not names_a_file:
        return "workflow"  # Known without the other schemas, which are slow to import.

    from gatekit.loading.scenario_schema import PersonaSpec, ScenarioSpec
    from gatekit.loading.settings_schema import Settings

    of_scenarios = ScenarioSpec.model_fields.keys()
    if "gatekit" in keys and "workflow" not in keys and keys & (Settings.model_fields.keys() - of_workflows):
        return "settings"
    not_of_personas = (of_scenarios | of_workflows) - PersonaSpec.model_fields.keys()
    if "gatekit" in keys and keys & {"persona", "user"} and not keys & not_of_personas:
        return "persona"
    as_scenario = len(keys & (of_scenarios - of_workflows)) + 2 * names_a_file
    as_workflow = len(keys & (of_workflows - of_scenarios))
    if "gatekit" not in keys and "workflow" not in keys and max(as_scenario, as_workflow) < 3:
        return None
    return "scenario" if as_scenario > as_workflow else "workflow"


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
    from gatekit.loading.scenario_schema import CallListSpec

    source = Source.read(Path(path))
    if not isinstance(source.data, Seq):
        advice = "Write one step on each line: - {tool: get_case, args: {case_id: CONN-1}}"
        raise LoadError.of(path, "a calls file is a list of steps", advice, line=1)
    return source, validate(source, CallListSpec).root


def path_from(path: Path, folder: Path) -> str:
    """How a file in the folder names the path."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # They are on different drives.
        return path.resolve().as_posix()
