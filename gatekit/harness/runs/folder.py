"""The run folder.

    run.json        the format's version, the settings, and the text of every scenario, workflow and document
    trials.jsonl    each trial, appended as it finishes
    moves.jsonl     under `mcp` or `play --web`, the trial that is under way

`run.json` is put in place whole, before any trial, and a trial is one line. So a kill at any moment leaves
a folder that can be resumed. Neither is YAML, so a search of a parent folder for scenarios passes them by.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.runs.results import Results, Settings
from gatekit.harness.runs.trial_log import TrialLog, damaged, first_fault
from gatekit.harness.runs.unfinished import unfinished_trial
from gatekit.loading.files import replacing, unopenable
from gatekit.model.problems import LoadError, Problem, quote, some
from gatekit.model.scenario import Scenario

MANIFEST, TRIALS = "run.json", "trials.jsonl"
SUMMARY, REPORT, JUNIT = "summary.json", "report.html", "junit.xml"
VERSION = 1

_MUST_MATCH = ("agent", "user", "judge", "base_url", "user_base_url", "judge_base_url", "k", "seed")
_MOST_NAMED = 5


class Manifest(BaseModel):
    format: Literal["gatekit-run"] = "gatekit-run"
    version: int = VERSION
    settings: Settings
    inputs: Inputs


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not os.path.exists(folder):
        raise unopenable(folder, FileNotFoundError())
    if not os.path.isfile(path):
        raise LoadError.of(folder, f"this is not a run folder: it has no {MANIFEST}", "`gatekit run --out` writes one.")
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise unopenable(path, error) from None
    except (ValueError, RecursionError) as error:
        raise LoadError.of(path, "this is not JSON", "Restore the file.", getattr(error, "lineno", None)) from None
    if not isinstance(data, dict) or data.get("format") != "gatekit-run":
        raise LoadError.of(path, "gatekit did not write this file", "Choose another folder.")
    if type(version := data.get("version")) is not int:
        raise LoadError.of(path, "the file is damaged: its version is not a whole number", "Restore it.")
    if version != VERSION:
        cause = f"the run folder is of version {version}, and this gatekit reads version {VERSION}"
        raise LoadError.of(path, cause, "Upgrade gatekit.")
    try:
        return Manifest.model_validate(data)
    except ValidationError as error:
        raise LoadError.of(path, f"the file is damaged: {first_fault(error)}", "Restore it.") from None


@contextmanager
def read_run(folder: Path) -> Iterator[Results]:
    """What a folder holds so far. It may be read while a run is writing to it."""
    manifest, path = read_manifest(folder), folder / TRIALS
    try:
        scenarios = manifest.inputs.unpack()
    except LoadError as error:
        raise LoadError.of(folder / MANIFEST, f"a stored file cannot be loaded: {error.problems[0]}") from None
    with _open(path if path.exists() else Path(os.devnull), "rb") as file:
        results = _scanned(path, TrialLog(file), manifest.settings, scenarios)
        results.tally.unfinished = unfinished_trial(folder, results)
        yield results


@contextmanager
def write_run(folder: Path, settings: Settings, scenarios: Sequence[Scenario], *, resume: bool) -> Iterator[Results]:
    """Results that store each trial. On resuming they start with those stored, except any lost to an outage."""
    manifest = Manifest(settings=settings, inputs=Inputs.pack(scenarios))
    with _locked(folder):
        if not (folder / MANIFEST).exists():
            _write_manifest(folder, manifest)
        elif not resume:
            raise LoadError.of(folder, "this folder already holds a run", "Choose another, or use `run --resume`.")
        else:
            settings = _same_run(folder, read_manifest(folder), manifest).settings
            _forget_outages(folder / TRIALS)
        with _appending(folder, settings, scenarios) as results:
            yield results


@contextmanager
def extend_run(folder: Path, settings: Settings, scenario: Scenario) -> Iterator[Results]:
    """Results with room for one more trial of one scenario. `k` grows to make it."""
    manifest = Manifest(settings=settings, inputs=Inputs.pack([scenario]))
    with _locked(folder):
        if (folder / MANIFEST).exists():
            manifest = _same_but_for_k(folder, manifest)
            with read_run(folder) as before:
                manifest.settings.k += before.tally.added == before.planned
        _write_manifest(folder, manifest)
        with _appending(folder, manifest.settings, [scenario]) as results:
            yield results


def check_room(folder: Path, settings: Settings, scenario: Scenario) -> None:
    """Raises the `LoadError` that `extend_run` would."""
    with _locked(folder):
        if (folder / MANIFEST).exists():
            _same_but_for_k(folder, Manifest(settings=settings, inputs=Inputs.pack([scenario])))


def write_whole(path: Path, parts: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(part.encode(errors="backslashreplace") for part in parts)


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, [json.dumps(manifest.model_dump(), indent=1), "\n"])


def _open(path: Path, mode: str) -> IO[bytes]:
    try:
        return path.open(mode)
    except OSError as error:
        raise LoadError.of(path, f"cannot be opened: {error.strerror}") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other writers out. The lock ends with the process, however that ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LoadError.of(folder, f"cannot be used as a folder: {error.strerror}", "Choose another.") from None
    with _open(folder / ".lock", "ab") as lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LoadError.of(folder, "another run is writing to this folder", "Wait for it to end.") from None
        if not (folder / MANIFEST).exists():
            for name in (TRIALS, SUMMARY, REPORT, JUNIT):
                if (folder / name).exists():
                    raise LoadError.of(folder / name, "a run would write over this file", "Choose another folder.")
        yield


@contextmanager
def _appending(folder: Path, settings: Settings, scenarios: Sequence[Scenario]) -> Iterator[Results]:
    with closing(TrialLog(_open(folder / TRIALS, "a+b"), durable=True)) as log:
        results = _scanned(folder / TRIALS, log, settings, scenarios)
        log.repair()
        yield results


def _scanned(path: Path, log: TrialLog, settings: Settings, scenarios: Sequence[Scenario]) -> Results:
    results = Results(settings, scenarios, log)
    for line, trial in log.scan(path):
        if trial["scenario"] not in results.tally.scenarios or trial["trial"] > settings.k:
            raise damaged(path, line, f"the run has no trial {trial['trial']} of {quote(trial['scenario'])}")
        results.tally.add(trial)
    return results


def _forget_outages(path: Path) -> None:
    """Drops the trials that an outage ended. They were never graded, so they are played again."""
    with _open(path, "a+b") as file:
        outages = {line for line, trial in TrialLog(file).scan(path) if trial["verdict"] == "error"}
    if outages:
        with path.open(encoding="utf-8", errors="replace", newline="\n") as lines:
            write_whole(path, (line for number, line in enumerate(lines, 1) if number not in outages))


def _same_run(folder: Path, stored: Manifest, given: Manifest) -> Manifest:
    causes = list(_changed_settings(stored.settings, given.settings))
    before, now = stored.inputs.scenarios, given.inputs.scenarios
    for ids, what in (
        ([each for each in now if each not in before], "the stored run does not have {}"),
        ([each for each in before if each not in now], "the stored run also has {}"),
        (stored.inputs.changed_in(given.inputs), "the scenario, workflow or documents of {} have changed"),
    ):
        if ids:
            causes.append(what.format(some(ids, _MOST_NAMED)))
    if causes:
        advice = "Use the inputs that it began with, or another folder."
        raise LoadError(Problem(str(folder), None, f"cannot add to this run: {cause}", advice) for cause in causes)
    return stored


def _same_but_for_k(folder: Path, given: Manifest) -> Manifest:
    stored = read_manifest(folder)
    settings = given.settings.model_copy(update={"k": stored.settings.k})
    return _same_run(folder, stored, Manifest(settings=settings, inputs=given.inputs))


def _changed_settings(stored: Settings, given: Settings) -> Iterator[str]:
    for name in _MUST_MATCH:
        was, now = getattr(stored, name), getattr(given, name)
        if was != now and {was, now} != {None, "scripted"}:
            flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
            was, now = ("not given" if value is None else quote(value) for value in (was, now))
            yield f"{flag} was {was}, and is now {now}"
    if stored.agent == given.agent and stored.agent_digest != given.agent_digest:
        yield f"the agent {quote(given.agent)} has changed"
