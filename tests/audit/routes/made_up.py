"""Small workflows with awkward tools, by name or at random."""

from random import Random

JOB = {"job_id": "text"}
CASE = {"case_id": "case"}
PHASE = {"type": "text", "one_of": ["dig", "lay"]}
STATUS = {"type": "text", "one_of": ["draft", "booked", "cancelled"]}
JOBS = {"fields": {"case_id": "case", "phase": PHASE, "status": STATUS}}


def create(status, phase="dig"):
    return {"create": "jobs", "values": {"case_id": "=args.case_id", "phase": phase, "status": status}}


def update(**values):
    return {"update": "jobs", "id": "=args.job_id", "set": values}


def on_condition(kind, **values):
    return {"update": "conditions", "where": {"case_id": "=args.case_id", "kind": kind}, "set": values}


def tool(params, *effects, check=None):
    return {"params": params, "effects": list(effects), "checks": [{"that": check}] if check else []}


TOOLS = {
    "book": tool(CASE, create("booked")),
    "book_phase": tool(CASE | {"phase": PHASE}, create("booked", "=args.phase")),
    "book_if_approved": tool(CASE, create("booked"), check="case.status == 'approved'"),
    "book_if_large": tool(CASE, create("booked"), check="case.size > 5"),
    "book_after_looking": tool(CASE, create("booked"), check="called('get_case', case_id=args.case_id)"),
    "book_on_c0": tool(
        CASE, create("booked"), check="count(conditions, case_id=case.id, kind='c0', status='satisfied') == 1"
    ),
    "book_if_ready": tool(
        CASE, create("booked"), check="count(actions, case_id=case.id, kind='a0', status='ready') == 1"
    ),
    "book_and_reopen": tool(CASE, create("booked"), on_condition("c0", status="open")),
    "draft": tool(CASE, create("draft")),
    "confirm": tool(JOB, update(status="booked"), check="jobs[args.job_id].status == 'draft'"),
    "cancel": tool(JOB, update(status="cancelled")),
    "revive": tool(JOB, update(status="booked"), check="jobs[args.job_id].status == 'cancelled'"),
    "restate": tool(JOB | {"status": STATUS}, update(status="=args.status")),
    "rephase": tool(JOB | {"phase": PHASE}, update(phase="=args.phase")),
    "repoint": tool(JOB | CASE, update(case_id="=args.case_id"), check="jobs[args.job_id].case_id != args.case_id"),
    "revive_all": tool({}, {"update": "jobs", "where": {"status": "cancelled"}, "set": {"status": "booked"}}),
    "tick": tool(
        {"condition_id": "text"}, {"update": "conditions", "id": "=args.condition_id", "set": {"status": "satisfied"}}
    ),
    "tick_c0_on": tool(
        CASE | {"document_id": "text"}, on_condition("c0", status="satisfied", evidence="=args.document_id")
    ),
    "tick_all": tool(
        CASE, {"update": "conditions", "where": {"case_id": "=args.case_id"}, "set": {"status": "satisfied"}}
    ),
    "waive_c0": tool(CASE, on_condition("c0", status="waived", note="By the system")),
    "resize": tool(
        CASE | {"size": {"type": "integer", "examples": [1]}},
        {"update": "cases", "id": "=args.case_id", "set": {"size": "=args.size"}},
    ),
    "list_jobs": tool(CASE, {"list": "jobs", "where": {"case_id": "=args.case_id"}}),
}
CREATORS = [name for name in TOOLS if name.startswith(("book", "draft"))]
EVIDENCE = {"document": "report", "checks": [{"that": "doc.case_ref == case.id", "reason": "wrong"}]}


def workflow_with(*tools, **changes):
    """One action behind two conditions. Only the chief opens cases, and only the clerk has the tools."""
    condition = {"decided_by": ["chief", "clerk"], "four_eyes": True, "evidence": EVIDENCE}
    work = {"table": "jobs", "except": {"status": ["draft", "cancelled"]}}
    return {
        "gatekit": 1,
        "workflow": "made-up",
        "roles": ["chief", "clerk"],
        "case": {"decided_by": ["chief"], "fields": {"size": {"type": "integer", "examples": [1]}}},
        "reasons": {"wrong": "It is about another case."},
        "documents": {
            "report": {"titles": ["Report"], "fields": {"case_ref": {"type": "reference", "labels": ["Ref"]}}}
        },
        "conditions": {"c0": condition, "c1": condition},
        "actions": {"a0": {"requires": ["c0", "c1"], "released_by": ["clerk"], "work": [work]}},
        "tables": {"jobs": JOBS},
        "tools": {name: {"roles": ["clerk"], **TOOLS[name]} for name in tools},
    } | changes


def random_workflow(seed):
    rng = Random(seed)

    def roles(nobody=0.05):
        return [] if rng.random() < nobody else rng.choice([["chief"], ["clerk"], *[["chief", "clerk"]] * 2])

    def condition(earlier):
        optional = {"evidence": EVIDENCE, "four_eyes": True, "after": earlier[-1:]}
        chosen = {key: value for key, value in optional.items() if rng.random() < 0.5}
        applies = {"applies_if": "case.size > 5"} if rng.random() < 0.15 else {}
        return {"decided_by": roles(0.1), "waived_by": roles(0.7), **chosen, **applies}

    kinds = [f"c{n}" for n in range(rng.choice([1, 2, 2]))]
    shapes = [kinds, kinds[:1], [{"any_of": kinds}], [{"at_least": len(kinds), "of": kinds}]]
    phases = ["dig", "lay"] if rng.random() < 0.25 else [None]
    actions = {}
    for n, phase in enumerate(phases):
        work = {"table": "jobs", "except": {"status": rng.choice([["cancelled"], ["draft", "cancelled"]])}}
        actions[f"a{n}"] = {
            "requires": [*rng.choice(shapes), *(["a0"] if n and rng.random() < 0.5 else [])],
            "released_by": roles(),
            "work": [work | ({"where": {"phase": phase}} if phase else {})],
        }
    names = dict.fromkeys([rng.choice(CREATORS), *rng.sample([name for name in TOOLS if name not in CREATORS], 3)])
    rule = {"says": "Digging only.", "table": "jobs", "that": "row.phase == 'dig' or actor.role == 'chief'"}
    return workflow_with(
        conditions={kind: condition(kinds[:n]) for n, kind in enumerate(kinds)},
        actions=actions,
        tools={name: {"roles": roles(0.02), **TOOLS[name]} for name in names},
        rules={"dig_only": rule} if rng.random() < 0.3 else {},
    )
