"""What an engine needs of a store, kept in memory."""

from __future__ import annotations

import threading

from gatekit.core.concerned import cases_changed
from gatekit.core.world import MemoryWorld
from gatekit.live.storage.journal import UNFINISHED, Entry, case_mark, marks_of
from gatekit.model.workflow import Workflow


class MemoryStore:
    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.world = MemoryWorld(workflow)
        self.writing = self.writing_unchecked = threading.Lock()
        self._log: list[Entry] = []
        self._marks: dict[str, dict[int, Entry]] = {}
        self._marked = 0
        """How many events are in `_marks`. Most programs never ask for one, so they are added on demand."""
        self._marking = threading.Lock()
        self.append = self._log.append

    def close(self) -> None:
        pass

    def append_outcome(self, event: Entry) -> None:
        event["seq"] = self.world.seq + 1
        self.world.commit(event)  # type: ignore[arg-type]
        self.append(event)

    def marked(self, mark: str) -> list[Entry]:
        with self._marking:
            for event in self._log[self._marked :]:
                cases = cases_changed(self._workflow, event["changes"])
                for each in (*marks_of(event), *map(case_mark, cases)):
                    self._marks.setdefault(each, {})[event["seq"]] = event
                if "finishes" in event:
                    self._marks[UNFINISHED].pop(event["finishes"], None)
                self._marked += 1
            return list(self._marks.get(mark, {}).values())

    def history(self, case_id: str) -> list[Entry]:
        """Only the events that changed it."""
        return self.marked(case_mark(case_id))

    def committed(self, mark: str | None = None) -> list[Entry]:
        return self._log.copy() if mark is None else self.marked(mark)

    def keep_original(self, sha256: str, data: bytes) -> None:
        """Only a database gives an original back, so none is kept."""
