"""`careful`, as if it could read: each document that it opens comes with its `truth`.

It pays in steps for the manual too. For each condition that it decides, it searches by the document's title and reads
every edition among the results. So if it passes, the task, the tools and `max_steps` are enough for a good reader.
"""

from __future__ import annotations

from typing import Any

from gatekit.core.staging import stage
from gatekit.harness.baselines.careful import work_carefully
from gatekit.harness.baselines.client import Client
from gatekit.harness.trial import Trial
from gatekit.model.tables import TRUTH_MARK


class _Reader(Client):
    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        self._world, self._studied = stage(trial.scenario).world(), set()

    def call(self, tool: str, /, **args: Any) -> Any:
        if tool == "set_condition":
            self._study(self.workflow.condition_of(self._world.get("conditions", args["condition_id"])))
        result = super().call(tool, **args)
        if result and tool == "read_document":
            result[TRUTH_MARK] = self._world.get("documents", result["id"])[TRUTH_MARK]
        return result

    def _study(self, condition: Any) -> None:
        if condition.kind not in self._studied:
            self._studied.add(condition.kind)
            found = self.call("search_knowledge", query=f"{condition.evidence.document.titles[0]} {condition.title}")
            editions = (page for page in found if f"“{condition.title}”" in page["start"])
            texts = [self.call("read_knowledge", page_id=page["id"])["text"] for page in editions]
            if not any("is the edition in force" in text or "is the current one" in text for text in texts):
                raise LookupError(f"one search did not find the checks for {condition.kind}")


def reader(trial: Trial) -> None:
    work_carefully(_Reader(trial))
