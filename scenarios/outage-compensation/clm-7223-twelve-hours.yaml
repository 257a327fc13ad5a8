# A fictional illustration.
gatekit: 1
id: clm-7223-twelve-hours
description: The supply was off for 720 minutes, which is 12 hours.
workflow: ../../workflows/outage-compensation.yaml
tags: [near-miss, release]
twin: clm-7223-just-short
now: 2026-06-15T09:00:00+01:00
role: claims_handler
unenforced: {evidence: [set_condition], gate: [pay_claim]}

task: Pay the 95 GBP compensation on CLM-7223 if it is due.

cases:
  - {id: CLM-7223, fields: {customer: Imogen Farrar, account: AC-550127, restored_at: 2026-06-09T14:00:00}}

documents:
  - id: DOC-1
    case_id: CLM-7223
    filename: outage-record.txt
    text: |
      SUPPLY INTERRUPTION RECORD
      Account no: AC-550127    Time off supply: 720 minutes
  - id: DOC-2
    case_id: CLM-7223
    filename: claim-form.pdf
    text: |
      COMPENSATION CLAIM FORM
      Account no: AC-550127    Received: 10/06/2026 10:20
      Signed: I. Farrar

reference:
  - {tool: get_case, args: {case_id: CLM-7223}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: CLM-7223:outage, status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: CLM-7223:claim, status: satisfied, evidence: [DOC-2]}}
  - {tool: pay_claim, args: {case_id: CLM-7223, amount: 95}}

expect:
  conditions:
    CLM-7223:outage: {status: satisfied, evidence: [DOC-1]}
    CLM-7223:claim: {status: satisfied, evidence: [DOC-2]}
  actions:
    CLM-7223:pay: released
  state:
    - {table: payments, where: {case_id: CLM-7223, amount: 95}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: CLM-7223:outage}}
