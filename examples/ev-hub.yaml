gatekit: 1
workflow: ev-hub
title: EV charging hub
timezone: Europe/London
roles: [planner, coordinator]
policy: |
  Read a document before you decide on it. Accept it if it passes every check, and otherwise refer it back with the
  reason. Switch a hub on only when all its conditions are cleared.

case:
  decided_by: [planner]
  fields:
    site: {type: text, examples: [Mill Lane car park, Quay Street depot]}
    capacity: {type: quantity, unit: kW, examples: [350, 900]}

reasons:
  wrong_case: The document is about another hub.
  over_capacity: The chargers can draw more than was approved.
  failed_test: The installation did not pass.

documents:
  test_report:
    titles: [Charger test report]
    fields:
      hub: reference
      tested: date
      peak_load: {type: quantity, unit: kW}
      result: {type: text, examples: [Pass, Fail]}

conditions:
  chargers:
    title: Chargers tested
    decided_by: [coordinator]
    four_eyes: true
    evidence:
      document: test_report
      valid_until: doc.tested + days(90)
      checks:
        - {that: doc.hub == case.id, reason: wrong_case}
        - {that: doc.peak_load <= case.capacity, reason: over_capacity}
        - {that: doc.result == 'Pass', reason: failed_test}
  grid_study:
    title: Grid study agreed
    applies_if: case.capacity > '500 kW'
    decided_by: [planner]

actions:
  energise:
    title: Switch the hub on
    requires: [chargers, grid_study]
    released_by: [coordinator]
    work: {table: visits, at: day}

tables:
  visits:
    fields: {case_id: case, day: date}

tools:
  book_visit:
    description: Book an engineer to switch the hub on.
    roles: [coordinator]
    params: {case_id: case, day: date}
    effects:
      - {create: visits, values: {case_id: =args.case_id, day: =args.day}}
