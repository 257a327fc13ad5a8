import contextlib
import tempfile
from pathlib import Path

from starlette.testclient import TestClient

from gatekit.cli.interactive_run import InteractiveRun
from gatekit.harness.agents.participants import Participants
from gatekit.serve.http.service import Service
from gatekit.serve.play.app import play_app
from tests.serve.http.site import marks


class Board:
    def __init__(self, service, sequence):
        self.sequence, self.app = sequence, play_app(service, sequence)
        self.link = f"/sign-in?demo={service.tokens.add('player', sequence.results.scenarios[0].role)[1]}"
        self.client = TestClient(self.app)
        self.get = self.client.get
        self.get(self.link)

    @property
    def trial(self):
        return self.sequence.current.trial

    @property
    def graded(self):
        results = self.sequence.results
        return {each.id: trial for each in results.scenarios for trial in results.trials_of(each)}

    def marks(self):
        return marks(self.client, "/finish")

    def post(self, path, **data):
        return self.client.post(path, data=self.marks() | data)

    def act(self, tool, args, **data):
        return self.post("/act", tool=tool, **_inputs("arg", args), **data)


def _inputs(start, args):
    inputs = {}
    for name, value in args.items():
        if isinstance(value, dict):
            inputs |= _inputs(f"{start}.{name}" + f".{args.get('kind')}" * (name == "facts"), value)
        elif value is not None:
            inputs[f"{start}.{name}"] = "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return inputs


@contextlib.contextmanager
def board(scenarios, out=None):
    with (
        tempfile.TemporaryDirectory() as folder,
        InteractiveRun(scenarios, Participants("person"), out, is_suite=True) as run,
        Service(scenarios[0].workflow, Path(folder, "sign-in.db"), rate=1_000_000) as service,
    ):
        yield Board(service, run.sequence)
