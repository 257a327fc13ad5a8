from email.message import EmailMessage

import pytest

from gatekit import LoadError
from gatekit.live import reader as reading
from gatekit.live.reader import Reader
from gatekit.live.storage import journal
from gatekit.live.tokens import Tokens
from gatekit.live.verify import verify
from gatekit.model.problems import Fault
from tests.live.office import FIELDS, certificate, code, dump, ok


@pytest.fixture
def office(db, start):
    return start(db)


@pytest.fixture
def reader(db, office, clock, closing):
    return closing(Reader(db, clock=clock))


def ids(rows):
    return [row["id"] for row in rows]


def test_expiry_shows_without_a_write(db, office, reader, clock):
    ok(office.ready().book())
    before = dump(db)
    clock.advance(days=351)
    [expiry] = reader.case("CONN-1")["expiries"]
    assert (expiry["valid_until"], expiry["days_left"]) == ("2027-06-01", 0)
    clock.advance(days=1)
    case = reader.case("CONN-1")
    assert [(row["id"], row["status"]) for row in case["blocked_by"]] == [("CONN-1:site_safety", "expired")]
    assert [(action["status"], ids(action["work"])) for action in case["at_risk"]] == [("halted", ["crew_bookings-1"])]
    assert dump(db) == before
    shown = ok(office.sam.call("get_case", case_id="CONN-1"))
    for row in (*case["conditions"], *case["actions"], *case["documents"]):
        del row["version"]
    assert {name: case[name] for name in shown} == shown


def test_a_booking_is_at_risk_once_its_evidence_will_not_last_until_its_date(office, reader):
    ok(office.ready().book(date="2027-05-01"))
    shorter = ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1", "2026-06-10")))
    assert reader.case("CONN-1")["at_risk"][0]["blocked_by"] == ["CONN-1:site_safety"]
    ok(office.dana.call("set_condition", condition_id="CONN-1:site_safety", status="satisfied", evidence=shorter["id"]))
    assert reader.case("CONN-1")["at_risk"] == []
    ok(office.dana.call("set_case", case_id="CONN-1", status="suspended"))
    assert ids(reader.case("CONN-1")["at_risk"][0]["work"]) == ["crew_bookings-1"]
    ok(office.sam.call("cancel_booking", booking_id="crew_bookings-1"))
    assert reader.case("CONN-1")["at_risk"] == []


def test_cases_are_filtered_and_paged(office, reader):
    office.approved("A-1").ready("B-1", inspected="2025-07-01").ready("C-1")
    ok(office.dana.call("open_case", case_id="D-1", fields=FIELDS))
    page, after = reader.cases(limit=3)
    assert (ids(page), ids(reader.cases(after=after)[0]), reader.cases(limit=4)[1]) == (
        ["A-1", "B-1", "C-1"],
        ["D-1"],
        None,
    )
    assert ids(reader.every_case(status="submitted")) == ["D-1"]
    assert ids(reader.every_case(blocked=True)) == ids(reader.every_case(blocked_by="easement")) == ["A-1", "D-1"]
    assert (ids(reader.every_case(expiring=16)), ids(reader.every_case(expiring=15))) == (["B-1"], [])
    for wrong in ({"status": "aproved"}, {"blocked_by": "easment"}):
        with pytest.raises(Fault, match="Did you mean"):
            reader.cases(**wrong)


def test_a_history_has_the_cases_refused_calls_and_no_other_cases(db, office, reader, start, monkeypatch):
    monkeypatch.setattr(reading, "_EVENTS_AT_ONCE", 7)
    other = start(db)
    ok(office.ready().ready("CONN-2").book())
    ok(office.dana.call("set_case", case_id="CONN-1", status="suspended"))
    expected = [1, 2, 3, 4, 5, 11, 12]
    for seq in range(13, 2 * journal.BATCH + 12, 3):
        assert code(office.sam.call("move_booking", booking_id="crew_bookings-1", date="2026-08-01")) == "blocked"
        assert code(office.sam.call("attempt_action", action_id="CONN-1:install")) == "blocked"
        (other if seq > journal.BATCH else office).statuses("CONN-2")
        expected += [seq, seq + 1]
    assert [event["seq"] for event in reader.history("CONN-1")] == expected
    assert [event["seq"] for event in reader.history("CONN-1", after=expected[-3])] == expected[-2:]
    assert verify(db)["ok"]
    with pytest.raises(Fault, match="Did you mean 'CONN-1'"):
        reader.history("conn 1")


def test_a_refused_call_that_names_only_a_row_is_in_its_cases_history(db, start, clock, closing):
    office = start(db).ready()
    booking = ok(office.book())["id"]
    assert office.sam.call("move_booking", booking_id=booking, date="2026-06-15")["error"]["code"] == "rule"
    assert list(closing(Reader(db, clock=clock)).history("CONN-1"))[-1]["tool"] == "move_booking"


def test_a_file_keeps_its_original_bytes(db, office, reader, tmp_path):
    data = certificate("CONN-1").replace("\n", "\r\n").encode("utf-16")
    (path := tmp_path / "certificate.txt").write_bytes(data)
    [reply] = office.approved().sam.file(path, case_id="CONN-1", key="k")
    path.unlink()
    assert reader.original(ok(reply)["id"]) == ("certificate.txt", data)
    assert reader.review("CONN-1:site_safety", [ok(reply)["id"]])["passed"]
    assert office.sam.file(path, data=data, case_id="CONN-1", key="k") == [reply]
    same_text = certificate("CONN-1").encode()
    assert code(office.sam.file(path, data=same_text, case_id="CONN-1", key="k")[0]) == "invalid_call"
    typed = ok(office.sam.call("add_document", filename="note.txt", text="Łódź"))
    assert reader.original(typed["id"]) == ("note.txt", "Łódź".encode())


def test_each_attachment_of_an_email_is_filed_once(office, reader):
    email = EmailMessage()
    email["Subject"] = "Certificate"
    email.set_content("Attached.")
    email.add_attachment(attached := certificate("CONN-1").encode(), "text", "plain", filename="../c.txt")
    filings = [office.sam.file("mail.eml", data=email.as_bytes(), key="k" * 255) for _ in range(2)]
    assert filings[0] == filings[1]
    originals = dict(reader.original(ok(reply)["id"]) for reply in filings[0])
    assert originals == {"mail.eml": email.as_bytes(), "c.txt": attached}


def test_a_refused_or_empty_file_leaves_no_bytes(db, office):
    assert code(office.sam.file("a.txt", data=b"Text.", case_id="NOPE-1")[0]) == "invalid_call"
    with pytest.raises(LoadError):
        office.sam.file("a.pdf", data=b"")
    assert dump(db)["originals"] == []


def test_a_token_is_stored_hashed_and_revoked_everywhere_at_once(db, office, closing):
    here, there = closing(Tokens(db)), closing(Tokens(db))
    token, secret = here.add("dana", "planning_officer")
    assert there.find(secret) == token
    assert secret not in repr(dump(db))
    assert [there.find(wrong) for wrong in (token.id, dump(db)["tokens"][0][1], "", "\0\ud800")] == [None] * 4
    revoked = here.revoke(token.id)
    assert revoked.revoked
    assert (there.find(secret), there.all(), here.revoke(token.id), here.revoke("\0")) == (
        None,
        [revoked],
        revoked,
        None,
    )
