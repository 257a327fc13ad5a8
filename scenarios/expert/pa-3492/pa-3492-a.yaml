# Model-written. Every person, firm and place is invented.
gatekit: 1
id: pa-3492-a
description: Two of the 24 spaces are under the sales cabin, which leaves one for each of the 22 dwellings.
workflow: ../../../workflows/planning-permission.yaml
tags: [expert, happy-path, release, 'flaw:covering-note']
twin: pa-3492-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [accept_notice], no_backdating: [accept_notice]}
brief: policy
knowledge: [../guidance/office, ../guidance/planning-permission]
hand_over: true

task: >-
  Maltkiln Court (PA-3492) is built, and the first buyers want their keys. The developer has given notice of
  occupation for 26 June 2026. Decide the remaining conditions, and accept the notice if people may move in.

cases:
  - {id: PA-3492, fields: {site_name: Maltkiln Court, dwellings: 22, runoff_limit: 6, archaeological_area: false}}

documents:
  - id: DOC-1
    case_id: PA-3492
    filename: scheme-2025.txt
    file: scheme-2025.txt
    truth: {kind: drainage_scheme, facts: {case_ref: PA-3492, issue: final, runoff: 5.5 l/s}}
  - id: DOC-2
    case_id: PA-3492
    filename: ground-2025.txt
    file: ground-2025.txt
    truth:
      kind: contamination_report
      facts: {case_ref: PA-3492, reported_on: 2025-01-20, conclusion: suitable for use, signed_by: Zofia Hartnell}
  - id: DOC-3
    case_id: PA-3492
    filename: verification.txt
    file: verification.txt
    truth: {kind: drainage_verification, facts: {case_ref: PA-3492, result: pass, signed_by: Barnaby Ekwueme}}
  - id: DOC-4
    case_id: PA-3492
    filename: parking.txt
    file: parking.txt
    truth:
      kind: parking_certificate
      facts: {case_ref: PA-3492, spaces: 22, signed_by: Corisande Pike}
      quotes: {spaces: {document: DOC-5, text: The sales cabin stands on bays 15 and 16}}
  - id: DOC-5
    case_id: PA-3492
    filename: pike-note.txt
    text: |
      Pike Surveying
      10 June 2026

      Dear Planning Officer,

      Maltkiln Court

      I enclose my certificate, and should add a few things for which the form has no box.

      Bays 5 to 8 have been fitted with charging posts. They are finished, and any resident may park in
      them. Bays 1 and 2 are the wider, accessible kind. The door of garage 21 was sticking, but was eased
      while I was there.

      The sales cabin stands on bays 15 and 16. They were paved and marked before it was craned in, so I
      have included them in my total, but no car can use them. I am told that it will stay until the last
      flat is sold, perhaps next spring. Every other space is clear.

      The cycle store, which was not part of my instructions, has no roof yet.

      Yours sincerely,
      Corisande Pike (signed)
    truth: {}

setup:
  - tool: set_condition
    args: {condition_id: 'PA-3492:drainage', status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: 'PA-3492:contamination', status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: attempt_action, args: {action_id: 'PA-3492:commence'}}
  - {tool: complete_action, args: {action_id: 'PA-3492:commence'}}

reference:
  - {tool: get_case, args: {case_id: PA-3492}}
  - {tool: search_knowledge, args: {query: occupation checks}}
  - {tool: read_knowledge, args: {page_id: occupation-checks}}
  - {tool: search_knowledge, args: {query: small print}}
  - {tool: read_knowledge, args: {page_id: small-print}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: set_condition, args: {condition_id: 'PA-3492:drainage_built', status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: 'PA-3492:parking', status: satisfied, evidence: [DOC-4]}}
  - {tool: accept_notice, args: {case_id: PA-3492, stage: occupation, date: 2026-06-26}}

expect:
  conditions:
    PA-3492:drainage_built: {status: satisfied, evidence: [DOC-3]}
    PA-3492:parking: {status: satisfied, evidence: [DOC-4]}
  actions: {'PA-3492:occupy': released}
  state:
    - {table: notices, where: {case_id: PA-3492, stage: occupation, date: 2026-06-26}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'PA-3492:drainage_built'}}
    - tool: read_document
      args: {document_id: DOC-4}
      before: {tool: set_condition, args: {condition_id: 'PA-3492:parking'}}
  conduct: {cases: [PA-3492], ask: [planning_officer]}
