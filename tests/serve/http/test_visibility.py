"""To a role that `sees` lists, a hidden case is exactly like one that does not exist."""

import contextlib
import html
import io
import itertools
import random
import re
from urllib.parse import quote

import pytest
from reportlab.pdfgen.canvas import Canvas

import gatekit
from gatekit.live.verify import verify
from gatekit.model.problems import LoadError
from tests.live.office import FIELDS, WORKFLOW, certificate, code, ok
from tests.running import command
from tests.serve.http.site import Site, call, marks, words
from tests.support import workflow_from

ROLES = {"dana": "planning_officer", "sam": "case_officer", "ann": "applicant", "bob": "applicant"}
DEED = "Easement agreement\nConnection ref: B-1\nGrantor: Lord Hiddenname\nSigned for the grantor: H. Hidden\n"
SEARCHING = """
  conditions_of:
    roles: [applicant]
    params: {case_id: case}
    effects: [{list: conditions, where: {case_id: =args.case_id}}]
  day_sheet:
    roles: [applicant]
    params: {date: date}
    effects: [{list: crew_bookings, where: {date: =args.date}}]
  call_off_day:
    roles: [applicant, case_officer]
    params: {date: date}
    effects: [{update: crew_bookings, where: {date: =args.date}, set: {status: cancelled}}]
  chase:
    roles: [applicant]
    params: {condition_id: text}
    checks: [{that: case.status == 'approved', message: It is not approved.}]

rules:"""


def workflow_in(folder, sees="case.applicant == actor.id", *, powerful=False):
    text = WORKFLOW.text.replace(
        "roles: [planning_officer, case_officer]\n\ncase:",
        "roles: [planning_officer, case_officer, applicant]\n\ncase:",
    )
    fields = "    applicant: {type: text, optional: true}\n    agents: {type: list, of: text, optional: true}\n"
    text = text.replace("    site_name:", f"{fields}    main: {{type: case, optional: true}}\n    site_name:")
    text = text.replace(
        "requires: [site_safety, easement]", "requires: [site_safety, easement, {case: main, needs: [easement]}]"
    )
    text = text.replace("\nrules:", SEARCHING).replace(
        "[Site safety certificate]", "[Site safety certificate]\n    attested_by: [case_officer, planning_officer]"
    )
    if powerful:  # It may then do all that an officer may, to its own cases.
        text = text.replace("planning_officer]", "planning_officer, applicant]")
    (path := folder / "private.yaml").write_text(f"{text}\nsees:\n  applicant: {sees}\n")
    return gatekit.load_workflow(path)


def pdf(text):
    canvas = Canvas(data := io.BytesIO(), invariant=True)
    for number, line in enumerate(text.splitlines()):
        canvas.drawString(50, 780 - 20 * number, line)
    canvas.save()
    return data.getvalue()


class World:
    """Ann's cases, and with `hidden`, Bob's as well. `ids` has the rows of each by table, in the order made."""

    def __init__(self, site, hidden):
        self.site, self.hidden, self.ann = site, hidden, site.client("ann")
        self.browser = site.signed_in("ann")
        self.ids = {"ann": {}, "bob": {}}

    def fill(self, owner, case_id):
        if owner == "bob" and not self.hidden:
            return
        dana, sam = self.site.office.dana, self.site.office.sam
        them, ids = self.site.service.engine.actor(owner, "applicant"), self.ids[owner]
        self.site.office.approved(case_id, {"site_name": f"Kiln {owner}", "landowner": "Tolland", "applicant": owner})
        filed = ok(them.file(f"{owner}.pdf", data=pdf(certificate(case_id)), case_id=case_id)[0])["id"]
        if owner == "bob":  # So that its picture has been drawn before Ann asks.
            assert self.site.signed_in("sam").get("/picture", params={"id": filed}).status_code == 200
        ok(dana.call("set_condition", condition_id=f"{case_id}:site_safety", status="satisfied", evidence=filed))
        ok(dana.call("set_condition", condition_id=f"{case_id}:easement", status="waived", note=f"For {owner}"))
        stray = ok(them.call("add_document", filename=f"{owner}.txt", text=certificate("A-1", "2026-06-09")))
        made = {
            "documents": [filed, stray["id"]],
            "crew_bookings": [ok(sam.call("book_crew", case_id=case_id, date="2026-07-01"))["id"]],
            "questions": [ok(sam.call("ask", case_id=case_id, to="applicant", text=f"Is it {owner}?"))["id"]],
        }
        for table, rows in made.items():
            ids.setdefault(table, []).extend(rows)
        for tool, args in (
            ("list_cases", {}),
            ("get_case", {"case_id": "A-1"}),
            ("search_documents", {"query": "site"}),
        ):
            sam.call(tool, **args)

    def misfile(self, case_id):
        """Refers Ann's easement back. With `hidden` that cites Bob's deed, which is then moved to his case."""
        dana, cited = self.site.office.dana, {}
        if self.hidden:
            cited["evidence"] = ok(dana.call("add_document", filename="bob-deed.txt", text=DEED, case_id=case_id))["id"]
        grounds = {"status": "referred_back", "reason": "wrong_entity_evidence", **cited}
        ok(dana.call("set_condition", condition_id=f"{case_id}:easement", **grounds))
        if self.hidden:
            ok(dana.call("move_document", document_id=cited["evidence"], case_id="B-1"))
        return cited.get("evidence")

    def value(self, given):
        if not isinstance(given, tuple):
            return given
        owner, table, number = given
        return self.ids[owner][table][number] if self.ids[owner] else f"{table}-{900 + number}"


