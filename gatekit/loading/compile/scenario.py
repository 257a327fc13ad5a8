"""Compiles a whole scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from gatekit.loading.compile.expectations import Ids, compile_expectations
from gatekit.loading.compile.knowledge import ReadPages, read_pages, with_knowledge
from gatekit.loading.compile.persona import ReadPersona, compile_user
from gatekit.loading.compile.rules import compile_unenforced
from gatekit.loading.compile.steps import compile_steps
from gatekit.loading.compile.stood import stood_document, with_stood_rows
from gatekit.loading.compile.truth import compile_truth
from gatekit.loading.scenario_schema import FiledDocumentSpec, OpenedCaseSpec, ScenarioSpec
from gatekit.loading.schema import FORMAT_VERSION, check_version, validate
from gatekit.loading.source import Place, Source
from gatekit.model.builtin_tools import knowledge_tools
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.problems import Fault, LoadError
from gatekit.model.scenario import OTHER, SETUP, Foil, OpenedCase, PlacedRow, Scenario, Step
from gatekit.model.tables import LIFECYCLE_TABLES, TRUTH_MARK
from gatekit.model.values import Fields, Type, read_fields
from gatekit.model.workflow import Workflow

# For each document in a file, its row's `filename` and `text`, and what was read in it on the given day.
ReadDocuments = Callable[[Path, Workflow, date], list[dict[str, Any]]]
_Read = Callable[[Path], list[dict[str, Any]]]


def compile_scenario(
    source: Source,
    load_workflow: Callable[[Path], Workflow],
    read_documents: ReadDocuments,
    read_knowledge: ReadPages = read_pages,
    read_persona: ReadPersona = Source.read,
) -> Scenario:
    """Raises `LoadError` with every problem in the file, and in those that it names."""
    check_version(source, "scenario")
    spec = validate(source, ScenarioSpec, {"gatekit": str(FORMAT_VERSION)})
    top = source.top
    try:
        workflow = load_workflow(top.beside(spec.workflow))
    except LoadError as error:
        (top / "workflow").adopt(error)
        raise LoadError(source.problems) from None

    workflow = with_knowledge(top / "knowledge", spec.knowledge, workflow, read_knowledge)
    role = _role(top, spec, workflow)
    user, persona = compile_user(top, spec, workflow.roles, read_persona)
    cases = tuple(_case(top / "cases" / n, case, workflow) for n, case in enumerate(spec.cases))
    now = _now(top / "now", spec, workflow)
    documents = _documents(top, spec, workflow, lambda path: read_documents(path, workflow, now))
    filed = [row.id for row in documents if row.id]
    cases = tuple(
        with_stood_rows(top / "cases" / n / "stood", written.stood, case, workflow, now, filed)
        for n, (written, case) in enumerate(zip(spec.cases, cases, strict=True))
    )
    rows = (*documents, *_rows(top / "rows", spec, workflow))
    setup = compile_steps(top / "setup", spec.setup, workflow, role, actor=SETUP)
    others = compile_steps(top / "meanwhile", spec.meanwhile, workflow, role, actor=OTHER)
    meanwhile: dict[int, list[Step]] = {}
    for written, step in zip(spec.meanwhile, others, strict=True):
        meanwhile.setdefault(written.after_step, []).append(step)
    hand_over = _hands_over(top, spec, workflow)
    reference = compile_steps(top / "reference", spec.reference or [], workflow, role, hand_over=hand_over)
    foils = {
        name: Foil(
            compile_steps(top / "foils" / name / "calls", foil.calls, workflow, role, hand_over=hand_over),
            frozenset((dimension, subject) for dimension, subjects in foil.fails.items() for subject in subjects),
            (top / "foils" / name).line,
        )
        for name, foil in spec.foils.items()
    }
    steps = [*setup, *others, *reference, *(step for foil in foils.values() for step in foil.calls)]
    unenforced = compile_unenforced(top / "unenforced", spec.unenforced, workflow.rule_names, workflow.tools)
    scenario = Scenario(
        id=spec.id or source.path.stem,
        description=spec.description,
        path=source.path,
        text=source.text,
        workflow=workflow,
        tags=tuple(dict.fromkeys(spec.tags)),
        twin=spec.twin,
        now=now,
        role=role,
        listed_tools=_listed_tools(top / "tools", spec, workflow),
        max_steps=spec.max_steps,
        unenforced=workflow.unenforced | unenforced,
        task=spec.task,
        user=user,
        persona=persona,
        rubric=spec.rubric.text if spec.rubric else "",
        cases=cases,
        rows=rows,
        setup=setup,
        meanwhile=meanwhile,
        reference=None if spec.reference is None else reference,
        foils=foils,
        expect=compile_expectations(top / "expect", spec.expect, workflow, Ids.of(workflow, cases, rows, steps)),
        hand_over=hand_over,
        rubric_counts=bool(spec.rubric and spec.rubric.counts),
        briefs_checks=spec.brief == "full",
        timeouts=_timeouts(top / "timeouts", spec, workflow),
    )
    if scenario.rubric_counts and not scenario.rubric.strip():
        (top / "rubric").report("a rubric that counts has no text", "Say what good wording is.")
    if scenario.expect.user_heard and not user:
        (top / "expect" / "user_heard").report("there is no 'user' to be heard", "Write one, or remove this key.")
    source.raise_problems()
    return scenario


def _role(top: Place, spec: ScenarioSpec, workflow: Workflow) -> str:
    if spec.role:
        (top / "role").known("role", spec.role, workflow.roles)
        return spec.role
    if len(workflow.roles) != 1:
        advice = f"Give the agent one of: {', '.join(workflow.roles)}." if workflow.roles else "Declare 'roles' first."
        top.report("'role' is missing", advice)
    return next(iter(workflow.roles), "")


def _now(place: Place, spec: ScenarioSpec, workflow: Workflow) -> datetime:
    with place.catching():
        return workflow.calendar.read_instant(spec.now)
    return datetime.min.replace(tzinfo=UTC)


def _listed_tools(place: Place, spec: ScenarioSpec, workflow: Workflow) -> tuple[str, ...] | None:
    if spec.tools is None:
        return None
    known = place.all_known("tool", spec.tools, [*workflow.tools, HAND_OVER.name])
    known += knowledge_tools(workflow.roles) if workflow.knowledge else ()
    return tuple(name for name in dict.fromkeys(known) if name in workflow.tools)


def _hands_over(top: Place, spec: ScenarioSpec, workflow: Workflow) -> bool:
    """Listing the tool asks for it too, unless the name is the workflow's own."""
    if HAND_OVER.name not in workflow.tools:
        return spec.hand_over or HAND_OVER.name in (spec.tools or ())
    if spec.hand_over:
        (top / "hand_over").report("the workflow has its own tool called hand_over", "Rename it, or remove this key.")
    return False


