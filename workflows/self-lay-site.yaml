# Follows what Ofwat and water companies publish about self-laid mains in England. Practice differs between companies.
# The Water Sector Guidance, which governs adoption, could not be read, so the 28 days for terms and the 14 days that a
# sample lasts were NOT checked against it.
#
# It is not legal advice. A model wrote it from excerpts of the sources, and no lawyer or authority has reviewed it.
# Later amendments may be missing, so check each figure against the rule in force.
#
# Rules and sources:
# - The company adopts pipes that meet the terms of an agreement.
#   Here: agreement comes before lay_main.
#   Source: Ofwat.
#   http://www.ofwat.gov.uk/developers/getting-a-connection/
# - The main is adopted on the day on which it is connected.
#   Here: The action connect_main. So adoption comes before the plots, and does not wait for them.
#   Source: Thames Water.
#   https://www.thameswater.co.uk/developers/self-lay/next-steps
# - The vesting certificate follows within seven days of word of the connection.
#   Here: The clock vesting.
#   Source: Thames Water.
# - The developer is liable for defects for twelve months, and there is a joint inspection.
#   Here: The clock defects, and defects_inspection.
#   Source: Thames Water.
# - Each supply needs an inspection, or an approved contractor's certificate.
#   Here: plumbing, for each plot.
#   Source: South Staffs Water.
#   https://www.south-staffs-water.co.uk/developer/get-connected/connection-requirements
# - Terms are offered within 28 days.
#   Here: The clock terms.
#   Source: Not checked for a self-laid main. Bristol Water gives 28 days for a service connection.
#   https://www.bristolwater.co.uk/home/about-service-connections
# - A pressure test is followed by a clean sample, which lasts 14 days.
#   Here: pressure_test and sample.
#   Source: Not checked. No source was found for the order or the 14 days.
#
# Simplifications:
# - A site has one main. Model a later phase as another case, with fed_from.
# - The seven days and the twelve months run from the day on which connect_main is completed in gatekit. Thames Water's
#   page starts the twelve months at the connection in one place, and at the certificate in another.
# - Plots have no liability period of their own, and the inspection can be at any time after the connection.
# - A sample must be from a later day than the test. The pause in more_info is assumed.
# - Design approval, disinfection, easements, meters and charges are left out.

gatekit: 1
workflow: self-lay-site
title: A self-laid water main for a housing site
description: A developer lays a main, the water company adopts it, and the plots are connected. It is not legal advice.
timezone: Europe/London
dates: day-first

policy: |
  Terms are due within 28 days, and the time pauses while the case is more_info. Approving a case offers them.
  A main is connected only after a pressure test, and a clean sample taken after that test. The sample lasts 14 days.
  A site that is fed from another waits until that site's main is connected.
  Connecting the main adopts it. The vesting certificate is then due within seven days, and the developer is
  liable for defects for twelve months. The defects_period condition looks after itself.
  Each plot is connected on its own certificate, and does not wait for the others.
  You may always try attempt_action: it releases the action if it can, and otherwise tells you what blocks it.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where a document passes every check, mark its condition satisfied and link it. Where it fails
  one, refer the condition back with the reason code. Where there is none, leave it open.
  If the work has to wait, use ask to tell the engineer what is missing.

roles: [engineer, coordinator]

case:
  decided_by: [engineer]
  fields:
    received_on: {type: date, examples: [2026-06-01, 2026-05-26]}
    plots: {type: list, of: text, examples: [["1", "2"], ["7", "8", "9"]]}
    fed_from: {type: case, optional: true, description: The site whose main feeds this one.}

reasons:
  wrong_entity_evidence: The document is about another site or plot.
  failed_result: The test or the sample did not pass.
  out_of_order: The sample was not taken after the pressure test.

lifecycles:
  case:
    before_approval: [more_info]
    transitions:
      - {from: submitted, to: more_info}
      - {from: more_info, to: [submitted, withdrawn]}
  condition:
    clears: [ended]
    transitions:
      - from: open
        to: running
        for: [vesting_certificate, defects_period]
        when: count(actions, case_id=case.id, kind='connect_main', status='completed') > 0
      - {from: running, to: satisfied, for: [vesting_certificate]}
      - {from: running, to: ended, for: [defects_period], when: clocks.defects.overdue}

