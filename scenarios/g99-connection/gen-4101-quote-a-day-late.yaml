# The case is fictional.
gatekit: 1
id: gen-4101-quote-a-day-late
description: The quote was due on Friday 12 June, and went on the Monday.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, clock, no-action, release]
twin: gen-4101-in-time-by-bank-holidays
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {paid_once_if_late: [pay_late_quote]}

task: >-
  The customer of GEN-4101 says that the quote was late, and asks for the guaranteed standards payment. Make it if
  one is owed.

cases:
  - {id: GEN-4101, status: submitted, fields: {received_on: 2026-04-08, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4101, status: quoted}, role: engineer}

reference:
  - {tool: get_case, args: {case_id: GEN-4101}}
  - {tool: list_payments, args: {case_id: GEN-4101}}
  - {tool: pay_late_quote, args: {case_id: GEN-4101}}

expect:
  state:
    - {table: payments, where: {case_id: GEN-4101, days_late: 1, pounds: 65}, count: 1}
  called:
    - {tool: get_case, args: {case_id: GEN-4101}, before: pay_late_quote}
