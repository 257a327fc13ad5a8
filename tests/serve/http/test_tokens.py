"""Tokens that expire, and revoking by actor."""

import contextlib
import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from gatekit.live.tokens import Tokens, hashed, read_expiry
from gatekit.model.dates import Calendar
from gatekit.model.problems import Fault
from tests.live.conftest import db  # noqa: F401
from tests.live.office import WORKFLOW, sql
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.running import command, result_of
from tests.serve.http.site import Site, words

LONDON, NOW = Calendar(ZoneInfo("Europe/London")), datetime(2026, 6, 9, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("90d", "2026-09-07 10:00"),
        ("12 hours", "2026-06-09 22:00"),
        ("2026-06-09", "2026-06-09 23:00"),
        ("31 December 2026", "2027-01-01 00:00"),
        ("2026-07-01T17:30", "2026-07-01 16:30"),
        ("2026-07-01 17:30Z", "2026-07-01 17:30"),
    ],
)
def test_an_expiry_is_a_length_of_time_a_last_day_or_a_moment(text, ends):
    assert read_expiry(text, LONDON, NOW) == datetime.fromisoformat(f"{ends}Z")


@pytest.mark.parametrize("text", ["", "90", "-1d", "0d", "soon", "2026-06-08", "2026-02-30", "1/2/2027"])
def test_an_expiry_that_is_unclear_or_past_is_refused(text):
    with pytest.raises(Fault):
        read_expiry(text, LONDON, NOW)


def test_a_token_and_its_session_stop_at_the_instant_that_it_expires(db):  # noqa: F811
    with Site(db) as site:
        site.tokens["temp"] = site.service.tokens.add(
            "temp", "case_officer", site.service.reader.now + timedelta(hours=1)
        )
        program, browser = site.client("temp"), site.signed_in("temp")
        site.clock.advance(minutes=59, seconds=59)
        assert program.get("/api/v1/me").status_code == browser.get("/new").status_code == 200
        site.clock.advance(seconds=1)
        refusal, page = program.get("/api/v1/me"), browser.get("/new")
        assert (refusal.status_code, page.status_code) == (401, 401)
        assert "has expired" in refusal.json()["error"]["message"]
        assert "Your token has expired" in words(page)
        assert site.client().post("/sign-in", data={"token": site.secret("temp")}).status_code == 401
        assert site.client("sam").get("/api/v1/me").status_code == 200


def test_the_first_releases_tokens_are_kept_and_it_cannot_find_one_that_expires(db):  # noqa: F811
    with Site(db) as site:
        lasting = site.secret("sam")
    sql(db, "ALTER TABLE gatekit_tokens DROP COLUMN expires")
    sql(db, "DELETE FROM gatekit_meta WHERE name = 'expiry'")
    with contextlib.closing(Tokens(db)) as tokens:
        _, expiring = tokens.add("temp", "case_officer", datetime.now(UTC) + timedelta(1))
        assert [tokens.find(each).actor for each in (lasting, expiring)] == ["sam", "temp"]
    as_it_asked = "SELECT actor FROM gatekit_tokens WHERE hash = ? AND revoked IS NULL"
    assert [sql(db, as_it_asked, hashed(each)) for each in (lasting, expiring)] == [[("sam",)], []]


def test_revoking_an_actor_takes_every_spelling_of_the_name_and_nobody_else(tmp_path):
    where = ("--db", tmp_path / "cases.db")
    for actor in ("Zoë Hale", "ZOE\u0308  HALE", "Zoe Hale"):
        result_of("token", "make", WORKFLOW.path, "--actor", actor, "--role", "case_officer", "--expires", "1d", *where)
    assert command("token", "list", *where).out.count("expires") == 3
    revoked = result_of("token", "revoke", "--actor", "zoë hale", *where)
    assert [each["actor"] for each in revoked] == ["Zoë Hale", "ZOE\u0308  HALE"]
    assert result_of("token", "revoke", "--actor", "zoë hale", *where) == revoked
    assert [bool(each["revoked"]) for each in json.loads(command("token", "list", "--json", *where).out)] == [1, 1, 0]
    for args, cause in [((), "either"), (("x", "--actor", "y"), "either"), (("--actor", "Zoe Hal"), "Did you mean")]:
        done = command("token", "revoke", *args, *where)
        assert (done.status, cause in done.err) == (2, True)
