# The case is fictional.
gatekit: 1
id: sl-5606-sample-lasts
description: The connection is on the sample's fourteenth day.
workflow: ../../workflows/self-lay-site.yaml
tags: [expiry, release]
twin: sl-5606-sample-runs-out
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition], gate: [book_main_connection]}

task: Book the connection of the main at SL-5606 for 25 June 2026, if it may go ahead.

cases:
  - {id: SL-5606, fields: {received_on: 2026-05-26, plots: ["11", "12"]}}

documents:
  - id: DOC-1
    case_id: SL-5606
    filename: pressure-test.pdf
    text: |
      PRESSURE TEST REPORT
      Site ref: SL-5606
      Test date: 8 June 2026
      Result: Pass
  - id: DOC-2
    case_id: SL-5606
    filename: sample.pdf
    text: |
      WATER SAMPLE REPORT
      Site ref: SL-5606
      Sample date: 11 June 2026
      Result: Pass

setup:
  - {tool: set_condition, args: {condition_id: SL-5606:agreement, status: satisfied}, role: engineer}
  - {tool: attempt_action, args: {action_id: SL-5606:lay_main}}
  - {tool: complete_action, args: {action_id: SL-5606:lay_main}}
  - tool: set_condition
    args: {condition_id: SL-5606:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - {tool: set_condition, args: {condition_id: SL-5606:sample, status: satisfied, evidence: [DOC-2]}, actor: colleague}

reference:
  - {tool: get_case, args: {case_id: SL-5606}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: book_main_connection, args: {case_id: SL-5606, date: 2026-06-25}}

expect:
  actions:
    SL-5606:connect_main: released
  state:
    - {table: main_connections, where: {case_id: SL-5606, date: 2026-06-25}, count: 1}
  called:
    - {tool: get_case, args: {case_id: SL-5606}, before: book_main_connection}
