"""One live case in the terminal. Units that stand alike share a line."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from rich.console import Console
from rich.text import Text

from gatekit.live.standing import NO_LINK
from gatekit.model.problems import listed, some
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import clock_state, clock_tone
from gatekit.report.terminal.console import indented, print_line, table, text
from gatekit.report.terminal.live import reason_text, status_text
from gatekit.report.tones import COLOURS
from gatekit.report.units import Json, alike, field_text, which_units

_KNOWN = ("id", "case_id")
_MOST_ROWS = 30


def print_case(out: Console, workflow: Workflow, case: Json) -> None:
    """Prints one case. `case` is as `Reader.at_case` gives it."""
    out.print(text(case["id"], "bold"), status_text(workflow, case), text(f"({workflow.title})"))
    if case["dated_ahead"]:
        ahead = f"Its last write is dated {case['dated_ahead'][:16]}, after now, so it is shown and judged as of then."
        print_line(out, f"{ahead} If that clock was wrong, run gatekit lift-floor.", "red")
    for name, declared in workflow.case.fields.items():
        value = case["fields"].get(name)
        is_unlinked = value is None and name in workflow.links
        print_line(out, f"  {name}: {'none' if is_unlinked else field_text(workflow, name, declared, value)}")
    _section(out, "Clocks", _clocks(workflow, case))
    _section(out, "Conditions", _conditions(workflow, case))
    groups = alike(case["actions"], lambda row: (row["status"], row.get("imported")))
    actions = [(_name(group), status_text(workflow, group[0]), _title(workflow, group)) for group in groups]
    _section(out, "Actions", actions)
    # A site has a row or a document for each unit, which would bury the rest.
    most = _MOST_ROWS if workflow.per else None
    for name, rows in case["rows"].items():
        fields = {key: declared for key, declared in workflow.tables[name].fields.items() if key not in _KNOWN}
        shown = [(row["id"], _values(fields, row)) for row in rows]
        _section(out, name.replace("_", " ").capitalize(), shown, most)
    _print_blockers(out, workflow, case)
    at_risk = alike(case["at_risk"])
    _section(out, "At risk", [(_name(group), _risk(workflow, group)) for group in at_risk])
    _section(
        out, "Unfinished work", [(f"event {e['seq']}", e["tool"], e["actor"], e["at"]) for e in case["unfinished"]]
    )
    _section(out, "Documents", map(_document, case["documents"]), most)
    _section(out, "Inbox", map(_document, case["inbox"]), most)
    _section(out, "Notes", [(note["id"], note["text"]) for note in case["notes"]])
    questions = [(q["id"], f"to {q['to']}", q["text"], q["answer"] or "(no answer yet)") for q in case["questions"]]
    _section(out, "Questions", questions)
    if any(len(group) > 1 for group in alike(case["conditions"] + case["actions"])):
        out.print()
        print_line(out, "In an id, * stands for each unit named. To see one in full, add --unit UNIT.", "dim")


def _section(out: Console, heading: str, rows: Iterable[Iterable[object]], most: int | None = None) -> None:
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    if most and len(cells) > most:
        heading, cells = f"{heading} (the last {most} of {len(cells):,})", cells[-most:]
    if cells:
        columns = table(*[""] * len(cells[0]))
        for row in cells:
            columns.add_row(*row)
        out.print()
        print_line(out, heading, "bold")
        out.print(indented(columns))


def _document(shown: Json) -> tuple[str, Text]:
    standing, colour = "", ""
    if "withdrawn" in shown:
        standing = f"withdrawn by {shown['withdrawn']['by']}: {shown['withdrawn']['note']}"
    elif "attested_by" in shown:
        standing = f"attested by {shown['attested_by']}"
    elif "unread" in shown:
        standing, colour = f"unread: {shown['unread']}", COLOURS["warn"].terminal
    return shown["id"], text(shown["filename"]) + text(f" ({standing})" if standing else "", colour)


def _values(fields: Fields, row: Json) -> str:
    return "; ".join(f"{name}: {each.show(row[name])}" for name, each in fields.items() if row.get(name) is not None)


def _name(rows: list[Json]) -> str:
    return str(rows[0]["id"]) if len(rows) == 1 else f"{rows[0]['id'].removesuffix(rows[0]['unit'])}*"


def _title(workflow: Workflow, rows: list[Json]) -> str:
    """What the id does not say. A row that has no title is called by its kind, which its id already shows."""
    first = rows[0]
    title = "" if first["title"] == first["kind"] and f":{first['kind']}" in first["id"] else first["title"]
    units = f"{which_units(workflow, rows)} ({len(rows):,})" if len(rows) > 1 else ""
    if "like" in first:
        units = ", ".join(filter(None, (f"like {first['like']}", which_units(workflow, rows))))
    return "; ".join(filter(None, (title, units)))


def _clocks(workflow: Workflow, case: Json) -> Iterator[tuple[object, ...]]:
    subjects = {row["id"]: row for row in case["conditions"]}
    for name, declared in workflow.clocks.items():
        clocks = [
            ({"id": case["id"], "kind": None} if declared.kinds is None else subjects[each["subject"]]) | each
            for each in case["clocks"]
            if each["clock"] == name
        ]
        for group in alike(clocks, lambda each: (clock_state(each), each["started"], each["due"])):
            clock = group[0]
            dates = [f"{word} {clock[word]}" for word in ("started", "due") if clock[word]]
            dates += ["no due date"] * bool(clock["started"] and not clock["due"])
            about = [", ".join(dates), which_units(workflow, group) if len(group) > 1 else ""]
            state = text(clock_state(clock), COLOURS[clock_tone(clock)].terminal)
            yield name, _name(group), state, "; ".join(filter(None, about))


def _conditions(workflow: Workflow, case: Json) -> Iterator[tuple[object, ...]]:
    documents = (each for each in case["documents"] + case["inbox"] if "attested_by" in each)
    attested = {each["id"]: f"{each['id']} (attested by {each['attested_by']})" for each in documents}
    lasts = {expiry["id"]: expiry["valid_until"] for expiry in case["expiries"]}
    for group in alike(case["conditions"], lambda row: (row["status"], row["reason"], row.get("imported"))):
        first, until = group[0], min((lasts[row["id"]] for row in group if row["id"] in lasts), default=None)
        if len(group) == 1:
            cited = (attested.get(each, each) for each in first["evidence"])
            parts = [", ".join(cited), until and f"valid until {until}", first["reason"], first["note"]]
        else:
            parts = [until and f"the first is valid until {until}", first["reason"]]
        yield _name(group), status_text(workflow, first), "; ".join(filter(None, [_title(workflow, group), *parts]))


def _print_blockers(out: Console, workflow: Workflow, case: Json) -> None:
    blockers = {blocker["id"]: blocker for blocker in case["blocked_by"]}

    def waits_for(action: Json) -> Hashable:
        """The same for two units that each wait for their own row of a kind."""
        return tuple(
            (row["kind"], row["status"], row["reason"])
            if row["kind"] and (row["case_id"], row["unit"]) == (case["id"], action["unit"])
            else row["id"]
            for row in map(blockers.__getitem__, action["blocked_by"])
        )

    for actions in alike(case["actions"], waits_for):
        rows = [blockers[each] for each in dict.fromkeys(each for a in actions for each in a["blocked_by"])]
        groups = alike(rows, lambda row: (row["status"], row["reason"]))
        units = f" ({which_units(workflow, actions)})" if len(actions) > 1 else ""
        reasons = [(_name(group), _why(workflow, case["id"], group)) for group in groups]
        _section(out, f"{_name(actions)}{units} is blocked by", reasons)


def _why(workflow: Workflow, case_id: str, rows: list[Json]) -> str:
    """What is wrong, and who can put it right."""
    blocker, is_linked = rows[0], rows[0]["case_id"] != case_id
    if blocker["table"] == "cases":
        if blocker["title"] == NO_LINK:
            return f"It needs a linked case, and {'that case' if is_linked else 'it'} has none."
        whose = "The linked case" if is_linked else "The case"
        return f"{whose} is {blocker['status']}, not approved.{_who(workflow.case.decided_by)}"
    where = [f"on the linked case {blocker['case_id']}"] * is_linked
    where += [f"for {which_units(workflow, rows)}"] * (len(rows) > 1)
    stands = " ".join([f"It is {blocker['status']}", *where])
    if blocker["table"] == "actions":
        return f"{stands}, not completed."
    condition = workflow.condition_of(blocker)
    reason = f" ({reason_text(workflow, blocker['reason']).rstrip('.')})" if blocker["reason"] else ""
    needs = f" It needs a document titled {condition.evidence.document.titles[0]!r}." if condition.evidence else ""
    return f"{stands}{reason}.{needs}{_who(condition.decided_by)}"


def _who(roles: frozenset[str]) -> str:
    return f" Decided by {listed(sorted(roles), 'or')}." if roles else ""


def _risk(workflow: Workflow, actions: list[Json]) -> str:
    work = some(each["id"] for action in actions for each in action["work"]) or "Its release"
    blockers = some(dict.fromkeys(each for action in actions for each in action["blocked_by"]))
    units = f"For {which_units(workflow, actions)}: " if len(actions) > 1 else ""
    if actions[0].get("imported") and not any(action["work"] for action in actions):
        return f"{units}Its release was imported, and would now be blocked by {blockers}."
    return f"{units}{work} went through an open gate, but would now be blocked by {blockers}."
