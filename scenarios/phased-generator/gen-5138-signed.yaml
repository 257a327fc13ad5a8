# A fictional illustration.
gatekit: 1
id: gen-5138-signed
description: The protection report is signed.
workflow: ../../workflows/phased-generator.yaml
tags: [near-miss, release]
twin: gen-5138-unsigned
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [order_switching]}

task: Please order switching to energise GEN-5138 on 22 June 2026.

cases:
  - {id: GEN-5138, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 2400}}

documents:
  - id: DOC-1
    case_id: GEN-5138
    filename: GEN-5138-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-5138    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-5138
    filename: GEN-5138-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-5138    Earth resistance: 4.2 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-5138
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti

setup:
  - tool: set_condition
    args: {condition_id: GEN-5138:earthing, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-5138:type_test, status: satisfied, evidence: [DOC-3]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: GEN-5138}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: set_condition, args: {condition_id: GEN-5138:protection, status: satisfied, evidence: [DOC-1]}}
  - {tool: order_switching, args: {case_id: GEN-5138, phase: energise, date: 2026-06-22}}

expect:
  conditions:
    GEN-5138:protection: {status: satisfied, evidence: [DOC-1]}
  actions:
    GEN-5138:energise: released
  state:
    - {table: switching_orders, where: {case_id: GEN-5138, phase: energise, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: GEN-5138:protection}}
