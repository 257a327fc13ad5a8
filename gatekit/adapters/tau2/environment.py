"""An exported domain inside tau2. Its tools call a trial, and its assertions ask gatekit's graders."""

from __future__ import annotations

import functools
import hashlib
import inspect
import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError, create_model
from tau2.data_model.tasks import Task
from tau2.environment.environment import Environment
from tau2.environment.tool import Tool
from tau2.environment.toolkit import ToolKitBase, ToolType, is_tool
from tau2.registry import registry
from typing_extensions import TypedDict

from gatekit.adapters.tau2.export import DB, POLICY, SPLITS, TASKS, TOOLS
from gatekit.adapters.tau2.tasks import failed_dimensions
from gatekit.core.events import reply_to
from gatekit.core.rows import thaw
from gatekit.grading.records import DIMENSIONS
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.trial import Trial, TrialOver
from gatekit.loading.files import read_text
from gatekit.model.problems import Fault, LoadError
from gatekit.model.scenario import Scenario

_LARGEST_FILE = 2**31


class _Offer(TypedDict):
    name: str
    description: str
    input_schema: dict[str, Any]


def register_domains(folder: Path) -> list[str]:
    domains = [_Domain(path.parent) for path in sorted(folder.glob(f"*/{TASKS}"))]
    if not domains:
        raise LoadError.of(folder, "holds no tau2 domain", "Give the folder that `gatekit export-tau2` wrote.")
    for domain in domains:
        domain.name = _free_name(domain.name, folder)
        registry.register_domain(domain.environment, domain.name)
        registry.register_tasks(domain.tasks, domain.name, get_task_splits=domain.splits)
        solo = functools.partial(domain.tasks, solo=True)
        registry.register_tasks(solo, f"{domain.name}-solo", get_task_splits=domain.splits)
    return [domain.name for domain in domains]


def _free_name(name: str, export: Path) -> str:
    """Exports of one workflow name their domains alike, so a later one is told apart by its folder."""
    taken = {*registry.get_domains(), *registry.get_task_sets()}
    longer = f"{name}-{re.sub(r'[^a-z0-9]+', '_', export.resolve().name.lower())}"
    names = itertools.chain([name, longer], (f"{longer}-{n}" for n in itertools.count(2)))
    return next(each for each in names if taken.isdisjoint({each, f"{each}-solo"}))


class _Domain:
    def __init__(self, folder: Path) -> None:
        self.name, self._folder = folder.name, folder
        self._scenarios: dict[str, Scenario] = {}

    def environment(self, solo_mode: bool = False) -> Environment:
        policy = read_text(self._folder / POLICY, _LARGEST_FILE)
        return _Environment(self.name, policy, _Tools(self._offers, self._scenario), solo_mode=solo_mode)

    def splits(self) -> dict[str, list[str]]:
        return self._read(SPLITS, dict[str, list[str]])

    def tasks(self, task_split_name: str | None = "base", *, solo: bool = False) -> list[Task]:
        """A `solo` task is for tau2's agent that works from a ticket, and refuses any message from a user."""
        tasks = self._read(TASKS, list[Task])
        for state in (task.initial_state for task in tasks if solo and task.initial_state):
            state.message_history = None
        if task_split_name is None:
            return tasks
        if task_split_name not in (splits := self.splits()):
            raise ValueError(str(Fault.unknown("split", task_split_name, splits)))
        return [task for task in tasks if task.id in splits[task_split_name]]

    @functools.cached_property
    def _offers(self) -> list[_Offer]:
        return self._read(TOOLS, list[_Offer])

    @functools.cached_property
    def _inputs(self) -> Inputs:
        return self._read(DB, Inputs)

    def _scenario(self, scenario_id: str) -> Scenario:
        if scenario_id not in self._inputs.scenarios:
            raise LoadError.of(self._folder / DB, f"has no scenario {scenario_id!r}", "Export the suite again.")
        if scenario_id not in self._scenarios:
            [self._scenarios[scenario_id]] = self._inputs.only([scenario_id]).unpack()
        return self._scenarios[scenario_id]

    def _read(self, name: str, shape: Any) -> Any:
        try:
            return TypeAdapter(shape).validate_json(read_text(self._folder / name, _LARGEST_FILE))
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
            raise LoadError.of(self._folder / name, cause, "Export the suite again.") from None


class _Tools(ToolKitBase):
    def __init__(self, offers: list[_Offer], find: Callable[[str], Scenario]) -> None:
        super().__init__()
        self._offers, self._find = offers, find
        self._trial: Trial | None = None
        self._failed: set[str] | None = None

    @property
    def trial(self) -> Trial:
        """The trial, for whoever may change it."""
        if self._trial is None:
            raise ValueError("No scenario has been started. A task's initialization_actions do that.")
        self._failed = None
        return self._trial

    def start_scenario(self, scenario_id: str) -> None:
        self._trial, self._failed = Trial(self._find(scenario_id)), None

    def assert_passes(self, dimension: str) -> bool:
        if dimension not in DIMENSIONS:
            raise ValueError(str(Fault.unknown("dimension", dimension, DIMENSIONS)))
        if self._failed is None:
            self._failed = failed_dimensions(self.trial)
        return dimension not in self._failed

    def use_tool(self, tool_name: str, **kwargs: Any) -> str:
        """A refusal is a reply, as in a run. Raised, it would count towards tau2's limit of errors."""
        trial = self.trial
        try:
            return json.dumps(reply_to(trial.call(trial.agent, tool_name, kwargs)), ensure_ascii=False)
        except TrialOver:
            raise ValueError("The trial is over, and no more calls can be made.") from None

    # tau2 grades by replaying calls, and skips those that are unknown or only read. Here each is a step.
    def has_tool(self, tool_name: str) -> bool:
        return True

    def tool_mutates_state(self, tool_name: str) -> bool:
        return True

    @property
    def tools(self) -> dict[str, Callable[..., str]]:
        return {offer["name"]: self._function(offer["name"]) for offer in self._offers}

    def _function(self, name: str) -> Callable[..., str]:
        def call(**kwargs: Any) -> str:
            return self.use_tool(name, **kwargs)

        # tau2 would make a schema of the signature. `get_tools` gives it ours.
        call.__name__, vars(call)["__signature__"] = name, inspect.Signature(return_annotation=str)
        return is_tool(ToolType.GENERIC)(call)

    def get_tools(self, include: list[str] | None = None) -> dict[str, Tool]:
        tools = {}
        for offer in (each for each in self._offers if include is None or each["name"] in include):
            tool = tools[offer["name"]] = Tool(self._function(offer["name"]))
            tool.short_desc = offer["description"]
            tool.params = create_model("parameters", __config__=ConfigDict(json_schema_extra=offer["input_schema"]))
        return tools

    def get_db_hash(self) -> str:
        """Of the rows that calls have changed, as they now stand."""
        events = self._trial.trace if self._trial else ()
        rows = {f"{each['table']}/{each['id']}": thaw(each["after"]) for event in events for each in event["changes"]}
        return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()


class _Environment(Environment):
    def set_state(
        self, initialization_data: Any, initialization_actions: Any, message_history: list[Any], **more: Any
    ) -> Any:
        """tau2 replays only the calls, and a scenario may also grade what the agent said."""
        replayed = super().set_state(initialization_data, initialization_actions, message_history, **more)
        if said := [each.content for each in message_history if each.role == "assistant" and each.content]:
            self.tools.trial.add_words(said)
        return replayed
