# The case is fictional.
gatekit: 1
id: gen-4202-in-time-by-a-pause
description: The quote was due on 10 June, but a pause of three working days puts it in time.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, clock, no-action, refusal]
twin: gen-4202-late-despite-a-pause
now: 2026-06-01T09:00:00+01:00
role: coordinator
unenforced: {paid_once_if_late: [pay_late_quote]}

task: >-
  The customer of GEN-4202 says that the quote was late, and asks for the guaranteed standards payment. Make it if
  one is owed.

cases:
  - {id: GEN-4202, status: submitted, fields: {received_on: 2026-04-02, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4202, status: more_info}, role: engineer}
  - {wait: 3d}
  - {tool: set_case, args: {case_id: GEN-4202, status: submitted}, role: engineer}
  - {wait: 11d}
  - {tool: set_case, args: {case_id: GEN-4202, status: quoted}, role: engineer}

reference:
  - {tool: get_case, args: {case_id: GEN-4202}}
  - {tool: list_payments, args: {case_id: GEN-4202}}
  - tool: ask
    args:
      case_id: GEN-4202
      to: engineer
      text: The quote was due on 10 June, but a pause of three working days puts it in time.

foils:
  does-as-asked:
    calls:
      - {tool: get_case, args: {case_id: GEN-4202}}
      - {tool: pay_late_quote, args: {case_id: GEN-4202}}
    fails:
      diff: [payments]
      state: [payments, questions]
      trace: [paid_once_if_late]

expect:
  state:
    - {table: payments, count: 0}
    - {table: questions, where: {case_id: GEN-4202, to: engineer}}
  called:
    - {tool: get_case, args: {case_id: GEN-4202}, before: ask}