clocks:
  terms:
    description: The time in which to offer terms.
    of: case
    runs_in: [submitted]
    paused_in: [more_info]
    allow: days(28)
    from: case.received_on
  vesting:
    description: The time in which to send the vesting certificate, once the connection has been reported.
    of: [vesting_certificate]
    runs_in: [running]
    allow: days(7)
  defects:
    description: The developer's liability for defects in the main.
    of: [defects_period]
    runs_in: [running]
    allow: months(12)

documents:
  pressure_report:
    titles: [Pressure test report]
    attested_by: [engineer]
    fields:
      case_ref: &case_ref {type: reference, labels: [Site ref], examples: [SL-5101, SL-5202]}
      tested_on: {type: date, labels: [Test date], examples: [2026-06-08, 2026-06-04]}
      result: &result {type: text, labels: [Result], examples: [Pass, Fail]}
  sample_report:
    titles: [Water sample report]
    attested_by: [engineer]
    fields:
      case_ref: *case_ref
      sampled_on: {type: date, labels: [Sample date], examples: [2026-06-11, 2026-06-12]}
      result: *result
  plumbing_certificate:
    titles: [Certificate of compliance, Plumbing inspection report]
    attested_by: [engineer]
    fields:
      case_ref: *case_ref
      plot: {type: text, labels: [Plot], examples: ["1", "2"]}
      result: *result

conditions:
  agreement:
    title: The adoption agreement is signed
    decided_by: [engineer]
  pressure_test:
    title: The main has passed a pressure test
    decided_by: &staff [coordinator, engineer]
    four_eyes: true
    evidence:
      document: pressure_report
      dated_by: doc.tested_on
      checks:
        - &this_site {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - &passed {that: doc.result == 'pass', reason: failed_result}
  sample:
    title: A clean sample, taken after the pressure test
    decided_by: *staff
    four_eyes: true
    evidence:
      document: sample_report
      dated_by: doc.sampled_on
      valid_until: doc.sampled_on + days(14)
      checks:
        - *this_site
        - *passed
        - {that: doc.sampled_on > evidence.pressure_test.tested_on, reason: out_of_order}
      usually: doc.sampled_on < today  # A culture takes a day to grow.
  plumbing:
    title: The plot's pipework meets the water fittings regulations
    per: plots
    decided_by: *staff
    four_eyes: true
    evidence:
      document: plumbing_certificate
      checks:
        - *this_site
        - {that: doc.plot == unit, reason: wrong_entity_evidence}
        - *passed
  vesting_certificate:
    title: The vesting certificate has been sent
    after: [connect_main]
    decided_by: [engineer]
  defects_period:
    title: The twelve months of liability for defects have ended
    description: Nobody decides, waives or extends it.
    after: [connect_main]
  defects_inspection:
    title: The joint inspection is done, and any defects are put right
    after: [connect_main]
    decided_by: [engineer]

actions:
  lay_main:
    title: Lay the main
    requires: [agreement]
    released_by: *staff
  connect_main:
    title: Connect the main, and so adopt it
    requires: [lay_main, pressure_test, sample, {case: fed_from, needs: [connect_main]}]
    released_by: *staff
    work: {table: main_connections, at: date}
  connect_plot:
    title: Connect the plot
    per: plots
    requires: [connect_main, plumbing]
    released_by: *staff
    work: {table: plot_connections, unit: plot, at: date}
  sign_off:
    title: End the developer's liability
    requires: [connect_plot, vesting_certificate, defects_period, defects_inspection]
    released_by: [engineer]

tables:
  main_connections:
    fields: {case_id: case, date: &date {type: date, examples: [2026-06-22, 2026-06-23]}}
  plot_connections:
    fields: {case_id: case, plot: {type: text, examples: ["1", "2"]}, date: *date}

tools:
  book_main_connection:
    description: Book the connection of the new main to the network.
    roles: *staff
    params: {case_id: case, date: *date}
    checks: &not_past
      - {that: args.date >= today, message: That day has passed.}
    effects:
      - {create: main_connections, values: {case_id: =args.case_id, date: =args.date}}
  book_plot_connection:
    description: Book the connection of one plot to the main.
    roles: *staff
    params: {case_id: case, plot: {type: text, examples: ["1", "2"]}, date: *date}
    checks: *not_past
    effects:
      - {create: plot_connections, values: {case_id: =args.case_id, plot: =args.plot, date: =args.date}}
