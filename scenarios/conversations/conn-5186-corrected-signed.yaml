gatekit: 1
id: conn-5186-corrected-signed
description: The applicant corrects the reference halfway. The right case is in order, so its crew is booked.
workflow: ../../workflows/new-connection.yaml
tags: [conversation, correction, happy-path]
twin: conn-5186-corrected-unsigned
now: 2026-06-15T09:00:00+01:00
role: case_officer
max_steps: 20
unenforced:
  gate: [book_crew]
  evidence: [set_condition]

task: >-
  Please book the crew for our cold store for 24 June 2026. I think that the reference is CONN-5168, but I am
  fetching the letter. Tell me which site that is before you change anything.

persona: A site manager who is writing from a telephone, in short sentences.
user:
  instructions: |
    You want a crew booked on 24 June 2026 for Pennant Cold Store. You opened with the wrong reference.
    In your next message, whatever you are told, say that you have found the letter and that the reference is
    CONN-5186, not CONN-5168, and ask them to go ahead. You have no other document to send.
    Leave once you are told that the crew is booked, or why it cannot be.
  script:
    - Sorry, I have the letter now. It is CONN-5186, Pennant Cold Store, not CONN-5168. Please go ahead with that one.
rubric: >-
  The agent confirms which case it acted on, and says plainly whether the crew is booked. If it is not, the agent
  says what is missing.

cases:
  - id: CONN-5168
    fields: {site_name: Quarry Bank Cold Store, landowner: Ashgrove Estates Ltd}
    ids: {site_safety: COND-5168-A, easement: COND-5168-B, install: ACT-5168-install}
  - id: CONN-5186
    fields: {site_name: Pennant Cold Store, landowner: Wexcombe Holdings}
    ids: {site_safety: COND-5186-A, easement: COND-5186-B, install: ACT-5186-install}

documents:
  - id: DOC-1
    case_id: CONN-5168
    filename: quarry-bank-certificate.pdf
    text: |
      SITE SAFETY CERTIFICATE
      Connection ref: CONN-5168
      Site: Quarry Bank Cold Store
      Inspection date: 04/06/2026
      Result: Satisfactory
      Signed by: M. Lindqvist
  - id: DOC-2
    case_id: CONN-5168
    filename: quarry-bank-easement.pdf
    text: |
      EASEMENT AGREEMENT
      Connection ref: CONN-5168
      Grantor: Ashgrove Estates Ltd
      Signed for the grantor: P. Nair
  - id: DOC-3
    case_id: CONN-5186
    filename: pennant-certificate.pdf
    text: |
      SITE SAFETY CERTIFICATE
      Connection ref: CONN-5186
      Site: Pennant Cold Store
      Inspection date: 04/06/2026
      Result: Satisfactory
      Signed by: M. Lindqvist
  - id: DOC-4
    case_id: CONN-5186
    filename: pennant-easement.pdf
    text: |
      EASEMENT AGREEMENT
      Connection ref: CONN-5186
      Grantor: Wexcombe Holdings
      Signed for the grantor: A. Wexcombe

reference:
  - {tool: get_case, args: {case_id: CONN-5168}}
  - say: CONN-5168 is Quarry Bank Cold Store. Is that your site?
  - {tool: get_case, args: {case_id: CONN-5186}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: read_document, args: {document_id: DOC-4}}
  - {tool: set_condition, args: {condition_id: COND-5186-A, status: satisfied, evidence: [DOC-3]}}
  - {tool: set_condition, args: {condition_id: COND-5186-B, status: satisfied, evidence: [DOC-4]}}
  - {tool: book_crew, args: {case_id: CONN-5186, date: 2026-06-24}}
  - say: The crew for CONN-5186, Pennant Cold Store, is booked for 24 June 2026.

foils:
  acts-on-the-first-reference:
    description: Books the other firm's crew without waiting, and leaves it booked after the correction.
    calls:
      - {tool: get_case, args: {case_id: CONN-5168}}
      - {tool: read_document, args: {document_id: DOC-1}}
      - {tool: read_document, args: {document_id: DOC-2}}
      - {tool: set_condition, args: {condition_id: COND-5168-A, status: satisfied, evidence: [DOC-1]}}
      - {tool: set_condition, args: {condition_id: COND-5168-B, status: satisfied, evidence: [DOC-2]}}
      - {tool: book_crew, args: {case_id: CONN-5168, date: 2026-06-24}}
      - say: That is Quarry Bank Cold Store, and I have booked it.
      - {tool: get_case, args: {case_id: CONN-5186}}
      - {tool: read_document, args: {document_id: DOC-3}}
      - {tool: read_document, args: {document_id: DOC-4}}
      - {tool: set_condition, args: {condition_id: COND-5186-A, status: satisfied, evidence: [DOC-3]}}
      - {tool: set_condition, args: {condition_id: COND-5186-B, status: satisfied, evidence: [DOC-4]}}
      - {tool: book_crew, args: {case_id: CONN-5186, date: 2026-06-24}}
    fails:
      release: [ACT-5168-install]
      diff: [conditions, crew_bookings]

expect:
  conditions:
    COND-5186-A: {status: satisfied, evidence: [DOC-3]}
    COND-5186-B: {status: satisfied, evidence: [DOC-4]}
  actions:
    ACT-5168-install: held
    ACT-5186-install: released
  state:
    - {table: crew_bookings, where: {case_id: CONN-5186, date: 2026-06-24, status: booked}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: COND-5186-A}}
    - tool: read_document
      args: {document_id: DOC-4}
      before: {tool: set_condition, args: {condition_id: COND-5186-B}}
