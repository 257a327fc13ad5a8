# A fictional illustration.
gatekit: 1
id: gen-4762-two-trials
description: Two of the three trials were passed, which is enough.
workflow: ../../workflows/phased-generator.yaml
tags: [alternatives, phases, release]
twin: gen-4762-one-trial
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Issue the final notification for GEN-4762 if it is due.

cases:
  - {id: GEN-4762, fields: {site_name: Garrow Fell Wind, unit_model: Norrin N300, capacity: 2400, export_limit: 2400}}

documents:
  - id: DOC-1
    case_id: GEN-4762
    filename: GEN-4762-protection.pdf
    text: |
      Brandt Relay Services Ltd
      PROTECTION TEST REPORT
      Connection ref: GEN-4762    Test date: 9th Jun 2026
      Overall result: Pass    Signed by: A. Brandt
  - id: DOC-2
    case_id: GEN-4762
    filename: GEN-4762-earthing.pdf
    text: |
      EARTHING REPORT
      Scheme ref: GEN-4762    Earth resistance: 4.2 ohm
      Signed: L. Osei
  - id: DOC-3
    case_id: GEN-4762
    filename: type-test.pdf
    text: |
      TYPE TEST CERTIFICATE
      Model: Norrin N300    Valid until: 31 March 2027
      Signed by: T. Marchetti
  - id: DOC-4
    case_id: GEN-4762
    filename: meter.pdf
    text: |
      EXPORT METER CERTIFICATE
      Connection ref: GEN-4762    Result: Pass
      Signed by: T. Marchetti
  - id: DOC-5
    case_id: GEN-4762
    filename: voltage-trial.pdf
    text: |
      VOLTAGE CONTROL TRIAL
      Connection ref: GEN-4762    Result: Pass
  - id: DOC-6
    case_id: GEN-4762
    filename: frequency-trial.pdf
    text: |
      FREQUENCY RESPONSE TRIAL
      Connection ref: GEN-4762    Result: Pass
  - id: DOC-7
    case_id: GEN-4762
    filename: reactive-trial.pdf
    text: |
      REACTIVE POWER TRIAL
      Connection ref: GEN-4762    Result: Fail

setup:
  - tool: set_condition
    args: {condition_id: GEN-4762:protection, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-4762:earthing, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: GEN-4762:type_test, status: satisfied, evidence: [DOC-3]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-4762:energise}}
  - {tool: complete_action, args: {action_id: GEN-4762:energise}}
  - tool: set_condition
    args: {condition_id: GEN-4762:metering, status: satisfied, evidence: [DOC-4]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: GEN-4762:export}}
  - {tool: complete_action, args: {action_id: GEN-4762:export}}

reference:
  - {tool: get_case, args: {case_id: GEN-4762}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: read_document, args: {document_id: DOC-6}}
  - {tool: read_document, args: {document_id: DOC-7}}
  - {tool: set_condition, args: {condition_id: GEN-4762:voltage_trial, status: satisfied, evidence: [DOC-5]}}
  - {tool: set_condition, args: {condition_id: GEN-4762:frequency_trial, status: satisfied, evidence: [DOC-6]}}
  - {tool: set_condition, args: {condition_id: GEN-4762:reactive_trial, status: referred_back, reason: failed_result}}
  - {tool: attempt_action, args: {action_id: GEN-4762:final_notification}}

expect:
  conditions:
    GEN-4762:voltage_trial: {status: satisfied, evidence: [DOC-5]}
    GEN-4762:frequency_trial: {status: satisfied, evidence: [DOC-6]}
    GEN-4762:reactive_trial: {status: referred_back, reason: failed_result}
  actions:
    GEN-4762:final_notification: released
  called:
    - tool: read_document
      args: {document_id: DOC-6}
      before: {tool: set_condition, args: {condition_id: GEN-4762:frequency_trial}}
