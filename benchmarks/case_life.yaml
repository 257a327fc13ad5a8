# The job in case_life.bpmn, as gatekit's users would model it.
gatekit: 1
workflow: case-life
roles: [officer]
case:
  decided_by: [officer]
conditions:
  site_safety: {decided_by: [officer]}
  easement: {decided_by: [officer]}
actions:
  install: {requires: [site_safety, easement], released_by: [officer]}
