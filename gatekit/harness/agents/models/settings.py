"""Settings that follow a model's name, as in `openai:MODEL,reasoning_effort=high`.

As part of the name, they are stored with a run, shown in its report and compared on resuming.
"""

from __future__ import annotations

import json
import re
from typing import Any

from gatekit.harness.keys import is_named_like_a_secret
from gatekit.model.problems import Fault, quote

Settings = dict[str, Any]

_NEXT = re.compile(r", ?(?=[A-Za-z_][\w.]*=)")
# These carry the trial itself, or would make the reply something other than one whole message.
_OURS = frozenset(
    {"model", "messages", "input", "instructions", "system", "tools"}
    | {"stream", "background", "n", "previous_response_id", "conversation"}
)
_EXAMPLE = "Write it like openai:MODEL,reasoning_effort=high,temperature=0.5."


def split_settings(text: str) -> tuple[str, Settings]:
    model, *pairs = _NEXT.split(text)
    if not model or "=" in model:
        raise Fault("the model's name comes first, and a comma before each setting", _EXAMPLE)
    settings: Settings = {}
    for name, _, value in (pair.partition("=") for pair in pairs):
        if name.split(".")[0] in _OURS:
            raise Fault(f"gatekit sets {quote(name)} itself", "Leave it out.")
        if is_named_like_a_secret(name.split(".")[-1]) and name != "prompt_cache_key":
            raise Fault(f"{quote(name)} would be stored with the run", "Put a key in the environment.")
        put(settings, name, _value(name, value))
    return model, settings


def put(settings: Settings, name: str, value: object) -> None:
    """A dotted name is a key inside a mapping."""
    *outer, last = name.split(".")
    for each in outer:
        if not isinstance(settings := settings.setdefault(each, {}), dict):
            break
    if not isinstance(settings, dict) or last in settings:
        raise Fault(f"the setting {quote(name)} is given twice", "Keep one.")
    settings[last] = value


def with_effort_as(name: str, settings: Settings) -> Settings:
    """Each API has its own name for `reasoning_effort`."""
    if "reasoning_effort" in settings:
        put(settings, name, settings.pop("reasoning_effort"))
    return settings


def extra_body(settings: Settings, omit: object) -> Settings:
    """`null` leaves out what would have been sent, for a server that refuses it."""
    return {name: omit if value is None else value for name, value in settings.items()}


def _value(name: str, text: str) -> object:
    try:
        json.dumps(value := json.loads(text), allow_nan=False)
    except (ValueError, RecursionError):
        if not text.strip() or text.lstrip()[0] in '{["' or "," in text:
            raise Fault(f"the value of {quote(name)} is neither a word nor JSON", _EXAMPLE) from None
        return {"True": True, "False": False, "None": None}.get(text, text)
    return value
