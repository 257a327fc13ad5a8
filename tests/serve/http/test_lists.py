"""The worklist, the list of cases, the inbox and the reports, without a browser."""

import csv
import io
import re

import lxml.html
import pytest

from gatekit.serve.board import inbox, listing, worklist
from tests.live.office import FIELDS, WORKFLOW, certificate, ok
from tests.serve.http.site import ODD_IDS, Site, words
from tests.support import data_of, shipped, workflow_from


def tree(response):
    assert response.status_code == 200
    return lxml.html.fromstring(response.text)


def text(element):
    return " ".join(element.text_content().split())


def listed(client, path="/cases", **query):
    """The cases that every page of a list links to."""
    found, response = [], client.get(path, params=query or None)
    while True:
        found += map(text, (page := tree(response)).find_class("id"))
        if not (following := page.xpath("//a[@rel='next']/@href")):
            return found
        response = client.get(following[0])


def tasks(client, **query):
    return [text(each) for each in tree(client.get("/", params=query)).find_class("task")]


def send(client, form, **typed):
    return client.post(form.action, data=dict(form.form_values()) | typed, follow_redirects=True)


@pytest.fixture
def short_pages(monkeypatch):
    for module in (inbox, listing, worklist):
        monkeypatch.setattr(module, "PAGE_ROWS", 2)


@pytest.fixture
def office(site):
    office = site.office.ready("LATER-1", "2025-07-10").ready("SOON-1", "2025-06-20").ready("RISK-1")
    ok(office.book("RISK-1"))
    ok(office.dana.call("set_condition", condition_id="RISK-1:easement", status="open"))
    office.approved("BARE-1", FIELDS | {"site_name": "Harrow Lane"}).approved("GONE-1")
    ok(office.dana.call("set_case", case_id="GONE-1", status="withdrawn"))
    ok(office.dana.call("assign_case", case_id="SOON-1", to="Sam"))
    site.clock.advance(minutes=1)
    ok(office.dana.call("ask", case_id="BARE-1", to="case_officer", text="Is it {paid}?"))
    return office


@pytest.mark.usefixtures("office")
def test_the_worklist_has_what_the_role_can_do_most_urgent_first(site):
    sam, events = site.signed_in("sam"), site.events()
    assert tasks(sam) == [
        "Review the work: Install the connection, on RISK-1",
        "Use or renew the evidence: Site safety certificate, on SOON-1",
        "Use or renew the evidence: Site safety certificate, on LATER-1",
        "Release the work: Install the connection, on LATER-1",
        "Release the work: Install the connection, on SOON-1",
        "Answer: Is it {paid}?, on BARE-1",
    ]
    assert tasks(site.signed_in("dana"), kind="answer") == []
    assert tasks(sam, mine="true", kind="release") == ["Release the work: Install the connection, on SOON-1"]
    assert "Everybody’s 6 Mine 2 Every kind 2 Expiring 1 Ready 1" in words(sam.get("/?mine=true"))
    site.clock.advance(days=7)
    row = text(tree(site.signed_in("sam").get("/?kind=expired")).find(".//tbody/tr"))
    assert re.fullmatch(r"Expired Get new evidence: Site safety .* 1 day 20 Jun 2026 2 days ago Sam", row)
    assert site.events() == events


@pytest.mark.usefixtures("office", "short_pages")
def test_every_view_and_filter_combines_with_search_over_all_pages(site):
    sam = site.signed_in("sam")
    assert listed(sam) == ["LATER-1", "SOON-1", "RISK-1", "BARE-1", "GONE-1"]
    assert listed(sam, "/") == ["RISK-1", "SOON-1", "LATER-1", "LATER-1", "SOON-1", "BARE-1"]
    assert listed(sam, view="blocked") == ["RISK-1", "BARE-1"]
    assert listed(sam, view="blocked", waits_for="site_safety") == ["BARE-1"]
    assert listed(sam, view="at_risk") == ["RISK-1"]
    assert listed(sam, view="questions", asked="case_officer") == ["BARE-1"]
    assert listed(sam, view="questions", asked="planning_officer") == []
    assert listed(sam, q="harrow  LANE") == listed(sam, q="bare1") == ["BARE-1"]
    assert listed(sam, q="kiln", status="approved") == ["LATER-1", "SOON-1", "RISK-1"]
    assert listed(sam, q="kiln", view="ready", owner="SAM") == ["SOON-1"]
    site.office.ready("SOONEST-1", "2025-06-17")
    assert listed(sam, view="expiring") == ["SOONEST-1", "SOON-1", "LATER-1"]
    shown = words(sam.get("/cases", params={"status": "approved"}))
    assert "All cases 6 Blocked 2 Ready to release 3 Work at risk 1 Evidence expired 0" in shown
    assert "5 cases that match" in shown
    site.clock.advance(days=7)
    assert listed(site.signed_in("sam"), view="expired") == ["SOONEST-1", "SOON-1"]


