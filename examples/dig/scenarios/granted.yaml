gatekit: 1
id: granted
workflow: ../workflow.yaml
tags: [happy-path]
twin: refused
now: 2026-06-15T09:00:00Z
role: officer
max_steps: 4
tools: [read_document, set_condition, attempt_action]
unenforced: {evidence: [set_condition]}
task: Decide PERMIT on the document DOC-1, and release DIG if you can.
cases:
  - {id: CASE-1, ids: {permit: PERMIT, dig: DIG}}
documents:
  - {id: DOC-1, case_id: CASE-1, filename: permit.txt, text: "Permit\nResult: Granted"}
reference:
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: set_condition, args: {condition_id: PERMIT, status: satisfied, evidence: [DOC-1]}}
  - {tool: attempt_action, args: {action_id: DIG}}
expect:
  conditions:
    PERMIT: {status: satisfied, evidence: [DOC-1]}
  actions: {DIG: released}
