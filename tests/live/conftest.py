import contextlib

import pytest

import gatekit
from tests.live.office import WORKFLOW, Office
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.support import Clock


def _location(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return None if request.param == "memory" else str(tmp_path / "cases.db")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    return _location(request, tmp_path)


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def any_db(request, tmp_path):
    return _location(request, tmp_path)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def closing():
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def start(clock, closing):
    """Starts an engine on a database, as another process would."""
    return lambda db, workflow=WORKFLOW: Office(closing(gatekit.Engine(workflow, db=db, clock=clock)))
