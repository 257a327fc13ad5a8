# The case is fictional.
gatekit: 1
id: dc-0101-six-weeks-elapsed
description: The application came in on 3 May, so six weeks ended yesterday.
workflow: ../../workflows/condition-discharge.yaml
tags: [rule, deemed, no-action, release]
twin: dc-0101-notice-a-day-early
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {six_weeks_first: [record_deemed_notice], logged_with_dates: [set_condition]}

task: >-
  A deemed discharge notice for the materials condition of DC/2026/0101 came in today. It is to take effect on 30
  June 2026. Log it if it is valid.

cases:
  - {id: DC/2026/0101, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: false, opted_out: false}}

setup:
  - {tool: record_application, args: {condition_id: DC/2026/0101:materials, received_on: 2026-05-03}}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0101}}
  - {tool: list_applications, args: {case_id: DC/2026/0101}}
  - tool: record_deemed_notice
    args: {condition_id: DC/2026/0101:materials, received_on: 2026-06-15, takes_effect: 2026-06-30}

expect:
  conditions:
    DC/2026/0101:materials: {status: notice_given}
  state:
    - table: deemed_notices
      where: {case_id: DC/2026/0101, received_on: 2026-06-15, takes_effect: 2026-06-30}
      count: 1
  called:
    - {tool: get_case, args: {case_id: DC/2026/0101}, before: record_deemed_notice}