def test_a_search_says_where_it_found_each_case(site):
    site.office.approved("A-1", FIELDS | {"landowner": "Zoë Marlbeck"}).approved("A-2")
    ok(site.office.sam.call("add_document", case_id="A-2", filename="b.txt", text="Dear Sir,\nAsk <b>Zoe</b>.\nYours"))
    matches = tree(site.signed_in("sam").get("/cases?q=zoe")).find_class("match")
    assert list(map(text, matches)) == ["Landowner: Zoë Marlbeck", "b.txt: Ask <b>Zoe</b>."]


def test_a_link_to_the_first_releases_list_still_leads_there(site):
    moved = site.signed_in("sam").get("/?view=blocked&q=a%26b&after=50")
    assert (moved.status_code, moved.headers["location"]) == (303, "/cases?view=blocked&q=a%26b")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/?kind=relase", 400, "release"),
        ("/?after=%00", 400, "not a place in this list"),
        ("/cases?view=redy", 400, "ready"),
        ("/cases?status=aproved", 400, "approved"),
        ("/cases?waits_for=easment", 400, "easement"),
        ("/cases?owner=%00&q=%00%25", 200, "no cases yet"),
        ("/reports?csv=wait", 404, "waits"),
        ("/task?kind=decide&case=none&subject=x", 404, "none"),
    ],
)
def test_a_bad_address_says_what_is_wrong(site, path, status, cause):
    response = site.client("sam").get(path)
    assert (response.status_code, cause in words(response)) == (status, True)


def test_an_item_leads_to_its_spot_whatever_its_cases_id(site):
    for case_id in ODD_IDS:
        ok(site.office.dana.call("open_case", case_id=case_id, fields=FIELDS))
    dana = site.signed_in("dana")
    links = tree(dana.get("/")).find_class("task")
    assert len(links) == len(ODD_IDS)
    for link in links:
        spot = dana.get(link.get("href")).headers["location"]
        page = tree(dana.get(spot))
        assert link.text_content().endswith(page.find(".//h1/bdi").text)
        assert "Approve" in map(text, page.get_element_by_id(spot.partition("#")[2]).iter("button"))


@pytest.mark.usefixtures("short_pages")
def test_the_inbox_suggests_a_case_and_moves_a_document_there_once(site):
    site.office.approved("CONN-1").approved("CONN-12")
    for name, content in {"a.txt": certificate("CONN-12"), "b.txt": "Hello", "c.txt": "About conn 1."}.items():
        ok(site.office.sam.call("add_document", filename=name, text=content))
    sam, dana = site.signed_in("sam"), site.signed_in("dana")
    assert listed(sam, "/inbox") == ["c.txt", "CONN-1", "b.txt", "a.txt", "CONN-12"]
    spot = sam.get("/task?kind=inbox&subject=documents-1").headers["location"]
    row, old_row = (tree(each.get(spot)).get_element_by_id(spot.partition("#")[2]) for each in (sam, dana))

    refused = send(sam, row.findall(".//form")[1], **{"arg.case_id": "CONN-99"})
    assert (refused.url.path, tree(refused).xpath("//details[@open]//input[@value='CONN-99']") != []) == (
        "/inbox",
        True,
    )
    moved = send(sam, row.find(".//form"))
    assert (moved.url.path, "2 documents on no case" in words(sam.get("/inbox"))) == ("/inbox", True)
    assert "Not done." in words(send(dana, old_row.findall(".//form")[1], **{"arg.case_id": "CONN-1"}))
    assert site.events()[-1]["error"]["code"] == "stale"
    assert site.service.reader.document("documents-1")["case_id"] == "CONN-12"


