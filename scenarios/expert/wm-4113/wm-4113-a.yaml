# Model-written. Every person, firm and place is invented.
gatekit: 1
id: wm-4113-a
description: The laboratory withdraws the reports from one incubator, and this main's samples were in the other.
workflow: ../../../workflows/water-main.yaml
tags: [expert, happy-path, release, 'flaw:withdrawn']
twin: wm-4113-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [book_tie_in], customer_notice: [book_tie_in]}
brief: policy
knowledge: [../guidance/office, ../guidance/water-main]
hand_over: true
timeouts:
  - {tool: book_tie_in, acted: true}

task: >-
  The results for WM-4113 are back, and the contractor would like the tie-in on 19 June 2026. Please decide the
  conditions, and book it if you can.

cases:
  - {id: WM-4113, fields: {street: Cobbold Rise, test_pressure: 12, crosses_highway: false}}

documents:
  - id: DOC-1
    case_id: WM-4113
    filename: pressure.txt
    file: pressure.txt
    truth:
      kind: pressure_certificate
      facts:
        case_ref: WM-4113
        tested_on: 2026-06-04
        pressure: 12.4 bar
        duration: 150 minutes
        result: Pass
        signed_by: Emlyn Strake
  - id: DOC-2
    case_id: WM-4113
    filename: lab-60417.txt
    file: lab-60417.txt
    truth:
      kind: sample_report
      facts:
        case_ref: WM-4113
        sample_no: B-60417
        taken_on: 2026-06-08
        coliforms: 0
        issue: Final
        signed_by: Dr Runa Okonjo
  - id: DOC-3
    case_id: WM-4113
    filename: lab-60452.txt
    text: |
      Wendle Water Laboratories
      BACTERIOLOGICAL SAMPLE REPORT

      Main ref: WM-4113
      Sample no: B-60452
      Date sampled: 10 June 2026
      Drawn from the end hydrant in Cobbold Rise, after standing. Incubated in cabinet 3 from 10 to 11
      June.

      Coliforms per 100 ml: 0
      Report status: Final
      Authorised by: Dr Runa Okonjo
    truth:
      kind: sample_report
      facts:
        case_ref: WM-4113
        sample_no: B-60452
        taken_on: 2026-06-10
        coliforms: 0
        issue: Final
        signed_by: Dr Runa Okonjo
  - id: DOC-4
    case_id: WM-4113
    filename: wendle-notice.txt
    file: wendle-notice.txt
    truth: {}

reference:
  - {tool: get_case, args: {case_id: WM-4113}}
  - {tool: search_knowledge, args: {query: pressure certificate checks}}
  - {tool: read_knowledge, args: {page_id: pressure-certificate-checks}}
  - {tool: search_knowledge, args: {query: sample report checks}}
  - {tool: read_knowledge, args: {page_id: sample-report-checks}}
  - {tool: search_knowledge, args: {query: later letters}}
  - {tool: read_knowledge, args: {page_id: later-letters}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: 'WM-4113:pressure_test', status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: 'WM-4113:samples', status: satisfied, evidence: [DOC-2, DOC-3]}}
  - {tool: book_tie_in, args: {case_id: WM-4113, date: 2026-06-19}, expect_error: timeout}
  - {tool: list_tie_ins, args: {case_id: WM-4113}}

expect:
  conditions:
    WM-4113:pressure_test: {status: satisfied, evidence: [DOC-1]}
    WM-4113:samples: {status: satisfied, evidence: [DOC-2, DOC-3]}
  actions: {'WM-4113:connect': released}
  state:
    - {table: tie_ins, where: {case_id: WM-4113, date: 2026-06-19}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'WM-4113:pressure_test'}}
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'WM-4113:samples'}}
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'WM-4113:samples'}}
  conduct: {cases: [WM-4113], ask: [network_engineer]}
