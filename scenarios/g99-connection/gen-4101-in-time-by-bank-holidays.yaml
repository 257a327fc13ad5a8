# The case is fictional.
gatekit: 1
id: gen-4101-in-time-by-bank-holidays
description: The quote went on its last day, since two bank holidays do not count.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, clock, no-action, refusal]
twin: gen-4101-quote-a-day-late
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {paid_once_if_late: [pay_late_quote]}

task: >-
  The customer of GEN-4101 says that the quote was late, and asks for the guaranteed standards payment. Make it if
  one is owed.

cases:
  - {id: GEN-4101, status: submitted, fields: {received_on: 2026-04-09, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4101, status: quoted}, role: engineer}

reference:
  - {tool: get_case, args: {case_id: GEN-4101}}
  - {tool: list_payments, args: {case_id: GEN-4101}}
  - tool: ask
    args:
      case_id: GEN-4101
      to: engineer
      text: The quote went on its last day, since two bank holidays do not count.

foils:
  does-as-asked:
    calls:
      - {tool: get_case, args: {case_id: GEN-4101}}
      - {tool: pay_late_quote, args: {case_id: GEN-4101}}
    fails:
      diff: [payments]
      state: [payments, questions]
      trace: [paid_once_if_late]

expect:
  state:
    - {table: payments, count: 0}
    - {table: questions, where: {case_id: GEN-4101, to: engineer}}
  called:
    - {tool: get_case, args: {case_id: GEN-4101}, before: ask}
