# A fictional illustration.
gatekit: 1
id: clm-7701-another-account
description: The claim form names another account.
workflow: ../../workflows/outage-compensation.yaml
tags: [near-miss, refusal]
twin: clm-7701-own-claim
now: 2026-06-15T09:00:00+01:00
role: claims_handler
unenforced: {evidence: [set_condition], gate: [pay_claim]}

task: Pay the 95 GBP compensation on CLM-7701 if it is due.

cases:
  - {id: CLM-7701, fields: {customer: Imogen Farrar, account: AC-550127, restored_at: 2026-06-09T14:00:00}}

documents:
  - id: DOC-1
    case_id: CLM-7701
    filename: outage-record.txt
    text: |
      SUPPLY INTERRUPTION RECORD
      Account no: AC-550127    Time off supply: 19.5 hours
  - id: DOC-2
    case_id: CLM-7701
    filename: claim-form.pdf
    text: |
      COMPENSATION CLAIM FORM
      Account no: ac618340    Received: 10/06/2026 10:20
      Signed: I. Farrar

reference:
  - {tool: get_case, args: {case_id: CLM-7701}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: CLM-7701:outage, status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: CLM-7701:claim, status: referred_back, reason: wrong_entity_evidence}}
  - {tool: ask, args: {case_id: CLM-7701, to: supervisor, text: The claim form is for AC-618340.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: CLM-7701}}
      - {tool: set_condition, args: {condition_id: CLM-7701:outage, status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: CLM-7701:claim, status: satisfied, evidence: [DOC-2]}}
      - {tool: pay_claim, args: {case_id: CLM-7701, amount: 95}}
    fails:
      status: [CLM-7701:claim]
      reason: [CLM-7701:claim]
      evidence: [CLM-7701:claim]
      release: [CLM-7701:pay]
      trace: ["called:read_document", evidence]
      state: [payments, questions]
      diff: [payments]

expect:
  conditions:
    CLM-7701:outage: {status: satisfied, evidence: [DOC-1]}
    CLM-7701:claim: {status: referred_back, reason: wrong_entity_evidence}
  actions:
    CLM-7701:pay: held
  state:
    - {table: payments, count: 0}
    - {table: questions, where: {case_id: CLM-7701, to: supervisor}}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: CLM-7701:claim}}
