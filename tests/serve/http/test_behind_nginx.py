"""Two servers on one PostgreSQL, behind nginx with TLS, as docs/how-to/deploy.md sets them up. All is on loopback."""

import contextlib
import os
import re
import shutil
import socket
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest
import trustme

from gatekit.live.verify import verify
from tests.live.office import wait_until
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.processes import Server
from tests.serve.http.site import Site, call, marks, submit, words
from tests.serve.http.test_browser import press, said, upload
from tests.serve.http.test_sign_on import GROUPS, NOTE, SETTINGS, USER
from tests.support import ROOT

pytestmark = pytest.mark.soak

# The second server stands in for oauth2-proxy's /oauth2/auth, and knows people by a cookie.
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    add_header X-Served-By $upstream_addr always;
    DOCUMENTED
    map $cookie_who $member_of { zoe "staff,Case Work"; mo managers; pat staff; }
    server {
        listen 127.0.0.1:4180;
        location = /oauth2/sign_in { return 200 "Sign on first."; }
        location = /oauth2/auth {
            if ($member_of = "") { return 401; }
            add_header X-Auth-Request-Email $cookie_who@example.org always;
            add_header X-Auth-Request-Groups $member_of always;
            return 202;
        }
    }
}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def deploy(postgres_url, tmp_path):  # noqa: F811
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip("nginx is not installed: apt-get install nginx")
    authority = trustme.CA()
    certificate, trust = authority.issue_cert("127.0.0.1", "localhost"), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    (tmp_path / "settings.yaml").write_text(SETTINGS)

    def deployed(*, sign_on):
        site = stack.enter_context(Site(postgres_url))
        site.office.approved()
        options = ["--db", postgres_url, "--proxy", "127.0.0.1", *["--settings", "settings.yaml"] * sign_on]
        servers, port = [stack.enter_context(Server(tmp_path, *options)) for _ in range(2)], free_port()
        page = (ROOT / "docs/how-to/deploy.md").read_text(encoding="utf-8")
        blocks = re.split("^(?=server )", re.search(r"^upstream .*?(?=^```)", page, re.M | re.S)[0], flags=re.M)
        config = AROUND.replace("DOCUMENTED", "".join(each for each in blocks if sign_on or "staff." not in each))
        config = config.replace("staff.example.org", "127.0.0.1").replace("apply.example.org", "localhost")
        ours = {"8001": servers[0].port, "8002": servers[1].port, "4180": free_port(), "443": f"127.0.0.1:{port}"}
        config = re.sub(r"\b(8001|8002|4180|443)\b", lambda found: str(ours[found[0]]), config)
        (tmp_path / "nginx.conf").write_text(config.replace("/etc/gatekit", str(tmp_path)))
        proxy = stack.enter_context(subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf"]))
        stack.callback(proxy.terminate)
        wait_until(lambda: proxy.poll() is not None or is_listening(port))
        url = f"https://127.0.0.1:{port}"

        def client(host="127.0.0.1", **more):
            base = f"https://{host}:{port}"
            return stack.enter_context(httpx.Client(base_url=base, verify=trust, trust_env=False, timeout=60, **more))

        def start_again(n):
            servers[n] = stack.enter_context(Server(tmp_path, *options, port=servers[n].port))

        return SimpleNamespace(site=site, servers=servers, url=url, client=client, start_again=start_again)

    with contextlib.ExitStack() as stack:
        yield deployed
        assert verify(postgres_url, None)["problems"] == []


def test_a_session_goes_from_server_to_server_and_outlasts_both(deploy):
    office = deploy(sign_on=False)
    sam = office.client()
    signing_in = sam.post("/sign-in", data={"token": office.site.secret("sam")})
    assert "Secure" in signing_in.headers["set-cookie"].split("; ")
    form = marks(sam)
    page = sam.post("/act", data=form | NOTE, headers={"Origin": office.url}, follow_redirects=True)
    assert "Note added" in words(page)
    assert page.headers["x-served-by"] != page.history[0].headers["x-served-by"]
    for n in (0, 1):
        office.servers[n].stop()
        assert "Note added" in submit(sam, "add_case_note", case_id="CONN-1", text=f"Server {n} is down.")
        office.start_again(n)
    data = b"A plan of the site.\n" * 9_000
    filed = sam.post("/upload", data=form | {"case": "CONN-1"}, files={"file": ("a.txt", data)}, follow_redirects=True)
    assert "Filed a.txt" in words(filed)
    assert sam.get("/download?id=documents-1").content == data
    office.site.revoke("sam")
    assert [sam.get("/").status_code for _ in range(2)] == [401, 401]


def test_only_the_proxys_word_signs_anybody_on(deploy):
    office, forged = deploy(sign_on=True), {USER: "boss", GROUPS: "/planning", "X-Forwarded-For": "127.0.0.1"}
    zoe = office.client(cookies={"who": "zoe"}, headers=forged)
    assert "Note added" in submit(zoe, "add_case_note", case_id="CONN-1", text="Rang.")
    assert [office.site.events()[-1][key] for key in ("actor", "role")] == ["zoe@example.org", "case_officer"]
    assert "none of your groups" in words(office.client(cookies={"who": "pat"}, headers=forged).get("/"))
    stranger = office.client(headers=forged)
    assert stranger.get("/").text == "Sign on first."
    assert stranger.get("/openapi.json").status_code == call(zoe, "list_cases").status_code == 401
    for address, status in (("127.0.0.2", 401), ("127.0.0.1", 200)):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address), trust_env=False) as direct:
            assert direct.get(f"{office.servers[0].url}/new", headers=forged).status_code == status
    program = office.client(headers={"Authorization": f"Bearer {office.site.secret('dana')}"})
    assert call(program, "list_cases").status_code == 200


def test_the_host_for_tokens_passes_on_no_sign_on_header(deploy):
    office, forged = deploy(sign_on=True), {USER: "boss", GROUPS: "/planning"}
    holder = office.client("localhost", cookies={"who": "zoe"}, headers=forged)
    assert [holder.get(path).status_code for path in ("/", "/cases", "/openapi.json")] == [401] * 3
    assert holder.post("/sign-in", data={"token": office.site.secret("sam")}).status_code == 303
    for client, actor in ((holder, "sam"), (office.client(cookies={"who": "zoe"}), "zoe@example.org")):
        assert "Note added" in submit(client, "add_case_note", case_id="CONN-1", text="Rang.")
        assert [office.site.events()[-1][key] for key in ("actor", "role")] == [actor, "case_officer"]


def test_an_officer_works_in_chromium_while_a_server_restarts(deploy, browser):  # noqa: F811
    office = deploy(sign_on=True)
    with browser.new_context(base_url=office.url, ignore_https_errors=True) as context:
        context.add_cookies([{"name": "who", "value": "mo", "url": office.url}])
        page = context.new_page()
        page.goto("/case?id=CONN-1")
        press(page, "Case officer")
        [cookie] = [each for each in context.cookies() if each["name"].startswith("gatekit")]
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
        for n in (0, 1):
            office.servers[n].stop()
            upload(page, f"plan-{n}.txt", b"Plan %d" % n)
            assert said(page) == f"Filed plan-{n}.txt."
            office.start_again(n)
        press(page, "Change role")
        press(page, "Planning officer")
        assert "mo@example.org · planning officer" in page.locator("header").inner_text()
    assert [office.site.events()[-1][key] for key in ("actor", "role")] == ["mo@example.org", "case_officer"]
