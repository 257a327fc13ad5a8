"""An agent that is a Python function, plain or async."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from gatekit.harness.trial import Episode, Trial
from gatekit.model.problems import Fault, quote, suggest
from gatekit.model.scenario import AGENT

if TYPE_CHECKING:
    import asyncio

AgentFunction = Callable[[Episode], object]

_starting_loop = threading.Lock()


def module_of(target: str) -> str:
    """The module of MODULE:FUNCTION, where the module may be written as a path."""
    return target.rpartition(":")[0].removesuffix(".py").replace("/", ".")


def import_function(target: str, written: str = "python:MODULE:FUNCTION") -> AgentFunction:
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise Fault(f"{quote(target)} does not name a function", f"Write {written}.")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        module = importlib.import_module(module_of(target))
    except (Exception, SystemExit) as error:
        advice = "It must import cleanly from the current folder."
        raise Fault(f"cannot import {quote(module_name)}: {type(error).__name__}: {error}", advice) from None
    if not callable(getattr(module, name, None)):
        functions = {each: value for each, value in vars(module).items() if callable(value)}
        own = [each for each, value in functions.items() if getattr(value, "__module__", None) == module.__name__]
        raise Fault(f"{module_name} has no function {quote(name)}", suggest(name, own or functions))
    function: AgentFunction = getattr(module, name)
    return function


def player(function: AgentFunction) -> Callable[[Trial], None]:
    try:
        inspect.signature(function).bind("episode")
    except (TypeError, ValueError):
        raise Fault("an agent is a function that takes one argument", "Write: def agent(episode): ...") from None
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise Fault("the agent is a generator, so calling it would do nothing", "Use episode.say in place of yield.")
    return functools.partial(_play, function)


def _play(function: AgentFunction, trial: Trial) -> None:
    last_word = function(Episode(trial))
    if inspect.isawaitable(last_word):
        last_word = _wait_for(last_word)
    if isinstance(last_word, str):
        trial.say(AGENT, last_word)


def _wait_for(awaitable: Awaitable[object]) -> object:
    """Waits for an async agent's result.

    Every trial shares one loop, in a thread of its own.

    So the caller may be inside a loop already, and an async client made at import lasts from trial to trial.
    """
    import asyncio

    async def outcome() -> tuple[object, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # A SystemExit would stop the loop for every other trial.
            return None, error

    with _starting_loop:
        loop = _loop_of(os.getpid())
    future = asyncio.run_coroutine_threadsafe(outcome(), loop)
    try:
        result, error = future.result()
    finally:
        future.cancel()
    if error:
        raise error
    return result


@functools.cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """The shared event loop, kept by process, since a thread does not survive a fork."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="gatekit-agents", daemon=True).start()
    return loop
