# A fictional illustration.
gatekit: 1
id: gen-5464-own-pack
description: The pack of documents is this case's own, and is in order.
workflow: ../../workflows/phased-generator.yaml
tags: [misfiled, release]
twin: gen-5464-another-pack
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [order_switching]}

task: Please order switching for GEN-5464 to export from 22 June 2026.

cases:
  - {id: GEN-5464, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 1200}}

documents:
  - id: DOC-1
    case_id: GEN-5464
    filename: GEN-5464-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-5464    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-5464
    filename: GEN-5464-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-5464    Earth resistance: 4.2 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-5464
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti
  - id: DOC-4
    case_id: GEN-5464
    filename: meter.pdf
    text: |
      EXPORT METER CERTIFICATE
      Connection ref: GEN-5464    Result: Pass
      Signed by: T. Marchetti
  - id: DOC-5
    case_id: GEN-5464
    filename: limiter-test.pdf
    text: |
      EXPORT LIMITER TEST REPORT
      Connection ref: GEN-5464    Date of test: 11/06/2026
      Limit setting: 1,200 kW

setup:
  - tool: set_condition
    args: {condition_id: GEN-5464:protection, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-5464:earthing, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-5464:type_test, status: satisfied, evidence: [DOC-3]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-5464:energise}}
  - {tool: complete_action, args: {action_id: GEN-5464:energise}}

reference:
  - {tool: get_case, args: {case_id: GEN-5464}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: set_condition, args: {condition_id: GEN-5464:metering, status: satisfied, evidence: [DOC-4]}}
  - {tool: set_condition, args: {condition_id: GEN-5464:export_limiter, status: satisfied, evidence: [DOC-5]}}
  - {tool: order_switching, args: {case_id: GEN-5464, phase: export, date: 2026-06-22}}

expect:
  conditions:
    GEN-5464:metering: {status: satisfied, evidence: [DOC-4]}
    GEN-5464:export_limiter: {status: satisfied, evidence: [DOC-5]}
  actions:
    GEN-5464:export: released
  state:
    - {table: switching_orders, where: {case_id: GEN-5464, phase: export, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-4}
      before: {tool: set_condition, args: {condition_id: GEN-5464:metering}}
