"""docs/limits.md against the code."""

import importlib
import re

import pytest
import typer
from pydantic import TypeAdapter

from gatekit.cli.main import app
from gatekit.loading.scenario_schema import ScenarioSpec
from gatekit.loading.schema import Name
from gatekit.model.dates import YEARS
from tests.support import ROOT

# For each row of the table, the constants behind its numbers: a module of gatekit, then names in it.
CONSTANTS = {
    "A YAML or JSON file": "model.limits YAML_BYTES",
    "Nesting": "model.limits YAML_DEPTH",
    "Contents, with aliases expanded": "model.limits YAML_VALUES YAML_CHARACTERS",
    "An expression": "model.limits EXPRESSION_CHARACTERS EXPRESSION_DEPTH EXPRESSION_STEPS",
    "A letter's template": "model.limits TEMPLATE_CHARACTERS",
    "A text argument, or a document's text": "model.limits TEXT_CHARACTERS",
    "An id, actor or role": "model.limits ID_CHARACTERS",
    "A call's arguments": "model.limits ARGUMENT_DEPTH ARGUMENT_VALUES",
    "A number, positive or negative": "model.limits LARGEST_NUMBER",
    "A number, quantity or date written as text": "model.limits VALUE_CHARACTERS",
    "An idempotency key": "live.keys KEY_CHARACTERS",
    "Results of a document search": "core.search MOST_RESULTS",
    "A file of `knowledge`": "model.limits KNOWLEDGE_BYTES",
    "Results of a search of `knowledge`": "model.knowledge MOST_RESULTS",
    "A document's file": "evidence.files FILE_BYTES",
    "Pages in a PDF": "evidence.readers.pdf PDF_PAGES",
    "A PDF, unpacked": "evidence.readers.pdf PDF_STREAM_BYTES PDF_UNPACKED_BYTES",
    "Text, lines and pictures in a PDF": "evidence.readers.pdf_drawing PDF_OBJECTS",
    "Separate pieces on the layers of one PDF page": "evidence.readers.pdf_layers PDF_LAYERED_PIECES",
    "A DOCX or XLSX": "evidence.readers.office PARTS UNPACKED_BYTES",
    "A workbook": "evidence.readers.workbook SHEETS CELLS",
    "A picture": "evidence.readers.pictures PICTURE_PIXELS",
    "Pages of a scan that are recognised": "evidence.readers.scan SCAN_PAGES",
    "A reader": "evidence.isolation SECONDS MEMORY_BYTES",
    "Recognising a scan": "evidence.files SCAN_SECONDS SCAN_MEMORY_BYTES",
    "Reading a whole email": "evidence.files FILE_SECONDS",
    "Emails inside emails": "evidence.files EMAIL_DEPTH",
    "One field in a document": "evidence.finder.find MOST_MENTIONS evidence.finder.columns MOST_ROWS",
    "An email": "evidence.files EMAIL_DOCUMENTS evidence.readers.mail EMAIL_PARTS",
    "An email's header": "evidence.readers.mail HEADER_CHARACTERS",
    "HTML": "evidence.readers.markup HTML_CHARACTERS",
    "A call's wait for its turn, in all": "live.storage.waiting WAIT_SECONDS",
    "Silence from PostgreSQL during a statement": "live.storage.postgres SILENT_SECONDS",
    "A read's result in the journal": "live.storage.journal RESULT_BYTES",
    "Problems that `verify` lists": "live.verify MOST_PROBLEMS",
    "One value in a notice": "live.notices.limits VALUE_CHARACTERS",
    "Failed checks or blockers in a letter": "live.notices.limits LIST_ITEMS",
    "A letter": "live.notices.limits SUBJECT_CHARACTERS BODY_CHARACTERS",
    "One send": "live.notices.limits SEND_SECONDS",
    "A sender's lease on a notice": "live.notices.limits LEASE_SECONDS",
    "Sends in a row that a destination does not answer": "live.notices.limits UNANSWERED_IN_A_ROW",
    "A request's body": "serve.http.limits BODY_BYTES",
    "An upload": "serve.http.limits UPLOAD_BYTES",
    "A form that is kept while an officer signs in again": "serve.http.limits KEPT_FORM_BYTES",
    "Documents that a condition shows with their checks": "serve.board.checks _CHECKED",
    "The sign-in form": "serve.http.limits SIGN_IN_BYTES",
    "A form": "serve.http.limits FILES_AT_ONCE FORM_FIELDS",
    "Time for a body to arrive": "serve.http.limits BODY_SECONDS",
    "Requests for each token": "cli.serve DEFAULT_RATE",
    "Failures from one address": "serve.http.limits FAILED_SIGN_INS FAILED_TOKENS",
    "A page of a list": "serve.http.limits PAGE",
    "The database's answer to `/health`": "serve.http.limits HEALTH_SECONDS",
    "A board session": "serve.http.limits SESSION_HOURS SESSIONS_PER_TOKEN",
    "Inbox documents that a case's page considers": "serve.board.checks _INBOX_EXAMINED",
    "Messages in a trial": "model.limits TRIAL_MESSAGES",
    "Calls of `hand_over` in a trial": "model.limits TRIAL_HAND_OVERS",
    "A message": "model.limits TEXT_CHARACTERS",
    "An HTTP agent's reply": "harness.agents.http_agent REPLY_BYTES",
    "An Anthropic model's reply": "harness.agents.models.anthropic_chat REPLY_TOKENS",
    "`--timeout`": "harness.agents.participants LONGEST_TIMEOUT",
    "Retries of a request to a model": "harness.agents.models.wire RETRIES",
    "A simulated user's answers": "harness.users.model_user MOST_ANSWERS",
    "A simulated user's calls before an answer": "harness.users.model_user MOST_CALLS_AN_ANSWER",
    "Waiting for a cluster": "harness.runs.cluster SECONDS_TO_CONNECT SECONDS_WITHOUT_WORKERS",
    "Distinct trials shown in full in a report": "report.html.archive MOST_DETAILED",
    "Effort for one suspect": "audit.routes.search EFFORT LEAST_EFFORT",
    "Calls by roles that do not decide a timed move": "audit.routes.undecided _MOST_CALLS EFFORT",
    "A scenario's cases to search from": "audit.routes.search _MOST_CASES",
    "Conditions and actions behind a gate": "audit.routes.slicing LARGE",
    "An inventory of tools": "audit.routes.inventory JSON_BYTES model.limits YAML_BYTES",
    "A log, unpacked": "loading.sheets.limits UNPACKED_GZIP_BYTES UNPACKED_XLSX_BYTES",
    "Compression": "loading.sheets.limits UNPACKED_RATIO UNPACKED_BYTES_ALWAYS_ALLOWED",
    "Rows in a sheet": "loading.sheets.limits ROWS_IN_A_SHEET",
    "A line or XML tag": "loading.sheets.limits LINE_BYTES",
    "Lines above the headings": "loading.sheets.limits LINES_ABOVE_HEADINGS",
    "XML nesting": "audit.logs.limits XML_DEPTH",
    "Unreadable rows listed": "loading.sheets.limits FAULTS_LISTED",
    "Events that clear or reopen one gate in a case": "audit.logs.analysis.verdicts _MOST_ORDERED",
    "The search through tied events for one start": "audit.logs.limits SEARCH_STEPS",
    "Orders of tied statuses": "audit.logs.limits ORDERS COURSES",
}


