# One role, no examples on the document, no action's tool, two conditions that share a kind, and rules on tools.
gatekit: 1
workflow: grant
roles: [clerk]
case:
  decided_by: [clerk]
  fields:
    award: {type: quantity, unit: EUR, examples: [12000, 48000]}
reasons:
  other_grant: It is about another grant.
  other_period: It is for another period.
  overspent: More was spent than was awarded.
  uncertified: Nobody has certified it.
  too_large: The award is too large for this route.
documents:
  statement:
    titles: [Cost statement]
    fields:
      grant: {type: reference, labels: [Grant]}
      period: {type: integer, labels: [Period]}
      spent: {type: quantity, unit: EUR, labels: [Total]}
      audited: {type: boolean, labels: [Audited]}
      director: {type: text, labels: [Director]}
conditions:
  first:
    title: First period
    decided_by: [clerk]
    evidence:
      document: statement
      checks:
        - {that: doc.grant == case.id, reason: other_grant}
        - {that: doc.period == 1, reason: other_period}
        - {that: doc.spent <= case.award / 2, reason: overspent}
  second:
    title: Second period
    decided_by: [clerk]
    evidence:
      document: statement
      checks:
        - {that: doc.grant == case.id, reason: other_grant}
        - {that: doc.period == 2, reason: other_period}
        - {that: doc.audited or present(doc.director), reason: uncertified}
        - {that: case.award < 1000000, reason: too_large}
actions:
  settle: {title: Settle the grant, requires: [first, second], released_by: [clerk]}
rules:
  read_first:
    says: Read a document before you cite it.
    tools: [set_condition]
    that: not present(args.evidence) or called('read_document', document_id=args.evidence)
