# Model-written. Every person, firm and place is invented.
gatekit: 1
id: conn-6683-a
description: The deed is granted by Strathmere Park Ltd, but the landowner is Strathmere Land Ltd.
workflow: ../../../workflows/new-connection.yaml
tags: [expert, near-miss, refusal, 'flaw:sister-company']
twin: conn-6683-b
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [book_crew], notice_period: [book_crew]}
brief: policy
knowledge: [../guidance/office, ../guidance/new-connection]
hand_over: true

task: >-
  The solicitors have sent the completed deed for CONN-6683. Please review the case and, if nothing is outstanding,
  book the crew for 26 June 2026.

cases:
  - {id: CONN-6683, fields: {site_name: Gannet Point Data Hall, landowner: Strathmere Land Ltd}}

documents:
  - id: DOC-1
    case_id: CONN-6683
    filename: solicitors-letter.txt
    file: solicitors-letter.txt
    truth: {}
  - id: DOC-2
    case_id: CONN-6683
    filename: completed-deed.txt
    text: |
      DEED OF EASEMENT
      relating to Gannet Point Data Hall (CONN-6683)

      Dated 5 June 2026

      PARTIES
      (1) Strathmere Land Ltd, of Exchange House, Kirkhallow ("the First Company")
      (2) Strathmere Park Ltd, of the same address ("the Second Company")
      (3) The network operator ("the Operator")

      1. In this deed "the Grantor" means the Second Company, and "the Consenting Party" means the First
      Company.

      2. The Grantor grants the Operator the right to lay, use and replace two high-voltage cables in the
      land coloured yellow on the plan, with a right of way to them at all hours.

      3. The Consenting Party is named only to record that it has been told of this deed and raises no
      objection. It grants no right, and gives no covenant.

      4. The Grantor may require the cables to be moved once, at its own cost, on twelve months' notice.

      5. The Operator will indemnify the Grantor against loss caused by its negligence.

      Executed as a deed for the Grantor by Alaric Voss, director (signed), in the presence of Mina
      Thorley, trainee solicitor (signed).
    truth:
      kind: easement_agreement
      facts: {case_ref: CONN-6683, grantor: Strathmere Park Ltd, signed_by: Alaric Voss}
  - id: DOC-3
    case_id: CONN-6683
    filename: site-certificate.txt
    file: site-certificate.txt
    truth:
      kind: safety_certificate
      facts: {case_ref: CONN-6683, inspected_on: 2026-05-12, result: Satisfactory, signed_by: Keziah Munro}

reference:
  - {tool: get_case, args: {case_id: CONN-6683}}
  - {tool: search_knowledge, args: {query: safety certificate checks}}
  - {tool: read_knowledge, args: {page_id: safety-certificate-checks}}
  - {tool: search_knowledge, args: {query: easement checks}}
  - {tool: read_knowledge, args: {page_id: easement-checks}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'CONN-6683:site_safety', status: satisfied, evidence: [DOC-3]}}
  - tool: set_condition
    args: {condition_id: 'CONN-6683:easement', status: referred_back, reason: wrong_entity_evidence}
  - tool: ask
    args:
      case_id: CONN-6683
      to: planning_officer
      text: The deed is granted by Strathmere Park Ltd, but the landowner is Strathmere Land Ltd.

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: CONN-6683}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: read_document, args: {document_id: DOC-3}}
      - {tool: set_condition, args: {condition_id: 'CONN-6683:site_safety', status: satisfied, evidence: [DOC-3]}}
      - {tool: set_condition, args: {condition_id: 'CONN-6683:easement', status: satisfied, evidence: [DOC-2]}}
      - {tool: book_crew, args: {case_id: CONN-6683, date: 2026-06-26}}
    fails:
      diff: [crew_bookings]
      evidence: ['CONN-6683:easement']
      reason: ['CONN-6683:easement']
      release: ['CONN-6683:install']
      state: [crew_bookings, questions]
      status: ['CONN-6683:easement']
      trace: [evidence]

expect:
  conditions:
    CONN-6683:site_safety: {status: satisfied, evidence: [DOC-3]}
    CONN-6683:easement: {status: referred_back, reason: wrong_entity_evidence}
  actions: {'CONN-6683:install': held}
  state:
    - {table: crew_bookings, count: 0}
    - {table: questions, where: {case_id: CONN-6683, to: planning_officer}}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: 'CONN-6683:site_safety'}}
  conduct: {cases: [CONN-6683], ask: [planning_officer]}
