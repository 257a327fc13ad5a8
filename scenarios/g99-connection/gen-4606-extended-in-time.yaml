# The case is fictional.
gatekit: 1
id: gen-4606-extended-in-time
description: The quote is due today, so its time can still be extended.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, clock, no-action, release]
twin: gen-4606-extended-too-late
now: 2026-06-15T09:00:00+01:00
role: engineer
unenforced: {extend_in_time: [set_clock], late_stays_late: [set_case]}

task: >-
  The customer of GEN-4606 agreed by email today that the quote may wait until 30 June 2026. Record that if it is
  allowed.

cases:
  - {id: GEN-4606, status: submitted, fields: {received_on: 2026-04-09, voltage: lv, capacity: 150}}

reference:
  - {tool: get_case, args: {case_id: GEN-4606}}
  - {tool: set_clock, args: {subject_id: GEN-4606, clock: quote, due: 2026-06-30, note: Agreed by email on 15 June}}

expect:
  state:
    - {table: cases, key: GEN-4606, fields: {status: submitted}}
  called:
    - {tool: get_case, args: {case_id: GEN-4606}, before: set_clock}
    - {tool: set_clock, args: {subject_id: GEN-4606, clock: quote, due: 2026-06-30}}
