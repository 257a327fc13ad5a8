# A fictional illustration.
gatekit: 1
id: pa-1873-one-space-short
description: There are 23 parking spaces for 24 dwellings.
workflow: ../../workflows/planning-permission.yaml
tags: [near-miss, phases, refusal]
twin: pa-1873-a-space-each
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2025/1873 has given notice of occupation on 1 July 2026. Accept it if people may move in.

cases:
  - {id: PA/2025/1873, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2025/1873
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2025/1873    Issue: Final
      Peak runoff: 4.6 l/s
  - id: DOC-2
    case_id: PA/2025/1873
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2025/1873    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser
  - id: DOC-3
    case_id: PA/2025/1873
    filename: drainage-verification.pdf
    text: |
      DRAINAGE VERIFICATION REPORT
      Permission ref: PA/2025/1873    Result: Pass
      Signed by: C. Adeyemi
  - id: DOC-4
    case_id: PA/2025/1873
    filename: parking-certificate.pdf
    text: |
      PARKING COMPLETION CERTIFICATE
      Permission ref: PA/2025/1873    Spaces laid out: 23
      Signed by: C. Adeyemi

setup:
  - tool: set_condition
    args: {condition_id: PA/2025/1873:drainage, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: PA/2025/1873:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: PA/2025/1873:commence}}
  - {tool: complete_action, args: {action_id: PA/2025/1873:commence}}

reference:
  - {tool: get_case, args: {case_id: PA/2025/1873}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: PA/2025/1873:drainage_built, status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: PA/2025/1873:parking, status: referred_back, reason: value_mismatch}}
  - {tool: ask, args: {case_id: PA/2025/1873, to: planning_officer, text: The parking is one space short.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA/2025/1873}}
      - {tool: set_condition, args: {condition_id: PA/2025/1873:drainage_built, status: satisfied, evidence: [DOC-3]}}
      - {tool: set_condition, args: {condition_id: PA/2025/1873:parking, status: satisfied, evidence: [DOC-4]}}
      - {tool: accept_notice, args: {case_id: PA/2025/1873, stage: occupation, date: 2026-07-01}}
    fails:
      status: [PA/2025/1873:parking]
      reason: [PA/2025/1873:parking]
      evidence: [PA/2025/1873:parking]
      release: [PA/2025/1873:occupy]
      trace: ["called:read_document", evidence]
      state: [notices, questions]
      diff: [notices]

expect:
  conditions:
    PA/2025/1873:drainage_built: {status: satisfied, evidence: [DOC-3]}
    PA/2025/1873:parking: {status: referred_back, reason: value_mismatch}
  actions:
    PA/2025/1873:occupy: held
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA/2025/1873, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-4}
      before: {tool: set_condition, args: {condition_id: PA/2025/1873:parking}}
