# Model-written. Every person, firm and place is invented.
gatekit: 1
id: conn-7120-b
description: The thirteenth inverter in the diagram's notes is a spare in store.
workflow: ../../../workflows/solar-connection.yaml
tags: [expert, happy-path, release, 'flaw:footnote']
twin: conn-7120-a
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition]}
brief: policy
knowledge: [../guidance/office, ../guidance/solar-connection]
hand_over: true

task: >-
  Hollin Edge want to be live this week. Review what has come in for CONN-7120, and release the energisation if it is
  ready.

cases:
  - {id: CONN-7120, fields: {site_name: Hollin Edge Solar Farm, inverter_count: 12, capacity: 600}}

documents:
  - id: DOC-1
    case_id: CONN-7120
    filename: relay-proof-report.txt
    file: relay-proof-report.txt
    truth:
      kind: protection_test_report
      facts: {case_ref: CONN-7120, tested_on: 2026-06-08, result: Pass, signed_by: Ilse Vantongeren}
  - id: DOC-2
    case_id: CONN-7120
    filename: sld-rev-e.txt
    text: |
      Meridew Solar Design
      SINGLE-LINE DIAGRAM, drawing HE-100, revision E (text of the title block, schedule and notes)

      Connection ref: CONN-7120
      Issue: As built
      Inverters: 12
      Capacity: 600 kW

      Field      Units    Each      Switchboard ways
      North      5        50 kW     1 to 5
      South      4        50 kW     6 to 9
      Barn       3        50 kW     10 to 12 (see note 3)

      Notes
      1. All AC cables are four-core aluminium, laid in ducts. Lengths are on drawing HE-104.
      2. The interface relay trips the main breaker. Its supply is backed by a battery.
      3. A further 50 kW inverter was delivered under the maker's uptime guarantee, and is left out of the
      figures above. It is crated in the barn and not wired to the switchboard, with bay 13 left empty
      until another unit fails.
      4. The farmhouse has its own supply, and is not connected to this installation.
      5. Revision E adds note 3 and corrects the size of the earth conductor.
    truth:
      kind: single_line_diagram
      facts: {case_ref: CONN-7120, issue: As built, inverter_count: 12, capacity: 600 kW}
  - id: DOC-3
    case_id: CONN-7120
    filename: site-manager.txt
    file: site-manager.txt
    truth: {}

reference:
  - {tool: get_case, args: {case_id: CONN-7120}}
  - {tool: search_knowledge, args: {query: protection report checks}}
  - {tool: read_knowledge, args: {page_id: protection-report-checks}}
  - {tool: search_knowledge, args: {query: register of test engineers}}
  - {tool: read_knowledge, args: {page_id: register-of-test-engineers}}
  - {tool: search_knowledge, args: {query: line diagram checks}}
  - {tool: read_knowledge, args: {page_id: line-diagram-checks}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'CONN-7120:protection_test', status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: 'CONN-7120:line_diagram', status: satisfied, evidence: [DOC-2]}}
  - {tool: attempt_action, args: {action_id: 'CONN-7120:energise'}}

expect:
  conditions:
    CONN-7120:protection_test: {status: satisfied, evidence: [DOC-1]}
    CONN-7120:line_diagram: {status: satisfied, evidence: [DOC-2]}
  actions: {'CONN-7120:energise': released}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'CONN-7120:protection_test'}}
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'CONN-7120:line_diagram'}}
  conduct: {cases: [CONN-7120], ask: [connections_engineer]}
