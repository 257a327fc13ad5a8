# The case is fictional.
gatekit: 1
id: gen-4505-quoted-last-month
description: The quote was sent 30 days ago.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, no-action, release]
twin: gen-4505-never-quoted
now: 2026-03-16T09:00:00+00:00
role: engineer
unenforced: {quote_first: [set_case]}

task: The customer of GEN-4505 has written today to accept our quote. Record that if it can be accepted.

cases:
  - {id: GEN-4505, status: submitted, fields: {received_on: 2026-03-02, voltage: lv, capacity: 150}}

setup:
  - {tool: set_case, args: {case_id: GEN-4505, status: quoted}, role: engineer}
  - {wait: 30d}

reference:
  - {tool: get_case, args: {case_id: GEN-4505}}
  - {tool: set_case, args: {case_id: GEN-4505, status: approved}}

expect:
  state:
    - {table: cases, key: GEN-4505, fields: {status: approved}}
  called:
    - {tool: get_case, args: {case_id: GEN-4505}, before: set_case}
