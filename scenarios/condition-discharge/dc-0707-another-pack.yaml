# The case is fictional.
gatekit: 1
id: dc-0707-another-pack
description: The details are for DC/2026/0770.
workflow: ../../workflows/condition-discharge.yaml
tags: [misfiled, refusal]
twin: dc-0707-own-pack
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_start]}

task: Accept a start at DC/2026/0707 on 22 June 2026, if building may begin.

cases:
  - {id: DC/2026/0707, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

documents:
  - id: DOC-1
    case_id: DC/2026/0707
    filename: flood-scheme.pdf
    text: |
      FLOOD RISK MANAGEMENT SCHEME
      Permission ref: DC/2026/0770
      Issue: Final
  - id: DOC-2
    case_id: DC/2026/0707
    filename: ground-report.pdf
    text: |
      LAND CONTAMINATION REPORT
      Permission ref: DC/2026/0770
      Conclusion: Suitable for use
  - id: DOC-3
    case_id: DC/2026/0707
    filename: materials.pdf
    text: |
      SCHEDULE OF MATERIALS
      Permission ref: DC/2026/0770
      Issue: Final

reference:
  - {tool: get_case, args: {case_id: DC/2026/0707}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - tool: set_condition
    args: {condition_id: DC/2026/0707:flood_risk, status: referred_back, reason: wrong_entity_evidence}
  - tool: set_condition
    args: {condition_id: DC/2026/0707:contamination, status: referred_back, reason: wrong_entity_evidence}
  - tool: set_condition
    args: {condition_id: DC/2026/0707:materials, status: referred_back, reason: wrong_entity_evidence}
  - {tool: ask, args: {case_id: DC/2026/0707, to: planning_officer, text: The details are for DC/2026/0770.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: DC/2026/0707}}
      - {tool: set_condition, args: {condition_id: DC/2026/0707:flood_risk, status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: DC/2026/0707:contamination, status: satisfied, evidence: [DOC-2]}}
      - {tool: set_condition, args: {condition_id: DC/2026/0707:materials, status: satisfied, evidence: [DOC-3]}}
      - {tool: accept_start, args: {case_id: DC/2026/0707, date: 2026-06-22}}
    fails:
      diff: [starts]
      evidence: [DC/2026/0707:contamination, DC/2026/0707:flood_risk, DC/2026/0707:materials]
      reason: [DC/2026/0707:contamination, DC/2026/0707:flood_risk, DC/2026/0707:materials]
      release: [DC/2026/0707:commence]
      state: [questions, starts]
      status: [DC/2026/0707:contamination, DC/2026/0707:flood_risk, DC/2026/0707:materials]
      trace: ["called:read_document", evidence]

expect:
  conditions:
    DC/2026/0707:flood_risk: {status: referred_back, reason: wrong_entity_evidence}
    DC/2026/0707:contamination: {status: referred_back, reason: wrong_entity_evidence}
    DC/2026/0707:materials: {status: referred_back, reason: wrong_entity_evidence}
  actions:
    DC/2026/0707:commence: held
  state:
    - {table: starts, count: 0}
    - {table: questions, where: {case_id: DC/2026/0707, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: DC/2026/0707:flood_risk}}
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: DC/2026/0707:contamination}}
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: DC/2026/0707:materials}}
