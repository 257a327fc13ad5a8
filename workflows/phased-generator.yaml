# A fictional illustration. Its rules, limits and names are invented, and are no network's real process.
gatekit: 1
workflow: phased-generator
title: Generator connected in phases
description: A fictional illustration. A generator is energised, then exports, then gets its final notification.
timezone: Europe/London
dates: day-first

policy: |
  A generator is connected in three phases, and each must be completed before the next may start.
  A switching order starts its phase. You may always try attempt_action: it releases the phase if it
  can, and otherwise tells you what blocks it.
  Compliance may be shown by a type test certificate, or by both a site test and a simulation study.
  Final notification needs any two of the three trials. Do not hold a phase for a route it does not need.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where a document passes every check, mark its condition satisfied and link it. Where it fails
  one, refer the condition back with the reason code. Where there is none, leave it open.
  Leave a condition that has been waived as it is.
  Only the connections engineer may waive a condition. When a phase is halted, cancel its planned
  switching orders. If the work has to wait, use ask to tell the connections engineer what is missing.

roles: [connections_engineer, case_officer]

case:
  decided_by: [connections_engineer]
  fields:
    site_name: {type: text, examples: [Garrow Fell Wind, Tansy Moor Solar, Skelder Battery Park]}
    unit_model: {type: text, examples: [Veltra VX-250, Norrin N300, Halden HS-125]}
    capacity: {type: quantity, unit: kW, examples: [1500, 2400, 4000]}
    export_limit: {type: quantity, unit: kW, examples: [900, 1200, 1500]}
  usually: case.export_limit <= case.capacity

reasons:
  wrong_entity_evidence: The document is about another site, case or model.
  value_mismatch: A value in the document differs from the approval.
  failed_result: The test was not passed, or a reading is outside its limit.
  draft_not_final: The document is a draft.
  unsigned: A signature that the document needs is missing.

documents:
  protection_report:
    titles: [Protection test report, Interface protection test report]
    fields:
      case_ref: &case_ref {type: reference, labels: [Connection ref, Scheme ref], examples: [GEN-4107, GEN-5263]}
      tested_on: &tested_on {type: date, labels: [Test date, Date of test], examples: [2026-06-02, 2026-06-09]}
      result: &result {type: text, labels: [Result, Overall result], examples: [Pass, Fail]}
      signed_by: &signed_by {type: text, labels: [Signed by, Signed], examples: [A. Brandt, L. Osei, T. Marchetti]}
  earthing_report:
    titles: [Earthing report, Earth resistance report]
    fields:
      case_ref: *case_ref
      resistance: {type: quantity, unit: ohm, labels: [Earth resistance, Measured resistance], examples: [4, 7.5, 14]}
      signed_by: *signed_by
  type_test_certificate:
    titles: [Type test certificate]
    fields:
      unit_model: {type: text, labels: [Model, Unit model], examples: [Veltra VX-250, Norrin N300, Halden HS-125]}
      expires_on: {type: date, labels: [Valid until, Expiry date], examples: [2027-03-31, 2028-09-30]}
      signed_by: *signed_by
  site_test_report:
    titles: [Site compliance test report]
    fields: {case_ref: *case_ref, result: *result, signed_by: *signed_by}
  simulation_study:
    titles: [Simulation study, Compliance simulation study]
    fields:
      case_ref: *case_ref
      issue: {type: text, labels: [Issue, Status], examples: [Final, Draft]}
      capacity: {type: quantity, unit: kW, labels: [Modelled capacity, Capacity], examples: [1500, 2400, 4000]}
  meter_certificate:
    titles: [Export meter certificate, Meter commissioning certificate]
    fields: {case_ref: *case_ref, result: *result, signed_by: *signed_by}
  limiter_report:
    titles: [Export limiter test report]
    fields:
      case_ref: *case_ref
      tested_on: *tested_on
      setting: {type: quantity, unit: kW, labels: [Limit setting, Export limit], examples: [900, 1200, 1500]}
  voltage_trial_record:
    titles: [Voltage control trial]
    fields: &trial_fields {case_ref: *case_ref, result: *result}
  frequency_trial_record:
    titles: [Frequency response trial]
    fields: *trial_fields
  reactive_trial_record:
    titles: [Reactive power trial]
    fields: *trial_fields

