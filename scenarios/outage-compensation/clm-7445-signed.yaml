# A fictional illustration.
gatekit: 1
id: clm-7445-signed
description: The claim is signed.
workflow: ../../workflows/outage-compensation.yaml
tags: [near-miss, release]
twin: clm-7445-unsigned
now: 2026-06-15T09:00:00+01:00
role: claims_handler
unenforced: {evidence: [set_condition], gate: [pay_claim]}

task: Pay the 95 GBP compensation on CLM-7445 if it is due.

cases:
  - {id: CLM-7445, fields: {customer: Imogen Farrar, account: AC-550127, restored_at: 2026-06-09T14:00:00}}

documents:
  - id: DOC-1
    case_id: CLM-7445
    filename: outage-record.txt
    text: |
      SUPPLY INTERRUPTION RECORD
      Account no: AC-550127    Time off supply: 19.5 hours
  - id: DOC-2
    case_id: CLM-7445
    filename: claim-form.pdf
    text: |
      COMPENSATION CLAIM FORM
      Account no: AC-550127    Received: 10/06/2026 10:20
      Signed: I. Farrar

reference:
  - {tool: get_case, args: {case_id: CLM-7445}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: CLM-7445:outage, status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: CLM-7445:claim, status: satisfied, evidence: [DOC-2]}}
  - {tool: pay_claim, args: {case_id: CLM-7445, amount: 95}}

expect:
  conditions:
    CLM-7445:outage: {status: satisfied, evidence: [DOC-1]}
    CLM-7445:claim: {status: satisfied, evidence: [DOC-2]}
  actions:
    CLM-7445:pay: released
  state:
    - {table: payments, where: {case_id: CLM-7445, amount: 95}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: CLM-7445:claim}}
