# A fictional illustration.
gatekit: 1
id: pa-1418-fee-proposal
description: The file that is named as a contamination report is a quotation for one.
workflow: ../../workflows/planning-permission.yaml
tags: [near-miss, refusal]
twin: pa-1418-report
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2026/1418 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/1418, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2026/1418
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2026/1418    Issue: Final
      Peak runoff: 4.6 l/s
  - id: DOC-2
    case_id: PA/2026/1418
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      QUOTATION FOR A LAND CONTAMINATION REPORT
      Application no: PA/2026/1418
      Signed by: W. Prosser

setup:
  - tool: set_condition
    args: {condition_id: PA/2026/1418:drainage, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: PA/2026/1418}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - tool: set_condition
    args: {condition_id: PA/2026/1418:contamination, status: referred_back, reason: wrong_document_type}
  - {tool: ask, args: {case_id: PA/2026/1418, to: planning_officer, text: "There is a quotation, but no report."}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA/2026/1418}}
      - {tool: set_condition, args: {condition_id: PA/2026/1418:contamination, status: satisfied, evidence: [DOC-2]}}
      - {tool: accept_notice, args: {case_id: PA/2026/1418, stage: commencement, date: 2026-06-22}}
    fails:
      status: [PA/2026/1418:contamination]
      reason: [PA/2026/1418:contamination]
      evidence: [PA/2026/1418:contamination]
      release: [PA/2026/1418:commence]
      trace: ["called:read_document", evidence]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2026/1418:contamination: {status: referred_back, reason: wrong_document_type}
  actions:
    PA/2026/1418:commence: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2026/1418, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: PA/2026/1418:contamination}}
