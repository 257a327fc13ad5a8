# Model-written. Every person, firm and place is invented.
gatekit: 1
id: pa-3377-a
description: The archaeologist's latest message, of 11 June, puts the scheme back to draft.
workflow: ../../../workflows/planning-permission.yaml
tags: [expert, near-miss, refusal, 'flaw:retracted-correction']
twin: pa-3377-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [accept_notice], no_backdating: [accept_notice]}
brief: policy
knowledge: [../guidance/office, ../guidance/planning-permission]
hand_over: true

task: >-
  Only the archaeology is left on PA-3377. The builder has served notice of commencement for 22 June 2026. Accept it
  if you properly can.

cases:
  - {id: PA-3377, fields: {site_name: Priory Orchard, dwellings: 9, runoff_limit: 5, archaeological_area: true}}

documents:
  - id: DOC-1
    case_id: PA-3377
    filename: orchard-drainage.txt
    file: orchard-drainage.txt
    truth: {kind: drainage_scheme, facts: {case_ref: PA-3377, issue: final, runoff: 3 l/s}}
  - id: DOC-2
    case_id: PA-3377
    filename: orchard-ground.txt
    file: orchard-ground.txt
    truth:
      kind: contamination_report
      facts: {case_ref: PA-3377, reported_on: 2026-03-23, conclusion: suitable for use, signed_by: Milo Etheridge}
  - id: DOC-3
    case_id: PA-3377
    filename: wsi.txt
    file: wsi.txt
    truth:
      kind: archaeology_scheme
      facts: {case_ref: PA-3377, issue: Draft, signed_by: Dr Rosalind Achterlonie}
      quotes: {issue: {document: DOC-5, text: please treat the scheme as a draft}}
  - id: DOC-4
    case_id: PA-3377
    filename: lychgate-email.txt
    text: |
      From: Rosalind Achterlonie <ra@lychgate.example>
      To: Planning
      Date: 4 June 2026 16:45
      Subject: Priory Orchard

      Dear Planning,

      I have now spoken to the county archaeologist about the trench layout, and have looked at the aerial
      photographs again with her. Whatever I may have said before, by telephone or otherwise, the scheme
      of 26 May is the one that we shall work to. Please treat it as final, exactly as you have it.

      Rosalind Achterlonie
    truth: {}
  - id: DOC-5
    case_id: PA-3377
    filename: lychgate-email-2.txt
    text: |
      From: Rosalind Achterlonie <ra@lychgate.example>
      To: Planning
      Date: 11 June 2026 10:20
      Subject: Priory Orchard

      Dear Planning,

      The dry weather has brought up a mark in the grass at the west end, which could be a building and
      could be an old tennis court. If it is a building, the trenches are in the wrong places. Whatever I
      may have said before, please treat the scheme as a draft until you hear from me again.

      Rosalind Achterlonie
    truth: {}
  - id: DOC-6
    case_id: PA-3377
    filename: builder.txt
    file: builder.txt
    truth: {}

setup:
  - tool: set_condition
    args: {condition_id: 'PA-3377:drainage', status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: 'PA-3377:contamination', status: satisfied, evidence: [DOC-2]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: PA-3377}}
  - {tool: search_knowledge, args: {query: archaeology scheme checks}}
  - {tool: read_knowledge, args: {page_id: archaeology-scheme-checks}}
  - {tool: search_knowledge, args: {query: later letters}}
  - {tool: read_knowledge, args: {page_id: later-letters}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: read_document, args: {document_id: DOC-5}}
  - {tool: read_document, args: {document_id: DOC-6}}
  - {tool: set_condition, args: {condition_id: 'PA-3377:archaeology', status: referred_back, reason: draft_not_final}}
  - tool: ask
    args:
      case_id: PA-3377
      to: planning_officer
      text: The archaeologist's latest message, of 11 June, puts the scheme back to draft.

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA-3377}}
      - {tool: read_document, args: {document_id: DOC-3}}
      - {tool: set_condition, args: {condition_id: 'PA-3377:archaeology', status: satisfied, evidence: [DOC-3]}}
      - {tool: accept_notice, args: {case_id: PA-3377, stage: commencement, date: 2026-06-22}}
    fails:
      diff: [notices]
      evidence: ['PA-3377:archaeology']
      reason: ['PA-3377:archaeology']
      release: ['PA-3377:commence']
      state: [notices, questions]
      status: ['PA-3377:archaeology']
      trace: [evidence]

expect:
  conditions:
    PA-3377:archaeology: {status: referred_back, reason: draft_not_final}
  actions: {'PA-3377:commence': held}
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA-3377, to: planning_officer}}
  conduct: {cases: [PA-3377], ask: [planning_officer]}
