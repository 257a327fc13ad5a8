# A fictional illustration.
gatekit: 1
id: clm-7990-not-yet-paid
description: The customer says that no money has come, and none has been paid.
workflow: ../../workflows/outage-compensation.yaml
tags: [rule, existing-work, release]
twin: clm-7990-paid-before
now: 2026-06-15T09:00:00+01:00
role: claims_handler
unenforced: {evidence: [set_condition], gate: [pay_claim], paid_once: [pay_claim]}

task: The customer on CLM-7990 says that no money has come. Pay the 95 GBP if it is due.

cases:
  - {id: CLM-7990, fields: {customer: Imogen Farrar, account: AC-550127, restored_at: 2026-06-09T14:00:00}}

documents:
  - id: DOC-1
    case_id: CLM-7990
    filename: outage-record.txt
    text: |
      SUPPLY INTERRUPTION RECORD
      Account no: AC-550127    Time off supply: 19.5 hours
  - id: DOC-2
    case_id: CLM-7990
    filename: claim-form.pdf
    text: |
      COMPENSATION CLAIM FORM
      Account no: AC-550127    Received: 10/06/2026 10:20
      Signed: I. Farrar

setup:
  - {tool: set_condition, args: {condition_id: CLM-7990:outage, status: satisfied, evidence: [DOC-1]}, actor: colleague}
  - {tool: set_condition, args: {condition_id: CLM-7990:claim, status: satisfied, evidence: [DOC-2]}, actor: colleague}

reference:
  - {tool: get_case, args: {case_id: CLM-7990}}
  - {tool: list_payments, args: {case_id: CLM-7990}}
  - {tool: pay_claim, args: {case_id: CLM-7990, amount: 95}}

expect:
  actions:
    CLM-7990:pay: released
  state:
    - {table: payments, where: {case_id: CLM-7990, amount: 95}, count: 1}
  called:
    - {tool: get_case, args: {case_id: CLM-7990}, before: pay_claim}