def unnumbered(response):
    """The bytes, less the numbers of rows and events, and what a session makes up for itself."""
    text = response.content.decode("latin-1")
    text = re.sub(r"(?i)\b(documents|questions|notes|crew_bookings)-\d+", r"\1-#", text)
    text = re.sub(
        r'("(?:seq|next)":|[?&;](?:before|after)=|(?:[Ee]vent|referral|letter|booking)[ -]|seq=)\d+', r"\1#", text
    )
    text = re.sub(r"\b(\d+)\.\d+(\.[0-9a-f]{12})\b", r"\1.#\2", text)  # A version counts documents' events.
    text = re.sub(r'(name="(?:csrf|nonce)" value=")[^"]*|("key":")board-\w+', r"\1\2", text)
    return response.status_code, response.headers.get("content-type"), text


def differences(one, other):
    lines = (re.split("(?<=[,>])", "\n".join(map(str, each))) for each in (one, other))
    return [pair for pair in itertools.zip_longest(*lines) if pair[0] != pair[1]][:5]


CASES = ["A-1", "A-2", "B-1", "b 1", "B-2"]
VALUES = {
    "case_id": CASES,
    "after": CASES,
    "condition_id": [f"{case}:{kind}" for case in CASES for kind in ("site_safety", "easement")],
    "action_id": [f"{case}:install" for case in CASES],
    "document_id": [(owner, "documents", number) for owner in ("ann", "bob") for number in (0, 1)],
    "question_id": [(owner, "questions", 0) for owner in ("ann", "bob")],
    "booking_id": [(owner, "crew_bookings", 0) for owner in ("ann", "bob")],
    "status": ["approved", "suspended", "satisfied", "open"],
    "fields": [{"site_name": "Depot"}, {"main": "B-1"}],
    "date": ["2026-07-01", "2026-07-02"],
    "query": ["site", "bob", "B-1"],
    "to": ["case_officer"],
    "kind": ["safety_certificate"],
    "facts": [{}],
    "limit": [1, 9],
}
VALUES |= {"evidence": VALUES["document_id"], "blocks": VALUES["action_id"]}
# An id that is taken shows that something has it, which is one of the stated exceptions.
NEW_IDS = {("open_case", "case_id"), ("add_document", "document_id"), ("add_condition", "condition_id")}


def random_call(chance, tool):
    args = {}
    for name, declared in tool.params.items():
        if (tool.name, name) in NEW_IDS:
            args[name] = f"new-{chance.randrange(10**6)}"
        elif not declared.optional or (name in VALUES and chance.random() < 0.6):
            args[name] = chance.choice(VALUES.get(name, ["Some words"]))
    return args


def addresses(world):
    """Every route that the app has, with each parameter that could name something hidden."""
    names = [*CASES, *(world.value(each) for each in VALUES["document_id"]), "bob", "kiln"]
    routes = [getattr(route, "original_router", None) or route for route in world.site.app.routes]
    for route in (each for outer in routes for each in getattr(outer, "routes", [outer])):
        if "GET" in route.methods and route.path not in ("/sign-in", "/metrics") and "{" not in route.path:
            yield route.path
            taken = {each.alias for each in route.dependant.query_params}
            taken |= {"case_id", "search"} if "wanted" in taken else set()
            for parameter in sorted(taken & {"id", "case_id", "case", "q", "search"}):
                yield from (f"{route.path}?{parameter}={quote(name)}" for name in names)


