import os

import pytest

from tests.harness.loopback import KEY, Loopback


@pytest.fixture(autouse=True)
def _only_made_up_keys(monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(("OPENAI_", "ANTHROPIC_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GATEKIT_AGENT_TOKEN"):
        monkeypatch.setenv(name, KEY)


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.fixture(params=["openai", "openai-responses", "anthropic"])
def provider(request):
    return request.param
