"""Checks an answer that should hold a workflow."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from gatekit.authoring.draft.answers import Draft, file_name, read_answer, take_citations, take_omissions
from gatekit.authoring.draft.citations import Citation, Citations
from gatekit.authoring.draft.files import file_text
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.source import Step
from gatekit.loading.yaml_reader import Map
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow

MAY_CITE = ("conditions", "actions", "rules", "clocks", "documents", "tools")


class DesignFault(NamedTuple):
    message: str
    refuses: bool = False
    subject: str = ""
    """The condition or action that it is about."""


def check_workflow(
    text: str, path: Path, *, citations: Citations, author: str, review: Callable[[Workflow], Iterable[DesignFault]]
) -> Draft:
    """Raises `LoadError` with every problem. `review` finds what is wrong with a workflow that loads."""
    source = read_answer(text, path)
    top, data = source.top, source.data
    omissions = take_omissions(source, citations)
    name = file_name(top / "workflow", data.get("workflow"))
    cited: dict[tuple[Step, ...], list[Citation]] = {}
    for section in MAY_CITE:
        for key, part in data[section].items() if isinstance(data.get(section), Map) else ():
            needed_by = f"the condition {key}" if section == "conditions" else None
            given = part if isinstance(part, Map) else Map(0)
            if found := take_citations(top / section / key, given, citations, needed_by):
                cited[section, key] = found
    for section in ("conditions", "actions"):
        if not data.get(section):
            top.report(f"the workflow has no {section}", "It needs an action, and a condition that it waits for.")
    if data.get("unenforced"):
        (top / "unenforced").report("a drafted workflow enforces every rule", "Remove 'unenforced'.")

    # Compiled without the problems so far, so that one answer to the model covers the design as well.
    earlier, source.problems = source.problems, []
    try:
        workflow = compile_workflow(source)
    except LoadError as error:
        source.problems, faults = [*error.problems], []
    else:
        faults = [*review(workflow)]
    source.problems += earlier
    for fault in faults:
        if fault.refuses:
            section = "conditions" if fault.subject in workflow.conditions else "actions"
            (top / section / fault.subject).report(fault.message, "")
    source.raise_problems()
    titled = {".".join(map(str, steps)): found for steps, found in cited.items()}
    return Draft({name: file_text(data, cited, author)}, titled, omissions, [each.message for each in faults])
