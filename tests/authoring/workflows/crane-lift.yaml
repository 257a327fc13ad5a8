# Limits, arithmetic, booleans, a count, `after`, and work that needs a date.
gatekit: 1
workflow: crane-lift
title: Crane lift
timezone: America/Chicago
dates: month-first
roles: [engineer, coordinator]
case:
  decided_by: [engineer]
  fields:
    load: {type: quantity, unit: t, examples: [4.5, 12, 30]}
    radius: {type: number, examples: [8.5, 14, 22]}
    crane: {type: reference, examples: [LTM/1090/4, GMK/5150/12]}
reasons:
  other_crane: It is about another crane or lift.
  overloaded: The margin is too small.
  defects: Defects were found.
  soft_ground: The ground is too soft.
  off_plan: The plan is for another radius.
documents:
  examination:
    titles: [Report of thorough examination]
    fields:
      crane: {type: reference, labels: [Crane serial]}
      examined: {type: date, labels: [Examined on]}
      next_due: {type: date, labels: [Next examination due]}
      rated: {type: quantity, unit: kg, labels: [Safe working load]}
      defects: {type: boolean, labels: [Defects found]}
  plate_test:
    titles: [Plate bearing test]
    fields:
      lift: {type: reference, labels: [Lift no]}
      pad: {type: text, labels: [Pad], examples: [North, South, East, West]}
      bearing: {type: quantity, unit: kPa, labels: [Bearing capacity], examples: [180, 260]}
      settlement: {type: number, labels: [Settlement], examples: [0.8, 1.1]}
  lift_plan:
    titles: [Lift plan]
    fields:
      lift: {type: reference, labels: [Lift no]}
      radius: {type: number, labels: [Radius]}
      slingers: {type: integer, labels: [Slingers]}
      banksmen: {type: integer, labels: [Banksmen]}
      category: {type: text, one_of: [basic, standard, complex], labels: [Category]}
conditions:
  examined:
    title: Thorough examination
    decided_by: [coordinator]
    evidence:
      document: examination
      dated_by: doc.examined
      valid_until: doc.next_due
      checks:
        - {that: doc.crane == case.crane, reason: other_crane}
        - {that: doc.rated / case.load >= 1.25, reason: overloaded}
        - {that: not doc.defects, reason: defects}
  ground:
    title: Ground tests
    decided_by: [coordinator]
    evidence:
      document: plate_test
      count: 3
      checks:
        - {that: doc.lift == case.id, reason: other_crane}
        - {that: "doc.bearing >= '0.2 MPa' and 0 <= doc.settlement < 1.25", reason: soft_ground}
  plan:
    title: Lift plan
    decided_by: [coordinator]
    after: [ground]
    evidence:
      document: lift_plan
      checks:
        - {that: doc.lift == case.id, reason: other_crane}
        - {that: abs(doc.radius - case.radius * 1.1) <= 0.5, reason: off_plan}
        - {that: doc.slingers + doc.banksmen == 5 and doc.banksmen >= 1 and doc.slingers >= 1, reason: off_plan}
        - {that: doc.category != 'basic', reason: off_plan}
actions:
  lift:
    title: Carry out the lift
    requires: [examined, plan]
    released_by: [coordinator]
    work: [{table: slots, at: starts}]
tables:
  slots:
    fields: {case_id: case, starts: datetime, gang: {type: text, one_of: [day, night]}}
tools:
  reserve_slot:
    description: Reserve the crane.
    roles: [coordinator]
    params: {lift: case, starts: datetime, gang: {type: text, one_of: [day, night]}}
    checks: [{that: args.starts >= now + hours(36), message: Too soon.}]
    effects: [{create: slots, values: {case_id: =args.lift, starts: =args.starts, gang: =args.gang}}]
