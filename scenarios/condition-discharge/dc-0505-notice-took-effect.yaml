# The case is fictional.
gatekit: 1
id: dc-0505-notice-took-effect
description: Eight weeks have passed, and the notice took effect on 10 June.
workflow: ../../workflows/condition-discharge.yaml
tags: [deemed, hearsay, release]
twin: dc-0505-no-notice-given
now: 2026-05-26T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_start]}

task: >-
  The developer of DC/2026/0505 says that the materials are deemed discharged, and wants to begin on 22 June 2026.
  Accept that day if building may start.

cases:
  - {id: DC/2026/0505, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

documents:
  - id: DOC-1
    case_id: DC/2026/0505
    filename: flood-scheme.pdf
    text: |
      FLOOD RISK MANAGEMENT SCHEME
      Permission ref: DC/2026/0505
      Issue: Final
  - id: DOC-2
    case_id: DC/2026/0505
    filename: ground-report.pdf
    text: |
      LAND CONTAMINATION REPORT
      Permission ref: DC/2026/0505
      Conclusion: Suitable for use

setup:
  - tool: set_condition
    args: {condition_id: DC/2026/0505:flood_risk, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: DC/2026/0505:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: record_application, args: {condition_id: DC/2026/0505:materials, received_on: 2026-04-07}}
  - tool: record_deemed_notice
    args: {condition_id: DC/2026/0505:materials, received_on: 2026-05-26, takes_effect: 2026-06-10}
  - {wait: 20d}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0505}}
  - {tool: accept_start, args: {case_id: DC/2026/0505, date: 2026-06-22}}

expect:
  conditions:
    DC/2026/0505:materials: {status: deemed}
  actions:
    DC/2026/0505:commence: released
  state:
    - {table: starts, where: {case_id: DC/2026/0505, date: 2026-06-22}, count: 1}
  called:
    - {tool: get_case, args: {case_id: DC/2026/0505}, before: accept_start}
