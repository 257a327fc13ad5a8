"""A document's page points at what is wrong with it: the items that fail, or the document that supersedes it."""

import re

import pytest

from tests.evidence.made import pdf
from tests.live.office import WORKFLOW, certificate, ok
from tests.serve.http.papers import ROLES, file
from tests.serve.http.site import Site, words
from tests.support import data_of, workflow_from


@pytest.fixture
def site(tmp_path):
    data = data_of(WORKFLOW.path)
    data["documents"]["safety_certificate"]["fields"]["outcomes"] = {"type": "list", "of": "text"}
    checks = data["conditions"]["site_safety"]["evidence"]["checks"]
    checks.append({"that": "'fail' not in doc.outcomes", "reason": "failed_result"})
    with Site(tmp_path / "cases.db", workflow_from(data), roles=ROLES) as made:
        made.office.approved()
        yield made


def look(site, document_id):
    return site.signed_in("kim").get("/document", params={"id": document_id})


def test_only_the_items_that_fail_are_named_and_marked(site):
    def draw(canvas):
        for number, line in enumerate(certificate("CONN-1").splitlines()):
            canvas.drawString(50, 800 - 20 * number, line)
        for page in range(5):
            rows = [(f"Circuit {n}", "Fail" if n == 131 else "Pass") for n in range(30 * page + 1, 30 * page + 31)]
            for down, (test, outcome) in enumerate([("Test", "Outcomes"), *rows]):
                canvas.setFont("Helvetica" if down else "Helvetica-Bold", 10)
                canvas.drawString(50, 600 - 16 * down, test)
                canvas.drawString(200, 600 - 16 * down, outcome)
            canvas.showPage()

    page = look(site, *file(site, "long.pdf", pdf(draw)))
    assert "“outcomes” must have no fail, but has it at item 131 of 150." in words(page)
    assert len(re.findall(r'<g class="box bad"', page.text)) == 1


@pytest.mark.parametrize(("day", "outcome"), [("2026-06-02", "Pass"), ("2026-06-01", "Fail")])
def test_the_document_that_supersedes_it_is_named(site, day, outcome):
    def add(name, day, outcome):
        text = f"{certificate('CONN-1', day)}\nOutcomes: {outcome}"
        return ok(site.office.sam.call("add_document", case_id="CONN-1", filename=name, text=text))["id"]

    add("old.txt", "2026-05-01", "Pass")
    first, second = add("first.txt", "2026-06-01", "Pass"), add("second.txt", day, outcome)
    assert re.search(r"Superseded by second.txt ?\.", words(look(site, first)))
    assert "Superseded by" not in words(look(site, second))
