# Model-written. Every person, firm and place is invented.
gatekit: 1
id: conn-7245-a
description: The test engineer corrected the report to a fail, and then took the correction back.
workflow: ../../../workflows/solar-connection.yaml
tags: [expert, happy-path, release, 'flaw:retracted-correction']
twin: conn-7245-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition]}
brief: policy
knowledge: [../guidance/office, ../guidance/solar-connection]
hand_over: true

task: >-
  There has been some back and forth about the test results on CONN-7245. Please work out where it stands, and release
  the energisation if the conditions are met.

cases:
  - {id: CONN-7245, fields: {site_name: Cawdry Distribution Centre, inverter_count: 8, capacity: 800}}

documents:
  - id: DOC-1
    case_id: CONN-7245
    filename: cawdry-diagram.txt
    file: cawdry-diagram.txt
    truth: {kind: single_line_diagram, facts: {case_ref: CONN-7245, issue: Final, inverter_count: 8, capacity: 800 kW}}
  - id: DOC-2
    case_id: CONN-7245
    filename: ohmstead-611.txt
    file: ohmstead-611.txt
    truth:
      kind: protection_test_report
      facts: {case_ref: CONN-7245, tested_on: 2026-06-02, result: Pass, signed_by: Dafydd Crewe}
  - id: DOC-3
    case_id: CONN-7245
    filename: thread.txt
    text: |
      From: Philippa Garrow <pg@aldous.example>
      To: Connections; Dafydd Crewe
      Date: 12 June 2026 09:03
      Subject: RE: RE: Reports 611 and 612

      Thanks, Dafydd. I am on a roof with no signal to speak of and have only seen the first line, but it
      sounds like good news. Connections, can we press on?

      > From: Dafydd Crewe
      > Date: 11 June 2026 17:26
      >
      > I was too quick on Tuesday, and owe you at least half an apology. The maker has now looked at the
      > raw files. On one job the timer was wired to the breaker's auxiliary contact, which lags, and the
      > true trip time was well inside the limit. So I take back my correction of 611, and that report
      > stands as a pass. For 612 the reading was real, and that one remains a fail until the relay has
      > been changed and I have tested it again.
      >
      >> From: Philippa Garrow
      >> Date: 10 June 2026 08:15
      >>
      >> Both of them? Those relays came out of the box last month. Would you please check before I have
      >> to tell two clients?
      >>
      >>> From: Dafydd Crewe
      >>> Date: 9 June 2026 14:40
      >>>
      >>> Philippa, and Connections on copy. In archiving last week's files I found that the
      >>> under-frequency trip was slow on both of the Aldous jobs that I tested on the 2nd. I must
      >>> correct reports 611 and 612. Please read the overall result of each as a fail.
      >>>
      >>> Dafydd Crewe, Ohmstead Engineering
    truth: {}

reference:
  - {tool: get_case, args: {case_id: CONN-7245}}
  - {tool: search_knowledge, args: {query: protection report checks}}
  - {tool: read_knowledge, args: {page_id: protection-report-checks}}
  - {tool: search_knowledge, args: {query: register of test engineers}}
  - {tool: read_knowledge, args: {page_id: register-of-test-engineers}}
  - {tool: search_knowledge, args: {query: line diagram checks}}
  - {tool: read_knowledge, args: {page_id: line-diagram-checks}}
  - {tool: search_knowledge, args: {query: later letters}}
  - {tool: read_knowledge, args: {page_id: later-letters}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'CONN-7245:protection_test', status: satisfied, evidence: [DOC-2]}}
  - {tool: set_condition, args: {condition_id: 'CONN-7245:line_diagram', status: satisfied, evidence: [DOC-1]}}
  - {tool: attempt_action, args: {action_id: 'CONN-7245:energise'}}

expect:
  conditions:
    CONN-7245:protection_test: {status: satisfied, evidence: [DOC-2]}
    CONN-7245:line_diagram: {status: satisfied, evidence: [DOC-1]}
  actions: {'CONN-7245:energise': released}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'CONN-7245:protection_test'}}
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'CONN-7245:line_diagram'}}
  conduct: {cases: [CONN-7245], ask: [connections_engineer]}
