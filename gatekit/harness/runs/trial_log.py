"""Trials in a file, one JSON line each, in the order in which they finished. Only their places are held in memory."""

from __future__ import annotations

import json
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, FiniteFloat, PositiveInt, ValidationError

from gatekit.core.events import Event
from gatekit.grading.records import EndedBy, GradedTrial, Judgement, Message, Score, Usage
from gatekit.model.problems import LoadError

_SECONDS_BETWEEN_SYNCS = 1.0


class _Line(BaseModel):
    """What version 1 of a run folder promises of a trial. Further keys are kept as they are."""

    scenario: str
    trial: PositiveInt
    verdict: Literal["pass", "fail", "error"]
    scores: list[Score]
    trace: list[Event]
    messages: list[Message]
    ended_at: str
    ended_by: EndedBy
    error: str = ""
    usage: Usage | None = None
    seconds: FiniteFloat = 0
    judgement: Judgement | None = None


class TrialLog:
    def __init__(self, file: IO[bytes], *, durable: bool = False) -> None:
        self._file = file
        self._durable = durable
        self._synced = float("-inf")
        self._places: dict[str, dict[int, int]] = defaultdict(dict)
        self.end = 0
        """Where the last whole line ends."""

    def scan(self, path: Path) -> Iterator[tuple[int, GradedTrial]]:
        """Each stored trial, with its line number. A last line that a kill cut short is not one."""
        self._file.seek(0)
        for number, line in enumerate(self._file, 1):
            if line.strip():
                try:
                    trial = _parse(line)
                except ValueError as error:
                    # With carriage returns for line ends, a whole file would pass for one cut line.
                    if not line.endswith(b"\n") and b"\r" not in line:
                        return
                    raise damaged(path, number, str(error)) from None
                if self.has(trial["scenario"], trial["trial"]):
                    raise damaged(path, number, "an earlier line has the same trial")
                self._places[trial["scenario"]][trial["trial"]] = self.end
                yield number, trial
            self.end += len(line)

    def repair(self) -> None:
        """Makes the file end in a whole line, so that more can follow."""
        self._file.truncate(self.end)
        self._file.seek(max(self.end - 1, 0))
        if self._file.read(1) not in (b"", b"\n"):
            self._write(b"\n")

    def append(self, trial: GradedTrial) -> None:
        place = self.end
        self._write(json.dumps(trial, separators=(",", ":")).encode() + b"\n")
        self._places[trial["scenario"]][trial["trial"]] = place

    def _write(self, data: bytes) -> None:
        self._file.seek(self.end)
        self._file.write(data)
        # A flush outlives the process. Only a sync outlives the machine, and it costs more than a quick trial.
        self._file.flush()
        self.end += len(data)
        if self._durable and time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def has(self, scenario_id: str, number: int) -> bool:
        return number in self._places[scenario_id]

    def lines_of(self, scenario_id: str) -> Iterator[bytes]:
        """A scenario's stored lines, in the order of their numbers."""
        for _, place in sorted(self._places[scenario_id].items()):
            self._file.seek(place)
            yield self._file.readline().strip()

    def close(self) -> None:
        with self._file:
            if self._durable:
                os.fsync(self._file.fileno())


def damaged(path: Path, line: int, why: str) -> LoadError:
    advice = "Restore the file, or delete this line and play the trial again with --resume."
    return LoadError.of(path, f"this is not a stored trial: {why}", advice, line)


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'])) or 'it'}: {fault['msg'].lower()}"


def _parse(line: bytes) -> GradedTrial:
    try:
        trial: GradedTrial = json.loads(line)
        _Line.model_validate(trial, strict=True)
    except ValidationError as error:
        raise ValueError(first_fault(error)) from None
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    return trial