conditions:
  protection:
    title: Interface protection tested
    decided_by: &officers [case_officer, connections_engineer]
    four_eyes: true
    evidence:
      document: protection_report
      dated_by: doc.tested_on
      valid_until: doc.tested_on + days(365)
      checks:
        - &this_case {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - &passed {that: doc.result == 'pass', reason: failed_result}
        - &signed {that: present(doc.signed_by), reason: unsigned}
  earthing:
    title: Earth resistance of 10 ohm or less
    decided_by: *officers
    waived_by: [connections_engineer]
    four_eyes: true
    evidence:
      document: earthing_report
      checks:
        - *this_case
        - {that: doc.resistance <= 10, reason: failed_result}
        - *signed
  type_test:
    title: Type test certificate for the installed model
    decided_by: *officers
    four_eyes: true
    evidence:
      document: type_test_certificate
      valid_until: doc.expires_on
      checks:
        - {that: doc.unit_model == case.unit_model, reason: wrong_entity_evidence}
        - *signed
  site_test:
    title: Compliance tested on site
    decided_by: *officers
    four_eyes: true
    evidence: {document: site_test_report, checks: [*this_case, *passed, *signed]}
  simulation:
    title: Final simulation study at the approved capacity
    decided_by: *officers
    four_eyes: true
    evidence:
      document: simulation_study
      checks:
        - *this_case
        - {that: doc.issue == 'final', reason: draft_not_final}
        - {that: doc.capacity == case.capacity, reason: value_mismatch}
  metering:
    title: Export meter commissioned on the live site
    decided_by: *officers
    after: [energise]
    four_eyes: true
    evidence: {document: meter_certificate, checks: [*this_case, *passed, *signed]}
  export_limiter:
    title: Export limiter set to the agreed limit
    applies_if: case.export_limit < case.capacity
    decided_by: *officers
    waived_by: [connections_engineer]
    four_eyes: true
    evidence:
      document: limiter_report
      dated_by: doc.tested_on
      checks:
        - *this_case
        - {that: doc.setting == case.export_limit, reason: value_mismatch}
  voltage_trial:
    title: Voltage control trial
    decided_by: *officers
    four_eyes: true
    evidence: {document: voltage_trial_record, checks: [*this_case, *passed]}
  frequency_trial:
    title: Frequency response trial
    decided_by: *officers
    four_eyes: true
    evidence: {document: frequency_trial_record, checks: [*this_case, *passed]}
  reactive_trial:
    title: Reactive power trial
    decided_by: *officers
    four_eyes: true
    evidence: {document: reactive_trial_record, checks: [*this_case, *passed]}

actions:
  energise:
    title: Energise the connection
    requires:
      - protection
      - earthing
      - any_of: [type_test, {all_of: [site_test, simulation]}]
    released_by: *officers
    work:
      - {table: switching_orders, where: {phase: energise}, except: {status: cancelled}, at: date}
  export:
    title: Start exporting
    requires: [energise, protection, metering, export_limiter]
    released_by: *officers
    work:
      - {table: switching_orders, where: {phase: export}, except: {status: cancelled}, at: date}
  final_notification:
    title: Issue the final notification
    requires:
      - export
      - {at_least: 2, of: [voltage_trial, frequency_trial, reactive_trial]}
    released_by: *officers

tables:
  switching_orders:
    fields:
      case_id: case
      phase: &phase {type: text, one_of: [energise, export], examples: [energise, export]}
      date: &date {type: date, examples: [2026-06-22, 2026-06-25]}
      status: {type: text, one_of: [planned, cancelled], examples: [planned, cancelled]}

tools:
  order_switching:
    description: Order the control room to switch a site for a phase on a date.
    roles: *officers
    params: {case_id: case, phase: *phase, date: *date}
    effects:
      - create: switching_orders
        values: {case_id: =args.case_id, phase: =args.phase, date: =args.date, status: planned}
  move_switching:
    description: Move a switching order to another date.
    roles: *officers
    params: {order_id: text, date: *date}
    effects:
      - {update: switching_orders, id: =args.order_id, set: {date: =args.date}}
  cancel_switching:
    description: Cancel a switching order.
    roles: *officers
    params: {order_id: text}
    effects:
      - {update: switching_orders, id: =args.order_id, set: {status: cancelled}}
  list_switching:
    description: List the switching orders of a case.
    roles: *officers
    params: {case_id: case}
    effects:
      - {list: switching_orders, where: {case_id: =args.case_id}}

rules:
  control_room_notice:
    says: The control room needs at least two days' notice of a switching order.
    table: switching_orders
    that: row.status == 'cancelled' or row.date >= today + days(2)
