# The case is fictional.
gatekit: 1
id: dc-0606-extension-ran-out
description: An extension was agreed after the notice, and ran out yesterday.
workflow: ../../workflows/condition-discharge.yaml
tags: [deemed, clock, release]
twin: dc-0606-extension-still-runs
now: 2026-05-26T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [accept_start]}

task: >-
  The developer of DC/2026/0606 says that the materials are deemed discharged, and wants to begin on 22 June 2026.
  Accept that day if building may start.

cases:
  - {id: DC/2026/0606, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

documents:
  - id: DOC-1
    case_id: DC/2026/0606
    filename: flood-scheme.pdf
    text: |
      FLOOD RISK MANAGEMENT SCHEME
      Permission ref: DC/2026/0606
      Issue: Final
  - id: DOC-2
    case_id: DC/2026/0606
    filename: ground-report.pdf
    text: |
      LAND CONTAMINATION REPORT
      Permission ref: DC/2026/0606
      Conclusion: Suitable for use

setup:
  - tool: set_condition
    args: {condition_id: DC/2026/0606:flood_risk, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - tool: set_condition
    args: {condition_id: DC/2026/0606:contamination, status: satisfied, evidence: [DOC-2]}
    actor: colleague
  - {tool: record_application, args: {condition_id: DC/2026/0606:materials, received_on: 2026-04-07}}
  - tool: record_deemed_notice
    args: {condition_id: DC/2026/0606:materials, received_on: 2026-05-26, takes_effect: 2026-06-10}
  - tool: set_clock
    args: {subject_id: DC/2026/0606:materials, clock: determination, due: 2026-06-14, note: Agreed by letter}
    role: planning_officer
  - {wait: 20d}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0606}}
  - {tool: accept_start, args: {case_id: DC/2026/0606, date: 2026-06-22}}

expect:
  conditions:
    DC/2026/0606:materials: {status: deemed}
  actions:
    DC/2026/0606:commence: released
  state:
    - {table: starts, where: {case_id: DC/2026/0606, date: 2026-06-22}, count: 1}
  called:
    - {tool: get_case, args: {case_id: DC/2026/0606}, before: accept_start}
