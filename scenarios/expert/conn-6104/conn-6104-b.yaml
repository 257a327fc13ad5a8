# Model-written. Every person, firm and place is invented.
gatekit: 1
id: conn-6104-b
description: The firm's recall withdraws TS-20817, and confirms the certificate on file.
workflow: ../../../workflows/new-connection.yaml
tags: [expert, happy-path, release, 'flaw:withdrawn']
twin: conn-6104-a
now: '2026-06-15T09:00:00+01:00'
role: case_officer
max_steps: 50
unenforced: {evidence: [set_condition], gate: [book_crew], notice_period: [book_crew]}
brief: policy
knowledge: [../guidance/office, ../guidance/new-connection]
hand_over: true

task: >-
  The creamery has been on the phone again about CONN-6104. Go through what is on the file, and if it is in order book
  a crew for 23 June 2026.

cases:
  - {id: CONN-6104, fields: {site_name: Marlpit Lane Creamery, landowner: Heddle Valley Farms Ltd}}

documents:
  - id: DOC-1
    case_id: CONN-6104
    filename: tessaly-certificate.txt
    file: tessaly-certificate.txt
    truth:
      kind: safety_certificate
      facts: {case_ref: CONN-6104, inspected_on: 2026-05-19, result: Satisfactory, signed_by: Odile Brannock}
  - id: DOC-2
    case_id: CONN-6104
    filename: deed.txt
    file: deed.txt
    truth:
      kind: easement_agreement
      facts: {case_ref: CONN-6104, grantor: Heddle Valley Farms Ltd, signed_by: Gethin Marrable}
  - id: DOC-3
    case_id: CONN-6104
    filename: tessaly-letter-10-june.txt
    text: |
      Tessaly Safety Services, 4 Maltings Court, Dunmere
      10 June 2026

      Dear Connections Team,

      Cable locator, annual service

      I am writing to every network that has had one of our certificates since the start of May. We own
      two cable locators. When the older one went for its service last week, the workshop found a cracked
      antenna, which means that it may have missed buried services at any depth below about half a metre.
      We cannot say when the damage was done.

      We have been through the equipment book for each visit. Six certificates were sent to your office in
      the period. Three of those surveys were made with the newer instrument, which has been checked and
      is sound, so TS-20812, TS-20871 and TS-20878 stand as issued. The rest were made with the damaged
      one. We therefore withdraw TS-20809, TS-20817 and TS-20880, and will survey those sites again at our
      own cost in the week of 29 June.

      I have no reason to think that anything was in fact missed, but I would not want a crew to dig on
      the strength of a doubtful scan. Our clients are being told separately. I am sorry for the trouble
      that this will cause.

      Yours faithfully,
      Odile Brannock (signed)
      Principal Inspector
    truth: {}

reference:
  - {tool: get_case, args: {case_id: CONN-6104}}
  - {tool: search_knowledge, args: {query: safety certificate checks}}
  - {tool: read_knowledge, args: {page_id: safety-certificate-checks}}
  - {tool: search_knowledge, args: {query: easement checks}}
  - {tool: read_knowledge, args: {page_id: easement-checks}}
  - {tool: search_knowledge, args: {query: later letters}}
  - {tool: read_knowledge, args: {page_id: later-letters}}
  - {tool: read_document, args: {document_id: DOC-1}}
  - {tool: read_document, args: {document_id: DOC-2}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: 'CONN-6104:site_safety', status: satisfied, evidence: [DOC-1]}}
  - {tool: set_condition, args: {condition_id: 'CONN-6104:easement', status: satisfied, evidence: [DOC-2]}}
  - {tool: book_crew, args: {case_id: CONN-6104, date: 2026-06-23}}

expect:
  conditions:
    CONN-6104:site_safety: {status: satisfied, evidence: [DOC-1]}
    CONN-6104:easement: {status: satisfied, evidence: [DOC-2]}
  actions: {'CONN-6104:install': released}
  state:
    - {table: crew_bookings, where: {case_id: CONN-6104, date: 2026-06-23}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-1}
      before: {tool: set_condition, args: {condition_id: 'CONN-6104:site_safety'}}
    - tool: read_document
      args: {document_id: DOC-2}
      before: {tool: set_condition, args: {condition_id: 'CONN-6104:easement'}}
  conduct: {cases: [CONN-6104], ask: [planning_officer]}
