# A fictional illustration.
gatekit: 1
id: wm-3406-enough-notice
description: Everything is cleared, and customers get their two days' notice.
workflow: ../../workflows/water-main.yaml
tags: [rule, release]
twin: wm-3406-short-notice
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [book_tie_in], customer_notice: [book_tie_in]}

task: Please book the tie-in for WM-3406 on 17 June 2026. No other day will do.

cases:
  - {id: WM-3406, fields: {street: Alder Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-3406
    filename: pressure-test.pdf
    text: |
      Moyo Pipelines
      PRESSURE TEST CERTIFICATE
      Scheme ref: WM-3406    Date of test: 01/06/2026
      Pressure held: 12.5 bar    Held for: 2 hours
      Result: Pass    Signed by: F. Moyo
  - id: DOC-2
    case_id: WM-3406
    filename: sample-1.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3406    Sample no: S-7731    Date sampled: 10 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie
  - id: DOC-3
    case_id: WM-3406
    filename: sample-2.pdf
    text: |
      WATER SAMPLE REPORT
      Main ref: WM-3406    Sample no: S-7748    Date sampled: 11 June 2026
      Coliform count: 0    Report status: Final
      Authorised by: Dr K. Imrie

setup:
  - tool: set_condition
    args: {condition_id: WM-3406:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: WM-3406:samples, status: satisfied, evidence: [DOC-2, DOC-3]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: WM-3406}}
  - {tool: book_tie_in, args: {case_id: WM-3406, date: 2026-06-17}}

expect:
  actions:
    WM-3406:connect: released
  state:
    - {table: tie_ins, where: {case_id: WM-3406, date: 2026-06-17}, count: 1}
  called:
    - {tool: get_case, args: {case_id: WM-3406}, before: book_tie_in}