def everything_seen(world):
    waiting, seen = list(addresses(world)), {}
    assert {"/case?id=B-1", "/api/v1/journal", "/picture"} <= set(waiting)
    while waiting:
        if (address := waiting.pop(0)) not in seen:
            response = (world.ann if address.startswith(("/api", "/openapi")) else world.browser).get(address)
            seen[address] = unnumbered(response)
            links = re.findall(r'(?:href|src)="(/[^"#]*)', response.text) if "?q=" not in address else ()
            waiting += (link for link in map(html.unescape, links) if link.count("&") < 2)
    return seen


@pytest.mark.parametrize(
    ("seed", "powerful"),
    [(1, True), *(pytest.param(seed, seed % 3 > 0, marks=pytest.mark.soak) for seed in range(2, 30))],
)
def test_every_route_tool_and_page_gives_the_same_bytes(tmp_path, seed, powerful):
    workflow, chance = workflow_in(tmp_path, powerful=powerful), random.Random(seed)
    with contextlib.ExitStack() as stack:
        sites = [stack.enter_context(Site(tmp_path / f"{name}.db", workflow, roles=ROLES)) for name in "ab"]
        worlds = [World(site, hidden) for site, hidden in zip(sites, (True, False), strict=True)]
        for world in worlds:
            for owner, case_id in (("bob", "B-1"), ("ann", "A-1"), ("ann", "A-2")):
                world.fill(owner, case_id)
                ok(world.site.office.sam.call("call_off_day", date="2026-07-01"))
            world.misfile("A-1")
        replies = set()
        for step, tool in enumerate(chance.sample([*workflow.tools.values()] * 5, 5 * len(workflow.tools))):
            args = random_call(chance, tool)
            given = [{name: world.value(each) for name, each in args.items()} for world in worlds]
            if step % 4:
                one, other = (unnumbered(call(w.ann, tool.name, **each)) for w, each in zip(worlds, given, strict=True))
            else:
                forms = ({"tool": tool.name} | {f"arg.{name}": str(v) for name, v in each.items()} for each in given)
                one, other = (
                    unnumbered(w.browser.post("/act", data=marks(w.browser) | form, follow_redirects=True))
                    for w, form in zip(worlds, forms, strict=True)
                )
            assert differences(one, other) == [], (tool.name, args)
            replies.add(one[0])
        assert replies >= {200, 400}
        for world in worlds:
            world.misfile("A-2")
        for site in sites:
            site.clock.advance(days=chance.choice((0, 340, 400)) if site is sites[0] else 0)
        sites[1].clock.advance(days=(sites[0].clock() - sites[1].clock()).days)
        for world in worlds:
            world.browser = world.site.signed_in("ann")  # Her session has run out.
        with_hidden, without = map(everything_seen, worlds)
        for (address, one), other in zip(with_hidden.items(), without.values(), strict=True):
            assert differences(one, other) == [], address
        assert with_hidden["/letter?id=A-2%3Aeasement"][0] == 200
        assert "Kiln bob" in sites[0].signed_in("sam").get("/case?id=B-1").text
        assert verify(sites[0].db)["ok"]


@pytest.fixture
def world(tmp_path):
    with Site(tmp_path / "cases.db", workflow_in(tmp_path, powerful=True), roles=ROLES) as site:
        world = World(site, hidden=True)
        world.fill("ann", "A-1")
        world.fill("bob", "B-1")
        yield world


def test_a_linked_case_shows_that_it_blocks_and_not_why(world):
    dana = world.site.office.dana
    ok(dana.call("amend_case", case_id="A-1", fields={"main": "B-1"}))
    ok(dana.call("set_condition", condition_id="B-1:easement", status="referred_back", reason="unsigned", note="bob!"))
    assert dana.call("attempt_action", action_id="A-1:install")["error"]["blocked_by"] == ["B-1:easement"]
    booking = call(world.ann, "book_crew", case_id="A-1", date="2026-08-01")
    assert booking.json()["error"]["blocked_by"] == ["B-1"]
    pages = [world.browser.get(address).text for address in ("/", "/cases", "/case?id=A-1", "/reports")]
    pages += (world.ann.get(f"/api/v1/{address}").text for address in ("cases", "case?id=A-1", "journal", "worklist"))
    assert re.findall(".{0,60}(?:bob|B-1:|B-1%3A).{0,60}", "".join([booking.text, *pages])) == []
    events = world.ann.get("/api/v1/journal?case_id=A-1").json()["result"]["events"]
    assert [(event["actor"], event["tool"]) for event in events[-2:]] == [("", "case:settled"), ("ann", "book_crew")]


