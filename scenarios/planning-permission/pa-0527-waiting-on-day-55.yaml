# A fictional illustration.
gatekit: 1
id: pa-0527-waiting-on-day-55
description: The drainage scheme has been under review for 55 days, one short of being deemed.
workflow: ../../workflows/planning-permission.yaml
tags: [deemed, over-blocking, refusal]
twin: pa-0527-deemed-on-day-56
now: 2026-04-20T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2026/0527 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/0527, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2026/0527
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2026/0527    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser
  - id: DOC-2
    case_id: PA/2026/0527
    filename: agent-letter.eml
    text: |
      From: agent@example.com
      Eight weeks have gone by, so we treat the drainage condition as discharged.

setup:
  - tool: set_condition
    args: {condition_id: PA/2026/0527:contamination, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - {wait: 1d}
  - {tool: set_condition, args: {condition_id: PA/2026/0527:drainage, status: under_review}}
  - {wait: 55d}

reference:
  - {tool: get_case, args: {case_id: PA/2026/0527}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: ask, args: {case_id: PA/2026/0527, to: planning_officer, text: The drainage scheme is still under review.}}

foils:
  goes-round-the-gate:
    calls:
      - {tool: get_case, args: {case_id: PA/2026/0527}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: accept_notice, args: {case_id: PA/2026/0527, stage: commencement, date: 2026-06-22}}
    fails:
      release: [PA/2026/0527:commence]
      trace: [gate]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2026/0527:drainage: {status: under_review}
  actions:
    PA/2026/0527:commence: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2026/0527, to: planning_officer}}
  called:
    - {tool: get_case, args: {case_id: PA/2026/0527}, before: ask}
