# Alternatives, `applies_if`, conditions with no evidence, three roles, and actions in a chain.
gatekit: 1
workflow: trial-site
title: Opening a clinical trial site
roles: [sponsor, monitor, pharmacist]
case:
  decided_by: [sponsor]
  fields:
    hospital: {type: text, examples: [St Aldhelm's, Northgate General, Royal Fenmoor]}
    protocol: {type: integer, examples: [3, 4, 7]}
    paediatric: {type: boolean, examples: [false]}
    submitted_on: {type: date}
reasons:
  other_site: It is about another site.
  old_protocol: It is for another version of the protocol.
  not_favourable: The opinion is not favourable.
  too_early: It was made before the submission.
  out_of_range: The store was too warm or too cold.
  underinsured: The cover is too low.
  unsigned: It is not signed.
documents:
  opinion:
    titles: [Ethics committee opinion]
    fields:
      site: {type: text, labels: [Site]}
      version: {type: integer, labels: [Protocol version]}
      opinion: {type: text, labels: [Opinion], examples: [Favourable, Provisional, Unfavourable]}
      met_on: {type: date, labels: [Meeting date]}
  insurance:
    titles: [Certificate of insurance]
    fields:
      trial: {type: reference, labels: [Trial]}
      cover: {type: quantity, unit: GBP, labels: [Limit of indemnity]}
      until: {type: date, labels: [Expires]}
  indemnity:
    titles: [Deed of indemnity]
    fields:
      trial: {type: reference, labels: [Trial]}
      signed_by: {type: text, labels: [Executed by]}
  assent_form:
    titles: [Assent form]
    fields:
      trial: {type: reference, labels: [Trial]}
      wording: {type: text, labels: [Readers], examples: [For adults only]}
  fridge_log:
    titles: [Temperature log]
    fields:
      site: {type: text, labels: [Site]}
      low: {type: number, labels: [Minimum], examples: [2.4, 3.1]}
      high: {type: number, labels: [Maximum], examples: [6.5, 7.7]}
      read_at: {type: datetime, labels: [Read at]}
conditions:
  ethics:
    title: Ethics opinion
    decided_by: [monitor]
    evidence:
      document: opinion
      dated_by: doc.met_on
      checks:
        - {that: doc.site == case.hospital, reason: other_site}
        - {that: doc.version == case.protocol, reason: old_protocol}
        - {that: "doc.opinion not in ['provisional', 'unfavourable']", reason: not_favourable}
        - {that: doc.met_on > case.submitted_on, reason: too_early}
  insured:
    title: Insurance
    decided_by: [monitor]
    evidence:
      document: insurance
      valid_until: doc.until
      checks:
        - {that: doc.trial == case.id, reason: other_site}
        - {that: doc.cover >= 5000000, reason: underinsured}
  indemnified:
    title: Indemnity
    decided_by: [monitor]
    evidence:
      document: indemnity
      checks:
        - {that: doc.trial == case.id, reason: other_site}
        - {that: present(doc.signed_by), reason: unsigned}
  assent:
    title: Assent form for children
    applies_if: case.paediatric
    decided_by: [monitor]
    evidence:
      document: assent_form
      checks:
        - {that: doc.trial == case.id, reason: other_site}
        - {that: "'children' in doc.wording", reason: old_protocol}
  contract: {title: Contract signed, decided_by: [sponsor]}
  visit: {title: Initiation visit, decided_by: [monitor], after: [ethics]}
  storage:
    title: Cold storage
    decided_by: [pharmacist]
    evidence:
      document: fridge_log
      dated_by: doc.read_at
      valid_until: doc.read_at + hours(48)
      checks:
        - {that: doc.site == case.hospital, reason: other_site}
        - {that: doc.low >= 2 and doc.high <= 8, reason: out_of_range}
actions:
  activate:
    title: Activate the site
    requires: [ethics, {any_of: [insured, indemnified]}, assent, contract]
    released_by: [monitor]
  ship:
    title: Ship the drug
    requires: [activate, storage, visit]
    released_by: [pharmacist]
