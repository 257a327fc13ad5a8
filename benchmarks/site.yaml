gatekit: 1
workflow: site
roles: [officer]
case:
  decided_by: [officer]
  fields: {plots: {type: list, of: text}}
reasons: {other_plot: It is about another plot.}
documents:
  certificate: {titles: [Certificate], fields: {plot: text, issued: date}}
conditions:
  pipework:
    per: plots
    decided_by: [officer]
    evidence:
      document: certificate
      dated_by: doc.issued
      valid_until: doc.issued + months(6)
      checks: [{that: doc.plot == unit, reason: other_plot}]
actions:
  connect: {per: plots, requires: [pipework], released_by: [officer]}
  adopt: {requires: [connect], released_by: [officer]}
