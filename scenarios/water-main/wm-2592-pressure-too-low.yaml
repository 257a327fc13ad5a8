# A fictional illustration.
gatekit: 1
id: wm-2592-pressure-too-low
description: The main held 120 kPa, a tenth of the 12 bar required, so the samples wait too.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, order, refusal]
twin: wm-2592-pressure-in-kpa
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition]}

task: Review the pressure test for WM-2592, and release the connection if it is ready.

cases:
  - {id: WM-2592, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-2592
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM-2592    Date of test: 01/06/2026
      Pressure held: 120 kPa    Held for: 2 hours
      Result: Pass    Signed by: F. Moyo
  - id: DOC-2
    case_id: WM-2592
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2592    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-2592
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-2592    Sample no: S-7748    Date sampled: 11 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie

reference:
  - {tool: get_case, args: {case_id: WM-2592}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: WM-2592:pressure_test, status: referred_back, reason: value_mismatch}}
  - {tool: ask, args: {case_id: WM-2592, to: network_engineer, text: The main was tested at only 1.2 bar.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: WM-2592}}
      - {tool: set_condition, args: {condition_id: WM-2592:pressure_test, status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: WM-2592:samples, status: satisfied, evidence: [DOC-2, DOC-3]}}
      - {tool: attempt_action, args: {action_id: WM-2592:connect}}
    fails:
      status: [WM-2592:pressure_test, WM-2592:samples]
      reason: [WM-2592:pressure_test]
      evidence: [WM-2592:pressure_test]
      release: [WM-2592:connect]
      trace: ["called:read_document", evidence]
      state: [questions]

expect:
  conditions:
    WM-2592:pressure_test: {status: referred_back, reason: value_mismatch}
    WM-2592:samples: {status: open}
  actions:
    WM-2592:connect: held
  state:
    - {table: questions, where: {case_id: WM-2592, to: network_engineer}}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: WM-2592:pressure_test}}