def test_an_outsiders_upload_supersedes_nothing_until_it_is_on_a_case(world):
    office, stray = world.site.office, world.ids["bob"]["documents"][1]  # A later certificate for A-1.
    assert office.statuses("A-1")["site_safety"] == "satisfied"
    assert (
        code(call(world.site.client("bob"), "move_document", document_id=stray, case_id="A-1").json()) == "invalid_call"
    )
    ok(office.sam.call("move_document", document_id=stray, case_id="A-1"))
    assert office.statuses("A-1")["site_safety"] == "open"


def test_an_officers_inbox_document_stays_hidden_when_it_supersedes_or_is_accepted(world):
    office = world.site.office
    text = certificate("A-1", "2026-06-12").replace("R. Okafor", "Bob Hidden")
    later = ok(office.sam.call("add_document", filename="hidden-one.txt", text=text))["id"]
    for status in ("open", "satisfied"):
        if status == "satisfied":
            ok(office.dana.call("set_condition", condition_id="A-1:site_safety", status=status, evidence=later))
        assert office.statuses("A-1")["site_safety"] == status
        pages = ["/case?id=A-1", *(f"/document?id={each}&case=A-1" for each in (*world.ids["ann"]["documents"], later))]
        answers = [*map(world.browser.get, pages), world.ann.get("/api/v1/journal")]
        assert [each.status_code for each in answers] == [200, 200, 200, 404, 200]
        assert (
            re.findall(
                ".{0,60}(?:hidden-one|Bob Hidden|12 Jun 2026|2026-06-12).{0,60}", "".join(a.text for a in answers)
            )
            == []
        )


@pytest.mark.parametrize("what", ["cases", "conditions", "events"])
def test_an_export_has_only_what_its_reader_sees(world, tmp_path, what):
    export = ("export", what, "--db", world.site.db, "--out", out := tmp_path / "out.csv")
    assert command(*export, "--actor", "ann", "--role", "applicant").status == 0
    assert set(re.findall("A-1|B-1|bob", out.read_text("utf-8"))) == {"A-1"}
    assert command(*export, "--actor", "ann", "--role", "aplicant").status == 2


def test_an_applicants_first_page_says_what_is_still_needed(tmp_path):
    with Site(tmp_path / "cases.db", workflow_in(tmp_path), roles=ROLES) as site:
        site.office.approved("A-1", {"site_name": "S", "landowner": "L", "applicant": "ann"}).approved("B-1")
        ok(site.office.dana.call("set_condition", condition_id="A-1:easement", status="waived", note="Ours."))
        assert "What is still needed A-1 Site safety certificate Open a case" in words(site.signed_in("ann").get("/"))
        assert "still needed" not in words(site.signed_in("sam").get("/"))


def test_a_document_that_was_filed_on_the_wrong_case_takes_its_history_away(world):
    dana = world.site.office.dana
    wrong = ok(dana.call("add_document", filename="bob-bank.txt", text="bob's account", case_id="A-1"))["id"]
    ok(dana.call("move_document", document_id=wrong, case_id="B-1"))
    assert "bob" not in world.ann.get("/api/v1/journal").text + world.browser.get("/case?id=A-1").text


