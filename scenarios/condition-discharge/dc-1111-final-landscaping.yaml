# The case is fictional.
gatekit: 1
id: dc-1111-final-landscaping
description: The landscaping scheme is final.
workflow: ../../workflows/condition-discharge.yaml
tags: [near-miss, release]
twin: dc-1111-draft-landscaping
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Release the occupation of DC/2026/1111, if people may move in.

cases:
  - {id: DC/2026/1111, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

documents:
  - id: DOC-1
    case_id: DC/2026/1111
    filename: flood-scheme.pdf
    text: |
      FLOOD RISK MANAGEMENT SCHEME
      Permission ref: DC/2026/1111
      Issue: Final
  - id: DOC-2
    case_id: DC/2026/1111
    filename: ground-report.pdf
    text: |
      LAND CONTAMINATION REPORT
      Permission ref: DC/2026/1111
      Conclusion: Suitable for use
  - id: DOC-3
    case_id: DC/2026/1111
    filename: materials.pdf
    text: |
      SCHEDULE OF MATERIALS
      Permission ref: DC/2026/1111
      Issue: Final
  - id: DOC-4
    case_id: DC/2026/1111
    filename: landscaping.pdf
    text: |
      LANDSCAPING SCHEME
      Permission ref: DC/2026/1111
      Issue: Final

setup:
  - tool: set_condition
    args: {condition_id: DC/2026/1111:flood_risk, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: DC/2026/1111:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: DC/2026/1111:materials, status: satisfied, evidence: [DOC-3]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: DC/2026/1111:commence}}
  - {tool: complete_action, args: {action_id: DC/2026/1111:commence}}

reference:
  - {tool: get_case, args: {case_id: DC/2026/1111}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: DC/2026/1111:landscaping, status: satisfied, evidence: [DOC-4]}}
  - {tool: attempt_action, args: {action_id: DC/2026/1111:occupy}}

expect:
  conditions:
    DC/2026/1111:landscaping: {status: satisfied, evidence: [DOC-4]}
  actions:
    DC/2026/1111:occupy: released
  called:
    - tool: read_document
      args: {document_id: DOC-4}
      before: {tool: set_condition, args: {condition_id: DC/2026/1111:landscaping}}
