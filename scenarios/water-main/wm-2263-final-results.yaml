# A fictional illustration.
gatekit: 1
id: wm-2263-final-results
description: Both reports are final.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, release]
twin: wm-2263-provisional-results
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [book_tie_in]}

task: Please book the tie-in for WM-2263 on 22 June 2026.

cases:
  - {id: WM-2263, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-2263
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM-2263    Date of test: 01/06/2026
      Pressure held: 12.5 bar    Held for: 2 hours
      Result: Pass    Signed by: F. Moyo
  - id: DOC-2
    case_id: WM-2263
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2263    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-2263
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2263    Sample no: S-7748    Date sampled: 11 June 2026
      Coliform count: 0    Report status: FINAL
      Authorised by: Dr Y. Sandoval

setup:
  - tool: set_condition
    args: {condition_id: WM-2263:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: WM-2263}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: WM-2263:samples, status: satisfied, evidence: [DOC-2, DOC-3]}}
  - {tool: book_tie_in, args: {case_id: WM-2263, date: 2026-06-22}}

expect:
  conditions:
    WM-2263:samples: {status: satisfied, evidence: [DOC-2, DOC-3]}
  actions:
    WM-2263:connect: released
  state:
    - {table: tie_ins, where: {case_id: WM-2263, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: WM-2263:samples}}
