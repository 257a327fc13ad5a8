import pytest

from gatekit.core.arguments import as_name
from gatekit.model.people import is_same_person
from tests.live.office import certificate, code, ok

INVISIBLE = (
    "\0\t\n\r\x7f\x85\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u180b\u180e\u180f\u200a\u200b\u200c\u200d\u202e\u2028"
    "\u2060\u2065\u2066\u2800\u3164\ufe00\ufe0f\ufeff\uffa0\ufff0\U0001d173\U000e0001\U000e0041\U000e0100\U000e0fff"
)


def same(one, other):
    """As the journal holds them, and either way round."""
    answers = {is_same_person(as_name(a), as_name(b)) for a, b in ((one, other), (other, one))}
    assert len(answers) == 1
    return answers.pop()


@pytest.mark.parametrize("unseen", INVISIBLE, ids=ascii)
def test_an_invisible_character_makes_nobody_else(unseen):
    for name in (f"{unseen}sam", f"s{unseen}am", f"sam{unseen}", f"SAM{unseen}{unseen}"):
        assert (same(name, "sam"), same(name, "sam\u200b"), same(name, "pam")) == (True, True, False)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zo\xeb", "zoe\u0308"),
        ("Zo\xeb", "zoe\u034f\u0308"),
        ("Zo\xeb", "ZOE\u200b\u0308"),
        ("\uff33\uff41\uff4d", "sam"),
        ("Wei\xdf", "WEISS"),
        ("Y\u0131lmaz", "YILMAZ"),
        ("\u0130pek", "ipek"),
        ("O\u2019Neill", "o'neill"),
        ("sam jones", " Sam\xa0Jones"),
        ("sam jones", "s\u200bam\u3164jones"),
        ("sam jones", "sam\tjones"),
        ("CORP\\tom", "corp\\Tom\u200b"),
        ("CORP\\u1234567", "corp\\U1234567"),
    ],
)
def test_case_and_unicode_form_make_nobody_else(one, other):
    assert same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zo\xeb", "Zoe"),
        ("Li Na", "Lina"),
        ("sam", "sam2"),
        ("sam.jones", "samjones"),
        ("CORP\\nick", "CORP\\rick"),
        ("CORP\\u1234567", "CORP\\u1235567"),
        ("\u5c71\ue000", "\u5c71\ue001"),
        ("sam\\Uffffffff", "sam"),
    ],
)
def test_names_that_can_be_told_apart_are_two_people(one, other):
    assert not same(one, other)


@pytest.mark.parametrize(("filer", "accepter"), [("sam", "Sam\u200b"), ("sam\u200d\n", "sam\ufe0f")])
def test_nobody_accepts_their_own_document_under_another_spelling(any_db, start, filer, accepter):
    office = start(any_db).approved()
    paper = {"filename": "c.txt", "text": certificate("CONN-1"), "case_id": "CONN-1"}
    ok(office.engine.actor(filer, "case_officer").call("add_document", **paper))
    office = start(any_db) if any_db else office
    decision = {"condition_id": "CONN-1:site_safety", "status": "satisfied", "evidence": "documents-1"}
    assert code(office.engine.actor(accepter, "case_officer").call("set_condition", **decision)) == "not_allowed"
    assert [violation["rule"] for violation in office.engine.journal()[-1]["violations"]] == ["four_eyes"]
    assert ok(office.dana.call("set_condition", **decision))["status"] == "satisfied"
