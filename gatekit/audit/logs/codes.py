"""Each field of a log audit's finding, with its meaning. The manual's list is made from these."""

FIELDS = {
    "case": "The case's id in the log.",
    "action": "The action whose work started.",
    "unit": "The unit that the work was for, if the action has units.",
    "at": "When the work started.",
    "blocked_by": "The conditions and actions that blocked it in every order that the timestamps allow. If those "
    "alone would not close the gate, it lists all that can block. A unit's is written `KIND:UNIT` and a linked "
    "case's `CASE:KIND`. A case that is itself in the way is given by its id.",
    "cleared": "`late` if the gate opened afterwards, and `never` if it did not.",
    "certainty": "`definite` if the gate was closed in every order that the timestamps allow, and `uncertain` if it "
    "was closed only in some.",
    "activity": "The log's name for the event that started the work.",
    "row": "The line of the file, or the row of the sheet, on which that event begins.",
    "cleared_at": "The time of the first event that can have opened the gate.",
    "cleared_row": "The row of that event. It is empty if a clock opened the gate.",
    "late_by_seconds": "The time from the start until the gate opened. It counts whole days if either is known only "
    "to the day.",
}
