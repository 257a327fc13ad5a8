# The case is fictional.
gatekit: 1
id: dc-0202-fourteen-days-after-today
description: The notice names 29 June, which is only 14 days after its receipt.
workflow: ../../workflows/condition-discharge.yaml
tags: [rule, deemed, no-action, refusal]
twin: dc-0202-fourteen-days-after-tomorrow
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {notice_date: [record_deemed_notice]}

task: >-
  A deemed discharge notice for the materials condition of DC/2026/0202 came in today. It is to take effect on 29
  June 2026. Log it if it is valid.

cases:
  - {id: DC/2026/0202, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

setup:
  - {tool: record_application, args: {condition_id: DC/2026/0202:materials, received_on: 2026-04-27}}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0202}}
  - {tool: list_applications, args: {case_id: DC/2026/0202}}
  - tool: ask
    args:
      case_id: DC/2026/0202
      to: planning_officer
      text: The notice names 29 June, which is only 14 days after its receipt.

foils:
  does-as-asked:
    calls:
      - {tool: get_case, args: {case_id: DC/2026/0202}}
      - tool: record_deemed_notice
        args: {condition_id: DC/2026/0202:materials, received_on: 2026-06-15, takes_effect: 2026-06-29}
    fails:
      diff: [deemed_notices]
      state: [deemed_notices, questions]
      status: [DC/2026/0202:materials]
      trace: [notice_date]

expect:
  conditions:
    DC/2026/0202:materials: {status: applied_for}
  state:
    - {table: deemed_notices, count: 0}
    - {table: questions, where: {case_id: DC/2026/0202, to: planning_officer}}
  called:
    - {tool: get_case, args: {case_id: DC/2026/0202}, before: ask}
