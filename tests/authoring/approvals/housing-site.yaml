# Fictional. It uses calendars, clocks, linked cases and units.
gatekit: 1
workflow: housing-site
title: Supplies for a housing site
timezone: Europe/London
dates: day-first

calendar:
  holidays: GB-ENG
  closed: [2026-12-29]

roles: [engineer, officer]

case:
  decided_by: [engineer]
  fields:
    received_on: {type: date, examples: [2026-06-01]}
    plots: {type: list, of: text, examples: [["1", "2"]]}
    scheme: {type: case, optional: true, description: The site whose main this one is fed from.}

lifecycles:
  case:
    before_approval: [more_info]
    transitions:
      - {from: submitted, to: more_info}
      - {from: more_info, to: [submitted, withdrawn]}
      - {from: [approved, suspended], to: lapsed, when: clocks.validity.overdue}
  condition:
    clears: [deemed]
    transitions:
      - {from: open, to: under_review, for: [drainage]}
      - {from: under_review, to: [queried, satisfied, referred_back], for: [drainage]}
      - {from: queried, to: under_review, for: [drainage]}
      - {from: under_review, to: deemed, for: [drainage], when: clocks.determination.overdue}

clocks:
  quote: {of: case, runs_in: [submitted], paused_in: [more_info], allow: working_days(15), from: case.received_on}
  validity: {of: case, runs_in: [approved, suspended], allow: years(3)}
  determination: {of: [drainage], runs_in: [under_review], paused_in: [queried], allow: weeks(8)}

reasons:
  wrong_entity_evidence: The document is about another site or plot.
  out_of_order: The sample was taken before the main was tested.

documents:
  pressure_report:
    titles: [Pressure test report]
    fields:
      ref: {type: reference, labels: [Site ref]}
      tested_on: {type: date, labels: [Test date]}
  sample_report:
    titles: [Water sample report]
    fields:
      ref: {type: reference, labels: [Site ref]}
      sampled_on: {type: date, labels: [Sample date]}
  plumbing_certificate:
    titles: [Plumbing certificate]
    fields:
      ref: {type: reference, labels: [Site ref]}
      plot: {type: text, labels: [Plot]}

conditions:
  drainage: {decided_by: [officer]}
  pressure_test:
    decided_by: [officer]
    evidence:
      document: pressure_report
      valid_until: doc.tested_on + months(6)
      checks:
        - &this_site {that: doc.ref == case.id, reason: wrong_entity_evidence}
  sample:
    decided_by: [officer]
    waived_by: [engineer]
    evidence:
      document: sample_report
      checks:
        - *this_site
        - {that: doc.sampled_on > evidence.pressure_test.tested_on, reason: out_of_order}
  plumbing:
    per: plots
    decided_by: [officer]
    waived_by: [engineer]
    evidence:
      document: plumbing_certificate
      checks:
        - *this_site
        - {that: doc.plot == unit, reason: wrong_entity_evidence}

actions:
  lay_main:
    requires: [drainage, {case: scheme, needs: [pressure_test]}]
    released_by: [officer]
  connect:
    per: plots
    requires: [sample, plumbing]
    released_by: [officer]
    work: {table: meter_fits, unit: plot, at: day}
  adopt:
    requires: [connect]
    released_by: [engineer]

tables:
  meter_fits:
    fields: {case_id: case, plot: text, day: date}

tools:
  book_meter:
    description: Book a meter fitting for one plot.
    roles: [officer]
    params: {case_id: case, plot: text, day: date}
    checks:
      - {that: args.day >= today + working_days(3), message: A fitter needs three working days' notice.}
    effects:
      - {create: meter_fits, values: {case_id: =args.case_id, plot: =args.plot, day: =args.day}}