def _timeouts(place: Place, spec: ScenarioSpec, workflow: Workflow) -> dict[str, dict[int, bool]]:
    timeouts: dict[str, dict[int, bool]] = {}
    for n, each in enumerate(spec.timeouts):
        if not (place / n / "tool").known("tool", each.tool, workflow.tools):
            continue
        if each.acted and not workflow.tools[each.tool].writes:
            (place / n / "acted").report(f"{each.tool} only reads, so it cannot have acted", "Leave out 'acted'.")
        if each.call in timeouts.setdefault(each.tool, {}):
            (place / n).report(f"call {each.call} of {each.tool} already times out", "Give this one another 'call'.")
        timeouts[each.tool][each.call] = each.acted
    return timeouts


def _values(place: Place, fields: Fields, written: Mapping[str, Any], what: str) -> dict[str, Any]:
    """As `read_fields`, but with every fault reported, each on its own line."""
    values: dict[str, Any] = dict.fromkeys(fields)
    for name, value in written.items():
        with (place / name).catching():
            values |= read_fields(fields, {name: value}, what, whole=False)
    if written.keys() <= fields.keys():  # Otherwise the missing one is probably the misspelt one.
        for name, declared in fields.items():
            if name not in written and not declared.optional:
                place.fault(Fault(f"the {what} {name!r} is missing", "Give it a value.", name=name))
    return values


def _case(place: Place, spec: OpenedCaseSpec, workflow: Workflow) -> OpenedCase:
    (place / "status").known("case status", spec.status, workflow.lifecycles["case"].statuses)
    with (place / "id").catching():
        Type("id").read(spec.id)
    fields = _values(place / "fields", workflow.case.fields, spec.fields, "case field")
    given = _values(place / "ids", workflow.tools["open_case"].nested["ids"], spec.ids, "condition or action")
    ids = {kind: row_id or f"{spec.id}:{kind}" for kind, row_id in given.items()}
    return OpenedCase(spec.id, fields, ids, spec.status, place.line)


def _documents(top: Place, spec: ScenarioSpec, workflow: Workflow, read_documents: _Read) -> list[PlacedRow]:
    rows: list[PlacedRow] = []
    truths = []
    for n, document in enumerate(spec.documents):
        place = top / "documents" / n
        if document.case_id:
            (place / "case_id").known("case", document.case_id, [case.id for case in spec.cases])
        for part, content in enumerate(_contents(place, document, read_documents)):
            row_id = f"{document.id}.{part}" if document.id and part else document.id
            values = {"case_id": document.case_id, **content, "added_by": SETUP}
            if document.stood and not part:
                if not document.id:
                    (place / "stood").report("a document with 'stood' needs an 'id'", "Give it one.")
                values |= stood_document(place / "stood", document.stood, workflow)
            rows.append(PlacedRow("documents", row_id, values, place.line))
            if document.truth and not part:
                truths.append((values, place / "truth", document.truth))
    ids = [row.id for row in rows if row.id]
    for values, place, truth in truths:
        values[TRUTH_MARK] = compile_truth(place, truth, workflow, ids)
    return rows


def _contents(place: Place, spec: FiledDocumentSpec, read_documents: _Read) -> list[dict[str, Any]]:
    if (spec.text is None) == (spec.file is None):
        place.report("a document has either 'text' or 'file'", "Give it one of the two.")
    elif spec.file:
        try:
            first, *attached = read_documents(place.beside(spec.file))
        except LoadError as error:
            (place / "file").adopt(error)
        else:
            return [first | {"filename": spec.filename or first["filename"]}, *attached]
    return [{"filename": spec.filename or f"{spec.id or 'document'}.txt", "text": spec.text or ""}]


def _rows(place: Place, spec: ScenarioSpec, workflow: Workflow) -> Iterator[PlacedRow]:
    open_to_rows = [name for name in workflow.tables if name not in (*LIFECYCLE_TABLES, "documents")]
    for name, rows in spec.rows.items():
        if name in workflow.tables and name not in open_to_rows:
            (place / name).report(f"{name} cannot be given as rows", "Use 'cases', 'documents' or 'setup'.")
        elif (place / name).known("table", name, open_to_rows):
            columns = {**workflow.tables[name].fields, "id": Type("id", optional=True)}
            for n, row in enumerate(rows):
                values = _values(place / name / n, columns, row, "field")
                yield PlacedRow(name, values.pop("id"), values, (place / name / n).line)
