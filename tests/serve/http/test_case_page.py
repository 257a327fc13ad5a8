"""One case's page: what it offers, and what it says of each form that is sent."""

import html
import re
from html.parser import HTMLParser

import pytest

from gatekit.evidence.series import Rivals
from gatekit.serve.http import limits
from tests.live.office import FIELDS, WORKFLOW, certificate, ok
from tests.serve.http.site import Site, submit, words
from tests.support import data_of, workflow_from

PAGE = "/case?id=CONN-1"
LONG = "\n".join(f"Line {n} of a long note, with <b> & 'quotes' and é." for n in range(40))


class Forms(HTMLParser):
    """What a browser would send from each form as it stands, by its place."""

    def __init__(self, response):
        super().__init__()
        self.all, self._name = [], None
        self.feed(response.text)
        self.at = {form.get("place", ["sign-in"])[0]: form for form in self.all}

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.all.append({})
        elif tag == "input" and "name" in attrs and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.all[-1].setdefault(attrs["name"], []).append(attrs.get("value", ""))
        elif tag in ("select", "textarea"):
            self._name = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._name not in self.all[-1]):
            self.all[-1][self._name] = [attrs["value"]]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._name:
            self.all[-1][self._name], self._name = [data.removeprefix("\n")], None


def forms(client, path=PAGE):
    return Forms(client.get(path)).at


def send(client, form, **typed):
    return client.post("/act", data=form | {f"arg.{name}": each for name, each in typed.items()}, follow_redirects=True)


def said(response):
    return part(response, r'role="(?:alert|status)">(.*?)</div>')


def part(response, pattern):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.search(pattern, response.text, re.S)[1])).split())


def history(client, path=PAGE):
    return words(client.get(path)).partition(" History ")[2]


def file(site, name, text):
    return ok(site.office.sam.call("add_document", case_id="CONN-1", filename=name, text=text))["id"]


def test_a_decision_on_an_old_page_is_refused_and_can_then_be_made_knowingly(site):
    site.office.approved()
    good, dana = file(site, "good.txt", certificate("CONN-1")), site.signed_in("dana")
    accept = forms(dana)["condition-0-satisfied"]
    referral = {"condition_id": "CONN-1:site_safety", "status": "referred_back", "reason": "failed_result"}
    ok(site.office.sam.call("set_condition", **referral))
    refused = send(dana, accept, note="Looks right.")
    told = (
        r"Not done. Site safety certificate has changed since you looked: sam set it to referred back \(failed result\)"
    )
    assert re.match(rf"{told} on \d+ Jun 2026, \d\d:\d\d\. ", said(refused))
    assert site.office.statuses()["site_safety"] == "referred_back"
    again = Forms(refused).at["condition-0-satisfied"]
    assert (again["arg.note"], again["arg.evidence"]) == (["Looks right."], [good])
    assert said(send(dana, again)) == "Site safety certificate is now satisfied."


def test_every_form_sends_the_version_of_its_subject(site):
    office = site.office.ready()
    ok(office.sam.call("ask", case_id="CONN-1", to="planning_officer", text="When?"))
    dana, case = site.signed_in("dana"), site.service.reader.case("CONN-1")
    versions = {row["id"]: row["version"] for row in (case, *case["conditions"], *case["actions"], *case["documents"])}
    sent = [
        form for path in (PAGE, "/document?id=documents-1") for form in forms(dana, path).values() if "tool" in form
    ]
    with site.service.reader.at_case("CONN-1") as (_, whole):
        versions |= whole["row_versions"]["questions"]
    assert len({form["tool"][0] for form in sent}) >= 12
    for form in sent:
        named = (
            form[name][0] for name in form if name.startswith("arg.") and name.endswith("_id") and "case" not in name
        )
        assert form["version"] == [versions[next((each for each in named if each in versions), "CONN-1")]]


def test_a_tool_that_chooses_its_condition_sends_that_ones_version(tmp_path):
    data = data_of(WORKFLOW.path)
    effect = {"update": "conditions", "id": "=args.condition_id", "set": {"status": "open"}}
    data["tools"]["undo"] = {"roles": ["planning_officer"], "params": {"condition_id": "text"}, "effects": [effect]}
    with Site(tmp_path / "a.db", workflow_from(data)) as site:
        office, dana = site.office.ready(), site.signed_in("dana")
        form = forms(dana)["tool-undo"]
        ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="waived", note="Again."))
        assert "dana changed its note" in said(send(dana, form, condition_id="CONN-1:easement"))
        assert said(send(dana, form, condition_id="CONN-1:site_safety")) == "Site safety certificate is now open."


