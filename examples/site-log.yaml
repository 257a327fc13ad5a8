# Fictional. Audit its log with: gatekit audit log examples/site-log.yaml examples/site-log.csv
gatekit: 1
workflow: site-log
title: Supplies for housing sites, as another system logs them
timezone: Europe/London
calendar: {holidays: GB-ENG}
roles: [officer]

case:
  decided_by: [officer]
  fields:
    plots: {type: list, of: text}
    fed_from: {type: case, optional: true}

lifecycles:
  case:
    transitions:
      - {from: [approved, suspended], to: lapsed, when: clocks.validity.overdue}
  condition:
    clears: [deemed]
    transitions:
      - {from: [open, queried], to: under_review, for: [drainage]}
      - {from: under_review, to: [queried, satisfied], for: [drainage]}
      - {from: under_review, to: deemed, for: [drainage], when: clocks.determination.overdue}

clocks:
  validity: {of: case, runs_in: [approved, suspended], allow: months(6)}
  determination: {of: [drainage], runs_in: [under_review], paused_in: [queried], allow: working_days(20)}

conditions:
  drainage: {decided_by: [officer]}
  main_tested: {decided_by: [officer]}
  plumbing: {per: plots, decided_by: [officer]}

actions:
  lay_main: {requires: [drainage, {case: fed_from, needs: [main_tested]}], released_by: [officer]}
  connect: {per: plots, requires: [plumbing], released_by: [officer]}
  adopt: {requires: [connect], released_by: [officer]}

log:
  columns:
    fields: {plots: Plot, fed_from: Fed from}
    due: Agreed date
  activities:
    Site approved: {sets: {case: approved}}
    Drainage submitted: {sets: {drainage: under_review}}
    Drainage queried: {sets: {drainage: queried}}
    Drainage extended: {extends: {drainage: determination}}
    Drainage approved: {clears: drainage}
    Main passed: {clears: main_tested}
    Main failed: {reopens: main_tested}
    Plumbing passed: {clears: plumbing}
    Plot cancelled: {drops: plots}
    Main laid: {starts: lay_main}
    Plot connected: {starts: connect}
    Site adopted: {starts: adopt}
