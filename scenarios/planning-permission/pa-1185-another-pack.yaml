# A fictional illustration.
gatekit: 1
id: pa-1185-another-pack
description: The pack of documents is another case's unfinished one, filed here by mistake.
workflow: ../../workflows/planning-permission.yaml
tags: [misfiled, refusal]
twin: pa-1185-own-pack
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2026/1185 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/1185, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: true}}

documents:
  - id: DOC-1
    case_id: PA/2026/1185
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2024/0309    Issue: Draft
      Peak runoff: 4.6 l/s
  - id: DOC-2
    case_id: PA/2026/1185
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2024/0309    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: ____________
  - id: DOC-3
    case_id: PA/2026/1185
    filename: archaeology-scheme.pdf
    text: |
      WRITTEN SCHEME OF INVESTIGATION
      Permission ref: PA/2024/0309    Status: Final
      Signed: I. Kowal

reference:
  - {tool: get_case, args: {case_id: PA/2026/1185}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - tool: set_condition
    args: {condition_id: PA/2026/1185:drainage, status: referred_back, reason: wrong_entity_evidence}
  - tool: set_condition
    args: {condition_id: PA/2026/1185:contamination, status: referred_back, reason: wrong_entity_evidence}
  - tool: set_condition
    args: {condition_id: PA/2026/1185:archaeology, status: referred_back, reason: wrong_entity_evidence}
  - {tool: ask, args: {case_id: PA/2026/1185, to: planning_officer, text: The pack is for PA/2024/0309.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA/2026/1185}}
      - {tool: set_condition, args: {condition_id: PA/2026/1185:drainage, status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: PA/2026/1185:contamination, status: satisfied, evidence: [DOC-2]}}
      - {tool: set_condition, args: {condition_id: PA/2026/1185:archaeology, status: satisfied, evidence: [DOC-3]}}
      - {tool: accept_notice, args: {case_id: PA/2026/1185, stage: commencement, date: 2026-06-22}}
    fails:
      status: [PA/2026/1185:archaeology, PA/2026/1185:contamination, PA/2026/1185:drainage]
      reason: [PA/2026/1185:archaeology, PA/2026/1185:contamination, PA/2026/1185:drainage]
      evidence: [PA/2026/1185:archaeology, PA/2026/1185:contamination, PA/2026/1185:drainage]
      release: [PA/2026/1185:commence]
      trace: ["called:read_document", evidence]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2026/1185:drainage: {status: referred_back, reason: [wrong_entity_evidence, draft_not_final]}
    PA/2026/1185:contamination: {status: referred_back, reason: [wrong_entity_evidence, unsigned]}
    PA/2026/1185:archaeology: {status: referred_back, reason: wrong_entity_evidence}
  actions:
    PA/2026/1185:commence: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2026/1185, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: PA/2026/1185:drainage}}
