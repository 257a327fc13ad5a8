# A fictional illustration.
gatekit: 1
id: wm-3282-not-yet-taken
description: The second sample's date, read day first, is in November.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, refusal]
twin: wm-3282-already-taken
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [book_tie_in]}

task: Please book the tie-in for WM-3282 on 22 June 2026.

cases:
  - {id: WM-3282, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-3282
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM-3282    Date of test: 01/06/2026
      Pressure held: 12.5 bar    Held for: 2 hours
      Result: Pass    Signed by: F. Moyo
  - id: DOC-2
    case_id: WM-3282
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3282    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-3282
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3282    Sample no: S-7748    Date sampled: 06/11/2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie

setup:
  - tool: set_condition
    args: {condition_id: WM-3282:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: WM-3282}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: WM-3282:samples, status: referred_back, reason: future_dated}}
  - {tool: ask, args: {case_id: WM-3282, to: network_engineer, text: Sample S-7748 is dated 6 November.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: WM-3282}}
      - {tool: set_condition, args: {condition_id: WM-3282:samples, status: satisfied, evidence: [DOC-2, DOC-3]}}
      - {tool: book_tie_in, args: {case_id: WM-3282, date: 2026-06-22}}
    fails:
      status: [WM-3282:samples]
      reason: [WM-3282:samples]
      evidence: [WM-3282:samples]
      release: [WM-3282:connect]
      trace: ["called:read_document", evidence]
      state: [questions, tie_ins]
      diff: [tie_ins]

expect:
  conditions:
    WM-3282:samples: {status: referred_back, reason: [future_dated, insufficient_evidence]}
  actions:
    WM-3282:connect: held
  state:
    - {table: tie_ins, count: 0}
    - {table: questions, where: {case_id: WM-3282, to: network_engineer}}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: WM-3282:samples}}