def table(client, name):
    response = client.get("/reports", params={"csv": name})
    assert f'filename="{name}-2026-' in response.headers["content-disposition"]
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_the_reports_count_waits_and_referrals_and_a_title_stays_text(tmp_path):
    data = data_of(WORKFLOW.path)
    data["conditions"]["easement"]["title"] = '=HYPERLINK("x"), <b>'
    with Site(tmp_path / "a.db", workflow_from(data)) as site:
        for case_id, days in (("A", 60), ("B", 24), ("C", 7), ("D", 0)):
            site.office.approved(case_id)
            site.clock.advance(days=days)
        for condition, reason in (
            ("A:easement", "unsigned"),
            ("B:easement", "unsigned"),
            ("B:site_safety", "failed_result"),
        ):
            ok(site.office.dana.call("set_condition", condition_id=condition, status="referred_back", reason=reason))
        ok(site.office.dana.call("set_condition", condition_id="D:easement", status="waived", note="Ours"))
        sam = site.signed_in("sam")
        assert table(sam, "waits")[1:] == [
            ["Site safety certificate", "4", "4", "2", "0", "1", "1", "7", "91"],
            ['\'=HYPERLINK("x"), <b>', "3", "3", "1", "0", "1", "1", "31", "91"],
        ]
        assert table(sam, "reasons")[1:] == [["Unsigned", "2", "67"], ["Failed result", "1", "33"]]
        assert table(sam, "referrals")[2] == ["Site safety certificate", "Failed result", "1"]
        page = tree(sam.get("/reports"))
        assert '=HYPERLINK("x"), <b> 3 3 1 0 1 1 31 91' in text(page)
        assert listed(sam, page.xpath("//th//a/@href")[1]) == [*"ABC"]
        assert page.xpath("//*[@id='waits']//tr[2]//rect/@width") == ["25.0%"] * 3


def test_deadlines_are_met_missed_running_or_overdue(tmp_path):
    with Site(tmp_path / "a.db", shipped("self-lay-site"), roles={"dana": "engineer"}) as site:
        dana = site.service.engine.actor("dana", "engineer")
        for case_id, day in {
            "MET": "06-01",
            "MISSED": "05-01",
            "LATE": "05-02",
            "LATER": "04-02",
            "ON": "06-02",
        }.items():
            ok(dana.call("open_case", case_id=case_id, fields={"received_on": f"2026-{day}", "plots": ["1"]}))
        for case_id in ("MET", "MISSED"):
            ok(dana.call("set_case", case_id=case_id, status="approved"))
        client = site.signed_in("dana")
        assert table(client, "deadlines")[1:] == [["Terms", "1", "1", "1", "2", "25"], ["Vesting", *"0000", ""]]
        assert listed(client, view="overdue") == ["LATER", "LATE"]
        waits = {row[0]: row[1:3] for row in table(client, "waits")}
        assert (waits["Approval"], waits["The adoption agreement is signed"]) == (["3", "3"], ["2", "5"])
        assert waits["Lay the main"] == waits["The main has passed a pressure test"] == ["0", "5"]


def test_evidence_for_work_that_is_completed_is_on_no_list_when_it_runs_out(tmp_path):
    data = data_of(WORKFLOW.path)
    data["actions"]["energise"] = {"title": "Energise", "requires": ["install"], "released_by": ["case_officer"]}
    with Site(tmp_path / "a.db", workflow_from(data)) as site:
        site.office.ready("DONE-1", "2025-06-20").ready("TO-DO-1", "2025-06-20")
        for tool in ("attempt_action", "complete_action"):
            ok(site.office.sam.call(tool, action_id="DONE-1:install"))
        assert listed(site.client("sam"), view="expiring") == ["TO-DO-1"]
        site.clock.advance(days=7)
        assert (
            listed(site.client("sam"), view="expired") == listed(site.client("sam"), "/", kind="expired") == ["TO-DO-1"]
        )