def named(constants):
    groups = re.findall(r"([a-z][a-z_.]+)((?: [A-Z_]+)+)", constants)
    return [(f"gatekit.{module}", name) for module, names in groups for name in names.split()]


def option(command, flag):
    return next(each for each in typer.main.get_command(app).commands[command].params if flag in each.opts)


def in_the_code():
    values = {
        row: [getattr(importlib.import_module(module), name) for module, name in named(constants)]
        for row, constants in CONSTANTS.items()
    }
    return values | {
        "The name of a condition, action, tool or field": [TypeAdapter(Name).json_schema()["maxLength"]],
        "A year": [YEARS[0], YEARS[-1]],
        "An agent's steps": [ScenarioSpec.model_fields["max_steps"].default],
        "`-k`": [option("run", "-k").max],
        "`--workers`": [option("run", "--workers").max],
        "Scenarios from one `generate`": [option("generate", "--count").max],
    }


def in_the_table():
    rows = re.findall(r"^\| ([^|*]+) \| ([^|]+) \| [^|]+ \|$", (ROOT / "docs/limits.md").read_text("utf-8"), re.M)
    return {row: [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", limit)] for row, limit in rows[1:]}


def test_the_table_gives_the_values_in_the_code():
    assert in_the_table() == in_the_code()


@pytest.mark.parametrize("path", sorted(ROOT.glob("gatekit/**/limits.py")), ids=lambda path: path.parent.name)
def test_the_table_leaves_out_no_limit(path):
    module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
    declared = {(module, name) for name in re.findall(r"^([A-Z_]+) = ", path.read_text("utf-8"), re.M)}
    assert declared <= {constant for constants in CONSTANTS.values() for constant in named(constants)}
