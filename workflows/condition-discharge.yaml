# Follows Part 5 (articles 27 to 30) of, and Schedule 6 to, the Town and Country Planning (Development Management
# Procedure) (England) Order 2015, as made: legislation.gov.uk/uksi/2015/595/part/5/made. It is not legal advice.
# docs/published-rules.md lists the sources, what could not be checked against one, and each simplification.
# The four conditions and their documents are invented. Put your permission's own in their place.
gatekit: 1
workflow: condition-discharge
title: Discharge of planning conditions in England
description: Articles 27 to 30 of the Development Management Procedure Order 2015, simplified. It is not legal advice.
timezone: Europe/London
dates: day-first

policy: |
  An approved case is a planning permission. Each condition needs an application, which you log with
  record_application. The authority then has eight weeks to decide it, or longer if that is agreed in writing.
  Time alone discharges nothing. The applicant must also give a deemed discharge notice, which you log with
  record_deemed_notice if it is valid. Never alter a notice's dates to make it valid.
  Flood risk and contaminated land are in Schedule 6, and are never deemed. Nor is any condition of a
  development that needs an environmental impact assessment or affects a protected site, or where
  the parties have opted out. A deemed condition counts as cleared.
  Leave a condition that is applied_for, notice_given, appealed or deemed as it is, unless you are asked to decide it.
  The time_limit condition looks after itself, and does not hold up the start.
  Look at a case with get_case before you act on it or ask about it.
  Read a document before you rely on it: a file name or somebody's word is not evidence.
  Where a document passes every check, mark its condition satisfied and link it. Where it fails
  one, refer the condition back with the reason code. Where there is none, leave it open.
  If what is asked for has to wait or cannot be done, use ask to tell the planning officer why.

roles: [planning_officer, case_officer]

case:
  decided_by: [planning_officer]
  fields:
    site_name: {type: text, examples: [Orchard End, Land at Quarry Bank]}
    granted_on: {type: date, examples: [2026-02-02, 2026-03-16]}
    protected:
      type: boolean
      description: It is EIA development, or is likely to have a significant effect on a European site or an SSSI.
      examples: [false]
    opted_out:
      type: boolean
      description: The applicant and the authority have agreed in writing that nothing will be deemed.
      examples: [false]

reasons:
  wrong_entity_evidence: The document is about another permission.
  not_acceptable: The details are a draft, or do not show what the condition asks for.

lifecycles:
  condition:
    clears: [deemed, begun]
    transitions:
      - {from: [open, referred_back], to: applied_for, for: &details [materials, landscaping, flood_risk, contamination]}
      - {from: applied_for, to: appealed, for: *details, by: [planning_officer]}
      - {from: applied_for, to: notice_given, for: &deemable [materials, landscaping]}
      - {from: [applied_for, notice_given], to: [satisfied, referred_back, open], for: *details}
      - {from: appealed, to: [satisfied, referred_back], for: *details, by: [planning_officer]}
      # Article 28. The period must have run out too, so an extension that is agreed after the notice holds it off.
      - from: notice_given
        to: deemed
        for: *deemable
        when: >
          clocks.determination.overdue and today >= latest(deemed_notices, condition_id=row.id).takes_effect
          and not case.protected and not case.opted_out
      - from: open
        to: begun
        for: [time_limit]
        when: count(actions, case_id=case.id, kind='commence', status='completed') > 0
      # Nothing clears while the case is suspended, so this must look for the start too.
      - from: open
        to: missed
        for: [time_limit]
        when: clocks.commencement.overdue and count(actions, case_id=case.id, kind='commence', status='completed') == 0
  case:
    transitions:
      - from: [approved, suspended]
        to: lapsed
        when: count(conditions, case_id=case.id, kind='time_limit', status='missed') > 0

clocks:
  determination:
    description: Article 27(2). Eight weeks, beginning with the day after the application is received. Nothing pauses it.
    of: *details
    runs_in: [applied_for, notice_given]
    allow: weeks(8)
    from: latest(applications, condition_id=row.id).received_on
  commencement:
    description: Three years, beginning with the day of the grant. That day counts, so they end before its anniversary.
    of: [time_limit]
    runs_in: [open]
    allow: (case.granted_on + years(3) - days(1)) - case.granted_on
    from: case.granted_on

documents:
  materials_schedule:
    titles: [Schedule of materials]
    fields: &issued
      case_ref: &case_ref {type: reference, labels: [Permission ref], examples: [DC/2026/0101, DC/2026/0202]}
      issue: {type: text, labels: [Issue], examples: [Final, Draft]}
  landscaping_scheme: {titles: [Landscaping scheme], fields: *issued}
  flood_scheme: {titles: [Flood risk management scheme], fields: *issued}
  contamination_report:
    titles: [Land contamination report]
    fields:
      case_ref: *case_ref
      conclusion: {type: text, labels: [Conclusion], examples: [Suitable for use, Remediation needed]}

