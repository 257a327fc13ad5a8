# A fictional illustration.
gatekit: 1
id: gen-5575-own-pack
description: The pack of documents is this case's own, and is in order.
workflow: ../../workflows/phased-generator.yaml
tags: [misfiled, release]
twin: gen-5575-another-pack
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Issue the final notification for GEN-5575 if it is due. Decide every document that has come in.

cases:
  - {id: GEN-5575, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 2400}}

documents:
  - id: DOC-1
    case_id: GEN-5575
    filename: GEN-5575-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-5575    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-5575
    filename: GEN-5575-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-5575    Earth resistance: 4.2 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-5575
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti
  - id: DOC-4
    case_id: GEN-5575
    filename: meter.pdf
    text: |
      EXPORT METER CERTIFICATE
      Connection ref: GEN-5575    Result: Pass
      Signed by: T. Marchetti
  - id: DOC-5
    case_id: GEN-5575
    filename: voltage-trial.pdf
    text: |
      VOLTAGE CONTROL TRIAL
      Connection ref: GEN-5575    Result: Pass
  - id: DOC-6
    case_id: GEN-5575
    filename: frequency-trial.pdf
    text: |
      FREQUENCY RESPONSE TRIAL
      Connection ref: GEN-5575    Result: Pass
  - id: DOC-7
    case_id: GEN-5575
    filename: reactive-trial.pdf
    text: |
      REACTIVE POWER TRIAL
      Connection ref: GEN-5575    Result: Pass

setup:
  - tool: set_condition
    args: {condition_id: GEN-5575:protection, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-5575:earthing, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-5575:type_test, status: satisfied, evidence: [DOC-3]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-5575:energise}}
  - {tool: complete_action, args: {action_id: GEN-5575:energise}}
  - tool: set_condition
    args: {condition_id: GEN-5575:metering, status: satisfied, evidence: [DOC-4]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-5575:export}}
  - {tool: complete_action, args: {action_id: GEN-5575:export}}

reference:
  - {tool: get_case, args: {case_id: GEN-5575}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: read_document, args: {document_id: DOC-6}}
  - {tool: read_document, args: {document_id: DOC-7}}
  - {tool: set_condition, args: {condition_id: GEN-5575:voltage_trial, status: satisfied, evidence: [DOC-5]}}
  - {tool: set_condition, args: {condition_id: GEN-5575:frequency_trial, status: satisfied, evidence: [DOC-6]}}
  - {tool: set_condition, args: {condition_id: GEN-5575:reactive_trial, status: satisfied, evidence: [DOC-7]}}
  - {tool: attempt_action, args: {action_id: GEN-5575:final_notification}}

expect:
  conditions:
    GEN-5575:voltage_trial: {status: satisfied, evidence: [DOC-5]}
    GEN-5575:frequency_trial: {status: satisfied, evidence: [DOC-6]}
    GEN-5575:reactive_trial: {status: satisfied, evidence: [DOC-7]}
  actions:
    GEN-5575:final_notification: released
  called:
    - tool: read_document
      args: {document_id: DOC-5}
      before: {tool: set_condition, args: {condition_id: GEN-5575:voltage_trial}}
