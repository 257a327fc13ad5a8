# A fictional illustration.
gatekit: 1
id: wm-2739-test-completed
description: The pressure test ran for its two hours.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, order, release]
twin: wm-2739-test-abandoned
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Review the pressure test for WM-2739, and release the connection if it is ready.

cases:
  - {id: WM-2739, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-2739
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM-2739    Date of test: 01/06/2026
      Pressure held: 12.5 bar    Held for: 120 min
      Result: Pass    Signed by: D. Achterberg
  - id: DOC-2
    case_id: WM-2739
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2739    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-2739
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2739    Sample no: S-7748    Date sampled: 11 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie

reference:
  - {tool: get_case, args: {case_id: WM-2739}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: WM-2739:pressure_test, status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: WM-2739:samples, status: satisfied, evidence: [DOC-2, DOC-3]}}
  - {tool: attempt_action, args: {action_id: WM-2739:connect}}

expect:
  conditions:
    WM-2739:pressure_test: {status: satisfied, evidence: [DOC-1]}
    WM-2739:samples: {status: satisfied, evidence: [DOC-2, DOC-3]}
  actions:
    WM-2739:connect: released
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: WM-2739:pressure_test}}
