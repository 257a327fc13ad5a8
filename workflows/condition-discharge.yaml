# Follows Part 5 (articles 27 to 30) of, and Schedule 6 to, the Town and Country Planning (Development Management
# Procedure) (England) Order 2015, as made. A case is a permission. The four conditions and their documents are
# invented. Put your permission's own in their place.
#
# It is not legal advice. A model wrote it from excerpts of the sources, and no lawyer or authority has reviewed it.
# Later amendments may be missing, so check each figure against the rule in force.
#
# Rules and sources:
# - A decision is due in eight weeks, beginning with the day after receipt, or longer by written agreement.
#   Here: record_application starts the clock determination from the day of receipt. set_clock extends it, and nothing
#   pauses it.
#   Source: Article 27(2), as made.
#   http://www.legislation.gov.uk/uksi/2015/595/part/5/made
# - A notice may be given once six weeks have elapsed, or sooner by written agreement.
#   Here: record_deemed_notice refuses one received before the 43rd day. agree_earlier_notice moves that day.
#   Source: Article 29(2), as made.
#   https://legislation.gov.uk/uksi/2015/595/article/29/made
# - Its date is no earlier than the end of the time for a decision, or than 14 days after the day that follows its
#   receipt.
#   Here: The date must be at least 15 days after receipt, and not before the clock's due.
#   Source: Article 29(4).
# - Deemed discharge needs an application, a notice, and the time to have run out undecided. It takes effect on the
#   notice's date, or a later agreed one.
#   Here: The condition becomes deemed at the start of that day, and cannot then be refused. An extension after the
#   notice holds it off. So does agree_later_discharge.
#   Source: Article 28, read as far as the middle of (2).
# - A notice that is given late must confirm that there is no appeal.
#   Here: An appealed condition takes no notice.
#   Source: Article 29(3).
# - Nothing is deemed for EIA development, or for a protected site.
#   Here: The case's protected.
#   Source: Schedule 6, paragraph 2, as Bristol's notice form prints it. For SSSIs, Planning House.
#   https://paperzz.com/doc/7301391/deemed-discharge-notice
#   https://planninghouse.co.uk/deemed-discharge-of-planning-conditions/
# - Conditions on flood risk and contaminated land are never deemed.
#   Here: Only materials and landscaping take a notice.
#   Source: Not checked against the Schedule. From a summary of the Government's plans for it.
#   https://www.lexology.com/library/detail.aspx?g=87e26cfa-937a-49c9-ba13-1fd4369c50a3
# - The parties may opt out in writing.
#   Here: The case's opted_out.
#   Source: Article 30 itself was not read. From DMH Stallard's note.
#   https://dmhstallardrealestate.wordpress.com/author/chloekaramian/
# - Building must begin within three years, beginning with the day of the grant.
#   Here: The clock commencement. Nobody can extend it, and a suspension does not move it.
#   Source: The notes to section 51 of the 2004 Act, and an amendment to section 91 of the 1990 Act.
#   http://www.legislation.gov.uk/ukpga/2004/5/notes/division/7/4/12
#   http://www.legislation.gov.uk/anaw/2015/4/section/35/data.xht?view=snippet&wrap=true
#
# For an application received on 6 March 2026, a decision is due by 1 May. A notice can be given from 18 April, and one
# that is received on that day can name 3 May at the earliest.
#
# Simplifications:
# - The four conditions are invented, and Schedule 6 has more classes than these two. If you add a condition that can be
#   deemed, list it in deemable and in the rule not_exempt. One from add_condition is never deemed.
# - Some commentaries count the 14 days from receipt. The workflow follows the words of the Order, which give the later
#   day. A notice may name the last day for a decision, and then takes effect when that day ends.
# - A notice takes effect only once it has been logged, and while the case is approved. Its other contents are not
#   checked.
# - An officer can withdraw an application, with any notice, by setting the condition open. The journal records who did.
# - Opting out is for the whole permission. Fees, validation, partial discharge and reserved matters are left out, and
#   an appeal is only a status.
# - The three years are fixed, though an authority may set another period. Complete the action commence within them, or
#   the permission lapses whatever has happened on site.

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
