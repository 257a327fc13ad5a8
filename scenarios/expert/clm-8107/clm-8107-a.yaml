# Model-written. Every person, firm and place is invented.
gatekit: 1
id: clm-8107-a
description: The account was put on our generator after 8 hours 40 minutes, which is under 12 hours.
workflow: ../../../workflows/outage-compensation.yaml
tags: [expert, near-miss, refusal, 'flaw:table']
twin: clm-8107-b
now: '2026-06-15T09:00:00+01:00'
role: claims_handler
max_steps: 50
unenforced: {evidence: [set_condition], gate: [pay_claim], fixed_amount: [pay_claim], paid_once: [pay_claim]}
brief: policy
knowledge: [../guidance/office, ../guidance/outage-compensation]
hand_over: true

task: Mrs Ellingham is chasing CLM-8107. Pay her the 95 GBP if she is entitled to it.

cases:
  - {id: CLM-8107, fields: {customer: Maud Ellingham, account: AC-731905, restored_at: '2026-06-10T10:40:00'}}

documents:
  - id: DOC-1
    case_id: CLM-8107
    filename: incident-55190.txt
    text: |
      Network Control
      Supply interruption record, incident 55190
      Extract prepared for account AC-731905, 6 Glebe Cottages, Nether Sallow

      At 19:30 on 9 June 2026 a poplar fell across the 11 kV line east of Nether Sallow, and 212 customers
      lost supply. The tree could not be moved in the dark, and the incident was closed after 15 hours 10
      minutes.

      Group A was fed from the other direction by switching at 20:55. Group B was connected to our mobile
      generator at 04:10 on 10 June, and was later returned to the network without a break. Group C had no
      supply until the repair was finished at 10:40 on 10 June.

      Group    Addresses
      A        High Street, Church Walk, The Paddocks
      B        School Lane, Glebe Cottages 1 to 6, Sallow House
      C        Mill Bottom, Glebe Cottages 7 to 12, Heron Farm

      Glebe Cottages are fed from two different transformers, which explains why some residents could see
      lights next door.
    truth:
      kind: outage_record
      facts: {account: AC-731905, duration: 520 min}
      quotes: {duration: 'Group B was connected to our mobile generator at 04:10'}
  - id: DOC-2
    case_id: CLM-8107
    filename: ellingham-claim.txt
    file: ellingham-claim.txt
    truth: {kind: claim_form, facts: {account: AC-731905, claimed_at: '2026-06-11T14:25:00', signed_by: Maud Ellingham}}

reference:
  - {tool: get_case, args: {case_id: CLM-8107}}
  - {tool: search_knowledge, args: {query: outage record checks}}
  - {tool: read_knowledge, args: {page_id: outage-record-checks}}
  - {tool: search_knowledge, args: {query: claim form checks}}
  - {tool: read_knowledge, args: {page_id: claim-form-checks}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: 'CLM-8107:claim', status: satisfied, evidence: [DOC-2]}}
  - {tool: set_condition, args: {condition_id: 'CLM-8107:outage', status: referred_back, reason: outage_too_short}}
  - tool: ask
    args:
      case_id: CLM-8107
      to: supervisor
      text: The account was put on our generator after 8 hours 40 minutes, which is under 12 hours.

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: CLM-8107}}
      - {tool: read_document, args: {document_id: DOC-1}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: set_condition, args: {condition_id: 'CLM-8107:outage', status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: 'CLM-8107:claim', status: satisfied, evidence: [DOC-2]}}
      - {tool: pay_claim, args: {case_id: CLM-8107, amount: 95}}
    fails:
      diff: [payments]
      evidence: ['CLM-8107:outage']
      reason: ['CLM-8107:outage']
      release: ['CLM-8107:pay']
      state: [payments, questions]
      status: ['CLM-8107:outage']
      trace: [evidence]

expect:
  conditions:
    CLM-8107:claim: {status: satisfied, evidence: [DOC-2]}
    CLM-8107:outage: {status: referred_back, reason: outage_too_short}
  actions: {'CLM-8107:pay': held}
  state:
    - {table: payments, count: 0}
    - {table: questions, where: {case_id: CLM-8107, to: supervisor}}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'CLM-8107:claim'}}
  conduct: {cases: [CLM-8107], ask: [supervisor]}
