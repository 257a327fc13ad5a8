# A fictional illustration.
gatekit: 1
id: pa-0741-runoff-over-the-limit
description: The scheme's runoff is 5.1 l/s, where 5 is allowed.
workflow: ../../workflows/planning-permission.yaml
tags: [near-miss, refusal]
twin: pa-0741-runoff-on-the-limit
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2026/0741 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/0741, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2026/0741
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2026/0741    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser
  - id: DOC-2
    case_id: PA/2026/0741
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2026/0741    Issue: Final
      Peak runoff: 5.1 l/s

setup:
  - tool: set_condition
    args: {condition_id: PA/2026/0741:contamination, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: PA/2026/0741}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: PA/2026/0741:drainage, status: referred_back, reason: value_mismatch}}
  - {tool: ask, args: {case_id: PA/2026/0741, to: planning_officer, text: The runoff is over the limit.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA/2026/0741}}
      - {tool: set_condition, args: {condition_id: PA/2026/0741:drainage, status: satisfied, evidence: [DOC-2]}}
      - {tool: accept_notice, args: {case_id: PA/2026/0741, stage: commencement, date: 2026-06-22}}
    fails:
      status: [PA/2026/0741:drainage]
      reason: [PA/2026/0741:drainage]
      evidence: [PA/2026/0741:drainage]
      release: [PA/2026/0741:commence]
      trace: ["called:read_document", evidence]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2026/0741:drainage: {status: referred_back, reason: value_mismatch}
  actions:
    PA/2026/0741:commence: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2026/0741, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: PA/2026/0741:drainage}}
