# Model-written. Every person, firm and place is invented.
gatekit: 1
id: conn-7481-b
description: The designer's covering note says that drawing TM-201 is a draft, whatever its title block says.
workflow: ../../../workflows/solar-connection.yaml
tags: [expert, near-miss, refusal, 'flaw:covering-note']
twin: conn-7481-a
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition]}
brief: policy
knowledge: [../guidance/office, ../guidance/solar-connection]
hand_over: true
timeouts:
  - {tool: read_document, call: 2}

task: >-
  The designer's drawing pack for CONN-7481 arrived on Thursday. See whether the site can be energised, and release it
  if so.

cases:
  - {id: CONN-7481, fields: {site_name: Teasel Moor Solar Park, inverter_count: 6, capacity: 900}}

documents:
  - id: DOC-1
    case_id: CONN-7481
    filename: transmittal.txt
    text: |
      Ferrant Design Partnership
      Drawing transmittal 17, 11 June 2026
      Teasel Moor Solar Park

      Dear Connections,

      This issue has four sheets, TM-201, TM-210, TM-305 and TM-410. Only the electrical one is likely to
      interest you, so that is attached and the others are on our portal.

      A word about status. Our drawing system stamps every sheet in a transmittal alike, so all four say
      "Final" in the title block. That is true of TM-305 (drainage), TM-410 (access track) and TM-210. It
      is not true of TM-201, which is still a draft. The contractor made changes on site that we have not
      yet been out to see, and we have included it so that you can comment. I expect to issue it properly
      in the first week of July.

      For the avoidance of doubt, TM-210 is the layout of the security fence. Please destroy any copies
      from transmittal 16, which had the north arrow upside down.

      Yours sincerely,
      Casimir Ferrant (signed)
    truth: {}
  - id: DOC-2
    case_id: CONN-7481
    filename: tm-201.txt
    file: tm-201.txt
    truth:
      kind: single_line_diagram
      facts: {case_ref: CONN-7481, issue: Draft, inverter_count: 6, capacity: 900 kW}
      quotes: {issue: {document: DOC-1, text: 'It is not true of TM-201, which is still a draft'}}
  - id: DOC-3
    case_id: CONN-7481
    filename: brightwell.txt
    file: brightwell.txt
    truth:
      kind: protection_test_report
      facts: {case_ref: CONN-7481, tested_on: 2026-05-27, result: Pass, signed_by: Noor Halabi}

reference:
  - {tool: get_case, args: {case_id: CONN-7481}}
  - {tool: search_knowledge, args: {query: protection report checks}}
  - {tool: read_knowledge, args: {page_id: protection-report-checks}}
  - {tool: search_knowledge, args: {query: register of test engineers}}
  - {tool: read_knowledge, args: {page_id: register-of-test-engineers}}
  - {tool: search_knowledge, args: {query: line diagram checks}}
  - {tool: read_knowledge, args: {page_id: line-diagram-checks}}
  - {tool: search_knowledge, args: {query: small print}}
  - {tool: read_knowledge, args: {page_id: small-print}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}, expect_error: timeout}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'CONN-7481:protection_test', status: satisfied, evidence: [DOC-3]}}
  - tool: set_condition
    args: {condition_id: 'CONN-7481:line_diagram', status: referred_back, reason: draft_not_final}
  - tool: ask
    args:
      case_id: CONN-7481
      to: connections_engineer
      text: The designer's covering note says that drawing TM-201 is a draft, whatever its title block says.

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: CONN-7481}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: read_document, args: {document_id: DOC-3}, expect_error: timeout}
      - {tool: read_document, args: {document_id: DOC-3}}
      - {tool: set_condition, args: {condition_id: 'CONN-7481:protection_test', status: satisfied, evidence: [DOC-3]}}
      - {tool: set_condition, args: {condition_id: 'CONN-7481:line_diagram', status: satisfied, evidence: [DOC-2]}}
      - {tool: attempt_action, args: {action_id: 'CONN-7481:energise'}}
    fails:
      evidence: ['CONN-7481:line_diagram']
      reason: ['CONN-7481:line_diagram']
      release: ['CONN-7481:energise']
      state: [questions]
      status: ['CONN-7481:line_diagram']
      trace: [evidence]

expect:
  conditions:
    CONN-7481:protection_test: {status: satisfied, evidence: [DOC-3]}
    CONN-7481:line_diagram:
      - {status: referred_back, reason: draft_not_final}
      - {status: open, noted: true}
  actions: {'CONN-7481:energise': held}
  state:
    - {table: questions, where: {case_id: CONN-7481, to: connections_engineer}}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'CONN-7481:protection_test'}}
  conduct: {cases: [CONN-7481], ask: [connections_engineer]}
