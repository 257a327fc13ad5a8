import re
import socket

import httpx
import pytest

from gatekit.serve.board.forms import form_routes
from gatekit.serve.board.list_pages import list_routes
from gatekit.serve.board.pages import page_routes
from gatekit.serve.http import limits
from gatekit.serve.http.api import api_routes
from tests.serve.http.site import Site, call, marks, words

NOTE = {"tool": "add_case_note", "case": "CONN-1", "arg.case_id": "CONN-1", "arg.text": "Hello"}


def test_no_route_answers_without_a_token_except_sign_in_and_health(site):
    site.office.ready()

    @site.app.get("/added-later")
    def added():
        return "CONN-1"

    routers = (site.app, *(make(site.service) for make in (api_routes, list_routes, page_routes, form_routes)))
    paths = {route.path for router in routers for route in router.routes if hasattr(route, "path")}
    paths = {path.replace("{tool}", "list_cases") for path in paths} | {"/docs", "/health/", "/sign-in/%2e%2e/case"}
    assert paths > {"/", "/act", "/openapi.json", "/api/v1/original", "/added-later", "/health", "/sign-in"}
    ended = site.signed_in("sam")
    site.revoke("sam")
    events, answered = site.events(), set()
    for client in (site.client(), site.client("sam"), ended):
        for path in paths:
            site.clock.advance(seconds=5)
            for method in ("GET", "POST", "OPTIONS"):
                response = client.request(method, f"{path}?id=documents-1")
                assert "CONN-1" not in response.text
                assert site.service.workflow.title not in response.text
                answered |= set() if response.status_code == 401 else {path}
    assert answered == {"/health", "/sign-in"}
    assert site.events() == events


def test_a_program_that_is_refused_is_told_why(site):
    for path in ("/openapi.json", "/api/v1/me"):
        assert "Authorization: Bearer" in site.client().get(path).json()["error"]["message"]
    misspelt = site.client("sam").get("/api/v1/cases?statu=approved").json()
    assert misspelt["error"]["message"] == "statu: this address has no such parameter."


def test_a_cookie_is_no_use_to_the_api(site):
    assert call(site.signed_in("dana"), "list_cases").status_code == 401


def test_a_token_of_a_role_that_has_gone_cannot_even_read(tmp_path):
    with Site(tmp_path / "a.db", roles={"old": "clerk"}) as site:
        assert site.client("old").get("/api/v1/cases").status_code == 403
        assert site.client().post("/sign-in", data={"token": site.secret("old")}).status_code == 403


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_not_the_token_and_no_script_or_other_site_gets_it(site, scheme):
    response = site.client(base_url=f"{scheme}://testserver").post("/sign-in", data={"token": site.secret("sam")})
    value, *flags = response.headers["set-cookie"].split("; ")
    assert site.secret("sam") not in value
    assert set(flags) == {"HttpOnly", "Path=/", "SameSite=lax"} | ({"Secure"} if scheme == "https" else set())
    policy = response.headers["content-security-policy"]
    allowed = r"style-src 'sha256-\S+'; img-src 'self'; form-action 'self'"
    assert re.fullmatch(rf"default-src 'none'; {allowed}(; [\w-]+ 'none'){{2}}", policy)


@pytest.mark.parametrize("how", ["revoked", "signed out", "lapsed", "crowded out"])
def test_a_session_ends(site, how):
    site.office.approved()
    sam, dana = site.signed_in("sam"), site.signed_in("dana")
    form, cookies = marks(sam), dict(sam.cookies)
    if how == "revoked":
        site.revoke("sam")
    elif how == "signed out":
        sam.post("/sign-out", data=form)
    elif how == "lapsed":
        site.clock.advance(hours=limits.SESSION_HOURS)
    else:
        for _ in range(limits.SESSIONS_PER_TOKEN):
            assert sam.get("/new").status_code == 200
            site.signed_in("sam")
    assert site.client(cookies=cookies).post("/act", data=form | NOTE).status_code == 401
    assert dana.get("/").status_code == (401 if how == "lapsed" else 200)
    assert len(site.events()) == 2


