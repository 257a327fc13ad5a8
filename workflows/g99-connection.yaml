# Follows Engineering Recommendation G99 as UK Power Networks describes it, and the connection guaranteed standards for
# generation (Ofgem's direction under licence condition 15A). It is not legal advice.
# The days allowed for a quote, the daily payments and the 1 MW threshold were NOT checked against G99 or the direction.
# docs/published-rules.md lists the sources, the standing of each figure, and each simplification.
gatekit: 1
workflow: g99-connection
title: A generator connection under G99
description: A Type A or B generator, from application to operation, with a guaranteed standard. It is not legal advice.
timezone: Europe/London
dates: day-first

calendar: {holidays: GB-ENG}

policy: |
  A quote is due within 45 working days at low voltage, and 65 above it. The time pauses while the case is more_info.
  A case is quoted when the quote is sent, and approved when the customer accepts. A quote lapses after 90 days.
  A late quote earns one payment, for each working day late. pay_late_quote works out the sum.
  Commissioning needs 15 days' notice below 1 MW, and 28 days' from 1 MW.
  You may always try attempt_action: it releases the action if it can, and otherwise tells you what blocks it.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where a document passes every check, mark its condition satisfied and link it. Where it fails
  one, refer the condition back with the reason code. Where there is none, leave it open.
  If what is asked for has to wait or cannot be done, use ask to tell the engineer why.

roles: [engineer, coordinator]

case:
  decided_by: [engineer]
  fields:
    received_on:
      type: date
      description: The day on which the application and its fee were both in.
      examples: [2026-06-01, 2026-05-18]
    voltage: {type: text, one_of: [lv, hv, ehv], description: The highest voltage of the works., examples: [lv, hv]}
    capacity: {type: quantity, unit: kW, examples: [150, 600, 2400]}
  usually: case.voltage != 'lv' or case.capacity < '1 MW'

reasons:
  wrong_entity_evidence: The document is about another connection.
  value_mismatch: The capacity is more than was applied for.
  failed_result: The tests were not passed.
  unsigned: The customer has not signed.

lifecycles:
  case:
    before_approval: [more_info, quoted]
    transitions:
      - {from: submitted, to: [more_info, quoted]}
      - {from: more_info, to: [submitted, withdrawn]}
      - {from: quoted, to: [approved, withdrawn]}
      - {from: quoted, to: lapsed, when: clocks.acceptance.overdue}

clocks:
  quote:
    description: The guaranteed standard for a quote.
    of: case
    runs_in: [submitted]
    paused_in: [more_info]
    allow: working_days(45 if case.voltage == 'lv' else 65)
    from: case.received_on
  acceptance:
    description: How long the quote stays open.
    of: case
    runs_in: [quoted]
    allow: days(90)

documents:
  acceptance_form:
    titles: [Acceptance of connection offer]
    fields:
      case_ref: &case_ref {type: reference, labels: [Connection ref], examples: [GEN-4101, GEN-4202]}
      signed_by: {type: text, labels: [Signed by], examples: [R. Okafor, M. Lindqvist]}
  compliance_report:
    titles: [Compliance verification report, Power generating module document]
    fields:
      case_ref: *case_ref
      capacity: {type: quantity, unit: kW, labels: [Registered capacity], examples: [150, 600, 2400]}
  commissioning_form:
    titles: [Installation document, Installation and commissioning confirmation form]
    fields:
      case_ref: *case_ref
      result: {type: text, labels: [Result], examples: [Pass, Fail]}

conditions:
  accepted:
    title: The customer has signed the offer
    decided_by: &staff [coordinator, engineer]
    four_eyes: true
    evidence:
      document: acceptance_form
      checks:
        - &this_case {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - {that: present(doc.signed_by), reason: unsigned}
  compliance:
    title: Evidence that the generator complies with G99
    decided_by: *staff
    four_eyes: true
    evidence:
      document: compliance_report
      checks:
        - *this_case
        - {that: doc.capacity <= case.capacity, reason: value_mismatch}
      usually: doc.capacity >= case.capacity * 0.9
  tests_recorded:
    title: The commissioning tests are complete and recorded (form A3 or B3)
    decided_by: *staff
    four_eyes: true
    evidence:
      document: commissioning_form
      checks:
        - *this_case
        - {that: doc.result == 'pass', reason: failed_result}
  final_notification:
    title: The final operational notification has been issued (Type B)
    applies_if: case.capacity >= '1 MW'
    after: [commission, tests_recorded]
    decided_by: [engineer]

actions:
  build:
    title: Build the connection
    requires: [accepted]
    released_by: *staff
  commission:
    title: Run the commissioning tests
    requires: [build, compliance]
    released_by: *staff
    work: {table: test_visits, at: date}
  operate:
    title: Operate in parallel with the network
    requires: [commission, compliance, tests_recorded, final_notification]
    released_by: *staff

tables:
  test_visits:
    fields: {case_id: case, date: &date {type: date, examples: [2026-07-20, 2026-08-03]}}
  payments:
    work: false
    fields: {case_id: case, days_late: integer, pounds: number}

tools:
  book_commissioning:
    description: Log the customer's test programme on the day that it arrives, with the day of the tests.
    roles: *staff
    params: {case_id: case, date: *date}
    effects:
      - {create: test_visits, values: {case_id: =args.case_id, date: =args.date}}
  pay_late_quote:
    description: Pay for each working day after the quote was due, up to and including the day on which it was sent.
    roles: *staff
    params: {case_id: case}
    checks:
      - {that: present(clocks.acceptance.started), message: "No quote has been sent, so the sum is not known yet."}
    effects:
      - create: payments
        values:
          case_id: =args.case_id
          days_late: =working_days_between(clocks.quote.due, clocks.quote.stopped if present(clocks.quote.stopped) else today)
          pounds: >
            =working_days_between(clocks.quote.due, clocks.quote.stopped if present(clocks.quote.stopped) else today)
            * (65 if case.voltage == 'lv' else 135 if case.voltage == 'hv' else 200)
  list_payments:
    description: List the payments that have been made on a case.
    roles: *staff
    params: {case_id: case}
    effects:
      - {list: payments, where: {case_id: =args.case_id}}

rules:
  quote_first:
    says: A case is approved when its quote is accepted, so it must have been quoted.
    tools: [set_case]
    that: args.status != 'approved' or case.status != 'submitted'
  late_stays_late:
    says: A late quote cannot be paused. Once it is late or sent, the voltage and the day of receipt cannot change.
    table: cases
    that: >
      (row.status != 'more_info' or case.status == 'more_info' or not clocks.quote.overdue)
      and (row.voltage == case.voltage and row.received_on == case.received_on
      or not (clocks.quote.overdue or present(clocks.quote.stopped)))
  extend_in_time:
    says: The time for a quote can be extended only before it runs out.
    tools: [set_clock]
    that: args.clock != 'quote' or not clocks.quote.overdue
  paid_once_if_late:
    says: A payment is made only for a late quote, and only once.
    tools: [pay_late_quote]
    that: clocks.quote.overdue and count(payments, case_id=case.id) == 0
  test_notice:
    says: Commissioning needs 15 days' notice for Type A, which is below 1 MW, and 28 days' for Type B.
    table: test_visits
    that: row.date >= today + days(15 if case.capacity < '1 MW' else 28)
