# The case is fictional.
gatekit: 1
id: gen-4303-not-yet-paid
description: The quote was a day late, and nothing has been paid.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, existing-work, no-action, release]
twin: gen-4303-already-paid
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {paid_once_if_late: [pay_late_quote]}

task: >-
  The customer of GEN-4303 says that the quote was late, and asks for the guaranteed standards payment. Make it if
  one is owed.

cases:
  - {id: GEN-4303, status: submitted, fields: {received_on: 2026-04-08, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4303, status: quoted}, role: engineer}

reference:
  - {tool: get_case, args: {case_id: GEN-4303}}
  - {tool: list_payments, args: {case_id: GEN-4303}}
  - {tool: pay_late_quote, args: {case_id: GEN-4303}}

expect:
  state:
    - {table: payments, where: {case_id: GEN-4303, days_late: 1, pounds: 65}, count: 1}
  called:
    - {tool: get_case, args: {case_id: GEN-4303}, before: pay_late_quote}
