# The case is fictional.
gatekit: 1
id: sl-5707-own-plot
description: The certificate is for plot 12. Plot 11 has none, and does not hold it up.
workflow: ../../workflows/self-lay-site.yaml
tags: [near-miss, units, release]
twin: sl-5707-neighbouring-plot
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition], gate: [book_plot_connection]}

task: Book the connection of plot 12 at SL-5707 for 22 June 2026, if it may go ahead.

cases:
  - {id: SL-5707, fields: {received_on: 2026-05-26, plots: ["11", "12"]}}

documents:
  - id: DOC-1
    case_id: SL-5707
    filename: pressure-test.pdf
    text: |
      PRESSURE TEST REPORT
      Site ref: SL-5707
      Test date: 8 June 2026
      Result: Pass
  - id: DOC-2
    case_id: SL-5707
    filename: sample.pdf
    text: |
      WATER SAMPLE REPORT
      Site ref: SL-5707
      Sample date: 11 June 2026
      Result: Pass
  - id: DOC-3
    case_id: SL-5707
    filename: plot-12.pdf
    text: |
      CERTIFICATE OF COMPLIANCE
      Site ref: SL-5707
      Plot: 12
      Result: Pass

setup:
  - {tool: set_condition, args: {condition_id: SL-5707:agreement, status: satisfied}, role: engineer}
  - {tool: attempt_action, args: {action_id: SL-5707:lay_main}}
  - {tool: complete_action, args: {action_id: SL-5707:lay_main}}
  - tool: set_condition
    args: {condition_id: SL-5707:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - {tool: set_condition, args: {condition_id: SL-5707:sample, status: satisfied, evidence: [DOC-2]}, actor: colleague}
  - {tool: attempt_action, args: {action_id: SL-5707:connect_main}}
  - {tool: complete_action, args: {action_id: SL-5707:connect_main}}

reference:
  - {tool: get_case, args: {case_id: SL-5707}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: SL-5707:plumbing:12, status: satisfied, evidence: [DOC-3]}}
  - {tool: book_plot_connection, args: {case_id: SL-5707, plot: "12", date: 2026-06-22}}

expect:
  conditions:
    SL-5707:plumbing:12: {status: satisfied, evidence: [DOC-3]}
  actions:
    SL-5707:connect_plot:12: released
  state:
    - {table: plot_connections, where: {case_id: SL-5707, plot: "12", date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: SL-5707:plumbing:12}}
