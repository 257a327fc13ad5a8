"""Writes scenarios as tau2 domains. It needs no tau2."""

from __future__ import annotations

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from gatekit.adapters.tau2.tasks import LOSSES, as_task, losses
from gatekit.harness.brief import brief_in_parts
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.runs.splits import split_of
from gatekit.harness.trial import Trial
from gatekit.model.problems import LoadError, counted
from gatekit.model.scenario import Scenario

POLICY, TASKS, SPLITS, DB, TOOLS = "policy.md", "tasks.json", "split_tasks.json", "db.json", "tools.json"
_LOST, _LAUNCHER = "not_carried.json", "run_tau2.py"
_TEST_SHARE = 0.2
_MOST_NAMED = 8
_LAUNCH = '''\
"""tau2's own command, with the domains in this folder. It needs gatekit and tau2-bench."""

from pathlib import Path

import gatekit.tau2

gatekit.tau2.register(Path(__file__).parent)

from tau2.cli import main

main()
'''


class Loss(TypedDict):
    what: str
    scenarios: list[str]


class Exported(TypedDict):
    domains: dict[str, list[str]]
    not_carried: dict[str, Loss]


def export(suite: list[Scenario], out: Path) -> Exported:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise LoadError.of(out, "is already there, and nothing is overwritten", "Give --out a new or empty folder.")
    tasks, splits, inputs = {each.id: as_task(each) for each in suite}, _splits(suite), Inputs.pack(suite)
    lost = {each.id: {*losses(each, tasks[each.id]), *([] if splits else ["splits"])} for each in suite}
    having = {key: [scenario_id for scenario_id, keys in lost.items() if key in keys] for key in LOSSES}
    exported: Exported = {
        "domains": {},
        "not_carried": {key: {"what": LOSSES[key], "scenarios": ids} for key, ids in having.items() if ids},
    }
    files = {out / _LAUNCHER: _LAUNCH, out / _LOST: _json(exported["not_carried"])}
    for name, policy, tools, ids in _domains(suite):
        exported["domains"][name] = ids
        sides = {side: [each for each in ids if each in members] for side, members in splits.items()}
        files |= {
            out / name / POLICY: f"{policy}\n",
            out / name / TOOLS: tools,
            out / name / TASKS: _json([tasks[each] for each in ids]),
            out / name / SPLITS: _json({"base": ids, **sides}),
            out / name / DB: _json(inputs.only(ids).model_dump(mode="json")),
        }
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except (NotADirectoryError, PermissionError) as error:
        raise LoadError.of(out, f"cannot be written: {error.strerror}", "Give --out another folder.") from None
    return exported


def _domains(suite: list[Scenario]) -> Iterator[tuple[str, str, str, list[str]]]:
    """A tau2 domain has one policy and one set of tools, so scenarios that differ in either are kept apart."""
    alike: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for scenario in suite:
        trial = Trial(scenario)
        stem = "gatekit_" + re.sub(r"[^a-z0-9]+", "_", scenario.workflow.name.lower())[:60]
        alike[stem, brief_in_parts(scenario, trial.started)[0], _json(trial.tools)].append(scenario.id)
    numbers: dict[str, int] = defaultdict(int)
    for (stem, policy, tools), ids in sorted(alike.items(), key=lambda each: (each[0][0], -len(each[1]))):
        numbers[stem] += 1
        yield stem if numbers[stem] == 1 else f"{stem}-{numbers[stem]}", policy, tools, ids


def _splits(suite: list[Scenario]) -> dict[str, set[str]]:
    try:
        return {side: {each.id for each in split_of(suite, side, _TEST_SHARE)} for side in ("train", "test")}
    except ValueError:
        return {}


def _json(value: Any) -> str:
    # ASCII, since tau2 opens files in the locale's encoding.
    return json.dumps(value, indent=2) + "\n"


def in_words(exported: Exported, out: Path) -> str:
    domains = exported["domains"]
    lines = [f"Wrote {counted(len(domains), 'domain')} to {out}:"]
    lines += [f"  {name}: {counted(len(ids), 'task')}" for name, ids in domains.items()]
    lines += ["", "Twins are not scored as pairs in tau2, and foils are left out."]
    if exported["not_carried"]:
        lines.append(f"These are not carried either. {out / _LOST} lists every scenario.")
    for loss in exported["not_carried"].values():
        ids = loss["scenarios"]
        named = ", ".join(ids[:_MOST_NAMED]) + f" and {len(ids) - _MOST_NAMED:,} more" * (len(ids) > _MOST_NAMED)
        wrapped = textwrap.wrap(named, 110, break_on_hyphens=False, break_long_words=False)
        lines += [f"  {loss['what']}", *(f"    {line}" for line in wrapped)]
    lines += ["", f"Run one with: python {out / _LAUNCHER} run --domain {next(iter(domains))}"]
    return "\n".join(lines) + "\n"
