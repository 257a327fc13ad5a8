"""What a tick did, and the notices that are undelivered, in the terminal."""

from __future__ import annotations

from typing import Any

from rich.console import Console

from gatekit.model.problems import counted
from gatekit.report.terminal.console import print_line, table, text

Json = dict[str, Any]

_MOST_PROBLEMS = 20
_STATES = {
    "waiting": "waits for a tick",
    "sending": "being sent",
    "behind": "behind an earlier one",
    "given_up": "given up",
}


def new_destination(name: str) -> str:
    return f"The destination {name} is new. Unless it has 'after', it is told only what is journalled from now on."


def print_tick(out: Console, done: Json, *, has_settings: bool) -> None:
    lines = [(new_destination(name), "") for name in done["new_destinations"]]
    sent = f"Sent {counted(done['sent'], 'notice')}." if has_settings else "With no --settings, nothing is sent."
    lines.append(
        (f"Journalled {counted(done['moves'], 'move')} and {counted(done['reminders'], 'reminder')}. {sent}", "")
    )
    lines += ((problem, "red") for problem in done["problems"][:_MOST_PROBLEMS])
    if len(done["problems"]) > _MOST_PROBLEMS:
        lines.append((f"and {len(done['problems']) - _MOST_PROBLEMS:,} more, which --json lists", "red"))
    if done["undelivered"]:
        lines.append((f"{counted(done['undelivered'], 'notice')} still to be delivered: gatekit notices", "yellow"))
    for line, style in lines:
        print_line(out, line, style)


def print_notices(out: Console, notices: list[Json], *, has_more: bool) -> None:
    columns = table("Id", "To", "Notice", "State")
    columns.columns[0].no_wrap = True
    for each in notices:
        what = f"{each['kind']}: {each['subject']}"
        what += "" if each["subject"].startswith(each["case_id"]) else f", on {each['case_id']}"
        columns.add_row(*map(text, (each["id"], each["destination"], what, _state(each))))
    out.print(columns if notices else "No notices.")
    if has_more:
        out.print("There are more, which --json lists.")


def _state(notice: Json) -> str:
    if notice["state"] != "failing":
        return _STATES[notice["state"]]
    when = notice["next_try"][11:19]
    return f"{notice['error'].rstrip('.')}\n{counted(notice['attempts'], 'attempt')}, next at {when} UTC"
