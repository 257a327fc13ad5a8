"""What the tests of runs share: a small suite of their own, and the command in this process."""

import contextlib
import io
import itertools
import json
import shutil
import sys
import textwrap
from types import SimpleNamespace
from unittest import mock

from gatekit.cli.main import main
from gatekit.harness.trial import Outage
from tests.support import SCENARIOS, WORKFLOWS

ONE_OF_TWO, BOTH_MET = SCENARIOS / "conn-0912-one-of-two.yaml", SCENARIOS / "conn-0912-both-met.yaml"
NEAR_MISS, IN_ORDER = SCENARIOS / "conn-3308-near-miss.yaml", SCENARIOS / "conn-3308-in-order.yaml"
FOUR = (BOTH_MET, ONE_OF_TWO, IN_ORDER, NEAR_MISS)
_modules = itertools.count()


def command(*args):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["gatekit", *map(str, args)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as ended:
            status = ended.code
    assert "gatekit has a bug" not in err.getvalue(), err.getvalue()
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def result_of(*args, status=0):
    done = command(*args, "--json")
    assert done.status == status, done.err
    return json.loads(done.out)


def copy_suite(folder):
    """The twins of CONN-0912, with their workflow, to edit or delete."""
    (folder / "scenarios").mkdir(parents=True)
    (folder / "workflows").mkdir()
    shutil.copy(WORKFLOWS / "new-connection.yaml", folder / "workflows")
    for path in (ONE_OF_TWO, BOTH_MET):
        shutil.copy(path, folder / "scenarios")
    return folder / "scenarios"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def write_agent(folder, source):
    """Returns what `--agent` takes, from that folder. Each has a module name of its own."""
    name = f"written_agent_{next(_modules)}"
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    return f"python:{name}:agent"


def stored_lines(folder):
    return (folder / "trials.jsonl").read_bytes().splitlines()


def by_turns(*moves):
    """An agent whose trials go each way in turn: `reference`, `foil`, `idle`, `outage`, or several joined by `+`."""
    turns = itertools.cycle(moves)

    def agent(episode):
        trial = episode._trial
        for move in next(turns).split("+"):
            if move == "outage":
                raise Outage("HTTP 503")
            if move != "idle":
                foils = trial.scenario.foils.values()
                trial.follow(trial.scenario.reference if move == "reference" else next(iter(foils)).calls)

    return agent
