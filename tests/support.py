"""What tests share: the shipped examples, edited copies of them, and the real command."""

import json
import os
import subprocess
import sys
import textwrap
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

import gatekit
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.source import Source

ROOT = Path(__file__).parent.parent
WORKFLOWS, SCENARIOS = ROOT / "workflows", ROOT / "scenarios"
NOW = datetime(2026, 6, 15, 8, tzinfo=UTC)


class Clock:
    def __init__(self, now=NOW):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def shipped(name):
    return gatekit.load_workflow(WORKFLOWS / f"{name}.yaml")


def workflow_from(written):
    """From YAML text, or from the data that it would hold."""
    text = textwrap.dedent(written) if isinstance(written, str) else json.dumps(written)
    return compile_workflow(Source(text, Path("workflow.yaml")))


def data_of(path):
    """A shipped file as data to edit, with every scalar as text."""
    return yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)


def write_scenario(folder, base, **changes):
    """A copy of a shipped scenario with some top-level keys replaced. `workflow` may be data."""
    data = data_of(SCENARIOS / f"{base}.yaml")
    data["workflow"] = str((SCENARIOS / data["workflow"]).resolve())
    if isinstance(changes.get("workflow"), dict):
        (folder / "workflow.json").write_text(json.dumps(changes["workflow"]))
        changes["workflow"] = "workflow.json"
    path = folder / f"{changes.get('id', base)}.yaml"
    path.write_text(yaml.safe_dump(data | changes, sort_keys=False), encoding="utf-8")
    return path


def step(tool, **args):
    return {"tool": tool, "args": args}


def failed(trial):
    """The scores that a trial failed, as pairs of a dimension and a subject."""
    return {(score["dimension"], score["subject"]) for score in trial["scores"] if not score["passed"]}


def cli(*args, cwd=ROOT, env=None, **options):
    """Run the real command in a process of its own. No run may show a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "gatekit", *map(str, args)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert "gatekit has a bug" not in done.stderr, done.stderr
    return done
