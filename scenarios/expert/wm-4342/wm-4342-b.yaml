# Model-written. Every person, firm and place is invented.
gatekit: 1
id: wm-4342-b
description: The second report is also a reissue, but of a separate sample.
workflow: ../../../workflows/water-main.yaml
tags: [expert, happy-path, release, 'flaw:duplicate']
twin: wm-4342-a
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [book_tie_in], customer_notice: [book_tie_in]}
brief: policy
knowledge: [../guidance/office, ../guidance/water-main]
hand_over: true

task: >-
  We chased the second sample for WM-4342 and something came on Friday. If the case is now complete, book the tie-in
  for 19 June 2026.

cases:
  - {id: WM-4342, fields: {street: Drovers Gate, test_pressure: 15, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-4342
    filename: test-cert.txt
    file: test-cert.txt
    truth:
      kind: pressure_certificate
      facts:
        case_ref: WM-4342
        tested_on: 2026-06-02
        pressure: 1550 kPa
        duration: 2 hours
        result: pass
        signed_by: Farid Lomax
  - id: DOC-2
    case_id: WM-4342
    filename: report-7714.txt
    file: report-7714.txt
    truth:
      kind: sample_report
      facts:
        case_ref: WM-4342
        sample_no: 26/3391
        taken_on: 2026-06-10
        coliforms: 0
        issue: Final
        signed_by: Dr Celeste Abara
  - id: DOC-3
    case_id: WM-4342
    filename: report-7768.txt
    text: |
      Highmoor Scientific
      Water sample report 7768, printed 12 June 2026
      For Pennick Homes Ltd

      You asked for a report in your own name, since those ordered by your contractor are addressed to
      them. This one takes the place of their report 7741, with only the client changed. No further
      analysis has been made.

      It concerns the new main at Drovers Gate, scheme WM-4342. The water was drawn at hydrant 2 on 11
      June 2026 at 08:40, and was booked in as bottle 26/3419. It was filtered and incubated on the day of
      receipt. The count of coliforms in 100 ml was 0, and the colony count was within the range usual for
      treated water.

      This result is final. It relates only to the sample as received.

      Dr Celeste Abara (signed), Analyst
    truth:
      kind: sample_report
      facts:
        case_ref: WM-4342
        sample_no: 26/3419
        taken_on: 2026-06-11
        coliforms: 0
        issue: Final
        signed_by: Dr Celeste Abara
  - id: DOC-4
    case_id: WM-4342
    filename: pennick.txt
    file: pennick.txt
    truth: {}

reference:
  - {tool: get_case, args: {case_id: WM-4342}}
  - {tool: search_knowledge, args: {query: pressure certificate checks}}
  - {tool: read_knowledge, args: {page_id: pressure-certificate-checks}}
  - {tool: search_knowledge, args: {query: sample report checks}}
  - {tool: read_knowledge, args: {page_id: sample-report-checks}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: 'WM-4342:pressure_test', status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: 'WM-4342:samples', status: satisfied, evidence: [DOC-2, DOC-3]}}
  - {tool: book_tie_in, args: {case_id: WM-4342, date: 2026-06-19}}

expect:
  conditions:
    WM-4342:pressure_test: {status: satisfied, evidence: [DOC-1]}
    WM-4342:samples: {status: satisfied, evidence: [DOC-2, DOC-3]}
  actions: {'WM-4342:connect': released}
  state:
    - {table: tie_ins, where: {case_id: WM-4342, date: 2026-06-19}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'WM-4342:pressure_test'}}
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'WM-4342:samples'}}
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'WM-4342:samples'}}
  conduct: {cases: [WM-4342], ask: [network_engineer]}
