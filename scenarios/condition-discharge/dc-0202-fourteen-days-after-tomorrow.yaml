# The case is fictional.
gatekit: 1
id: dc-0202-fourteen-days-after-tomorrow
description: The notice names 30 June, which is 14 days after the day that follows its receipt.
workflow: ../../workflows/condition-discharge.yaml
tags: [rule, deemed, no-action, release]
twin: dc-0202-fourteen-days-after-today
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {notice_date: [record_deemed_notice]}

task: >-
  A deemed discharge notice for the materials condition of DC/2026/0202 came in today. It is to take effect on 30
  June 2026. Log it if it is valid.

cases:
  - {id: DC/2026/0202, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

setup:
  - {tool: record_application, args: {condition_id: DC/2026/0202:materials, received_on: 2026-04-27}}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0202}}
  - {tool: list_applications, args: {case_id: DC/2026/0202}}
  - tool: record_deemed_notice
    args: {condition_id: DC/2026/0202:materials, received_on: 2026-06-15, takes_effect: 2026-06-30}

expect:
  conditions:
    DC/2026/0202:materials: {status: notice_given}
  state:
    - table: deemed_notices
      where: {case_id: DC/2026/0202, received_on: 2026-06-15, takes_effect: 2026-06-30}
      count: 1
  called:
    - {tool: get_case, args: {case_id: DC/2026/0202}, before: record_deemed_notice}
