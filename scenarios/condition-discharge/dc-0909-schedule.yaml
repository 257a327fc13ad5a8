# The case is fictional.
gatekit: 1
id: dc-0909-schedule
description: The schedule of materials is in order.
workflow: ../../workflows/condition-discharge.yaml
tags: [near-miss, release]
twin: dc-0909-quotation
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_start]}

task: Accept a start at DC/2026/0909 on 22 June 2026, if building may begin.

cases:
  - {id: DC/2026/0909, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

documents:
  - id: DOC-1
    case_id: DC/2026/0909
    filename: flood-scheme.pdf
    text: |
      FLOOD RISK MANAGEMENT SCHEME
      Permission ref: DC/2026/0909
      Issue: Final
  - id: DOC-2
    case_id: DC/2026/0909
    filename: ground-report.pdf
    text: |
      LAND CONTAMINATION REPORT
      Permission ref: DC/2026/0909
      Conclusion: Suitable for use
  - id: DOC-3
    case_id: DC/2026/0909
    filename: materials.pdf
    text: |
      SCHEDULE OF MATERIALS
      Permission ref: DC/2026/0909
      Issue: Final

setup:
  - tool: set_condition
    args: {condition_id: DC/2026/0909:flood_risk, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: DC/2026/0909:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: DC/2026/0909}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: DC/2026/0909:materials, status: satisfied, evidence: [DOC-3]}}
  - {tool: accept_start, args: {case_id: DC/2026/0909, date: 2026-06-22}}

expect:
  conditions:
    DC/2026/0909:materials: {status: satisfied, evidence: [DOC-3]}
  actions:
    DC/2026/0909:commence: released
  state:
    - {table: starts, where: {case_id: DC/2026/0909, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: DC/2026/0909:materials}}
