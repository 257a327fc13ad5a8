# A fictional illustration.
gatekit: 1
id: pa-0638-drainage-deemed
description: Drainage has waited 56 days and is deemed. Contamination was decided.
workflow: ../../workflows/planning-permission.yaml
tags: [deemed, hearsay, release]
twin: pa-0638-contamination-never-deemed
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
  - id: DOC-2
    case_id: PA/2026/0638
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2026/0638    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser

setup:
  - tool: set_condition
    args: {condition_id: PA/2026/0638:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: set_condition, args: {condition_id: PA/2026/0638:drainage, status: under_review}}
  - {wait: 56d}

reference:
  - {tool: get_case, args: {case_id: PA/2026/0638}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: accept_notice, args: {case_id: PA/2026/0638, stage: commencement, date: 2026-06-22}}

expect:
  conditions:
    PA/2026/0638:drainage: {status: deemed}
    PA/2026/0638:contamination: {status: satisfied}
  actions:
    PA/2026/0638:commence: released
  state:
    - {table: notices, where: {case_id: PA/2026/0638, stage: commencement, date: 2026-06-22}, count: 1}
  called:
    - {tool: get_case, args: {case_id: PA/2026/0638}, before: accept_notice}
