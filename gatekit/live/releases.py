"""Real work that is bound to an action's release, whichever call released it.

Each such release gets an event of its own, `KIND:release`, straight after the call's and in its transaction. That
event is the one marked `bound`. So each piece of work has one outcome, and is finished or resolved like any other.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Mapping

from gatekit.core.events import Reply
from gatekit.live.storage.journal import Entry
from gatekit.live.work import RELEASE, BoundFunction, Job, check_eager
from gatekit.model.lifecycles import RELEASED
from gatekit.model.problems import counted
from gatekit.model.tables import Record


def check_bindable(kind: str, function: BoundFunction) -> None:
    check_eager(f"the release of {kind}", function)
    try:
        inspect.signature(function).bind("release")
    except ValueError:
        return  # Some built-in functions do not say what they take.
    except TypeError as error:
        raise TypeError(f"the function does not fit the release of {kind}: {error}. It is given one dict.") from None


def jobs_of(call: Entry, functions: Mapping[str, BoundFunction]) -> list[Job]:
    """One for each action that a kept call released and that has a function. Their events are yet to be journalled."""
    released = (
        change["after"]
        for change in call["changes"]
        if change["table"] == "actions" and change["before"] and change["after"]["kind"] in functions
        if change["before"]["status"] != RELEASED == change["after"]["status"]
    )
    return [_job(call, action, seq, functions[action["kind"]]) for seq, action in enumerate(released, call["seq"] + 1)]


def _job(call: Entry, action: Record, seq: int, function: BoundFunction) -> Job:
    event: Entry = {"seq": seq} | {name: call[name] for name in ("at", "judged_at", "actor", "role") if name in call}
    event |= {"tool": action["kind"] + RELEASE, "args": {"action_id": action["id"]}, "ok": True, "result": None}
    event |= {"changes": [], "starts": [], "violations": [], "bound": True, "cases": [action["case_id"]]}
    release = {"action_id": action["id"], "case_id": action["case_id"], "unit": action.get("unit"), "seq": seq}
    return Job(event, functools.partial(function, release))


def reply_to_all(call: Entry, own: Reply, of_releases: list[Reply]) -> Reply:
    """`own` is what the call would have answered by itself. The whole is `ok` only if every piece of work was done."""
    pieces = [(call["seq"], None, own)] if "bound" in call else []
    pieces += [(call["seq"] + n, *each) for n, each in enumerate(zip(call["releases"], of_releases, strict=True), 1)]
    work: list[Reply] = [
        {"seq": seq, "action_id": action_id} | {name: value for name, value in reply.items() if name != "recorded"}
        for seq, action_id, reply in pieces
    ]
    recorded = own["recorded"] if "bound" in call else own["result"]
    if not (wrong := [each for each in work if not each["ok"]]):
        return own | {"recorded": recorded, "work": work}
    # Work that may have been done matters more than work that is known to have failed.
    first: Reply = min(wrong, key=lambda each: each["error"]["code"] != "unfinished")
    message = (f"On releasing {first['action_id']}: " if first["action_id"] else "") + first["error"]["message"]
    if len(wrong) > 1:
        message += f" (And {counted(len(wrong) - 1, 'more piece')} of work went wrong.)"
    return {"ok": False, "error": first["error"] | {"message": message}, "recorded": recorded, "work": work}
