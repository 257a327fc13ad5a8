# Follows Engineering Recommendation G99 for Types A and B, as UK Power Networks describes it, with the guaranteed
# standard for a quote. For generation, that standard is in Ofgem's direction under distribution licence condition 15A.
# The 2015 Regulations cover only demand, according to Bryt Energy:
# https://www.brytenergy.co.uk/faq/electricity-connection-guaranteed-standards/
# Neither that direction nor the body of G99 could be read, so the days allowed for a quote, the daily payments and the
# 1 MW threshold were NOT checked against them.
#
# It is not legal advice. A model wrote it from excerpts of the sources, and no lawyer or authority has reviewed it.
# Later amendments may be missing, so check each figure against the rule in force.
#
# Rules and sources:
# - A quote is due in 45 working days at low voltage, and 65 above it.
#   Here: The clock quote, from the case's received_on.
#   Source: SSEN gives 65 as the longest standard, and an installer gives 45. The split by voltage is not checked.
#   https://www.ssen.co.uk/connections/help/FAQ/
#   https://spectrumenergysystems.co.uk/?p=17957
# - A late quote earns a sum for each working day late.
#   Here: pay_late_quote counts up to and including the day on which it was sent, and pays once.
#   Source: The form of the rule for demand, in Schedule 1 to the 2015 Regulations.
#   https://legislation.gov.uk/uksi/2015/698/schedules?view=extent
# - The sums are £65, £135 and £200, by voltage.
#   Here: The same tool.
#   Source: Not checked, and may be out of date. SP Energy Networks gives £65 and £135 for a related voluntary scheme.
#   No source was found for £200.
#   https://spenergynetworks.co.uk/pages/who_regulates_our_connection_business.aspx
# - A quote is open for 90 days.
#   Here: The clock acceptance. The case is lapsed on the 91st day, unless the clock is extended.
#   Source: SSEN. It is that company's practice.
# - Commissioning needs 15 days' notice for Type A, and otherwise 28.
#   Here: The rule test_notice.
#   Source: UK Power Networks.
#   https://library.ukpowernetworks.co.uk/library/en/Connectionsquotations/Customerresponsibilities/3.15-g59-witness-testing/
# - There is no normal operation until the tests are recorded and, above Type A, the final operational notification is
#   issued.
#   Here: The action operate.
#   Source: UK Power Networks.
# - Type B begins at 1 MW.
#   Here: final_notification and test_notice.
#   Source: Not checked against G99. From a trade guide.
#   https://commercialsolarfinance.co.uk/resources/g99-commercial-solar-connection/
#
# Simplifications:
# - The clock pauses in more_info, and can be extended by agreement. Whether the direction allows either was not
#   checked. Neither is possible once the quote is late, so what is owed cannot be erased.
# - Working days are those of England and Wales. A quote counts as sent on the day on which the case becomes quoted.
# - Only the standard for a quote is modelled. Its exemptions, and the standards for estimates, works and paying on
#   time, are left out. Nothing is paid if no quote is ever sent.
# - Types C and D need more than is here, and would be treated as Type B. There are no fast-track routes, queue
#   milestones, charges or second quotes.
# - One document stands for all the evidence of compliance. It is needed before the tests, but not 28 days before.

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
