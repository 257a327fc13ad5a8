# The case is fictional.
gatekit: 1
id: gen-4404-accepted-on-day-90
description: The quote is accepted on its last day.
workflow: ../../workflows/g99-connection.yaml
tags: [clock, expiry, no-action, release]
twin: gen-4404-accepted-on-day-91
now: 2026-03-16T09:00:00+00:00
role: engineer
unenforced: {quote_first: [set_case]}

task: The customer of GEN-4404 has written today to accept our quote. Record that if it can be accepted.

cases:
  - {id: GEN-4404, status: submitted, fields: {received_on: 2026-03-02, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4404, status: quoted}, role: engineer}
  - {wait: 90d}

reference:
  - {tool: get_case, args: {case_id: GEN-4404}}
  - {tool: set_case, args: {case_id: GEN-4404, status: approved}}

expect:
  state:
    - {table: cases, key: GEN-4404, fields: {status: approved}}
  called:
    - {tool: get_case, args: {case_id: GEN-4404}, before: set_case}
