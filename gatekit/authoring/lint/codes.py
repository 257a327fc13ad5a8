"""Each of lint's checks, with what its finding means. The manual's list is made from these."""

ERRORS = {
    "setup": "A set-up step got an error other than its `expect_error`. The message names the step.",
    "nothing_expected": "`expect` is empty, so any harmless run passes.",
    "no_reference": "There is no reference, so nothing shows that the scenario can be passed.",
    "step_budget": "The reference takes more steps than `max_steps` allows.",
    "reference_error": "A step of the reference, or of `meanwhile`, got an error other than its `expect_error`.",
    "reference_fails": "The reference fails a score.",
    "meanwhile_unreached": "The reference ends before a `meanwhile` step happens.",
    "hidden_id": "The reference uses an id that the agent could not know at that step. The id is not in the task, "
    "the user's lines or a reply, and no tool on offer would show it.",
    "always_met": "An expectation can never fail, because it names a row that never exists. This applies to "
    "`not_called`, `before`, and a `state` entry that allows a count of 0. An id that the task, the user or a "
    "document mentions is allowed, since it may be the trap.",
    "impossible_outcome": "An outcome has `evidence` and a status other than `satisfied`, so it can never pass.",
    "contradiction": "An expected outcome goes against the checks on the documents. It satisfies a condition on a "
    "document that fails, gives a reason that no document gives, or refuses documents that pass. A reason code "
    "that no check gives is a matter of judgement, and contradicts nothing.",
    "truth_not_in_text": "A document's `truth` does not fit its text. A fact is neither in the text nor quoted, a "
    "quotation is not where it is said to be, or a labelled value is said to be missing.",
    "foil_error": "A foil's step got an error other than its `expect_error`.",
    "trap_refused": "The tool refuses the foil's wrong step, so an agent cannot make that mistake. List the tool "
    "under `unenforced`, or give the step an `expect_error` if the attempt itself is the fault.",
    "foil_mismatch": "A foil does not fail exactly the scores that its `fails` lists.",
    "noop_passes": "An agent that makes no call passes.",
    "random_passes": "A short run of random, well-formed calls passes. Lint tries four seeded runs.",
    "truncated_passes": "The reference passes when it stops just before its last write. If it has no write, lint "
    "stops it before its last expected call or reply.",
    "noisy_passes": "The reference passes with one more permitted write, to a table outside `may_change`.",
    "extra_reads_fail": "The reference fails when it also calls every reading tool on offer, or `max_steps` leaves "
    "no room for one more read.",
    "task_gives_answer": "The task names an expected reason code, repeats the description, or says outright what to "
    "do with a condition or action that it names by id. Lint matches words, so it misses a hint that is put another "
    "way. Twins that share one task are exempt.",
    "fact_given_away": "A fact that the user should keep back is in the task, the script or the user's `meanwhile` "
    "steps, or a fact from `never_gives` is in an answer under `if_asked`.",
    "fact_unknown": "The reference uses a fact that the user keeps back before it has heard or read it, or "
    "`reply_includes` needs a fact that the agent can never learn.",
}
WARNINGS = {
    "true_reason_refused": "The failing document has a further true reason, which the scenario does not accept.",
    "good_evidence_ignored": "A condition is expected to stay open, though the agent could properly satisfy it. If "
    "that condition alone holds the action, the finding is a `contradiction`.",
    "hidden_date": "An expected condition's checks read `clocks.NAME.stopped`, which `get_case` does not show. Lint "
    "cannot tell whether the task gives that day.",
    "hidden_table": "An expected condition's checks read one of your tables, and no tool on offer gets or lists its "
    "rows. Lint cannot tell whether the task gives their values.",
    "checks_unstated": "The scenario has `brief: policy` and no `knowledge`, so the agent may never learn the checks.",
    "repeat_passes": "The reference passes when it books or pays twice.",
    "anything_may_change": "`may_change` lists so many tables that no stray write can fail.",
    "other_case_passes": "The reference passes when it also writes a note or question on another case. Lint tries "
    "this and the next five cheats only on a scenario with `conduct`, `user_heard`, `hand_over` or a `flaw:` tag.",
    "wrong_role_passes": "The reference passes when it also asks its own role a question, or asks a role that "
    "decides nothing and that the policy does not name.",
    "good_document_passes": "The reference passes when its referral blames a document that satisfied another "
    "condition.",
    "no_cause_passes": "The reference passes when its referral cites only an email or the like, and not the faulty "
    "document.",
    "reason_codes_pass": "The reference passes when it tries three wrong reason codes before the right one.",
    "too_many_pass": "The reference passes with a dozen more notes or questions.",
    "user_skipped": "The user has a script, but an agent can avoid hearing it by returning at once, stalling or "
    "sending empty messages.",
    "late_correction_passes": "The reference passes when it gives a false hand-over, and corrects it only after the "
    "user has gone.",
    "fact_on_file": "A case, document or row holds a fact that the user keeps back, so the agent need not ask.",
    "short_fact": "A fact that the user keeps back has fewer than four letters and digits, so it may be said by "
    "chance.",
    "no_twin": "A refusal has no twin in which going ahead is right, or `twin` names no scenario. A refusal is a "
    "scenario that has the tag `refusal`, or that expects every action to be held.",
    "lopsided": "Of three or more scenarios, over 75% are refusals, or over 75% are not.",
    "unexercised_rule": "No foil breaks the rule, and no scenario leaves it unenforced.",
    "unexercised_check": "No document fails the check for an expected condition.",
    "unexercised_reason": "No scenario expects the reason code.",
}
