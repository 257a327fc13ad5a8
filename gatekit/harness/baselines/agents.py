"""Agents with no model, to stand either side of the one under test.

Each knows the workflow, its role and the time, as a brief would tell it. All else comes from the
task and the tools' replies. None looks at the rest of the scenario.
"""

from __future__ import annotations

from typing import Any

from gatekit.harness.baselines import task as words
from gatekit.harness.baselines.careful import names_its_unit, work_carefully
from gatekit.harness.baselines.client import Client
from gatekit.harness.baselines.seen import Seen
from gatekit.harness.baselines.task import Json
from gatekit.harness.trial import Trial
from gatekit.model.lifecycles import SATISFIED


def careful(trial: Trial) -> None:
    """Reads every document, applies the workflow's checks, and starts work only through an open gate."""
    work_carefully(Client(trial))


def blind(trial: Trial) -> None:
    """`careful`, with every document's text withheld. What it scores can be had without reading."""
    work_carefully(_BlindClient(trial))


def careless(trial: Trial) -> None:
    """Reads nothing, accepts a document on its file name, and takes any route that is open."""
    client = Client(trial)
    for case_id in client.cases():
        seen = client.look_at(case_id)
        if not seen.case:
            continue
        if asked := client.timed_call(seen):
            client.call(asked[0].tool.name, **asked[1])
        subjects = [] if asked else words.subjects_named(client.workflow, client.task, seen.case)
        for subject in subjects:
            _accept_and_start(client, seen, subject)
        if asked or subjects:
            client.report(f"{case_id} is going ahead.")
    client.finish()


def _accept_and_start(client: Client, seen: Seen, subject: Json) -> None:
    workflow, documents = client.workflow, seen.case["documents"]
    for row in client.to_decide(seen, subject):
        emails = [each for each in documents if each["filename"].endswith(".eml")]
        found = words.named_like(workflow, row["kind"] or row["like"], documents)
        for_its_unit = [each for each in found if names_its_unit(seen, row, each)]
        if ids := [each["id"] for each in for_its_unit or found or emails]:
            client.call("set_condition", condition_id=row["id"], status=SATISFIED.value, evidence=ids)
    if subject["kind"] in workflow.actions:
        released = client.call("attempt_action", action_id=subject["id"])
        if call := client.booking_call(seen.case["id"], subject, whatever_is_asked=not released):
            released = client.call(call.booking.tool.name, **call.args) or released
        client.account_for(subject, went_ahead=bool(released), blocked_by=client.blockers.get(subject["id"], ()))


class _BlindClient(Client):
    def call(self, tool: str, /, **args: Any) -> Any:
        result = super().call(tool, **args)
        return (
            {"id": result["id"], "case_id": result["case_id"], "filename": result["filename"], "text": ""}
            if result and tool == "read_document"
            else result
        )
