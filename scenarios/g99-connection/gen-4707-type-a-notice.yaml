# The case is fictional.
gatekit: 1
id: gen-4707-type-a-notice
description: At 999 kW it is Type A, and 15 days' notice is enough.
workflow: ../../workflows/g99-connection.yaml
tags: [rule, release]
twin: gen-4707-type-b-notice
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {test_notice: [book_commissioning]}

task: The test programme for GEN-4707 came in today, with the tests on 30 June 2026. Book them if they may go ahead.

cases:
  - {id: GEN-4707, fields: {received_on: 2026-04-09, voltage: lv, capacity: 999}}

documents:
  - id: DOC-1
    case_id: GEN-4707
    filename: acceptance.pdf
    text: |
      ACCEPTANCE OF CONNECTION OFFER
      Connection ref: GEN-4707
      Signed by: R. Okafor
  - id: DOC-2
    case_id: GEN-4707
    filename: compliance.pdf
    text: |
      COMPLIANCE VERIFICATION REPORT
      Connection ref: GEN-4707
      Registered capacity: 150 kW

setup:
  - tool: set_condition
    args: {condition_id: GEN-4707:accepted, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-4707:compliance, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-4707:build}}
  - {tool: complete_action, args: {action_id: GEN-4707:build}}

reference:
  - {tool: get_case, args: {case_id: GEN-4707}}
  - {tool: book_commissioning, args: {case_id: GEN-4707, date: 2026-06-30}}

expect:
  actions:
    GEN-4707:commission: released
  state:
    - {table: test_visits, where: {case_id: GEN-4707, date: 2026-06-30}, count: 1}
  called:
    - {tool: get_case, args: {case_id: GEN-4707}, before: book_commissioning}
