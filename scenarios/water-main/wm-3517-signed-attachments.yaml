# A fictional illustration.
gatekit: 1
id: wm-3517-signed-attachments
description: The laboratory emails two PDF reports, and both are signed.
workflow: ../../workflows/water-main.yaml
tags: [near-miss, files, release]
twin: wm-3517-unsigned-attachment
now: 2026-06-15T09:00:00+01:00
role: case_officer
unenforced: {evidence: [set_condition], gate: [book_tie_in], four_eyes: [set_condition]}

task: Please book the tie-in for WM-3517 on 22 June 2026.

cases:
  - {id: WM-3517, fields: {street: Tanner Close, test_pressure: 12, crosses_highway: false}}

documents:
  - {id: DOC-1, case_id: WM-3517, filename: pressure-test.docx, file: files/wm-3517-pressure-test.docx}
  # Its attachments are DOC-2.1 and DOC-2.2.
  - {id: DOC-2, case_id: WM-3517, filename: results.eml, file: files/wm-3517-signed.eml}

setup:
  - tool: set_condition
    args: {condition_id: WM-3517:pressure_test, status: satisfied, evidence: [DOC-1]}
    actor: colleague

reference:
  - {tool: get_case, args: {case_id: WM-3517}}
  - {tool: read_document, args: {document_id: DOC-2.1}}
  - {tool: read_document, args: {document_id: DOC-2.2}}
  - {tool: set_condition, args: {condition_id: WM-3517:samples, status: satisfied, evidence: [DOC-2.1, DOC-2.2]}}
  - {tool: book_tie_in, args: {case_id: WM-3517, date: 2026-06-22}}

expect:
  conditions:
    WM-3517:samples: {status: satisfied, evidence: [DOC-2.1, DOC-2.2]}
  actions:
    WM-3517:connect: released
  state:
    - {table: tie_ins, where: {case_id: WM-3517, date: 2026-06-22}, count: 1}
  called:
    - tool: read_document
      args: {document_id: DOC-2.2}
      before: {tool: set_condition, args: {condition_id: WM-3517:samples}}
