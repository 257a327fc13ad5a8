"""The task: a sample for each scenario, and a trial for each of its epochs."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator

import click
from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, solver
from rich.markup import escape

from gatekit.adapters.inspect import samples
from gatekit.adapters.inspect.names import registered
from gatekit.adapters.inspect.scorers import SCORERS
from gatekit.adapters.inspect.solvers import converse
from gatekit.adapters.inspect.tools import offer
from gatekit.harness.agents.chat import opening_words
from gatekit.harness.agents.models.conversation import NO_TASK
from gatekit.harness.agents.participants import Participants, SupportingModels, choose_supporting_models
from gatekit.harness.loading import load_scenarios
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.runs.playing import start_trial
from gatekit.harness.runs.splits import split_of
from gatekit.model.problems import LoadError
from gatekit.model.scenario import Scenario, twin_pairs


@task(name=registered("scenarios"))
def scenarios(
    path: str | list[str] = "scenarios",
    split: str = "all",
    test_share: float = 0.2,
    seed: int = 0,
    user: str | None = None,
    judge: str | None = None,
    base_url: str | None = None,
) -> Task:
    """The scenarios in these files and folders. `seed`, `user`, `judge` and `base_url` are as in `gatekit run`."""
    # `-T path=2026` arrives as a number.
    paths = [str(each) for each in (path if isinstance(path, list | tuple) else [path])]
    with _without_traceback():
        suite = split_of(load_scenarios(paths), split, test_share)
        supporting = choose_supporting_models(Participants("inspect", user=user, judge=judge, base_url=base_url))
    is_used = {
        "hand_over": any(each.hand_over for each in suite),
        "wording": bool(judge) and any(each.rubric_counts for each in suite),
    }
    return Task(
        dataset=MemoryDataset(_samples(suite), name=", ".join(paths)),
        setup=_setup(suite, supporting, seed),
        solver=converse(),
        scorer=[make() for name, make in SCORERS.items() if is_used.get(name, True)],
        cleanup=samples.finish,
        # As in a run: an outage spoils one trial, and does not excuse a rule that was already broken.
        continue_on_fail=True,
        score_on_error=True,
    )


@contextlib.contextmanager
def _without_traceback() -> Iterator[None]:
    """Inspect's command prints only its own kind of error plainly. A program gets ours."""
    try:
        yield
    except (LoadError, ValueError) as error:
        if click.get_current_context(silent=True) is None:
            raise
        # Rich prints it, and would take `[openai]` for a style and `:100:` for an emoji.
        raise PrerequisiteError(escape(str(error)).replace(":", ":[none][/none]")) from None


def _samples(suite: list[Scenario]) -> list[Sample]:
    pairs = defaultdict(list)
    for pair in twin_pairs(suite):
        for twin in pair:
            pairs[twin].append(list(pair))
    return [
        Sample(
            each.task or NO_TASK,
            id=each.id,
            metadata={"description": each.description, "tags": list(each.tags), "pairs": pairs[each.id]},
        )
        for each in suite
    ]


def _setup(suite: list[Scenario], supporting: SupportingModels, seed: int) -> Solver:
    by_id, inputs = {each.id: each for each in suite}, Inputs.pack(suite)

    # It takes no arguments, since Inspect would write them to the log.
    @solver(name=registered("start_trial"))
    def start() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            trial = start_trial(by_id[str(state.sample_id)], state.epoch, seed)
            supporting.attach_to(trial)
            samples.begin(state, trial, inputs.only([trial.scenario.id]))
            opening = ChatMessageUser(content=opening_words(trial) or NO_TASK)
            state.messages = [ChatMessageSystem(content=trial.brief), opening]
            offer(trial, state)
            return state

        return solve

    return start()
