"""Commands that have a model draft a workflow or scenarios."""

from __future__ import annotations

import dataclasses
import functools
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from gatekit.cli.output import AsJson, Exit, complain, print_file, print_json
from gatekit.model.problems import Fault, LoadError, counted, listed, quote

if TYPE_CHECKING:
    from gatekit.authoring.draft.answers import Draft
    from gatekit.authoring.draft.asking import Attempt, Check
    from gatekit.authoring.draft.material import Material
    from gatekit.authoring.draft.workflows import DesignFault
    from gatekit.harness.agents.models import Model
    from gatekit.harness.agents.models.conversation import CutOff
    from gatekit.model.workflow import Workflow

app = typer.Typer()
_draft = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(_draft, name="draft", help="Have a model draft a workflow or scenarios, with citations.")

ModelName = Annotated[str | None, typer.Option(metavar="SPEC", help="The model to ask, such as openai:MODEL.")]
Prompt = Annotated[bool, typer.Option("--prompt", help="Ask no model, but print a request to paste into one.")]
Answer = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Ask no model, but check the answer in this file.", readable=False)
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing is overwritten.", readable=False)]
Attempts = Annotated[int, typer.Option(metavar="N", min=1, max=20, help="How many answers --model may give.")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The model's server, if not its provider's.")]
Timeout = Annotated[int, typer.Option(metavar="SECONDS", min=1, max=7200, help="How long to wait for each answer.")]

_OUT, _ATTEMPTS, _TIMEOUT = Path("drafts"), 4, 600


@dataclasses.dataclass(frozen=True)
class _Options:
    model: str | None
    prompt: bool
    answer: Path | None
    out: Path
    attempts: int
    base_url: str | None
    timeout: int
    as_json: bool

    def __post_init__(self) -> None:
        if (self.model is not None) + self.prompt + (self.answer is not None) != 1:
            advice = "--model asks a model. Without one, --prompt prints the request and --answer checks the reply."
            raise LoadError.of("gatekit draft", "give exactly one of --model, --prompt and --answer", advice)

    @property
    def author(self) -> str:
        return self.model or "an unnamed model"


@_draft.command("workflow")
def draft_workflow(
    procedure: Annotated[
        Path, typer.Argument(help="The procedure, as text, PDF, DOCX, XLSX, HTML or email.", readable=False)
    ],
    model: ModelName = None,
    prompt: Prompt = False,
    answer: Answer = None,
    out: Out = _OUT,
    attempts: Attempts = _ATTEMPTS,
    base_url: BaseUrl = None,
    timeout: Timeout = _TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Draft a workflow from a written procedure. Exit 1 if the answer is refused.

    Example: gatekit draft workflow procedure.pdf --model openai:MODEL
    """
    from gatekit.authoring.draft.citations import Citations
    from gatekit.authoring.draft.material import read_procedure
    from gatekit.authoring.draft.prompts import workflow_request
    from gatekit.authoring.draft.workflows import check_workflow
    from gatekit.report.exports.json_schemas import json_schema

    options = _Options(model, prompt, answer, out, attempts, base_url, timeout, as_json)
    material = read_procedure(procedure)
    check = functools.partial(check_workflow, citations=Citations(material), author=options.author, review=_review)
    _run(options, material, workflow_request(material, json_schema("workflow")), check, "workflow-notes.txt")


@_draft.command("scenarios")
def draft_scenarios(
    transcripts: Annotated[
        Path, typer.Argument(help="A text, JSON or JSONL file of transcripts, or a folder of them.", readable=False)
    ],
    workflow: Annotated[
        Path, typer.Option(metavar="FILE", help="The workflow that the scenarios will test.", readable=False)
    ],
    model: ModelName = None,
    prompt: Prompt = False,
    answer: Answer = None,
    out: Out = _OUT,
    attempts: Attempts = _ATTEMPTS,
    base_url: BaseUrl = None,
    timeout: Timeout = _TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Draft scenarios from transcripts. Exit 1 if the answer is refused.

    Example: gatekit draft scenarios calls.jsonl --workflow workflows/new-connection.yaml --model openai:MODEL
    """
    from gatekit.authoring.draft.citations import Citations
    from gatekit.authoring.draft.prompts import scenarios_request
    from gatekit.authoring.draft.scenarios import check_scenarios
    from gatekit.authoring.draft.transcripts import read_transcripts
    from gatekit.loading.paths import load_workflow, path_from
    from gatekit.report.exports.json_schemas import json_schema

    options = _Options(model, prompt, answer, out, attempts, base_url, timeout, as_json)
    material, loaded = read_transcripts(transcripts), load_workflow(workflow)
    check = functools.partial(
        check_scenarios,
        citations=Citations(material),
        author=options.author,
        workflow=loaded,
        workflow_path=path_from(workflow, out),
    )
    _run(options, material, scenarios_request(material, json_schema("scenario"), loaded), check, "scenario-notes.txt")


def _review(workflow: Workflow) -> Iterator[DesignFault]:
    """The warnings of `validate` and of the route audit. A gate that holds nothing, or never opens, is refused."""
    from gatekit.audit.routes.audit import audit_routes
    from gatekit.audit.routes.impossible import impossible_tools
    from gatekit.audit.routes.stuck import never_met
    from gatekit.authoring.draft.workflows import DesignFault
    from gatekit.model.problems import sentences
    from gatekit.synthesis.samples import impossible_relations

    for problem in (*impossible_tools(workflow, []), *impossible_relations(workflow)):
        yield DesignFault(sentences(problem.cause, problem.suggestion))
    stuck = never_met(workflow, has_cases=False)
    for finding in audit_routes(workflow).audit["findings"]:
        kind, subject = finding["kind"], finding["subject"]
        refuses = kind == "idle_condition" or (kind == "dead_gate" and bool(stuck.get(subject)))
        yield DesignFault(f"{finding['message']} {finding['fix']}", refuses, subject)


def _run(options: _Options, material: Material, request: str, check: Check, notes: str) -> None:
    from gatekit.authoring.draft import files
    from gatekit.authoring.draft.asking import Attempt
    from gatekit.loading.files import read_text
    from gatekit.model import limits

    for sentence in material.unread:
        complain(f"warning: {sentence}")
    if options.prompt:
        return print_json({"prompt": request}) if options.as_json else print_file(request)
    files.check_free(options.out, [notes])
    if options.answer:
        attempt = Attempt.of(read_text(options.answer, limits.YAML_BYTES), options.answer, check)
    else:
        attempt = _ask(options, request, check)
    if not (draft := attempt.draft):
        _refuse(options, attempt, Exit.NO)
    draft.warnings[:0] = material.unread
    try:
        files.write_new(options.out, {**draft.files, notes: files.notes_text(draft, options.author)})
    except LoadError as error:
        if options.model:
            _keep(options, attempt.answer, str(error))
        raise
    return _report(options, draft, notes)


def _connect(options: _Options) -> Model:
    from gatekit.harness.agents.models import MODELS, connect, provider_of
    from gatekit.harness.keys import redact

    try:
        if not options.model or not provider_of(options.model):
            raise Fault(f"unknown model {quote(options.model)}", f"Write {listed(MODELS, 'or')}.")
        return connect(options.model, options.base_url, options.timeout)
    except Fault as fault:
        raise LoadError.of("--model", redact(fault.cause), fault.suggestion) from None


def _ask(options: _Options, request: str, check: Check) -> Attempt:
    from gatekit.authoring.draft.asking import attempts
    from gatekit.harness.agents.models.conversation import CutOff
    from gatekit.harness.trial import AgentFailure, Outage

    last = None
    try:
        for number, last in enumerate(attempts(_connect(options), request, check, options.attempts), 1):
            verdict = "passed" if last.draft else f"has {counted(len(last.problems), 'problem')}"
            complain(f"Answer {number} of at most {options.attempts} {verdict}.")
    except (Outage, AgentFailure, KeyboardInterrupt) as error:
        if isinstance(error, CutOff):
            _keep_cut_off(options, error)
        else:
            complain(f"{options.model} gave no answer. {str(error) or 'It was interrupted.'}")
        if last:
            _refuse(options, last, Exit.INCOMPLETE)
        raise typer.Exit(Exit.INCOMPLETE) from None
    assert last
    return last


def _keep_cut_off(options: _Options, error: CutOff) -> None:
    """It is not asked for again, since the same limit would cut it off again."""
    from gatekit.authoring.draft.asking import as_answer
    from gatekit.authoring.draft.files import keep_answer
    from gatekit.harness.agents.models import with_longer_replies

    longer = shlex.quote(with_longer_replies(options.author))
    complain(why := f"{error} Allow more, as with --model {longer}, or draft from a shorter source.")
    if error.text.strip():
        complain(f"As much as came is in {keep_answer(options.out, as_answer(error.text), why)[0]}.")


def _keep(options: _Options, answer: str, problems: str) -> list[str]:
    from gatekit.authoring.draft.files import keep_answer

    kept, why = map(str, keep_answer(options.out, answer, problems))
    complain(f"No draft was written. The last answer is in {kept}, and what stopped it is in {why}.")
    complain(f"Once that is mended, give --answer {shlex.quote(kept)} in place of --model.")
    return [kept, why]


def _refuse(options: _Options, attempt: Attempt, status: Exit) -> NoReturn:
    """Standard output has only what is to be pasted back."""
    from gatekit.report.terminal.console import printable

    feedback = printable(attempt.feedback)
    if not options.as_json:
        print(feedback, flush=True)
    if options.model:
        kept = _keep(options, attempt.answer, feedback)
    else:
        kept = []
        complain("\nNo draft was written. Paste the problems back to the model, or mend the answer yourself.")
    if options.as_json:
        problems = [*map(dataclasses.asdict, attempt.problems)]
        print_json({"valid": False, "problems": problems, "feedback": feedback, "kept": kept})
    raise typer.Exit(status)


def _report(options: _Options, draft: Draft, notes: str) -> None:
    from gatekit.report.terminal.console import printable

    paths = [str(options.out / name) for name in (*draft.files, notes)]
    if options.as_json:
        cited = {name: [each._asdict() for each in found] for name, found in draft.cited.items()}
        left = [{"why": why, "citations": [each._asdict() for each in found]} for found, why in draft.not_expressed]
        print_json(
            {"valid": True, "files": paths, "citations": cited, "not_expressed": left, "warnings": draft.warnings}
        )
        return
    sections = {
        "Cited": [f"{name}: {'; '.join(each.place for each in found)}" for name, found in draft.cited.items()],
        "Not expressed": [f"{found[0].place}: {why}" for found, why in draft.not_expressed],
        "Warnings": draft.warnings,
        "Wrote": paths,
    }
    for title, lines in sections.items():
        if lines:
            print(printable("\n  ".join([f"{title}:", *lines])))
    print("This draft is model-written. Check it against the source before you rely on it.")
