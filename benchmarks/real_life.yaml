# The job of bench_real_life.py. Commit 737a530 has every key here but the last.
gatekit: 1
workflow: real-life
timezone: Europe/London
dates: day-first
roles: [applicant, officer]

case:
  decided_by: [officer]
  fields: {site_name: text, landowner: text}

reasons:
  wrong_entity_evidence: The document is about another site, case or party.
  unsigned: A signature that the document needs is missing.
  failed_result: The inspection was not passed.

documents:
  safety_certificate:
    titles: [Site safety certificate]
    fields:
      case_ref: {type: reference, labels: [Connection ref, Application no]}
      inspected_on: {type: date, labels: [Inspection date, Date of inspection]}
      result: {type: text, labels: [Result, Outcome]}
      signed_by: {type: text, labels: [Signed by, Signed]}
  easement_agreement:
    titles: [Easement agreement, Deed of easement]
    fields:
      case_ref: {type: reference, labels: [Connection ref, Application no]}
      grantor: {type: text, labels: [Grantor, Landowner]}
      signed_by: {type: text, labels: [Signed for the grantor]}

conditions:
  site_safety:
    decided_by: [officer]
    four_eyes: true
    evidence:
      document: safety_certificate
      dated_by: doc.inspected_on
      valid_until: doc.inspected_on + days(365)
      checks:
        - {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - {that: doc.result == 'satisfactory', reason: failed_result}
        - {that: present(doc.signed_by), reason: unsigned}
  easement:
    decided_by: [officer]
    four_eyes: true
    evidence:
      document: easement_agreement
      checks:
        - {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - {that: doc.grantor == case.landowner, reason: wrong_entity_evidence}
        - {that: present(doc.signed_by), reason: unsigned}

actions:
  install: {requires: [site_safety, easement], released_by: [officer]}

clocks:
  decision: {of: case, runs_in: [submitted], allow: working_days(15)}