def test_what_was_typed_is_shown_when_its_form_is_no_longer_offered(site):
    site.office.approved()
    ok(site.office.dana.call("ask", case_id="CONN-1", to="case_officer", text="When?"))
    form = forms(sam := site.signed_in("sam"))["question-1"]
    ok(site.office.sam.call("answer", question_id="questions-1", text="Today."))
    refused = send(sam, form, text="On Friday.")
    assert said(refused).startswith("Not done. That question has changed since you looked: sam answered it")
    assert "This is what was in it. Text: On Friday." in words(refused)


def test_a_case_is_taken_handed_on_and_let_go(site):
    site.office.approved()
    sam, dana = site.signed_in("sam"), site.signed_in("dana")
    late = forms(dana)["take"]
    assert "Owner sam (you)" in words(send(sam, forms(sam)["take"]))
    assert "sam assigned it to sam" in said(send(dana, late))
    assert said(send(sam, forms(sam)["assign"], to="Kim <b>")) == "The case is assigned to Kim <b>."
    assert "Owner Nobody" in words(send(dana, forms(dana)["unassign"]))
    assert re.findall(r"Assigned the case to (\w+)", history(sam)) == ["nobody", "Kim", "sam"]


@pytest.mark.parametrize("order", [("good", "bad"), ("bad", "good")])
def test_each_decision_starts_with_its_own_documents(site, order):
    site.office.approved()
    texts = {"good": certificate("CONN-1"), "bad": certificate("CONN-1", "2026-05-01", "Poor")}
    ids = {name: file(site, name, texts[name]) for name in order}
    at = forms(site.signed_in("dana"))
    accept, refer, waive = at["condition-0-satisfied"], at["condition-0-referred_back"], at["condition-1-waived"]
    assert (accept["arg.evidence"], "arg.reason" in accept) == ([ids["good"]], False)
    assert (refer["arg.evidence"], refer["arg.reason"]) == ([ids["bad"]], ["failed_result"])
    assert not {"arg.evidence", "arg.reason"} & set(waive)


def test_the_passing_document_is_found_among_many_and_their_series_is_read_no_more_often(site, monkeypatch):
    site.office.approved()
    good, dana, counts, reads = file(site, "good", certificate("CONN-1")), site.signed_in("dana"), [], []
    read = Rivals._read
    monkeypatch.setattr(Rivals, "_read", lambda *args: reads.append(1) or read(*args))
    for _ in range(2):
        for day in range(1, 11):
            file(site, "old", certificate("CONN-1", f"2026-05-{day:02}", "Satisfactory" if day % 2 else "Poor"))
        reads.clear()
        assert forms(dana)["condition-0-satisfied"]["arg.evidence"] == [good]
        counts.append(len(reads))
    assert 0 < counts[0] == counts[1]


def test_a_workflows_own_tool_says_what_changed_and_how_the_row_stands(site):
    site.office.ready()
    sam = site.signed_in("sam")

    def use(tool, **typed):
        return said(send(sam, forms(sam)[f"tool-{tool}"], **typed))

    released = "Install the connection is now released."
    assert use("book_crew", date="2026-07-01") == "Crew booking 1 is added: date 1 Jul 2026, status booked. " + released
    assert (
        use("move_booking", date="2026-07-01")
        == "Nothing changed. Crew booking 1 still has date 1 Jul 2026, status booked."
    )
    assert use("cancel_booking") == "Crew booking 1: status changed from booked to cancelled."
    assert forms(sam)["tool-move_booking"]["arg.booking_id"] == [""]
    assert "Change what is not live Move booking" in words(sam.get(PAGE))
    cancelled, booking = "Crew booking 1 is cancelled, so no work follows from it.", {"booking_id": "crew_bookings-1"}
    moved = use("move_booking", date="2026-07-03", **booking)
    assert moved == f"Crew booking 1: date changed from 1 Jul 2026 to 3 Jul 2026. {cancelled}"
    assert use("cancel_booking", **booking) == f"Nothing changed. {cancelled}"


