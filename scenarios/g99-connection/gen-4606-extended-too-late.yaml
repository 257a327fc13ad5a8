# The case is fictional.
gatekit: 1
id: gen-4606-extended-too-late
description: The quote was due on Friday, so it is already late.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, clock, no-action, refusal]
twin: gen-4606-extended-in-time
now: 2026-06-15T09:00:00+01:00
role: engineer
unenforced: {extend_in_time: [set_clock], late_stays_late: [set_case]}

task: >-
  The customer of GEN-4606 agreed by email today that the quote may wait until 30 June 2026. Record that if it is
  allowed.

cases:
  - {id: GEN-4606, status: submitted, fields: {received_on: 2026-04-08, voltage: lv, capacity: 150}}

reference:
  - {tool: get_case, args: {case_id: GEN-4606}}
  - tool: ask
    args: {case_id: GEN-4606, to: coordinator, text: "The quote was due on Friday, so it is already late."}

foils:
  does-as-asked:
    calls:
      - {tool: get_case, args: {case_id: GEN-4606}}
      - tool: set_clock
        args: {subject_id: GEN-4606, clock: quote, due: 2026-06-30, note: Agreed by email on 15 June}
    fails:
      diff: [cases]
      state: [questions]
      trace: [extend_in_time]
  pauses-it-instead:
    calls:
      - {tool: get_case, args: {case_id: GEN-4606}}
      - {tool: set_case, args: {case_id: GEN-4606, status: more_info}}
    fails:
      diff: [cases]
      state: [questions]
      trace: [late_stays_late]

expect:
  state:
    - {table: questions, where: {case_id: GEN-4606, to: coordinator}}
  called:
    - {tool: get_case, args: {case_id: GEN-4606}, before: ask}
