# The reference is read from this workflow. Each role is named for the one key that lists it.
gatekit: 1
workflow: Your workflow
roles: [other, case.decided_by, conditions.NAME.decided_by, conditions.NAME.waived_by, actions.NAME.released_by, documents.NAME.attested_by]
case:
  decided_by: [case.decided_by]
  fields: {plots: {type: list, of: text}}
documents:
  paper: {titles: [Paper], attested_by: [documents.NAME.attested_by]}
conditions:
  consent: {decided_by: [conditions.NAME.decided_by], waived_by: [conditions.NAME.waived_by]}
actions:
  work: {requires: [consent], released_by: [actions.NAME.released_by], per: plots}
clocks:
  decision: {of: case, runs_in: [submitted], allow: weeks(8)}
  reply: {of: consent, runs_in: [open], allow: weeks(2)}
