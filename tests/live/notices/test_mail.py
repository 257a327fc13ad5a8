"""Email, to a real SMTP server."""

import pytest

from tests.live.notices.receivers import MailServer
from tests.live.office import FIELDS, WORKFLOW, ok
from tests.support import workflow_from

PLANNING = {"planning": {"email": "planning@example.org"}}
AS_ASKED = workflow_from(WORKFLOW.text + "letters: {question: {subject: '{{ question }}', body: '{{ question }}'}}\n")


def ask(office, case_id="CONN-1", text="When?"):
    ok(office.sam.call("ask", case_id=case_id, to="planning_officer", text=text))


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(
    ("name", "is_trusted", "password", "cause"),
    [
        ("127.0.0.1", True, "sésame", None),
        ("127.0.0.1", True, "plain", None),
        ("127.0.0.1", True, "wrong", "it answered 535"),
        ("127.0.0.1", False, "plain", "certificate is not trusted"),
        ("example.org", True, "plain", "certificate is not trusted"),
    ],
)
def test_mail_goes_over_verified_tls_after_a_login(
    sqlite, start, ticker, closing, certified, monkeypatch, security, name, is_trusted, password, cause
):
    office = start(sqlite).approved()
    server = closing(MailServer(security, certified(name, is_trusted=is_trusted), password.replace("wrong", "other")))
    monkeypatch.setenv("SMTP_PASSWORD", password)
    sender = ticker(sqlite, PLANNING, smtp=server.settings())
    ask(office)
    problems = sender.tick()["problems"]
    assert len(server.messages) == (cause is None)
    assert [cause in each for each in problems] == [True] * bool(cause)


def test_nothing_is_sent_to_a_server_that_does_not_offer_starttls(sqlite, start, ticker, closing):
    office, server = start(sqlite).approved(), closing(MailServer())
    sender = ticker(sqlite, PLANNING, smtp=server.settings() | {"security": "starttls"})
    ask(office)
    assert "STARTTLS" in sender.tick()["problems"][0]
    assert not server.envelopes


def test_a_repeat_is_the_same_message(sqlite, start, ticker, closing, clock, monkeypatch):
    office, server = start(sqlite).approved(), closing(MailServer())
    sender = ticker(sqlite, PLANNING, smtp=server.settings())
    ask(office)
    with monkeypatch.context() as patched:
        patched.setattr("gatekit.live.notices.outbox.Outbox.delivered", lambda *_: None)  # As if it died just then.
        sender.tick()
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"site_name": "Elsewhere"}))
    clock.advance(minutes=1)
    sender.tick()
    first, second = server.envelopes
    assert (first.content, first.mail_from, first.rcpt_tos) == (
        second.content,
        "office@example.org",
        ["planning@example.org"],
    )
    message = server.messages[0]
    assert message["Message-ID"].startswith("<msg_")
    assert (message["From"], message["Date"]) == ("Réseau <office@example.org>", "Mon, 15 Jun 2026 09:00:00 +0100")
    assert message["Subject"] == "CONN-1: a question for the planning officer"


def test_users_text_stays_text_in_headers_and_bodies(sqlite, start, ticker, closing):
    office, server = start(sqlite, AS_ASKED).approved(), closing(MailServer())
    sender = ticker(sqlite, PLANNING, smtp=server.settings())
    texts = [
        "Hello\r\nBcc: other@example.org\r\n\r\nAnother body",
        "=?utf-8?q?Hi=0D=0ABcc=3A_other=40example=2Eorg?=",
        "One\n.\nRCPT TO:<other@example.org>\n..two\nFrom here",
        "<b>{{ case.id }}</b> {% if x %} =41",
        "Ünïcödé 日本語 \u2028 next " * 7,
        "x" * 5000,
    ]
    for text in texts:
        ask(office, text=text)
    ask(office, text="Red \x1b[31m and \u202ereversed")
    assert sender.tick()["sent"] == len(texts) + 1
    texts.append("Red \ufffd[31m and \ufffdreversed")
    for text, message, envelope in zip(texts, server.messages, server.envelopes, strict=True):
        subject = " ".join(text.split())
        assert message["Subject"] == (subject if len(subject) <= 200 else f"{subject[:199]}…")
        assert message.get_content().replace("\r\n", "\n").removesuffix("\n") == text.replace("\r\n", "\n")
        assert (message.get_content_type(), len(message.keys()), message.defects) == ("text/plain", 9, [])
        assert envelope.rcpt_tos == ["planning@example.org"]
        assert envelope.content.isascii()


def test_a_call_can_only_choose_from_the_address_book(sqlite, start, ticker, closing, clock):
    office, server = start(sqlite), closing(MailServer())
    book = {"Tolland Farms Ltd": "farm@example.org", "dana": "dana@example.org"}
    destinations = {
        "applicant": {"email_of": "case.landowner"},
        "officer": {"email_of": "owner", "email": "desk@example.org"},
    }
    sender = ticker(sqlite, destinations, smtp=server.settings(), address_book=book)
    office.approved().approved("CONN-2", FIELDS | {"landowner": "chosen@example.org"})
    ok(office.dana.call("assign_case", case_id="CONN-1", to="dana"))
    ask(office)
    ask(office, "CONN-2")
    # It goes to whoever the case named at the time.
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"landowner": "dana"}))
    [problem] = sender.tick()["problems"]
    assert problem.endswith("the address book has no 'chosen@example.org'")
    got = sorted((each["To"], each["Subject"][:6]) for each in server.messages)
    assert got == [("dana@example.org", "CONN-1"), ("desk@example.org", "CONN-2"), ("farm@example.org", "CONN-1")]
    clock.advance(minutes=1)
    book["chosen@example.org"] = "agent@example.org"
    server.refused = {"agent@example.org"}
    sender = ticker(sqlite, destinations, smtp=server.settings(), address_book=book)
    assert sender.tick()["problems"][0].endswith("it answered 550 No such user")
    server.refused = set()
    clock.advance(minutes=1)
    assert (sender.tick()["undelivered"], server.messages[-1]["To"]) == (0, "agent@example.org")


def test_a_case_with_no_owner_has_nobody_to_tell(sqlite, start, ticker, closing):
    office, server = start(sqlite).approved(), closing(MailServer())
    sender = ticker(sqlite, {"officer": {"email_of": "owner"}}, smtp=server.settings())
    ask(office)
    done = sender.tick()
    assert (done["sent"], done["undelivered"]) == (0, 0)
