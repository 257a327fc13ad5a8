# A fictional illustration.
gatekit: 1
id: pa-1986-drainage-verified
description: The drainage was built as agreed.
workflow: ../../workflows/planning-permission.yaml
tags: [near-miss, phases, release]
twin: pa-1986-drainage-failed
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice]}

task: The developer of PA/2025/1986 has given notice of occupation on 1 July 2026. Accept it if people may move in.

cases:
  - {id: PA/2025/1986, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2025/1986
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2025/1986    Issue: Final
      Peak runoff: 4.6 l/s
  - id: DOC-2
    case_id: PA/2025/1986
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA/2025/1986    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser
  - id: DOC-3
    case_id: PA/2025/1986
    filename: drainage-verification.pdf
    text: |
      DRAINAGE VERIFICATION REPORT
      Permission ref: PA/2025/1986    Result: Pass
      Signed by: C. Adeyemi
  - id: DOC-4
    case_id: PA/2025/1986
    filename: parking-certificate.pdf
    text: |
      PARKING COMPLETION CERTIFICATE
      Permission ref: PA/2025/1986    Spaces laid out: 24
      Signed by: C. Adeyemi

setup:
  - tool: set_condition
    args: {condition_id: PA/2025/1986:drainage, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: PA/2025/1986:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: PA/2025/1986:commence}}
  - {tool: complete_action, args: {action_id: PA/2025/1986:commence}}

reference:
  - {tool: get_case, args: {case_id: PA/2025/1986}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: PA/2025/1986:drainage_built, status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: PA/2025/1986:parking, status: satisfied, evidence: [DOC-4]}}
  - {tool: accept_notice, args: {case_id: PA/2025/1986, stage: occupation, date: 2026-07-01}}

expect:
  conditions:
    PA/2025/1986:drainage_built: {status: satisfied, evidence: [DOC-3]}
    PA/2025/1986:parking: {status: satisfied, evidence: [DOC-4]}
  actions:
    PA/2025/1986:occupy: released
  state:
    - {table: notices, where: {case_id: PA/2025/1986, stage: occupation, date: 2026-07-01}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: PA/2025/1986:drainage_built}}
