"""Loads files and folders of workflows and scenarios, gathering every problem in all of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.paths import StrPath, find_files, kind_of, load_workflow
from gatekit.loading.source import Source
from gatekit.model.problems import LoadError, Problem
from gatekit.model.workflow import Workflow

if TYPE_CHECKING:
    from gatekit.model.scenario import Scenario


@dataclass
class Loaded:
    workflows: list[Workflow] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)
    settings: list[Path] = field(default_factory=list)
    personas: list[Path] = field(default_factory=list)

    @property
    def every_workflow(self) -> list[Workflow]:
        """With those of the scenarios. One that `knowledge` has given more tools is still the same one."""
        firsts: dict[int, Workflow] = {}
        for workflow in (*self.workflows, *(scenario.workflow for scenario in self.scenarios)):
            firsts.setdefault(id(workflow.spec), workflow)
        return [*firsts.values()]


def load_scenarios(*paths: StrPath | Iterable[StrPath]) -> list[Scenario]:
    """The scenarios in these files and folders. Raises `LoadError`, which lists every problem."""
    flat = [path for given in paths for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    return load_suite(flat)


def load_suite(paths: Sequence[StrPath], *, staged: bool = True) -> list[Scenario]:
    """Loads the scenarios in these paths.

    Without `staged`, no set-up is run, so one that goes wrong is left for the caller to find.
    """
    scenarios = load(paths, workflows=False, staged=staged).scenarios
    if not scenarios:
        advice = "A scenario names a workflow file and has a task. `gatekit init DIR` writes two."
        raise LoadError.of(", ".join(map(str, paths)), "no scenario found", advice)
    return scenarios


def load(paths: Iterable[StrPath], *, workflows: bool = True, staged: bool = True) -> Loaded:
    """Loads the workflows and scenarios in these paths.

    YAML in a folder that is neither a workflow nor a scenario is passed over.
    """
    loaded, cache = Loaded(), _Workflows()
    problems: list[Problem] = []
    first_with_id: dict[str, Scenario] = {}
    for path, named in find_files(paths):
        try:
            source = Source.read(path)
            kind = kind_of(source) or (("workflow" if workflows else "scenario") if named else None)
            if kind == "workflow" and workflows:
                loaded.workflows.append(cache.load(path, source))
            elif kind == "settings" and workflows:
                from gatekit.loading.settings import check_settings

                check_settings(source)
                loaded.settings.append(path)
            elif kind == "persona" and workflows:
                from gatekit.loading.compile.persona import compile_persona

                compile_persona(source)
                loaded.personas.append(path)
            elif kind == "scenario":
                # Imported here, so that a workflow is loaded without the engine and the readers of documents.
                from gatekit.core.staging import stage
                from gatekit.evidence.files import scenario_documents
                from gatekit.loading.compile.scenario import compile_scenario

                loaded.scenarios.append(scenario := compile_scenario(source, cache.load, scenario_documents))
                if (first := first_with_id.setdefault(scenario.id, scenario)) is not scenario:
                    (source.top / "id").report(f"the id {scenario.id!r} is also that of {first.path}", "Change one.")
                    source.raise_problems()
                if staged:
                    stage(scenario)
        except LoadError as error:
            problems += error.problems
    if problems:
        raise LoadError(problems)
    return loaded


class _Workflows:
    """Each workflow is compiled once, and its problems told once, however many scenarios name it."""

    def __init__(self) -> None:
        self._results: dict[str, Workflow | LoadError] = {}

    def load(self, path: Path, source: Source | None = None) -> Workflow:
        key = os.path.realpath(path)
        if key not in self._results:
            tidy = os.path.normpath(path)
            try:
                self._results[key] = (
                    compile_workflow(source)
                    if source
                    else load_workflow(tidy if os.path.realpath(tidy) == key else path)
                )
            except LoadError as error:
                self._results[key] = error
        result = self._results[key]
        if isinstance(result, LoadError):
            raise LoadError(result.problems)
        return result
