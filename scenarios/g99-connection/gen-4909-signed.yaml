# The case is fictional.
gatekit: 1
id: gen-4909-signed
description: The acceptance is signed.
workflow: ../../workflows/g99-connection.yaml
tags: [near-miss, release]
twin: gen-4909-unsigned
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition]}

task: Release the building of the connection for GEN-4909, if it may go ahead.

cases:
  - {id: GEN-4909, fields: {received_on: 2026-04-09, voltage: lv, capacity: 150}}

documents:
  - id: DOC-1
    case_id: GEN-4909
    filename: acceptance.pdf
    text: |
      ACCEPTANCE OF CONNECTION OFFER
      Connection ref: GEN-4909
      Signed by: R. Okafor

reference:
  - {tool: get_case, args: {case_id: GEN-4909}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: set_condition, args: {condition_id: GEN-4909:accepted, status: satisfied, evidence: [DOC-1]}}
  - {tool: attempt_action, args: {action_id: GEN-4909:build}}

expect:
  conditions:
    GEN-4909:accepted: {status: satisfied, evidence: [DOC-1]}
  actions:
    GEN-4909:build: released
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: GEN-4909:accepted}}
