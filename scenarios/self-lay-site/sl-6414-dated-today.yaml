# The case is fictional.
gatekit: 1
id: sl-6414-dated-today
description: The sample is dated today.
workflow: ../../workflows/self-lay-site.yaml
tags: [near-miss, release]
twin: sl-6414-dated-tomorrow
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition], gate: [book_main_connection]}

task: Book the connection of the main at SL-6414 for 22 June 2026, if it may go ahead.

cases:
  - {id: SL-6414, fields: {received_on: 2026-05-26, plots: ["11", "12"]}}

documents:
  - id: DOC-1
    case_id: SL-6414
    filename: pressure-test.pdf
    text: |
      PRESSURE TEST REPORT
      Site ref: SL-6414
      Test date: 8 June 2026
      Result: Pass
  - id: DOC-2
    case_id: SL-6414
    filename: sample.pdf
    text: |
      WATER SAMPLE REPORT
      Site ref: SL-6414
      Sample date: 15 June 2026
      Result: Pass

setup:
  - {tool: set_condition, args: {condition_id: SL-6414:agreement, status: satisfied}, role: engineer}
  - {tool: attempt_action, args: {action_id: SL-6414:lay_main}}
  - {tool: complete_action, args: {action_id: SL-6414:lay_main}}
  - tool: set_condition
    args: {condition_id: SL-6414:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: SL-6414}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: SL-6414:sample, status: satisfied, evidence: [DOC-2]}}
  - {tool: book_main_connection, args: {case_id: SL-6414, date: 2026-06-22}}

expect:
  conditions:
    SL-6414:sample: {status: satisfied, evidence: [DOC-2]}
  actions:
    SL-6414:connect_main: released
  state:
    - {table: main_connections, where: {case_id: SL-6414, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: SL-6414:sample}}
