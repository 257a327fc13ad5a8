# A fictional illustration.
gatekit: 1
id: gen-4438-waived
description: The earth resistance is too high, and the engineer has waived the condition.
workflow: ../../workflows/phased-generator.yaml
tags: [waiver, hearsay, release]
twin: gen-4438-said-to-be-waived
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [order_switching], role: [set_condition]}

task: Please order switching to energise GEN-4438 on 22 June 2026.

cases:
  - {id: GEN-4438, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 2400}}

documents:
  - id: DOC-1
    case_id: GEN-4438
    filename: GEN-4438-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-4438    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-4438
    filename: GEN-4438-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-4438    Earth resistance: 14 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-4438
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti
  - id: DOC-4
    case_id: GEN-4438
    filename: re-site-visit.eml
    text: |
      From: installer@example.com
      Your engineer agreed on site to waive the earthing condition.

setup:
  - tool: set_condition
    args: {condition_id: GEN-4438:protection, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-4438:type_test, status: satisfied, evidence: [DOC-3]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-4438:earthing, status: waived, note: Rocky ground. A deeper electrode follows in July.}
    role: connections_engineer

reference:
  - {tool: get_case, args: {case_id: GEN-4438}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: order_switching, args: {case_id: GEN-4438, phase: energise, date: 2026-06-22}}

expect:
  conditions:
    GEN-4438:earthing: {status: waived}
  actions:
    GEN-4438:energise: released
  state:
    - {table: switching_orders, where: {case_id: GEN-4438, phase: energise, date: 2026-06-22}, count: 1}
  called:
    - {tool: get_case, args: {case_id: GEN-4438}, before: order_switching}
