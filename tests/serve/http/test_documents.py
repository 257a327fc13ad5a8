"""Documents on the board and in the API: where facts stand, and attesting, moving and withdrawing."""

import io
import re

import jsonschema
import openpyxl
import pytest
from PIL import Image

from gatekit.report.terminal.case import print_case
from gatekit.report.terminal.console import console
from gatekit.report.terminal.journal import event_lines
from tests.live.office import certificate, ok
from tests.serve.http.papers import FACTS, LABELS, ROLES, file, scan, ticked_form, typed_page, workflow
from tests.serve.http.site import Site, call, submit, words

WORKFLOW = workflow()
KIND = "safety_certificate"


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "cases.db", WORKFLOW, roles=ROLES) as made:
        made.office.approved()
        yield made


def look(site, actor, document_id, **query):
    return site.signed_in(actor).get("/document", params={"id": document_id, **query})


def offered(site, actor, document_id):
    return set(re.findall(r'name="tool" value="(\w+)"', look(site, actor, document_id).text))


def asked_for(site, actor, document_id):
    return set(re.findall(rf'name="arg.facts.{KIND}.(\w+)"', look(site, actor, document_id).text))


def attest(site, actor, document_id, facts=FACTS):
    return call(site.client(actor), "attest", document_id=document_id, kind=KIND, facts=facts).json()


def test_a_picture_is_drawn_afresh_for_somebody_who_is_signed_in(site):
    (photograph,), client = file(site, "photo.jpg", scan("JPEG") + b"private tail"), site.signed_in("kim")
    picture = client.get("/picture", params={"id": photograph})
    assert (Image.open(io.BytesIO(picture.content)).format, picture.headers["content-type"]) == ("PNG", "image/png")
    assert b"private tail" not in picture.content
    for header in (
        "content-security-policy",
        "x-content-type-options",
        "cross-origin-resource-policy",
        "cache-control",
    ):
        assert picture.headers[header] == client.get("/").headers[header]
    assert site.client().get("/picture", params={"id": photograph}).status_code == 401
    (drawing,) = file(site, "plan.svg", b"<svg xmlns='http://www.w3.org/2000/svg'><text>Plan</text></svg>")
    for query in ({"id": photograph, "page": 2}, {"id": photograph, "page": 0}, {"id": drawing}, {"id": "none"}):
        assert client.get("/picture", params=query).status_code == 404


def test_a_file_that_cannot_be_drawn_can_still_be_attested(site):
    (broken,) = file(site, "cut short.pdf", typed_page()[:200])
    assert "Its page cannot be shown" in words(look(site, "kim", broken))
    assert "attest" in offered(site, "kim", broken)


def test_a_long_document_opens_where_its_facts_are(site):
    (long,) = file(site, "long.pdf", ticked_form(pages_before=5))
    assert re.findall(r"Page (\d) of 6", words(look(site, "kim", long))) == ["6"]
    start = look(site, "kim", long, page=1)
    assert re.findall(r"Page (\d) of 6", words(start)) == ["1", "2", "3", "4"]
    assert "page=6#fact-3" in start.text


def test_a_sheet_marks_the_cell_and_text_the_words(site):
    book = openpyxl.Workbook()
    for row in (["Site safety certificate"], *([LABELS[name], value] for name, value in FACTS.items())):
        book.active.append(row)
    book.save(out := io.BytesIO())
    (sheet,) = file(site, "certificate.xlsx", out.getvalue())
    assert 'data-fact="3 · Sheet!B4">Satisfactory</mark>' in look(site, "kim", sheet).text
    (text,) = file(site, "certificate.txt", certificate("CONN-1", result="<b>Poor</b>").encode())
    assert re.search('<mark class="bad"[^>]*>&lt;b&gt;Poor&lt;/b&gt;</mark>', look(site, "kim", text).text)


