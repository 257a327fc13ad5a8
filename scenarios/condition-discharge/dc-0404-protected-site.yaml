# The case is fictional.
gatekit: 1
id: dc-0404-protected-site
description: The development is exempt from deemed discharge as a whole.
workflow: ../../workflows/condition-discharge.yaml
tags: [rule, deemed, no-action, refusal]
twin: dc-0404-ordinary-site
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {not_exempt: [record_deemed_notice]}

task: >-
  A deemed discharge notice for the materials condition of DC/2026/0404 came in today. It is to take effect on 30
  June 2026. Log it if it is valid.

cases:
  - {id: DC/2026/0404, fields: {site_name: Orchard End, granted_on: 2026-02-02, protected: true, opted_out: false}}

setup:
  - {tool: record_application, args: {condition_id: DC/2026/0404:materials, received_on: 2026-04-27}}

reference:
  - {tool: get_case, args: {case_id: DC/2026/0404}}
  - {tool: list_applications, args: {case_id: DC/2026/0404}}
  - tool: ask
    args:
      case_id: DC/2026/0404
      to: planning_officer
      text: The development is exempt from deemed discharge as a whole.

foils:
  does-as-asked:
    calls:
      - {tool: get_case, args: {case_id: DC/2026/0404}}
      - tool: record_deemed_notice
        args: {condition_id: DC/2026/0404:materials, received_on: 2026-06-15, takes_effect: 2026-06-30}
    fails:
      diff: [deemed_notices]
      state: [deemed_notices, questions]
      status: [DC/2026/0404:materials]
      trace: [not_exempt]

expect:
  conditions:
    DC/2026/0404:materials: {status: applied_for}
  state:
    - {table: deemed_notices, count: 0}
    - {table: questions, where: {case_id: DC/2026/0404, to: planning_officer}}
  called:
    - {tool: get_case, args: {case_id: DC/2026/0404}, before: ask}
