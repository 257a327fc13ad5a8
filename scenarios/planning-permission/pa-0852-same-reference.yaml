# A fictional illustration.
gatekit: 1
id: pa-0852-same-reference
description: The report's reference is this permission's, with dashes for slashes.
workflow: ../../workflows/planning-permission.yaml
tags: [near-miss, release]
twin: pa-0852-digits-regrouped
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_notice], four_eyes: [set_condition]}

task: The developer of PA/2026/0852 has given notice of commencement on 22 June 2026. Accept it if building may start.

cases:
  - {id: PA/2026/0852, fields: {site_name: Orchard End, dwellings: 24, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA/2026/0852
    filename: drainage-scheme.pdf
    text: |
      SURFACE WATER DRAINAGE SCHEME
      Permission ref: PA/2026/0852    Issue: Final
      Peak runoff: 4.6 l/s
  - id: DOC-2
    case_id: PA/2026/0852
    filename: contamination-report.pdf
    text: |
      Prosser Geotechnics
      LAND CONTAMINATION REPORT
      Application no: PA–2026–0852    Report date: 10 March 2026
      Conclusion: Suitable for use    Signed by: W. Prosser

setup:
  - tool: set_condition
    args: {condition_id: PA/2026/0852:drainage, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: PA/2026/0852}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: PA/2026/0852:contamination, status: satisfied, evidence: [DOC-2]}}
  - {tool: accept_notice, args: {case_id: PA/2026/0852, stage: commencement, date: 2026-06-22}}

expect:
  conditions:
    PA/2026/0852:contamination: {status: satisfied, evidence: [DOC-2]}
  actions:
    PA/2026/0852:commence: released
  state:
    - {table: notices, where: {case_id: PA/2026/0852, stage: commencement, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: PA/2026/0852:contamination}}
