"""Checks an answer that should hold scenarios."""

from __future__ import annotations

from pathlib import Path
from typing import NoReturn

from gatekit.authoring.draft.answers import (
    NOT_EXPRESSED,
    Draft,
    file_name,
    read_answer,
    take_citations,
    take_omissions,
)
from gatekit.authoring.draft.citations import Citations
from gatekit.authoring.draft.files import file_text
from gatekit.authoring.lint import lint
from gatekit.core.staging import stage
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.loading.source import Source
from gatekit.loading.yaml_reader import Map, Seq
from gatekit.model.problems import LoadError, quote
from gatekit.model.scenario import Scenario
from gatekit.model.workflow import Workflow

MOST_SCENARIOS = 40
TAG = "model-written"


def check_scenarios(
    text: str, path: Path, *, citations: Citations, author: str, workflow: Workflow, workflow_path: str
) -> Draft:
    """Raises `LoadError` with every problem. `workflow_path` leads from the draft's folder to the workflow."""
    answer = read_answer(text, path)
    draft = Draft({}, {}, take_omissions(answer, citations))
    entries = _entries(answer)
    ids = [entry.get("id") for entry in entries]
    scenarios: list[Scenario] = []
    for entry in entries:
        source = Source("", path)
        source.data, source.text, source.problems = _completed(entry, workflow_path), answer.text, answer.problems
        name = file_name(source.top / "id", entry.get("id"))
        if name and name.lower() in map(str.lower, draft.files):
            (source.top / "id").report(f"two scenarios have the id {quote(entry['id'])}", "Change one.")
        if isinstance(twin := entry.get("twin"), str):
            (source.top / "twin").known("twin", twin, [each for each in ids if isinstance(each, str)])
        _refuse_stood(source)
        cited = take_citations(source.top, source.data, citations, f"the scenario {quote(entry.get('id'))}")
        draft.cited[str(entry.get("id"))] = cited
        draft.files[name] = file_text(source.data, {(): cited}, author)
        source.problems = []
        try:
            scenario = compile_scenario(source, lambda _: workflow, _refuse_file, _refuse_file, _refuse_file)
            stage(scenario)
        except LoadError as error:
            answer.problems += error.problems
        else:
            scenarios += [scenario] * bool(name)
    starts = {entry.get("id"): entry.line for entry in entries if isinstance(entry.get("id"), str)}
    for finding in lint(scenarios) if scenarios else ():
        message = f"{finding.scenario}: {finding.check}: {finding.message}"
        if finding.level == "error":
            answer.report(finding.line or starts.get(finding.scenario, 1), message, "")
        else:
            draft.warnings.append(message)
    answer.raise_problems()
    return draft


def _entries(answer: Source) -> list[Map]:
    place, entries = answer.top / "scenarios", answer.data.get("scenarios")
    if not isinstance(entries, Seq) or not entries:
        place.report("the answer has no list of scenarios", "Give one or more under 'scenarios', as in the example.")
        return []
    for key in answer.data.keys() - {"scenarios", "gatekit", "workflow"}:
        (answer.top / key).report(f"unknown key {quote(key)}", f"Give only 'scenarios' and '{NOT_EXPRESSED}' here.")
    if len(entries) > MOST_SCENARIOS:
        place.report(f"there are {len(entries):,} scenarios", f"Give at most {MOST_SCENARIOS}.")
        return []
    for number, entry in enumerate(entries):
        if not isinstance(entry, Map):
            (place / number).report("a scenario should be a mapping", "Follow the example.")
    return [entry for entry in entries if isinstance(entry, Map)]


def _completed(entry: Map, workflow_path: str) -> Map:
    """With the keys that are not the model's to choose."""
    ours = {"gatekit": str(FORMAT_VERSION), "workflow": workflow_path}
    given, tags = entry.get("tags"), Seq(entry.line)
    tags.extend(given if isinstance(given, Seq) else [given] if given else [])
    tags.extend([TAG] * (TAG not in tags))
    tags.lines = [entry.lines.get("tags", entry.line)] * len(tags)
    data = Map(entry.line)
    data.update({**ours, "id": None, "tags": None} | entry | ours | {"tags": tags})
    data.lines = dict.fromkeys(data, entry.line) | entry.lines
    return data


def _refuse_stood(source: Source) -> None:
    """It puts a state in place unjudged, so it could hold one that no calls reach, or facts that no text gives."""
    for key in ("cases", "documents"):
        parts = source.data.get(key)
        for number, part in enumerate(parts if isinstance(parts, Seq) else ()):
            if isinstance(part, Map) and "stood" in part:
                advice = "Remove it, and reach that state with calls under 'setup'."
                (source.top / key / number / "stood").report("a drafted scenario cannot have 'stood'", advice)


def _refuse_file(path: Path, *_: object) -> NoReturn:
    raise LoadError.of(path.name, "a drafted scenario cannot name a file", "Write the text in the scenario itself.")
