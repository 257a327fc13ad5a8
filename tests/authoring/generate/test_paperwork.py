"""`generate --files`."""

import importlib.util
import json
import time
from random import Random

import pytest
import yaml
from typer.testing import CliRunner

from gatekit.authoring.generate import Suite, paperwork, write_suite
from gatekit.cli.main import app
from gatekit.evidence.files import documents_in
from gatekit.model.problems import LoadError
from gatekit.synthesis.forms import Entry, Form
from gatekit.synthesis.forms_docx import write_docx
from tests.support import WORKFLOWS, shipped

SOLAR = shipped("solar-connection")


def twins(*, result="Pass", signed="S. Whitlow"):
    def twin(result, signed):
        text = (
            "Dunlin Group\nProtection test report\nJob no. J74254\nConnection ref: SC-1        Test date: 2026-06-01\n"
            f"Signed: {signed}\nResult: {result}\n--- ---\nOffice copy\n"
        )
        return {"now": "2026-06-15T09:00:00+01:00", "documents": [{"id": "D1", "filename": "r.pdf", "text": text}]}

    return {"good": twin("Pass", "S. Whitlow"), "bad": twin(result, signed)}


def test_a_suite_of_forms_is_fair_and_is_never_overwritten(tmp_path):
    command = ["generate", str(WORKFLOWS / "solar-connection.yaml"), "--count", "6", "--files", "--out", str(tmp_path)]
    summary = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    rows = [row for path in tmp_path.glob("*.yaml") for row in yaml.safe_load(path.read_text())["documents"]]
    forms = [tmp_path / row["file"] for row in rows if "file" in row]
    assert (summary["files"], summary["pairs_kept_as_text"]) == (len(forms), 0)
    assert all(path.read_bytes().startswith({".pdf": b"%PDF", ".docx": b"PK"}[path.suffix]) for path in forms)
    assert CliRunner().invoke(app, ["lint", str(tmp_path)]).exit_code == 0
    assert CliRunner().invoke(app, ["run", str(tmp_path), "--agent", "careful", "--fail-under", "100"]).exit_code == 0

    again = Suite(SOLAR, "0", forms=True)
    scenarios = dict(again.files(6))
    assert {tmp_path / name: data for name, data in again.paperwork.files.items()} == {p: p.read_bytes() for p in forms}
    forms[0].write_bytes(b"mine")
    with pytest.raises(LoadError, match="already exists"):
        write_suite(tmp_path, SOLAR, scenarios, again.paperwork.files)
    assert forms[0].read_bytes() == b"mine"


def test_twins_differ_only_in_which_option_is_chosen(monkeypatch):
    forms, write = [], paperwork._WRITERS[".pdf"]
    monkeypatch.setitem(paperwork._WRITERS, ".pdf", lambda form: forms.append(form) or write(form))
    made = paperwork.Paperwork(SOLAR)
    made.as_forms(twins(result="Fail"), Random(0))
    good, bad = forms[-2:]
    ((right, wrong),) = [pair for pair in zip(good.entries, bad.entries, strict=True) if pair[0] != pair[1]]
    assert good.style == bad.style
    assert (right.value, wrong.value, right.options) == ("Pass", "Fail", wrong.options)
    assert {"Pass", "Fail"} <= set(wrong.options)
    text = documents_in("r.pdf", made.files["files/bad/D1.pdf"])[0].text
    assert all(words in text for words in ("Dunlin Group", "J74254", "Office copy"))


def test_a_pair_whose_forms_read_differently_stays_as_text(monkeypatch):
    blank = paperwork.write_pdf(Form("Protection test report", ()))
    monkeypatch.setattr(paperwork, "_WRITERS", {".pdf": lambda _: blank})
    made, given = paperwork.Paperwork(SOLAR), twins(signed="____")
    assert made.as_forms(given, Random(0)) == twins(signed="____")
    assert (made.files, made.pairs_kept_as_text) == ({}, 1)


def test_a_word_document_does_not_depend_on_the_time(monkeypatch):
    first = write_docx(form := Form("Report", (Entry("Result", "Pass"),)))
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert write_docx(form) == first


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(LoadError, match="needs the forms extra"):
        Suite(SOLAR, "0", forms=True)