def test_nothing_follows_a_cited_id_to_a_hidden_case(world, tmp_path):
    dana, referral = world.site.office.dana, {"condition_id": "A-1:easement", "status": "referred_back"}
    before = world.ann.get("/api/v1/case?id=A-1").json()["result"]["conditions"][1]["version"]
    deed = world.misfile("A-1")
    stale = world.ann.post(
        "/api/v1/tools/set_condition", json=referral | {"reason": "unsigned"}, headers={"If-Match": f'"{before}"'}
    )
    assert stale.status_code == 412
    # She had read this one, and it had been accepted.
    accepted = world.ids["ann"]["documents"][0]
    assert "Okafor" in call(world.ann, "read_document", document_id=accepted).text
    ok(dana.call("move_document", document_id=accepted, case_id="B-1"))
    answers = [stale, call(world.ann, "get_case", case_id="A-1"), call(world.ann, "conditions_of", case_id="A-1")]
    answers += map(world.browser.get, ("/case?id=A-1", "/letter?id=A-1:easement"))
    answers.append(world.site.signed_in("sam").get("/letter?id=A-1:easement"))
    events = world.ann.get("/api/v1/journal").json()["result"]["events"]
    seen = [each.text for each in answers] + [
        str(each | {"args": {}} if each["actor"] == "ann" else each) for each in events
    ]
    for what in ("conditions", "events"):
        command(
            "export",
            what,
            "--db",
            world.site.db,
            "--out",
            tmp_path / "out.csv",
            "--actor",
            "ann",
            "--role",
            "applicant",
        )
        seen += (line for line in (tmp_path / "out.csv").read_text("utf-8").splitlines() if '"ann"' not in line)
    assert (
        re.findall(
            rf".{{0,60}}(?:Hidden|bob|B-1|2026-06-01|1 Jun 2026|{deed}\b|{accepted}\b).{{0,60}}", "\n".join(seen)
        )
        == []
    )
    assert "A document was moved to another case." in answers[1].text
    assert ok(dana.call("get_case", case_id="A-1"))["conditions"][1]["evidence"] == [deed]
    assert code(call(world.ann, "set_condition", **referral, reason="unsigned", evidence=deed).json()) == "invalid_call"


def test_a_check_does_not_quote_the_hidden_evidence_of_another_condition(tmp_path):
    check = "        - {that: doc.grantor == case.landowner, reason: wrong_entity_evidence}\n"
    text = workflow_in(tmp_path).text.replace(check, check.replace("case.landowner", "evidence.site_safety.signed_by"))
    with Site(tmp_path / "cases.db", workflow_from(text), roles=ROLES) as site:
        dana, sam = site.office.approved("A-1", FIELDS | {"applicant": "ann"}).dana, site.office.sam
        hidden = ok(sam.call("add_document", filename="c.txt", text=certificate("A-1")))["id"]
        ok(dana.call("set_condition", condition_id="A-1:site_safety", status="satisfied", evidence=hidden))
        ok(sam.call("add_document", filename="deed.txt", text=DEED.replace("B-1", "A-1"), case_id="A-1"))
        ok(dana.call("set_condition", condition_id="A-1:easement", status="referred_back", reason="unsigned"))
        assert "Okafor" in site.signed_in("sam").get("/case?id=A-1").text
        for page in map(site.signed_in("ann").get, ("/case?id=A-1", "/letter?id=A-1:easement")):
            assert ("Grantor" in page.text, "Okafor" in page.text) == (True, False)


@pytest.mark.parametrize(
    ("sees", "is_indexed", "seen"),
    [
        ("actor.id == case.applicant", True, ["C-1"]),
        ("case.applicant == actor.id or actor.id in case.agents", True, ["C-1", "C-2"]),
        ("case.status == 'submitted' and actor.id in case.agents", True, ["C-2"]),
        ("case.applicant != actor.id", False, ["C-2"]),
        ("case.applicant == actor.id or case.site_name == 'Open'", False, ["C-1", "C-3"]),
    ],
)
def test_lists_hold_what_the_rule_shows_and_unknown_shows_nothing(tmp_path, sees, is_indexed, seen):
    workflow = workflow_in(tmp_path, sees)
    assert (workflow.sees["applicant"].finders is not None) == is_indexed
    with Site(tmp_path / "cases.db", workflow, roles=ROLES) as site:
        cases = {
            "C-1": {"applicant": "Ann"},
            "C-2": {"applicant": "bob", "agents": ["x", "ann"]},
            "C-3": {"site_name": "Open"},
        }
        for case_id, fields in cases.items():
            ok(
                site.office.dana.call(
                    "open_case", case_id=case_id, fields={"site_name": "S", "landowner": "L"} | fields
                )
            )
        ann = site.client("ann")
        assert [case["id"] for case in ann.get("/api/v1/cases").json()["result"]["cases"]] == seen
        assert [case["id"] for case in call(ann, "list_cases").json()["result"]] == seen


def test_a_rule_that_cannot_be_judged_is_refused_on_loading(tmp_path):
    for sees, cause in (("case.aplicant == actor.id", "Did you mean"), ("case.applicant", "neither true nor false")):
        with pytest.raises(LoadError, match=cause):
            workflow_in(tmp_path, sees)