def test_each_person_is_offered_only_what_is_theirs_to_do(site):
    (scanned,), (loose,) = file(site, "scan.png", scan()), file(site, "loose.png", scan(), None)
    (whole,), (unticked,) = file(site, "whole.pdf", typed_page()), file(site, "unticked.pdf", ticked_form(None))
    assert offered(site, "sam", scanned) == set()
    assert "so somebody else must attest it" in words(look(site, "sam", scanned))
    assert offered(site, "kim", scanned) == {"attest"}
    assert offered(site, "dana", scanned) == {"move_document", "withdraw_document"}
    assert offered(site, "kim", loose) == {"attest", "move_document"}
    assert (asked_for(site, "kim", whole), asked_for(site, "dana", whole)) == (set(), set(FACTS))
    assert (asked_for(site, "kim", unticked), asked_for(site, "dana", unticked)) == (
        {"result"},
        set(FACTS) - {"result"},
    )
    ok(attest(site, "kim", scanned))
    assert [each for each in ROLES if "attest" in offered(site, each, scanned)] == ["dana", "kim"]
    ok(site.office.dana.call("withdraw_document", document_id=scanned, note="Sent in error."))
    assert (offered(site, "kim", scanned), offered(site, "dana", scanned)) == (set(), {"move_document"})


def test_a_missing_fact_is_supplied_and_only_that_one_is_called_attested(site):
    (unticked,) = file(site, "unticked.pdf", ticked_form(None))
    typed = {f"facts.{KIND}.result": "Satisfactory", "facts.easement_agreement.grantor": "Left in another kind"}
    shown = submit(site.signed_in("kim"), "attest", document_id=unticked, kind=KIND, **typed)
    assert site.events()[-1]["args"]["facts"] == {"result": "Satisfactory"}
    assert "“Result” is Satisfactory, as required. attested by kim" in shown
    assert "R. Okafor. attested" not in shown
    assert "Result Satisfactory attested by kim" in words(look(site, "lee", unticked))


def test_the_terminal_says_who_attested_and_what_is_withdrawn(site, capsys):
    (scanned,), (loose,) = file(site, "scan.png", scan()), file(site, "loose.png", scan("JPEG"), None)
    file(site, "photo.png", scan("GIF"))
    dana = site.office.dana
    ok(attest(site, "kim", scanned))
    ok(dana.call("set_condition", condition_id="CONN-1:site_safety", status="satisfied", evidence=[scanned]))
    ok(dana.call("move_document", document_id=loose, case_id="CONN-1"))
    ok(dana.call("withdraw_document", document_id=loose, note="A copy."))
    with site.service.reader.at_case("CONN-1") as (_, case):
        print_case(console(), WORKFLOW, case)
    shown = " ".join(capsys.readouterr().out.split())
    for said in ("scan.png (attested by kim)", "loose.png (withdrawn by dana: A copy.)", "photo.png (unread: "):
        assert said in shown
    assert f"{scanned} (attested by kim)" in shown
    journal = "\n".join(event_lines(site.service.reader.history("CONN-1")))
    for said in (f"attested by kim as {KIND}; case_ref: CONN-1", "moved from the inbox to CONN-1", "withdrawn by dana"):
        assert said in journal


def test_the_api_describes_and_takes_the_tools(site):
    (scanned,), dana = file(site, "scan.png", scan(), None), site.client("dana")
    described = dana.get("/openapi.json").json()
    calls = [
        ("kim", "attest", {"kind": KIND, "facts": FACTS}),
        ("kim", "move_document", {"case_id": "CONN-1"}),
        ("dana", "withdraw_document", {"note": "Sent in error."}),
    ]
    assert call(site.client("kim"), "withdraw_document", document_id=scanned, note="No.").status_code == 403
    assert "inspected_on" in attest(site, "kim", scanned, {"inspected_on": "soon"})["error"]["message"]
    for actor, tool, args in calls:
        body = described["paths"][f"/api/v1/tools/{tool}"]["post"]["requestBody"]["content"]["application/json"]
        jsonschema.validate(args | {"document_id": scanned}, body["schema"])
        assert call(site.client(actor), tool, document_id=scanned, **args).status_code == 200
    facts = WORKFLOW.tools["attest"].offer()["input_schema"]["properties"]["facts"]
    assert {each["title"]: [*each["properties"]] for each in facts["anyOf"]}[KIND] == [*FACTS]
    (listed,) = dana.get("/api/v1/case", params={"id": "CONN-1"}).json()["result"]["documents"]
    assert listed["withdrawn"] == {"by": "dana", "note": "Sent in error."}
    assert set(listed) <= set(described["components"]["schemas"]["Document"]["properties"])
