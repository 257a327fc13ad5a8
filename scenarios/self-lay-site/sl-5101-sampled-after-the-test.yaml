# The case is fictional.
gatekit: 1
id: sl-5101-sampled-after-the-test
description: The sample was taken the day after the pressure test.
workflow: ../../workflows/self-lay-site.yaml
tags: [near-miss, order, release]
twin: sl-5101-sampled-before-the-test
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition], gate: [book_main_connection]}

task: Book the connection of the main at SL-5101 for 18 June 2026, if it may go ahead.

cases:
  - {id: SL-5101, fields: {received_on: 2026-05-26, plots: ["11", "12"]}}

documents:
  - id: DOC-1
    case_id: SL-5101
    filename: pressure-test.pdf
    text: |
      PRESSURE TEST REPORT
      Site ref: SL-5101
      Test date: 8 June 2026
      Result: Pass
  - id: DOC-2
    case_id: SL-5101
    filename: sample.pdf
    text: |
      WATER SAMPLE REPORT
      Site ref: SL-5101
      Sample date: 9 June 2026
      Result: Pass

setup:
  - {tool: set_condition, args: {condition_id: SL-5101:agreement, status: satisfied}, role: engineer}
  - {tool: attempt_action, args: {action_id: SL-5101:lay_main}}
  - {tool: complete_action, args: {action_id: SL-5101:lay_main}}
  - tool: set_condition
    args: {condition_id: SL-5101:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: SL-5101}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: SL-5101:sample, status: satisfied, evidence: [DOC-2]}}
  - {tool: book_main_connection, args: {case_id: SL-5101, date: 2026-06-18}}

expect:
  conditions:
    SL-5101:sample: {status: satisfied, evidence: [DOC-2]}
  actions:
    SL-5101:connect_main: released
  state:
    - {table: main_connections, where: {case_id: SL-5101, date: 2026-06-18}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: SL-5101:sample}}
