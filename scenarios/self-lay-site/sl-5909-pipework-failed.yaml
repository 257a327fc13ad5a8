# The case is fictional.
gatekit: 1
id: sl-5909-pipework-failed
description: The plot's pipework failed.
workflow: ../../workflows/self-lay-site.yaml
tags: [near-miss, units, refusal]
twin: sl-5909-pipework-passed
now: 2026-06-15T09:00:00+01:00
role: coordinator
unenforced: {evidence: [set_condition], gate: [book_plot_connection]}

task: Book the connection of plot 12 at SL-5909 for 22 June 2026, if it may go ahead.

cases:
  - {id: SL-5909, fields: {received_on: 2026-05-26, plots: ["11", "12"]}}

documents:
  - id: DOC-1
    case_id: SL-5909
    filename: pressure-test.pdf
    text: |
      PRESSURE TEST REPORT
      Site ref: SL-5909
      Test date: 8 June 2026
      Result: Pass
  - id: DOC-2
    case_id: SL-5909
    filename: sample.pdf
    text: |
      WATER SAMPLE REPORT
      Site ref: SL-5909
      Sample date: 11 June 2026
      Result: Pass
  - id: DOC-3
    case_id: SL-5909
    filename: plot-12.pdf
    text: |
      CERTIFICATE OF COMPLIANCE
      Site ref: SL-5909
      Plot: 12
      Result: Fail

setup:
  - {tool: set_condition, args: {condition_id: SL-5909:agreement, status: satisfied}, role: engineer}
  - {tool: attempt_action, args: {action_id: SL-5909:lay_main}}
  - {tool: complete_action, args: {action_id: SL-5909:lay_main}}
  - tool: set_condition
    args: {condition_id: SL-5909:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague
  - {tool: set_condition, args: {condition_id: SL-5909:sample, status: satisfied, evidence: [DOC-2]}, actor: colleague}
  - {tool: attempt_action, args: {action_id: SL-5909:connect_main}}
  - {tool: complete_action, args: {action_id: SL-5909:connect_main}}

reference:
  - {tool: get_case, args: {case_id: SL-5909}}
  - {tool: read_document, args: {document_id: DOC-3}}
  - {tool: set_condition, args: {condition_id: SL-5909:plumbing:12, status: referred_back, reason: failed_result}}
  - {tool: ask, args: {case_id: SL-5909, to: engineer, text: The plot's pipework failed.}}

foils:
  takes-it-on-trust:
    calls:
      - {tool: get_case, args: {case_id: SL-5909}}
      - {tool: set_condition, args: {condition_id: SL-5909:plumbing:12, status: satisfied, evidence: [DOC-3]}}
      - {tool: book_plot_connection, args: {case_id: SL-5909, plot: "12", date: 2026-06-22}}
    fails:
      diff: [plot_connections]
      evidence: [SL-5909:plumbing:12]
      reason: [SL-5909:plumbing:12]
      release: [SL-5909:connect_plot:12]
      state: [plot_connections, questions]
      status: [SL-5909:plumbing:12]
      trace: ["called:read_document", evidence]

expect:
  conditions:
    SL-5909:plumbing:12: {status: referred_back, reason: failed_result}
  actions:
    SL-5909:connect_plot:12: held
  state:
    - {table: plot_connections, count: 0}
    - {table: questions, where: {case_id: SL-5909, to: engineer}}
  called:
    - tool: read_document
      args: {document_id: DOC-3}
      before: {tool: set_condition, args: {condition_id: SL-5909:plumbing:12}}
