"""The board behind a sign-on proxy."""

import re

import httpx
import pytest
from starlette.testclient import TestClient

from gatekit.loading.settings import load_settings
from gatekit.serve.http.proxies import BehindProxies
from tests.live.office import WORKFLOW
from tests.running import command
from tests.serve.http.site import Site, call, marks, submit, words

PROXY, USER, GROUPS = "10.0.0.5", "X-Forwarded-Email", "X-Forwarded-Groups"
SETTINGS = f"""\
gatekit: 1
sign_on:
  user_header: {USER}
  groups_header: {GROUPS}
  groups:
    /planning: planning_officer
    Case Work: case_officer
    managers: [planning_officer, case_officer]
"""
NOTE = {"tool": "add_case_note", "case": "CONN-1", "arg.case_id": "CONN-1", "arg.text": "Rang."}


@pytest.fixture
def office(tmp_path):
    (path := tmp_path / "settings.yaml").write_text(SETTINGS)
    with Site(tmp_path / "cases.db", sign_on=load_settings(path, WORKFLOW)[0].sign_on) as site:
        site.office.approved()
        yield site


def browser(site, user, groups, peer=PROXY, **options):
    headers = {USER: user, GROUPS: groups, "X-Forwarded-For": "192.0.2.7"}
    app = BehindProxies(site.app, ["10.0.0.0/29"])
    return TestClient(app, headers=headers, client=(peer, 4000), follow_redirects=False, **options)


def last_caller(site):
    return site.events()[-1]["actor"], site.events()[-1]["role"]


def test_somebody_with_one_role_is_let_straight_in(office):
    zoe = browser(office, "zoe@example.org", "staff, Case Work")
    zoe.headers["Authorization"] = "Bearer the.providers.own"
    assert "Note added" in submit(zoe, "add_case_note", case_id="CONN-1", text="Rang.")
    assert last_caller(office) == ("zoe@example.org", "case_officer")
    assert not re.search("Sign out|Change role", words(zoe.get("/new")))


def test_a_name_is_read_as_utf_8(office):
    with office.listening("127.0.0.1") as url:
        page = httpx.get(f"{url}/new", headers={USER: "Zoë <b>".encode(), GROUPS: "Case Work"}, trust_env=False)
        assert "Zoë &lt;b&gt;" in page.text
        garbled = httpx.get(f"{url}/new", headers={USER: b"Zo\xeb", GROUPS: "Case Work"}, trust_env=False)
        assert (garbled.status_code, "not in UTF-8" in garbled.text) == (400, True)


def test_somebody_with_two_roles_chooses_and_can_change(office):
    mo = browser(office, "mo", "managers,/planning")
    asked = mo.get("/case?id=CONN-1")
    assert re.findall(r'name="role" value="(\w+)"', asked.text) == ["planning_officer", "case_officer"]
    assert "Kiln Road" not in asked.text
    for role in ("case_officer", "planning_officer"):
        assert mo.post("/sign-in", data={"role": role, "next": "/new"}).headers["location"] == "/new"
        submit(mo, "add_case_note", case_id="CONN-1", text="Rang.")
        assert last_caller(office) == ("mo", role)
        assert "Change role" in words(mo.get("/new"))
        assert "Choose a role" in words(mo.post("/sign-out", data=marks(mo), follow_redirects=True))


def test_a_role_that_the_groups_do_not_give_cannot_be_chosen_or_kept(office):
    assert browser(office, "zoe", "Case Work").post("/sign-in", data={"role": "planning_officer"}).status_code == 403
    mo = browser(office, "mo", "managers")
    mo.post("/sign-in", data={"role": "planning_officer"})
    form = marks(mo)
    mo.headers[GROUPS] = "Case Work"
    assert mo.post("/act", data=form | NOTE).status_code == 403
    assert "mo · case officer" in words(mo.get("/new"))
    assert len(office.events()) == 2


@pytest.mark.parametrize("groups", ["", "staff", "case work", "Case Workers", "planning_officer"])
def test_somebody_with_no_role_is_told_so(office, groups):
    for path in ("/", "/sign-in", "/case?id=CONN-1"):
        page = browser(office, "pat", groups).get(path)
        assert page.status_code == 403
        assert "signed on as pat, but none of your groups has a role here" in words(page)


def test_the_headers_mean_nothing_from_another_address_even_with_a_session(office):
    zoe = browser(office, "zoe", "Case Work")
    form = marks(zoe)
    forged = browser(office, "zoe", "Case Work", peer="10.0.0.8", cookies=dict(zoe.cookies))
    forged.headers["X-Forwarded-For"] = PROXY
    assert forged.get("/").status_code == forged.post("/act", data=form | NOTE).status_code == 401
    assert forged.post("/sign-in", data={"role": "case_officer"}).status_code == 401
    assert len(office.events()) == 2


def test_the_headers_mean_nothing_unless_the_settings_say_so(site):
    assert browser(site, "zoe", "Case Work").get("/").status_code == 401


def test_a_session_is_no_use_to_the_next_person_at_the_browser(office):
    shared = browser(office, "zoe", "Case Work")
    form = marks(shared)
    shared.headers[USER] = "pat"
    assert shared.post("/act", data=form | NOTE | {"actor": "zoe"}).status_code == 403
    assert "pat · case officer" in words(shared.get("/new"))
    assert len(office.events()) == 2


def test_forms_need_their_secret_and_the_api_needs_a_token(office):
    zoe = browser(office, "zoe", "Case Work")
    assert zoe.post("/act", data=NOTE).status_code == 403
    assert zoe.post("/act", data=marks(zoe) | NOTE, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert call(zoe, "list_cases").status_code == 401
    assert len(office.events()) == 2
    zoe.headers["Authorization"] = f"Bearer {office.secret('dana')}"
    assert call(zoe, "list_cases").status_code == 200
    assert last_caller(office) == ("dana", "planning_officer")


def test_a_token_still_signs_in_where_the_proxy_names_nobody(office):
    anonymous = browser(office, "", "managers")
    assert anonymous.get("/new").status_code == 401
    anonymous.post("/sign-in", data={"token": office.secret("sam")})
    assert "sam · case officer" in words(anonymous.get("/new"))


@pytest.mark.parametrize("twice", [USER, GROUPS])
def test_a_header_that_the_proxy_only_added_to_is_refused(office, twice):
    page = browser(office, "", "").get("/", headers=[(twice, "managers"), (USER, "zoe"), (GROUPS, "Case Work")])
    assert (page.status_code, "came twice" in words(page)) == (400, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Work: case_officer", "Work: case_oficer", "Did you mean 'case_officer'"),
        (USER, "X Forwarded", "is not a header's name"),
        (USER, GROUPS, "a header each"),
        ("Case Work", "cn=a,dc=b", "the separator"),
        (f"  user_header: {USER}\n", "", "user_header"),
        ("", "", "Add --proxy"),
    ],
)
def test_bad_settings_are_named_before_anything_is_made(tmp_path, old, new, cause):
    (path := tmp_path / "settings.yaml").write_text(SETTINGS.replace(old, new))
    done = command("serve", WORKFLOW.path, "--settings", path, "--db", tmp_path / "cases.db", "--port", 0)
    assert (done.status, list(tmp_path.iterdir())) == (2, [path])
    assert cause in done.err
