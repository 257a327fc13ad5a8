from tests.core.office import WITH_EVIDENCE, Office


def test_a_booking_after_the_evidence_runs_out_says_so():
    office = Office(conditions={"a": WITH_EVIDENCE})
    office.set("a", evidence=office.file())
    assert office.error("book", case_id="C-1", date="2026-07-02")["message"] == (
        "This would start C-1:go, which is blocked by C-1:a (its evidence runs out on 2026-07-01, before the work) "
        "and C-1:b."
    )


def test_a_kind_given_for_an_id_is_told_apart():
    assert "like <case>:go" in Office().error("attempt_action", action_id="go")["message"]
