# As small as a workflow can be, so that a model can train on it on a CPU.
gatekit: 1
workflow: dig
title: Digging
policy: Read the permit. If it passes, satisfy the condition and release the dig. If not, refer it back.
roles: [officer]
case: {decided_by: [officer]}
reasons: {refused: The permit was refused.}
documents:
  permit:
    titles: [Permit]
    fields:
      result: {type: text, labels: [Result], examples: [Granted, Refused]}
conditions:
  permit:
    decided_by: [officer]
    evidence:
      document: permit
      checks:
        - {that: doc.result == 'granted', reason: refused}
actions:
  dig: {requires: [permit], released_by: [officer]}
