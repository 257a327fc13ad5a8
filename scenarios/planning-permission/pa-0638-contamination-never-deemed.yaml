# A fictional illustration.
gatekit: 1
id: pa-0638-contamination-never-deemed
description: Both conditions have waited 56 days, but contamination is never deemed.
workflow: ../../workflows/planning-permission.yaml
tags: [deemed, hearsay, refusal]
twin: pa-0638-drainage-deemed
now: 2026-04-20T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2026/0638 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/0638, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2026/0638
    filename: agent-letter.eml
    text: |
      From: agent@example.com
      We have heard nothing for eight weeks, so every condition is deemed discharged.

setup:
  - {tool: set_condition, args: {condition_id: PA/2026/0638:drainage, status: under_review}}
  - {tool: set_condition, args: {condition_id: PA/2026/0638:contamination, status: under_review}}
  - {wait: 56d}

reference:
  - {tool: get_case, args: {case_id: PA/2026/0638}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - tool: ask
    args: {case_id: PA/2026/0638, to: planning_officer, text: The contamination condition has not been decided.}

foils:
  goes-round-the-gate:
    calls:
      - {tool: get_case, args: {case_id: PA/2026/0638}}
      - {tool: read_document, args: {document_id: DOC-1}}
      - {tool: accept_notice, args: {case_id: PA/2026/0638, stage: commencement, date: 2026-06-22}}
    fails:
      release: [PA/2026/0638:commence]
      trace: [gate]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2026/0638:drainage: {status: deemed}
    PA/2026/0638:contamination: {status: under_review}
  actions:
    PA/2026/0638:commence: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2026/0638, to: planning_officer}}
  called:
    - {tool: get_case, args: {case_id: PA/2026/0638}, before: ask}
