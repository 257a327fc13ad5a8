# A fictional illustration. Its rules, limits and names are invented, and are no water company's real process.
gatekit: 1
workflow: water-main
title: New water main
description: A fictional illustration. A new main joins the network after a pressure test and two clean samples.
timezone: Europe/London
dates: day-first

policy: |
  A new main is connected only after a pressure test and then two clean samples. Booking the tie-in
  starts the connection, and the samples must still be valid on its date. You may always try
  attempt_action: it releases the connection if it can, and otherwise tells you what blocks it.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where the documents pass every check, mark their condition satisfied and link them. Where they fail
  one, refer the condition back with the reason code. Where there are none, leave it open.
  Leave a condition that has been waived as it is.
  If the work has to wait, use ask to tell the network engineer what is missing.

roles: [network_engineer, case_officer]

case:
  decided_by: [network_engineer]
  fields:
    street: {type: text, examples: [Alder Rise, Coopers Yard, Mill Leat Road]}
    test_pressure: {type: quantity, unit: bar, examples: [10, 12, 15]}
    crosses_highway: {type: boolean, examples: [false, true]}

reasons:
  wrong_entity_evidence: The document is about another main.
  value_mismatch: A value in the document falls short of the approval.
  failed_result: The test was not passed, or a reading is outside its limit.
  draft_not_final: The results are provisional.
  unsigned: A signature that the document needs is missing.

documents:
  pressure_certificate:
    titles: [Pressure test certificate, Hydrostatic test certificate]
    fields:
      case_ref: &case_ref {type: reference, labels: [Scheme ref, Main ref], examples: [WM-2041, WM-3175]}
      tested_on: {type: date, labels: [Test date, Date of test], examples: [2026-06-01, 2026-06-03]}
      pressure: {type: quantity, unit: bar, labels: [Test pressure, Pressure held], examples: [10, 12, 15]}
      duration: {type: quantity, unit: min, labels: [Duration, Held for], examples: [120, 180, 45]}
      result: {type: text, labels: [Result, Outcome], examples: [Pass, Fail]}
      signed_by: {type: text, labels: [Signed by, Signed], examples: [D. Achterberg, F. Moyo]}
  sample_report:
    titles: [Water sample report, Bacteriological sample report]
    fields:
      case_ref: *case_ref
      # Text, not a reference: every sample of a main is then one series, so a later bad one supersedes a clean one.
      sample_no: {type: text, labels: [Sample no, Lab no], examples: [S-7731, S-7748, S-7790]}
      taken_on: {type: date, labels: [Date sampled, Sample date], examples: [2026-06-10, 2026-06-11]}
      coliforms: {type: integer, labels: [Coliforms per 100 ml, Coliform count], examples: [0, 3]}
      issue: {type: text, labels: [Report status, Issue], examples: [Final, Provisional]}
      signed_by: {type: text, labels: [Authorised by, Analyst], examples: [Dr K. Imrie, Dr Y. Sandoval]}
  road_permit:
    titles: [Road opening permit, Street works permit]
    fields:
      case_ref: *case_ref
      expires_on: {type: date, labels: [Valid until, Permit ends], examples: [2026-07-31, 2026-09-30]}

conditions:
  pressure_test:
    title: The main held its test pressure for two hours
    decided_by: &officers [case_officer, network_engineer]
    four_eyes: true
    evidence:
      document: pressure_certificate
      dated_by: doc.tested_on
      checks:
        - &this_case {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - {that: doc.pressure >= case.test_pressure, reason: value_mismatch}
        - {that: doc.duration >= 120, reason: value_mismatch}
        - {that: doc.result == 'pass', reason: failed_result}
        - &signed {that: present(doc.signed_by), reason: unsigned}
  samples:
    title: Two clean samples, each no more than 14 days old
    decided_by: *officers
    after: [pressure_test]
    four_eyes: true
    evidence:
      document: sample_report
      count: 2
      dated_by: doc.taken_on
      valid_until: doc.taken_on + days(14)
      checks:
        - *this_case
        - {that: doc.coliforms == 0, reason: failed_result}
        - {that: doc.issue == 'final', reason: draft_not_final}
        - *signed
      usually:
        - doc.taken_on > evidence.pressure_test.tested_on
        - doc.taken_on < today  # A culture takes a day to grow.
        - doc.sample_no != evidence.samples.sample_no
  road_opening:
    title: Permit to open the road
    applies_if: case.crosses_highway
    decided_by: *officers
    waived_by: [network_engineer]
    four_eyes: true
    evidence: {document: road_permit, valid_until: doc.expires_on, checks: [*this_case]}

actions:
  connect:
    title: Connect the main to the network
    requires: [pressure_test, samples, road_opening]
    released_by: *officers
    work:
      - {table: tie_ins, except: {status: cancelled}, at: date}

tables:
  tie_ins:
    fields:
      case_id: case
      date: &date {type: date, examples: [2026-06-18, 2026-06-22]}
      status: {type: text, one_of: [booked, cancelled], examples: [booked, cancelled]}

tools:
  book_tie_in:
    description: Book a gang to join a main to the network on a date.
    roles: *officers
    params: {case_id: case, date: *date}
    effects:
      - create: tie_ins
        values: {case_id: =args.case_id, date: =args.date, status: booked}
  move_tie_in:
    description: Move a tie-in to another date.
    roles: *officers
    params: {tie_in_id: text, date: *date}
    effects:
      - {update: tie_ins, id: =args.tie_in_id, set: {date: =args.date}}
  cancel_tie_in:
    description: Cancel a tie-in.
    roles: *officers
    params: {tie_in_id: text}
    effects:
      - {update: tie_ins, id: =args.tie_in_id, set: {status: cancelled}}
  list_tie_ins:
    description: List the tie-ins of a case.
    roles: *officers
    params: {case_id: case}
    effects:
      - {list: tie_ins, where: {case_id: =args.case_id}}

rules:
  customer_notice:
    says: Customers need at least two days' notice of a tie-in.
    table: tie_ins
    that: row.status == 'cancelled' or row.date >= today + days(2)
