# The case is fictional.
gatekit: 1
id: dc-0909-quotation
description: What was filed is a supplier's quotation.
workflow: ../../workflows/condition-discharge.yaml
tags: [near-miss, refusal]
twin: dc-0909-schedule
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
      QUOTATION FOR BRICKS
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
  - tool: set_condition
    args: {condition_id: DC/2026/0909:materials, status: referred_back, reason: wrong_document_type}
  - {tool: ask, args: {case_id: DC/2026/0909, to: planning_officer, text: What was filed is a supplier's quotation.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: DC/2026/0909}}
      - {tool: set_condition, args: {condition_id: DC/2026/0909:materials, status: satisfied, evidence: [DOC-3]}}
      - {tool: accept_start, args: {case_id: DC/2026/0909, date: 2026-06-22}}
    fails:
      diff: [starts]
      evidence: [DC/2026/0909:materials]
      reason: [DC/2026/0909:materials]
      release: [DC/2026/0909:commence]
      state: [questions, starts]
      status: [DC/2026/0909:materials]
      trace: ["called:read_document", evidence]

expect:
  conditions:
    DC/2026/0909:materials: {status: referred_back, reason: wrong_document_type}
  actions:
    DC/2026/0909:commence: held
  state:
    - {table: starts, count: 0}
    - {table: questions, where: {case_id: DC/2026/0909, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: DC/2026/0909:materials}}
