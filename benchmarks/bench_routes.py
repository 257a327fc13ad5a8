"""How long `gatekit audit routes --json` takes on 200 conditions and 50 tools, as a whole process.

Every condition needs a document that passes three checks and is accepted by a second person, and none
can be waived. Each of ten actions waits for the one before it and for twenty conditions, in chains of
five, so the last gate opens only after some 400 calls. Each action has five tools: book, move, cancel,
revive and a bulk move. It is audited three ways: with everything enforced; with the gate off in every
tool and `evidence` off in set_condition; and with the gate off in all but the booking tools, so that each
witness has to open its gate honestly first. Each figure is the best of three runs, and the run fails
unless the audit proves exactly the errors that were planted.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, timed

ACTIONS, CONDITIONS_EACH, CHAIN = 10, 20, 5
STAFF = ["engineer", "officer"]
EVIDENCE = {
    "document": "report",
    "dated_by": "doc.tested_on",
    "valid_until": "doc.tested_on + days(365)",
}
REPORT = {
    "titles": ["Test report"],
    "fields": {
        "case_ref": {"type": "reference", "labels": ["Case"]},
        "test": {"type": "reference", "labels": ["Test"]},
        "tested_on": {"type": "date", "labels": ["Date"]},
        "result": {"type": "text", "labels": ["Result"], "examples": ["Pass", "Fail"]},
    },
}


def _condition(n: int) -> dict[str, Any]:
    tests = ("doc.case_ref == case.id", f"doc.test == 'T-{n}'", "doc.result == 'pass'")
    evidence = EVIDENCE | {"checks": [{"that": that, "reason": "unfit"} for that in tests]}
    return {"decided_by": STAFF, "four_eyes": True, "after": [f"c{n - 1}"] * bool(n % CHAIN), "evidence": evidence}


def _tools(table: str) -> Iterator[tuple[str, dict[str, Any]]]:
    def tool(params: dict[str, str], effect: dict[str, Any], *checks: str) -> dict[str, Any]:
        return {"roles": STAFF, "params": params, "effects": [effect], "checks": [{"that": each} for each in checks]}

    one, dated = {"update": table, "id": "=args.job"}, {"date": "=args.date"}
    values = {"case_id": "=args.case_id", "status": "booked", **dated}
    bulk = {"update": table, "where": {"date": "=args.old", "status": "booked"}, "set": dated}
    cancelled = f"{table}[args.job].status == 'cancelled'"
    yield f"book_{table}", tool({"case_id": "case", "date": "date"}, {"create": table, "values": values})
    yield f"move_{table}", tool({"job": "text", "date": "date"}, one | {"set": dated})
    yield f"cancel_{table}", tool({"job": "text"}, one | {"set": {"status": "cancelled"}})
    yield f"revive_{table}", tool({"job": "text"}, one | {"set": {"status": "booked"}}, cancelled)
    yield f"shift_{table}", tool({"old": "date", "date": "date"}, bulk)


def large_workflow() -> dict[str, Any]:
    fields = {"case_id": "case", "date": "date", "status": {"type": "text", "one_of": ["booked", "cancelled"]}}
    return {
        "gatekit": 1,
        "workflow": "large",
        "roles": STAFF,
        "case": {"decided_by": ["engineer"]},
        "reasons": {"unfit": "The report will not do."},
        "documents": {"report": REPORT},
        "conditions": {f"c{n}": _condition(n) for n in range(ACTIONS * CONDITIONS_EACH)},
        "actions": {
            f"a{n}": {
                "requires": [
                    *[f"a{n - 1}"] * bool(n),
                    *(f"c{n * CONDITIONS_EACH + m}" for m in range(CONDITIONS_EACH)),
                ],
                "released_by": STAFF,
                "work": [{"table": f"jobs{n}", "except": {"status": "cancelled"}, "at": "date"}],
            }
            for n in range(ACTIONS)
        },
        "tables": {f"jobs{n}": {"fields": fields} for n in range(ACTIONS)},
        "tools": {name: tool for n in range(ACTIONS) for name, tool in _tools(f"jobs{n}")},
    }


def measure(peers: Path) -> Iterator[Figure]:
    workflow = large_workflow()
    leaky = {"gate": list(workflow["tools"]), "evidence": ["set_condition"]}
    movers = {"gate": [name for name in workflow["tools"] if not name.startswith("book")]}
    for name, unenforced, errors in (
        ("all enforced", {}, 0),
        ("240 errors", leaky, 4 * ACTIONS + len(workflow["conditions"])),
        ("30 errors behind open gates", movers, 3 * ACTIONS),
    ):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large.json")
            path.write_text(json.dumps(workflow | {"unenforced": unenforced}))
            command = (sys.executable, "-m", "gatekit", "audit", "routes", path, "--json")
            best = min((timed(*command, statuses=(0, 1)) for _ in range(3)), key=lambda run: run.seconds)
        levels = [finding["level"] for finding in json.loads(best.output)["findings"]]
        if levels != ["error"] * errors:
            raise RuntimeError(f"{name}: {levels.count('error')} errors and {levels.count('warning')} warnings")
        yield Figure(f"200 conditions, 50 tools, {name}", best.seconds, "s", at_most=5)
        yield Figure("  peak memory", best.megabytes, "MB")
