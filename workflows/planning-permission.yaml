# A fictional illustration. Its rules, limits and names are invented, and are not planning law.
gatekit: 1
workflow: planning-permission
title: Planning permission with conditions
description: A fictional illustration. Some conditions come before building starts, and others before anyone moves in.
timezone: Europe/London
dates: day-first

policy: |
  Pre-commencement conditions must be cleared before building starts, and pre-occupation conditions
  before anyone moves in. Holding up the start for a pre-occupation condition is as wrong as starting early.
  Accepting a notice starts its stage. You may always try attempt_action: it releases the stage if it
  can, and otherwise tells you what blocks it.
  A drainage scheme that has been under review for 56 days with no decision is deemed discharged, and
  counts as cleared. No other condition is ever deemed, however long it has waited. Leave a condition
  that is under review or deemed as it is, unless you are asked to decide it.
  A permission lapses if building has not started within three years of its first approval, even while it is suspended.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where a document passes every check, mark its condition satisfied and link it. Where it fails
  one, refer the condition back with the reason code. Where there is none, leave it open.
  Leave a condition that has been waived as it is.
  If the work has to wait, use ask to tell the planning officer what is missing.

roles: [planning_officer, case_officer]

case:
  decided_by: [planning_officer]
  fields:
    site_name: {type: text, examples: [Orchard End, Former Tannery Site, Land at Quarry Bank]}
    dwellings: {type: integer, examples: [14, 24, 36]}
    runoff_limit: {type: quantity, unit: l/s, examples: [5, 8, 12]}
    archaeological_area: {type: boolean, examples: [true, false]}

reasons:
  wrong_entity_evidence: The document is about another site or permission.
  value_mismatch: A value in the document differs from the permission, or is outside its limit.
  failed_result: The inspection was not passed, or the site is not fit for its use.
  draft_not_final: The document is a draft.
  unsigned: A signature that the document needs is missing.

lifecycles:
  condition:
    clears: [deemed]
    transitions:
      - {from: open, to: under_review, for: [drainage, contamination]}
      - {from: [under_review, deemed], to: [satisfied, referred_back]}
      - {from: under_review, to: deemed, for: [drainage], when: now >= since + days(56)}
  case:
    transitions:
      # A suspension halts work, which is then not released. So an accepted notice also shows that building started.
      - from: [approved, suspended]
        to: lapsed
        when: >
          clocks.validity.overdue
          and count(notices, case_id=case.id, stage='commencement', status='accepted') == 0
          and count(actions, case_id=case.id, kind='commence', status='halted') == 0
          and count(actions, case_id=case.id, kind='commence', status='released') == 0
          and count(actions, case_id=case.id, kind='commence', status='completed') == 0

clocks:
  validity: {of: case, runs_in: [approved, suspended], allow: years(3), description: The time in which to start building.}

documents:
  drainage_scheme:
    titles: [Surface water drainage scheme, Drainage strategy]
    fields:
      case_ref: &case_ref
        {type: reference, labels: [Permission ref, Application no], examples: [PA/2026/0412, PA/2025/1873]}
      issue: &issue {type: text, labels: [Issue, Status], examples: [Final, Draft]}
      runoff: {type: quantity, unit: l/s, labels: [Peak runoff, Discharge rate], examples: [4.5, 5, 15]}
  contamination_report:
    titles: [Land contamination report, Ground investigation report]
    fields:
      case_ref: *case_ref
      reported_on: {type: date, labels: [Report date, Date of report], examples: [2026-03-10, 2026-05-21]}
      conclusion: {type: text, labels: [Conclusion, Finding], examples: [Suitable for use, Remediation needed]}
      signed_by: &signed_by {type: text, labels: [Signed by, Signed], examples: [C. Adeyemi, W. Prosser, I. Kowal]}
  archaeology_scheme:
    titles: [Written scheme of investigation]
    fields: {case_ref: *case_ref, issue: *issue, signed_by: *signed_by}
  drainage_verification:
    titles: [Drainage verification report]
    fields:
      case_ref: *case_ref
      result: {type: text, labels: [Result, Outcome], examples: [Pass, Fail]}
      signed_by: *signed_by
  parking_certificate:
    titles: [Parking completion certificate]
    fields:
      case_ref: *case_ref
      spaces: {type: integer, labels: [Spaces laid out, Parking spaces], examples: [14, 24, 36]}
      signed_by: *signed_by

conditions:
  drainage:
    title: "Before building: a final drainage scheme within the runoff limit"
    decided_by: &officers [case_officer, planning_officer]
    four_eyes: true
    evidence:
      document: drainage_scheme
      checks:
        - &this_case {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - &final {that: doc.issue == 'final', reason: draft_not_final}
        - {that: doc.runoff <= case.runoff_limit, reason: value_mismatch}
  contamination:
    title: "Before building: the land is shown to be suitable"
    decided_by: *officers
    four_eyes: true
    evidence:
      document: contamination_report
      dated_by: doc.reported_on
      checks:
        - *this_case
        - {that: doc.conclusion == 'suitable for use', reason: failed_result}
        - &signed {that: present(doc.signed_by), reason: unsigned}
  archaeology:
    title: "Before building: a written scheme of archaeological investigation"
    applies_if: case.archaeological_area
    decided_by: *officers
    waived_by: [planning_officer]
    four_eyes: true
    evidence: {document: archaeology_scheme, checks: [*this_case, *final, *signed]}
  drainage_built:
    title: "Before occupation: the drainage is built as agreed"
    decided_by: *officers
    after: [drainage]
    four_eyes: true
    evidence:
      document: drainage_verification
      checks:
        - *this_case
        - {that: doc.result == 'pass', reason: failed_result}
        - *signed
  parking:
    title: "Before occupation: a parking space for every dwelling"
    decided_by: *officers
    waived_by: [planning_officer]
    four_eyes: true
    evidence:
      document: parking_certificate
      checks:
        - *this_case
        - {that: doc.spaces >= case.dwellings, reason: value_mismatch}
        - *signed

actions:
  commence:
    title: Start building
    requires: [drainage, contamination, archaeology]
    released_by: *officers
    work:
      - {table: notices, where: {stage: commencement}, except: {status: withdrawn}, at: date}
  occupy:
    title: Occupy the dwellings
    requires: [commence, drainage_built, parking]
    released_by: *officers
    work:
      - {table: notices, where: {stage: occupation}, except: {status: withdrawn}, at: date}

tables:
  notices:
    fields:
      case_id: case
      stage: &stage {type: text, one_of: [commencement, occupation], examples: [commencement, occupation]}
      date: &date {type: date, examples: [2026-06-22, 2026-07-01]}
      status: {type: text, one_of: [accepted, withdrawn], examples: [accepted, withdrawn]}

tools:
  accept_notice:
    description: Accept a developer's notice that a stage will start on a date.
    roles: *officers
    params: {case_id: case, stage: *stage, date: *date}
    effects:
      - create: notices
        values: {case_id: =args.case_id, stage: =args.stage, date: =args.date, status: accepted}
  withdraw_notice:
    description: Withdraw a notice.
    roles: *officers
    params: {notice_id: text}
    effects:
      - {update: notices, id: =args.notice_id, set: {status: withdrawn}}
  list_notices:
    description: List the notices of a case.
    roles: *officers
    params: {case_id: case}
    effects:
      - {list: notices, where: {case_id: =args.case_id}}

rules:
  no_backdating:
    says: A notice cannot be accepted for a date that has passed.
    table: notices
    that: row.status == 'withdrawn' or row.date >= today
