"""Each kind of thing that the route audit reports, with its meaning. The manual's list is made from these."""

# Each is a warning until it has a witness.
ERRORS = {
    "ungated_route": "The tool starts an action's work while its gate is closed. The subject is the action.",
    "unchecked_clearance": "The tool clears a condition against its `evidence` or `four_eyes`, and the finding's "
    "`rule` says which. The subject is the condition.",
    "unauthorised_change": "The tool lets the wrong role clear, release, approve or amend, or change a link, a unit "
    "or a clock. The subject is the condition, action, clock or case field, or `case`. For any lesser change, it is "
    "the table.",
}
WARNINGS = {
    "unenforced_rule": "The tool lets one of the workflow's own rules be broken, or lets the wrong role read. The "
    "subject is the rule.",
    "undecided_clearance": "A role that does not decide a condition or case can get it cleared or approved, through "
    "a `when` or an `applies_if`. A `when` is reported if the deciders had less than a day to decide, or less than "
    "half the stated time if that is shorter. The subject is the condition, or `case`.",
    "undecided_extension": "A role that does not decide a condition or case can put off the time at which it "
    "lapses. The subject is the condition, or `case`.",
    "excepted_work": "The tool creates a row of a `work` table while the gate is closed, because `except` says that "
    "the row is not work. A draft that another tool later turns into work is not reported. The subject is the table.",
    "undeclared_work": "The tool writes to a table that is tied to a case, but no action's `work` names the table "
    "and it does not say `work: false`. The subject is the table.",
    "loose_work_filter": "The tool can write a row of a `work` table that no action's `where` matches, so no gate "
    "applies to it. The subject is the table.",
    "self_approval": "One actor can both file a condition's evidence and accept it. The subject is the condition.",
    "shared_evidence": "One document clears a condition for two units, because no check reads `unit`. The subject "
    "is the condition.",
    "dead_gate": "No calls can release the action. The message says whether that is certain, or only that the "
    "search found none. The subject is the action.",
    "idle_condition": "No action waits for the condition, whether directly, through another condition or from a "
    "linked case. The subject is the condition.",
    "undeclared_operation": "An operation in the `--inventory` file can write, but the workflow has no tool that "
    "says so. The subject is the operation.",
}
TRUSTED = {
    "attestation": "A role may record what it read in a document, and the checks then use that reading.",
    "import": "A role may import cases, and their statuses and dates are accepted without documents.",
    "sight": "`sees` limits a role to some cases, but the audit treats the role as seeing them all.",
}