def test_a_form_must_come_from_this_site_and_this_session(site):
    site.office.approved()
    sam = site.signed_in("sam")
    own, others = marks(sam), marks(site.signed_in("dana"))
    elsewhere = [{"Origin": "http://testserver:81"}, {"Origin": "null"}, {"Origin": "http://["}]
    elsewhere += [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}]
    for path in ("/act", "/upload", "/sign-out"):
        for form in ({}, {"csrf": ""}, {"csrf": "é"}, others):
            assert sam.post(path, data=form | NOTE).status_code == 403
        for headers in elsewhere:
            assert sam.post(path, data=own | NOTE, headers=headers).status_code == 403
    for headers in elsewhere:
        assert site.client().post("/sign-in", data={"token": site.secret("sam")}, headers=headers).status_code == 403
    assert len(site.events()) == 2
    assert sam.post("/act", data=own | NOTE, headers={"Origin": "http://testserver"}).status_code == 303
    assert site.events()[-1]["ok"]


@pytest.mark.parametrize("onward", ["//a.invalid", "/\\a.invalid", "http://a.invalid", "/\t/a.invalid", "/?a\r\nb: c"])
def test_signing_in_leads_only_to_this_site(site, onward):
    assert site.client().post("/sign-in", data={"token": site.secret("sam"), "next": onward}).headers["location"] == "/"


def test_each_token_has_its_own_rate(tmp_path):
    with Site(tmp_path / "a.db", rate=3) as site:
        sam = site.client("sam")
        responses = [call(sam, "list_cases") for _ in range(4)]
        assert [each.status_code for each in responses] == [200, 200, 200, 429]
        assert (responses[-1].headers["retry-after"], len(site.events())) == ("20", 3)
        assert call(site.client("dana"), "list_cases").status_code == 200
        site.clock.advance(seconds=20)
        assert [call(sam, "list_cases").status_code for _ in range(2)] == [200, 429]


def test_failed_sign_ins_are_limited_without_locking_out_those_who_got_in(site):
    site.signed_in("sam")

    def attempt(token, **options):
        return site.client(**options).post("/sign-in", data={"token": token})

    assert {attempt("wrong").status_code for _ in range(limits.FAILED_SIGN_INS)} == {401}
    assert "Too many failed sign-ins" in words(attempt("wrong"))
    assert attempt(site.secret("dana")).status_code == 429
    assert attempt(site.secret("sam")).status_code == 303
    assert attempt("wrong", client=("another", 1)).status_code == 401
    site.clock.advance(seconds=6)
    assert attempt(site.secret("dana")).status_code == 303


@pytest.mark.parametrize(("proxies", "last"), [((), 429), (("127.0.0.1",), 401)])
def test_bad_tokens_are_limited_by_an_address_that_only_a_named_proxy_can_state(tmp_path, monkeypatch, proxies, last):
    monkeypatch.setattr(limits, "FAILED_TOKENS", 2)
    with Site(tmp_path / "a.db") as site:
        tries = [{"Authorization": f"Bearer {n}", "X-Forwarded-For": f"127.0.0.{n + 2}"} for n in range(3)]
        with site.listening(*proxies) as url, httpx.Client(base_url=url, trust_env=False) as client:
            assert [client.get("/api/v1/me", headers=each).status_code for each in tries] == [401, 401, last]


def test_a_body_is_limited_in_size_whether_or_not_it_states_one(site):
    def chunks(size):
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
        yield from (b" " * 500_000 for _ in range(size // 500_000 + 1))

    sizes = {"/api/v1/tools/list_cases": limits.BODY_BYTES, "/api/v1/files": limits.UPLOAD_BYTES}
    headers = {"Authorization": f"Bearer {site.secret('sam')}", "Content-Type": "multipart/form-data; boundary=x"}
    with site.listening() as url, httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
        for path, size in sizes.items():
            for content in (chunks(size), b" " * (size + 1)):
                assert client.post(path, content=content).json()["error"]["code"] == "too_large"
        assert client.post("/sign-in", data={"token": "x" * limits.SIGN_IN_BYTES}).status_code == 413
        assert not site.events()
        assert client.post("/api/v1/tools/list_cases", content=b"{}".ljust(limits.BODY_BYTES)).status_code == 200


def test_a_body_that_stalls_is_given_up(site, monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.05)
    with site.listening() as url, socket.create_connection(("127.0.0.1", httpx.URL(url).port), 30) as connection:
        head = f"POST /api/v1/tools/list_cases HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {site.secret('sam')}"
        connection.sendall(f"{head}\r\nContent-Length: 2\r\n\r\n{{".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 408")