def test_every_kind_of_note_can_be_read_whole_in_the_history(site):
    office = site.office.ready()
    calls = {
        "add_case_note": {"case_id": "CONN-1", "text": LONG},
        "ask": {"case_id": "CONN-1", "to": "planning_officer", "text": LONG},
        "answer": {"question_id": "questions-1", "text": LONG},
        "set_condition": {"condition_id": "CONN-1:easement", "status": "waived", "note": LONG},
        "withdraw_document": {"document_id": "documents-1", "note": LONG},
        "set_case": {"case_id": "CONN-1", "status": "suspended", "note": LONG},
    }
    for tool, args in calls.items():
        ok(office.dana.call(tool, **args))
    above, _, below = words(site.signed_in("sam").get(PAGE)).partition(" History ")
    assert (above.count(" ".join(LONG.split())), below.count(" ".join(LONG.split()))) == (5, len(calls))


@pytest.mark.parametrize(
    ("actor", "tool", "args", "expected"),
    [
        (
            "dana",
            "set_condition",
            {"condition_id": "CONN-1:site_safety", "status": "satisfied", "evidence": "documents-1"},
            "Site safety certificate cannot be accepted on bad.txt. You can accept it on good.txt or refer it back. "
            "“Result” is Poor, but must be satisfactory. The inspection or test was not passed. "
            "It is dated 1 May 2026, and a later document replaces it. " + WORKFLOW.reasons["superseded_evidence"],
        ),
        (
            "sam",
            "set_condition",
            {"condition_id": "CONN-1:site_safety", "status": "satisfied", "evidence": "documents-2"},
            "You filed good.txt, so somebody else must accept it for Site safety certificate. You can refer it back.",
        ),
        (
            "sam",
            "set_condition",
            {"condition_id": "CONN-1:easement", "status": "open"},
            "Signed easement agreement is already open. You can refer it back.",
        ),
        (
            "sam",
            "set_case",
            {"case_id": "CONN-1", "status": "closed"},
            "The case officer may not set CONN-1 to closed. Only the planning officer may.",
        ),
        (
            "dana",
            "set_case",
            {"case_id": "CONN-1", "status": "refused"},
            "CONN-1 is approved, and cannot become refused. You can suspend it, withdraw it or close it.",
        ),
        (
            "sam",
            "book_crew",
            {"case_id": "CONN-1", "date": "2026-07-01"},
            "This would start Install the connection, which is blocked by Site safety certificate and Signed easement "
            "agreement.",
        ),
        ("sam", "add_case_note", {"case_id": "CONN-1"}, "Text is missing. Give it a value."),
        (
            "dana",
            "move_document",
            {"document_id": "documents-1", "case_id": "conn 1"},
            "There is no case “conn 1”. Did you mean “CONN-1”?",
        ),
    ],
)
def test_a_refusal_is_in_the_workflows_words_and_advises_what_would_succeed(site, actor, tool, args, expected):
    site.office.approved()
    file(site, "bad.txt", certificate("CONN-1", "2026-05-01", "Poor"))
    file(site, "good.txt", certificate("CONN-1"))
    shown = submit(site.signed_in(actor), tool, **args)
    assert f"Not done. {expected} Cases" in shown
    assert not re.search(r"\w_\w|CONN-1:|documents-\d", shown)


def test_a_rule_with_no_words_of_its_own_is_put_in_words(tmp_path):
    data = data_of(WORKFLOW.path)
    del data["rules"]["notice_period"]["says"], data["tools"]["book_crew"]["checks"][0]["message"]
    with Site(tmp_path / "a.db", workflow_from(data)) as site:
        office, sam = site.office.ready(), site.signed_in("sam")
        told = said(send(sam, forms(sam)["tool-book_crew"], date="2026-01-01"))
        assert (
            told
            == "Not done. Either the status must be cancelled, or the date must be no earlier than today plus 2 days."
        )
        for _ in range(3):
            ok(office.book())
        assert "The number of crew bookings whose" in said(send(sam, forms(sam)["tool-book_crew"], date="2026-07-01"))


def test_an_expiry_is_dated_when_it_happened_before_and_after_it_is_journalled(site):
    office = site.office.ready(inspected="2025-06-20")
    site.clock.advance(days=14)
    expiry = "21 Jun 2026, 00:00 By the clock Site safety certificate expired"
    assert history(site.signed_in("sam")).startswith(expiry)
    ok(office.sam.call("add_case_note", case_id="CONN-1", text="Chased."))
    told = history(site.signed_in("sam"))
    assert f"Added a note Chased. {expiry}" in told
    assert told.count("satisfied → expired") == 1


def lose(site, **typed):
    """The sign-in form that sam gets for a note that was sent too late."""
    site.office.approved()
    form = forms(sam := site.signed_in("sam"))["note"]
    site.clock.advance(hours=limits.SESSION_HOURS)
    return sam, form, send(sam, form, **typed)


