# One condition, which one role decides and another waits for, and one that holds nothing up.
gatekit: 1
workflow: key-handover
roles: [inspector, porter]
case:
  decided_by: [inspector]
  fields:
    flat: {type: text, examples: [Flat 2 Weir House, "Appartement 7, Résidence Côté"]}
reasons:
  other_flat: It is about another flat.
  failed: It was not passed.
documents:
  gas_record:
    titles: [Gas safety record]
    fields:
      flat: {type: text, labels: [Address]}
      result: {type: text, labels: [Result]}
conditions:
  gas:
    title: Gas safety
    decided_by: [inspector]
    evidence:
      document: gas_record
      checks:
        - {that: doc.flat == case.flat, reason: other_flat}
        - {that: doc.result == 'safe', reason: failed}
  survey: {title: Tenant survey, decided_by: [porter]}
actions:
  hand_over: {title: Hand over the keys, requires: [gas], released_by: [porter], work: [handovers]}
tables:
  handovers: {fields: {case_id: case, keys: integer, desk: text}}
  key_log: {work: false, fields: {entry: text}}
tools:
  issue_keys:
    description: Issue keys.
    roles: [porter]
    params: {case_id: case, keys: integer, desk: {type: text, examples: [Front desk]}}
    checks: [{that: 1 <= args.keys <= 3, message: At most three.}]
    effects:
      - {create: key_log, values: {entry: issued}}
      - {create: handovers, values: {case_id: =args.case_id, keys: =args.keys, desk: =args.desk}}