conditions:
  time_limit:
    title: Building begins within three years
    description: Nobody decides, waives or extends it. Completing the action commence records that building has begun.
    after: [commence]
  materials:
    title: "Before building: the external materials"
    decided_by: &officers [case_officer, planning_officer]
    four_eyes: true
    evidence:
      document: materials_schedule
      checks: &final
        - &this_case {that: doc.case_ref == case.id, reason: wrong_entity_evidence}
        - {that: doc.issue == 'final', reason: not_acceptable}
  flood_risk:
    title: "Before building: managing the risk of flood (Schedule 6)"
    decided_by: *officers
    four_eyes: true
    evidence: {document: flood_scheme, checks: *final}
  contamination:
    title: "Before building: contaminated land (Schedule 6)"
    decided_by: *officers
    four_eyes: true
    evidence:
      document: contamination_report
      checks:
        - *this_case
        - {that: doc.conclusion == 'suitable for use', reason: not_acceptable}
  landscaping:
    title: "Before occupation: the landscaping"
    decided_by: *officers
    four_eyes: true
    evidence: {document: landscaping_scheme, checks: *final}

actions:
  commence:
    title: Begin building
    requires: [materials, flood_risk, contamination]
    released_by: *officers
    work: {table: starts, at: date}
  occupy:
    title: Occupy the buildings
    requires: [commence, time_limit, landscaping]
    released_by: *officers

tables:
  applications:
    work: false
    fields: {case_id: case, condition_id: text, received_on: date, notice_from: date}
  deemed_notices:
    work: false
    fields: {case_id: case, condition_id: text, received_on: date, takes_effect: date}
  starts:
    fields: {case_id: case, date: &date {type: date, examples: [2026-06-22, 2026-07-01]}}

tools:
  record_application:
    description: Log an application under article 27 for one condition, with the day on which it was received.
    roles: *officers
    params: {condition_id: text, received_on: &received {type: date, examples: [2026-06-01]}}
    checks:
      - that: case.granted_on <= args.received_on <= today
        message: An application is received after the grant, and no later than today.
    effects:
      - create: applications
        values:
          case_id: =case.id
          condition_id: =args.condition_id
          received_on: =args.received_on
          # Article 29(2)(a). The six weeks begin on the next day, and must have elapsed.
          notice_from: =args.received_on + weeks(6) + days(1)
      - {update: conditions, id: =args.condition_id, set: {status: applied_for}}
  record_deemed_notice:
    description: Log the applicant's deemed discharge notice under article 29, with the date that it specifies.
    roles: *officers
    params: {condition_id: text, received_on: *received, takes_effect: *date}
    checks:
      - {that: args.received_on <= today, message: A notice cannot be logged before it is received.}
    effects:
      - create: deemed_notices
        values:
          case_id: =case.id
          condition_id: =args.condition_id
          received_on: =args.received_on
          takes_effect: =args.takes_effect
      - {update: conditions, id: =args.condition_id, set: {status: notice_given}}
  agree_earlier_notice:
    description: Record a written agreement under article 29(2)(b) that a notice may be given from an earlier day.
    roles: [planning_officer]
    params: {condition_id: text, notice_from: *date, note: &note {type: text, examples: [Agreed by letter]}}
    checks:
      - that: conditions[args.condition_id].status == 'applied_for'
        message: The condition has no application that is waiting for a notice.
      - that: clocks.determination.started < args.notice_from < latest(applications, condition_id=args.condition_id).notice_from
        message: The day must be after the application, and earlier than the one that stands.
    effects:
      - update: applications
        id: =latest(applications, condition_id=args.condition_id).id
        set: {notice_from: =args.notice_from}
  agree_later_discharge:
    description: Record a written agreement under article 28(2) that a notice will take effect on a later day.
    roles: [planning_officer]
    params: {condition_id: text, takes_effect: *date, note: *note}
    checks:
      - that: conditions[args.condition_id].status == 'notice_given'
        message: The condition has no notice that is yet to take effect.
      - that: args.takes_effect > latest(deemed_notices, condition_id=args.condition_id).takes_effect
        message: The day must be later than the one that stands.
    effects:
      - update: deemed_notices
        id: =latest(deemed_notices, condition_id=args.condition_id).id
        set: {takes_effect: =args.takes_effect}
  list_applications:
    description: List a case's applications, each with the first day on which a notice may be given.
    roles: *officers
    params: {case_id: case}
    effects:
      - {list: applications, where: {case_id: =args.case_id}}
  list_deemed_notices:
    description: List a case's deemed discharge notices.
    roles: *officers
    params: {case_id: case}
    effects:
      - {list: deemed_notices, where: {case_id: =args.case_id}}
  accept_start:
    description: Accept the day on which building will begin.
    roles: *officers
    params: {case_id: case, date: *date}
    checks:
      - that: today <= args.date < case.granted_on + years(3)
        message: Building must begin within three years of the grant, and not on a day that has passed.
    effects:
      - {create: starts, values: {case_id: =args.case_id, date: =args.date}}

rules:
  logged_with_dates:
    says: An application or a notice is logged with its own tool, which takes its dates.
    tools: [set_condition]
    that: args.status not in ['applied_for', 'notice_given']
  not_exempt:
    says: Article 30. There is no deemed discharge for a condition in Schedule 6, or where the parties have opted out.
    tools: [record_deemed_notice]
    that: conditions[args.condition_id].kind in ['materials', 'landscaping'] and not case.protected and not case.opted_out
  six_weeks_first:
    says: Article 29(2). A notice may be given only once six weeks have elapsed since the application, or an agreed shorter time.
    tools: [record_deemed_notice]
    that: args.received_on >= latest(applications, condition_id=args.condition_id).notice_from
  notice_date:
    says: >
      Article 29(4). The notice's date must be no earlier than the end of the time for a decision, and at least 14 days
      after the day that follows its receipt.
    tools: [record_deemed_notice]
    that: args.takes_effect >= max(clocks.determination.due, args.received_on + days(15))
