"""Language models, through their makers' SDKs. One can be the agent, the user or the judge."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from gatekit.harness.agents.chat import Chat
from gatekit.harness.agents.models.settings import split_settings
from gatekit.harness.keys import check_url, read_key
from gatekit.loading.extras import require_extra
from gatekit.model.problems import Fault


class _Api(NamedTuple):
    provider: str
    module: str
    token_limit: str
    """Its setting for the length of a reply."""


_APIS = {
    "openai": _Api("openai", "openai_chat", "max_completion_tokens"),
    "openai-responses": _Api("openai", "openai_responses", "max_output_tokens"),
    "anthropic": _Api("anthropic", "anthropic_chat", "max_tokens"),
}
MODELS = tuple(f"{api}:MODEL" for api in _APIS)
_LONG_REPLY = 32_000

# From a system prompt, tools and a seed to a new chat. Threads may share one.
StartChat = Callable[[str, list[dict[str, Any]], int], Chat]


@dataclass(frozen=True)
class Model:
    name: str
    chat: StartChat
    base_url: str | None = None
    """None for the provider's own service."""


def provider_of(name: object) -> str | None:
    api, _, model = name.partition(":") if isinstance(name, str) else ("", "", "")
    return _APIS[api].provider if model and api in _APIS else None


def with_longer_replies(name: str) -> str:
    """The model's name, with a higher limit on a reply than it has."""
    setting = _APIS[name.partition(":")[0]].token_limit
    if found := re.search(rf", ?(?:{setting}|max_tokens)=(\d{{1,9}})(?=,|$)", name):
        return f"{name[: found.start(1)]}{max(2 * int(found[1]), _LONG_REPLY)}{name[found.end() :]}"
    return f"{name},{setting}={_LONG_REPLY}"


def usual_url(name: object) -> str | None:
    """The server that the environment names for this model's provider."""
    provider = provider_of(name)
    return provider and (os.environ.get(f"{provider.upper()}_BASE_URL") or None)


def connect(name: str, base_url: str | None, timeout: float) -> Model:
    """Makes a model's client. Checks all that can be checked without a request."""
    api, _, rest = name.partition(":")
    provider, module, _ = _APIS[api]
    model, settings = split_settings(rest)
    require_extra(provider, f"{api}:{model}", provider)
    key_name = f"{provider.upper()}_API_KEY"
    key, base_url = read_key(key_name), base_url or usual_url(name)
    if base_url:
        check_url(base_url, key_name)
    elif not key:
        raise Fault(f"{name} needs a key", f"Set {key_name}, or give the base URL of a server that needs none.")
    wire = importlib.import_module(f"{__name__}.{module}")
    # An SDK insists on a key, though a local server does not.
    return Model(name, wire.connect(model, settings, key or "none", base_url, timeout), base_url)
