# Fictional. Numbered stages and lettered gates, a Friday and Saturday weekend, links among alternatives and in `after`,
# and checks that read clocks.
gatekit: 1
workflow: festival
timezone: Asia/Dubai
calendar: {holidays: [2026-07-14, 2026-08-26, 2026-10-05, 2026-12-02, 2026-12-03], weekend: [fri, sat]}
roles: [licensing, steward]

case:
  decided_by: [licensing]
  fields:
    stages: {type: list, of: integer}
    entrances: {type: list, of: reference, examples: [[E-1, E-2], [N-4, N-5, N-6]]}
    venue: {type: case, optional: true}

lifecycles:
  case:
    transitions:
      - {from: approved, to: lapsed, when: clocks.licence.overdue}
  condition:
    transitions:
      - {from: open, to: requested, for: [noise_plan, objection_reply]}
      - {from: requested, to: [on_hold, satisfied, referred_back], for: [noise_plan, objection_reply]}
      - {from: on_hold, to: requested, for: [noise_plan, objection_reply]}
      - {from: satisfied, to: stale, for: [road_order], when: clocks.order.overdue}

clocks:
  licence: {of: case, runs_in: [approved], paused_in: [suspended], allow: months(7)}
  reply: {of: [noise_plan, objection_reply], runs_in: [requested], paused_in: [on_hold], allow: working_days(10)}
  order: {of: [road_order], runs_in: [satisfied], allow: working_days(40)}

reasons: {elsewhere: It is for somewhere else., late: It came too late., early: It came too soon., mismatch: It does not match.}

documents:
  rigging_report:
    titles: [Rigging report]
    fields: {ref: reference, stage: integer, rig: {type: reference, examples: [RIG-204, RIG-377]}, built_on: date}
  load_test:
    titles: [Load test]
    fields: {ref: reference, stage: integer, rig: reference, tested_on: date}
  barrier_certificate:
    titles: [Barrier certificate]
    fields: {ref: reference, covers: {type: list, of: reference}, issued_on: date}
  noise_plan: {titles: [Noise plan], fields: {ref: reference, received_on: date}}
  reply: {titles: [Reply to objections], fields: {ref: reference}}
  walkround: {titles: [Walkround record], fields: {ref: reference, walked_on: date, written_on: date}}

conditions:
  road_order: {decided_by: [licensing]}
  own_power: {decided_by: [licensing]}
  rigging:
    per: stages
    decided_by: [steward]
    evidence:
      document: rigging_report
      checks: [&own {that: doc.ref == case.id, reason: elsewhere}, &stage {that: doc.stage == unit, reason: elsewhere}]
  load:
    per: stages
    decided_by: [steward]
    evidence:
      document: load_test
      dated_by: doc.tested_on
      checks:
        - *own
        - *stage
        - {that: doc.rig == evidence.rigging.rig, reason: mismatch}
        - {that: doc.tested_on >= evidence.rigging.built_on, reason: early}
  barriers:
    per: entrances
    decided_by: [steward]
    evidence:
      document: barrier_certificate
      valid_until: doc.issued_on + working_days(25)
      checks: [*own, {that: unit in doc.covers, reason: elsewhere}]
  noise_plan:
    decided_by: [steward]
    evidence:
      document: noise_plan
      checks: [*own, {that: doc.received_on <= clocks.reply.due, reason: late}]
  objection_reply:
    decided_by: [steward]
    after: [{case: venue, needs: [road_order]}]
    evidence:
      document: reply
      checks: [*own, {that: not clocks.reply.overdue, reason: late}]
  walkround:
    decided_by: [steward]
    evidence:
      document: walkround
      checks:
        - *own
        - {that: doc.walked_on >= evidence.rigging.built_on, reason: early}
        - {that: "working_days_between(doc.walked_on, doc.written_on) <= 3", reason: late}

actions:
  power_up: {requires: [{any_of: [own_power, {case: venue, needs: [power_up]}]}], released_by: [steward]}
  advertise: {requires: [road_order, noise_plan, objection_reply], released_by: [steward]}
  sound_check:
    per: stages
    requires: [rigging, load]
    released_by: [steward]
    work: {table: slots, unit: stage, at: starts}
  admit: {requires: [barriers, rigging, walkround], released_by: [steward]}

tables:
  slots: {fields: {case_id: case, stage: integer, starts: datetime}}

tools:
  book_slot:
    roles: [steward]
    params: {case_id: case, stage: integer, starts: datetime}
    effects:
      - {create: slots, values: {case_id: =args.case_id, stage: =args.stage, starts: =args.starts}}

rules:
  notice: {says: Neighbours get two working days' notice., table: slots, that: "working_days_between(today, row.starts) >= 2"}
