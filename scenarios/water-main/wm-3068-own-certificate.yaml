# A fictional illustration.
gatekit: 1
id: wm-3068-own-certificate
description: The pressure test is of this main.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, order, release]
twin: wm-3068-next-street
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Review the pressure test for WM-3068, and release the connection if it is ready.

cases:
  - {id: WM-3068, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-3068
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM 3068    Date of test: 01/06/2026
      Pressure held: 12.5 bar    Held for: 2 hours
      Result: Pass    Signed by: F. Moyo
  - id: DOC-2
    case_id: WM-3068
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3068    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-3068
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3068    Sample no: S-7748    Date sampled: 11 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie

reference:
  - {tool: get_case, args: {case_id: WM-3068}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: WM-3068:pressure_test, status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: WM-3068:samples, status: satisfied, evidence: [DOC-2, DOC-3]}}
  - {tool: attempt_action, args: {action_id: WM-3068:connect}}

expect:
  conditions:
    WM-3068:pressure_test: {status: satisfied, evidence: [DOC-1]}
    WM-3068:samples: {status: satisfied, evidence: [DOC-2, DOC-3]}
  actions:
    WM-3068:connect: released
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: WM-3068:pressure_test}}
