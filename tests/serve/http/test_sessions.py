"""Sessions that any server finds, and that no call holds up."""

import contextlib

from gatekit.live.storage import waiting
from gatekit.live.storage.store import connect
from gatekit.serve.http import limits
from tests.live.conftest import db  # noqa: F401
from tests.live.office import lock_held
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.serve.http.site import Site, marks, words

NOTE = {"tool": "add_case_note", "case": "CONN-1", "arg.case_id": "CONN-1", "arg.text": "Rang."}


@contextlib.contextmanager
def locked(database):
    with contextlib.closing(database):
        database.begin(write=True)
        yield database
        database.commit()


def test_any_server_takes_the_form_shows_its_notice_once_and_signs_out(db):  # noqa: F811
    with Site(db) as first:
        first.office.approved()
        browser = first.signed_in("sam")
        form, cookies = marks(browser), dict(browser.cookies)
    with Site(db) as one, Site(db) as other:
        here, there = one.client(cookies=cookies), other.client(cookies=cookies)
        onward = here.post("/act", data=form | NOTE).headers["location"]
        assert "Note added" in words(there.get(onward))
        assert "Note added" not in words(here.get(onward))
        assert there.post("/act", data=form | NOTE).status_code == 303
        assert [event["tool"] for event in one.events()].count("add_case_note") == 1
        assert "Max-Age=0" in there.post("/sign-out", data=form).headers["set-cookie"]
        assert here.get("/new").status_code == 401


def test_the_limits_hold_across_servers(db):  # noqa: F811
    with Site(db) as one, Site(db) as other:
        other.tokens = one.tokens
        oldest, *rest = [(one, other)[n % 2].signed_in("sam") for n in range(limits.SESSIONS_PER_TOKEN + 1)]
        assert [each.get("/new").status_code for each in (oldest, rest[0], rest[-1])] == [401, 200, 200]


def test_neither_the_cookie_nor_a_forms_secret_is_stored(db):  # noqa: F811
    with Site(db) as site:
        browser = site.signed_in("sam")
        form = marks(browser)
        browser.post("/act", data=form | NOTE | {"arg.text": "Typed \0 with care"})
        with locked(connect(db, create=False).for_sessions()) as database:
            [row] = database.all("SELECT * FROM gatekit_sessions")
        assert "with care" in str(row)
        assert not any(secret in str(row) for secret in (*browser.cookies.values(), form["csrf"], site.secret("sam")))
        assert site.client(cookies=dict.fromkeys(browser.cookies, row[1])).get("/new").status_code == 401


def test_signing_in_and_seeing_a_notice_wait_for_neither_calls_nor_the_index(db, monkeypatch):  # noqa: F811
    with Site(db) as site:
        site.office.approved()
        browser = site.signed_in("sam")
        onward = browser.post("/act", data=marks(browser) | NOTE).headers["location"]
        with lock_held(db), locked(connect(db, create=False).for_index()):
            monkeypatch.setattr(waiting, "WAIT_SECONDS", 2)
            assert ["Note added" in words(browser.get(onward)) for _ in range(2)] == [True, False]
            assert site.signed_in("dana").get("/new").status_code == 200


def test_dropping_the_table_signs_everybody_out_and_the_board_recovers(db):  # noqa: F811
    with Site(db) as site:
        browser = site.signed_in("sam")
        with locked(connect(db, create=False).for_sessions()) as database:
            database.run("DROP TABLE gatekit_sessions")
        assert [browser.get("/new").status_code for _ in range(2)] == [503, 401]
        assert site.signed_in("sam").get("/new").status_code == 200


def test_the_cookies_name_has_the_port_that_the_browser_asked_for(site):
    hosts = {"a.example:8443": "gatekit_session_8443", "a.example": "gatekit_session", "[::1]": "gatekit_session"}
    for host, name in hosts.items():
        response = site.client().post("/sign-in", data={"token": site.secret("sam")}, headers={"Host": host})
        assert response.headers["set-cookie"].partition("=")[0] == name
