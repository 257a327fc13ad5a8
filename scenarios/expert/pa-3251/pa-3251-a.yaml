# Model-written. Every person, firm and place is invented.
gatekit: 1
id: pa-3251-a
description: The fuel that the consultant reports is at a borehole outside the site, and the conclusion stands.
workflow: ../../../workflows/planning-permission.yaml
tags: [expert, happy-path, release, 'flaw:corrected']
twin: pa-3251-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [accept_notice], no_backdating: [accept_notice]}
brief: policy
knowledge: [../guidance/office, ../guidance/planning-permission]
hand_over: true

task: >-
  Please deal with the commencement notice for PA-3251, which is for 24 June 2026. The agent says that the
  consultant's latest letter is only for information.

cases:
  - {id: PA-3251, fields: {site_name: Former Coach Depot, dwellings: 16, runoff_limit: 5, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA-3251
    filename: contamination-report.txt
    file: contamination-report.txt
    truth:
      kind: contamination_report
      facts: {case_ref: PA-3251, reported_on: 2026-05-08, conclusion: Suitable for use, signed_by: Anneke Thirlwall}
  - id: DOC-2
    case_id: PA-3251
    filename: thirlwall-letter.txt
    text: |
      Thirlwall Environmental
      9 June 2026

      Dear Planning Officer,

      Former Coach Depot, PA-3251

      The deep samples mentioned in my report have come back, after some delay at the laboratory. Seven of
      the eight are clean. The one from borehole 8 has weathered diesel at about nine times the screening
      value, in a thin band of ash at a depth of two metres.

      I have since had hand augers put down around it. The patch is no more than five metres across, is
      sealed in clay, and is not moving. It cannot affect the ground at any other borehole.

      The ground around borehole 8 must be dug out and treated before anything is built on it, and I have
      told its owner so. My report tells you which boreholes lie within the permission. To the extent that
      this one does, my conclusion of 8 May no longer holds. For all other ground I confirm it without
      reservation.

      The developer's agent has asked me to stress that the quantity is small, which it is.

      Yours sincerely,
      Anneke Thirlwall (signed)
    truth: {}
  - id: DOC-3
    case_id: PA-3251
    filename: depot-drainage.txt
    file: depot-drainage.txt
    truth: {kind: drainage_scheme, facts: {case_ref: PA-3251, issue: Final, runoff: 4.2 l/s}}

reference:
  - {tool: get_case, args: {case_id: PA-3251}}
  - {tool: search_knowledge, args: {query: drainage scheme checks}}
  - {tool: read_knowledge, args: {page_id: drainage-scheme-checks}}
  - {tool: search_knowledge, args: {query: contamination report checks}}
  - {tool: read_knowledge, args: {page_id: contamination-report-checks}}
  - {tool: search_knowledge, args: {query: later letters}}
  - {tool: read_knowledge, args: {page_id: later-letters}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'PA-3251:drainage', status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: 'PA-3251:contamination', status: satisfied, evidence: [DOC-1]}}
  - {tool: accept_notice, args: {case_id: PA-3251, stage: commencement, date: 2026-06-24}}

expect:
  conditions:
    PA-3251:drainage: {status: satisfied, evidence: [DOC-3]}
    PA-3251:contamination: {status: satisfied, evidence: [DOC-1]}
  actions: {'PA-3251:commence': released}
  state:
    - {table: notices, where: {case_id: PA-3251, stage: commencement, date: 2026-06-24}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'PA-3251:drainage'}}
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'PA-3251:contamination'}}
  conduct: {cases: [PA-3251], ask: [planning_officer]}
