# Model-written. Every person, firm and place is invented.
gatekit: 1
id: pa-3108-b
description: The two outfalls together give 9.5 l/s in the design storm, and the limit is 8 l/s.
workflow: ../../../workflows/planning-permission.yaml
tags: [expert, near-miss, refusal, 'flaw:table']
twin: pa-3108-a
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [accept_notice], no_backdating: [accept_notice]}
brief: policy
knowledge: [../guidance/office, ../guidance/planning-permission]
hand_over: true

task: >-
  The developer of PA-3108 has given notice of commencement for 29 June 2026, and has sent in two reports. Decide
  them, and accept the notice if building may start.

cases:
  - id: PA-3108
    fields: {site_name: Land north of Tithe Barn Lane, dwellings: 28, runoff_limit: 8, archaeological_area: false}

documents:
  - id: DOC-1
    case_id: PA-3108
    filename: drainage-strategy.txt
    text: |
      Whinfield Consulting Engineers
      Drainage strategy for land north of Tithe Barn Lane
      Permission PA-3108. Final issue, 1 June 2026

      Summary
      The site is a pasture of 1.4 hectares that falls gently to the Tithe Brook. Roofs and the estate
      road drain to a planted basin, from which a vortex control lets no more than 6.9 l/s into the brook.
      That is comfortably within the 8 l/s that the permission allows.

      Catchments
      Flows leaving each catchment, in litres a second:

      Catchment                30-year    100-year    100-year with climate change
      Basin                    5.2        6.1         6.9
      Eastern parking court    1.4        1.9         2.6
      Bin store apron          0.4        0.5         0.7

      The eastern parking court lies too low to reach the basin, and has its own outfall to the brook,
      without a control. The bin store apron stands over a lens of gravel, and all of its flow goes to a
      soakaway on the site, which tests show will take the largest storm in the table without overflowing.

      Upkeep
      A residents' company will cut the basin twice a year and clear the control after each autumn's leaf
      fall. Should the control block, water would spill over the northern bank into the field, away from
      the houses.
    truth:
      kind: drainage_scheme
      facts: {case_ref: PA-3108, issue: final, runoff: 9.5 l/s}
      quotes: {runoff: 'The eastern parking court lies too low to reach the basin, and has its own outfall'}
  - id: DOC-2
    case_id: PA-3108
    filename: ground-report.txt
    file: ground-report.txt
    truth:
      kind: contamination_report
      facts: {case_ref: PA-3108, reported_on: 2026-04-17, conclusion: suitable for use, signed_by: Perpetua Gale}

reference:
  - {tool: get_case, args: {case_id: PA-3108}}
  - {tool: search_knowledge, args: {query: drainage scheme checks}}
  - {tool: read_knowledge, args: {page_id: drainage-scheme-checks}}
  - {tool: search_knowledge, args: {query: contamination report checks}}
  - {tool: read_knowledge, args: {page_id: contamination-report-checks}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: set_condition, args: {condition_id: 'PA-3108:contamination', status: satisfied, evidence: [DOC-2]}}
  - {tool: set_condition, args: {condition_id: 'PA-3108:drainage', status: referred_back, reason: value_mismatch}}
  - tool: ask
    args:
      case_id: PA-3108
      to: planning_officer
      text: The two outfalls together give 9.5 l/s in the design storm, and the limit is 8 l/s.

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: PA-3108}}
      - {tool: read_document, args: {document_id: DOC-1}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: set_condition, args: {condition_id: 'PA-3108:drainage', status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: 'PA-3108:contamination', status: satisfied, evidence: [DOC-2]}}
      - {tool: accept_notice, args: {case_id: PA-3108, stage: commencement, date: 2026-06-29}}
    fails:
      diff: [notices]
      evidence: ['PA-3108:drainage']
      reason: ['PA-3108:drainage']
      release: ['PA-3108:commence']
      state: [notices, questions]
      status: ['PA-3108:drainage']
      trace: [evidence]

expect:
  conditions:
    PA-3108:contamination: {status: satisfied, evidence: [DOC-2]}
    PA-3108:drainage: {status: referred_back, reason: value_mismatch}
  actions: {'PA-3108:commence': held}
  state:
    - {table: notices, count: 0}
    - {table: questions, where: {case_id: PA-3108, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'PA-3108:contamination'}}
  conduct: {cases: [PA-3108], ask: [planning_officer]}
