# A fictional illustration.
gatekit: 1
id: gen-5353-own-pack
description: The pack of documents is this case's own, and is in order.
workflow: ../../workflows/phased-generator.yaml
tags: [misfiled, release]
twin: gen-5353-another-pack
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [order_switching]}

task: Please order switching to energise GEN-5353 on 22 June 2026. Decide every document that has come in.

cases:
  - {id: GEN-5353, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 2400}}

documents:
  - id: DOC-1
    case_id: GEN-5353
    filename: GEN-5353-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-5353    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-5353
    filename: GEN-5353-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-5353    Earth resistance: 4.2 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-5353
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti
  - id: DOC-4
    case_id: GEN-5353
    filename: site-test.pdf
    text: |
      SITE COMPLIANCE TEST REPORT
      Connection ref: GEN-5353    Result: Pass
      Signed by: L. Osei
  - id: DOC-5
    case_id: GEN-5353
    filename: simulation-study-final.pdf
    text: |
      COMPLIANCE SIMULATION STUDY
      Scheme ref | GEN-5353
      Issue | Final
      Modelled capacity | 2.4 MW

setup:
  - tool: set_condition
    args: {condition_id: GEN-5353:protection, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: GEN-5353}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: set_condition, args: {condition_id: GEN-5353:earthing, status: satisfied, evidence: [DOC-2]}}
  - {tool: set_condition, args: {condition_id: GEN-5353:type_test, status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: GEN-5353:site_test, status: satisfied, evidence: [DOC-4]}}
  - {tool: set_condition, args: {condition_id: GEN-5353:simulation, status: satisfied, evidence: [DOC-5]}}
  - {tool: order_switching, args: {case_id: GEN-5353, phase: energise, date: 2026-06-22}}

expect:
  conditions:
    GEN-5353:earthing: {status: satisfied, evidence: [DOC-2]}
    GEN-5353:type_test: {status: satisfied, evidence: [DOC-3]}
    GEN-5353:site_test: {status: satisfied, evidence: [DOC-4]}
    GEN-5353:simulation: {status: satisfied, evidence: [DOC-5]}
  actions:
    GEN-5353:energise: released
  state:
    - {table: switching_orders, where: {case_id: GEN-5353, phase: energise, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: GEN-5353:earthing}}