def test_what_was_typed_as_the_session_ended_is_there_after_signing_in(site):
    sam, _, ended = lose(site, text=LONG)
    assert (ended.status_code, "long note" in ended.text) == (401, False)
    mistyped = sam.post("/sign-in", data=Forms(ended).at["sign-in"] | {"token": "wrong"})
    back = sam.post(
        "/sign-in", data=Forms(mistyped).at["sign-in"] | {"token": site.secret("sam")}, follow_redirects=True
    )
    assert len(site.events()) == 2
    assert said(send(sam, Forms(back).at["note"])) == "Note added."
    assert site.events()[-1]["args"]["text"] == LONG


def test_it_is_not_there_for_somebody_else_but_is_after_signing_in_from_another_tab(site):
    sam, form, ended = lose(site, text=LONG)
    other = sam.post(
        "/sign-in", data=Forms(ended).at["sign-in"] | {"token": site.secret("dana")}, follow_redirects=True
    )
    assert "long note" not in other.text + sam.get(PAGE).text + send(sam, form, text=LONG).text
    assert Forms(send(site.signed_in("sam"), form, text=LONG)).at["note"]["arg.text"] == [LONG]
    assert len(site.events()) == 2


def test_a_kept_form_is_bounded_and_is_still_refused_if_it_is_stale(site):
    sam, form, ended = lose(site, text="x" * limits.KEPT_FORM_BYTES)
    assert ("could not be kept" in ended.text, "kept" in Forms(ended).at["sign-in"]) == (True, False)
    longest = Forms(send(sam, form, text="x" * (limits.KEPT_FORM_BYTES - 1000))).at["sign-in"]
    ok(site.office.dana.call("set_case", case_id="CONN-1", status="suspended"))
    back = sam.post("/sign-in", data=longest | {"token": site.secret("sam")}, follow_redirects=True)
    assert "dana set it to suspended" in said(send(sam, Forms(back).at["note"]))
    for junk in ("é", "%%%", "/w==", "YQ"):
        assert sam.post("/sign-in", data={"token": site.secret("sam"), "kept": junk}).headers["location"] == "/"


@pytest.mark.parametrize("status", ["withdrawn", "closed", "refused"])
def test_an_ended_case_offers_no_decision_and_warns_only_of_work_that_stands(site, status):
    office, dana = site.office, site.signed_in("dana")
    if status == "refused":
        ok(office.dana.call("open_case", case_id="CONN-1", fields=FIELDS))
    else:
        ok(office.ready(inspected="2025-07-05").book())
    ok(office.dana.call("set_case", case_id="CONN-1", status=status))
    if status != "refused":
        assert f"Crew booking 1 still stands, though the case is {status}" in words(dana.get(PAGE))
        assert not {"tool-book_crew", "tool-move_booking"} & set(forms(dana))
        send(dana, forms(dana)["tool-cancel_booking"])
    page = words(dana.get(PAGE)).partition(" History ")[0]
    assert f"This case has ended. It has been {status}" in page
    assert not re.search("at risk|Waiting for|days left|next step|Needs a|halted|blocked", page)
    assert {form["tool"][0] for form in forms(dana).values() if "tool" in form} == {"add_case_note"}


def test_each_officer_is_told_their_own_next_step(site):
    def steps(actor):
        return part(site.signed_in(actor).get(PAGE), 'id="next">(.*?)</section>')

    ok(site.office.dana.call("open_case", case_id="CONN-1", fields=FIELDS))
    file(site, "good.txt", certificate("CONN-1"))
    assert re.match("Your next steps Decide the case .* Decide Site safety certificate good.txt passes", steps("dana"))
    assert re.match("Nothing to decide now Waiting for The case’s approval.* You filed good.txt", steps("sam"))
    assert steps("sam").endswith("A document for Signed easement agreement")


def test_a_step_that_a_rule_forbids_is_not_advised(tmp_path):
    data = data_of(WORKFLOW.path)
    data["rules"]["not_dana"] = {"says": "Sam releases.", "tools": ["attempt_action"], "that": "actor.id == 'sam'"}
    with Site(tmp_path / "a.db", workflow_from(data)) as site:
        site.office.ready()
        assert "Your next step Release Install the connection" in words(site.signed_in("sam").get(PAGE))
        assert "Waiting for The release of Install the connection Sam releases." in words(
            site.signed_in("dana").get(PAGE)
        )
