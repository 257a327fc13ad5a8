"""The moves of the trial that is under way, in a run folder. The first line says which trial it is."""

from __future__ import annotations

import json
import os
from pathlib import Path

from gatekit.harness.runs.folder import write_whole
from gatekit.harness.runs.open_trial import Move
from gatekit.loading.files import unopenable
from gatekit.model.problems import LoadError


class MoveLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "moves.jsonl"

    def recover(self) -> tuple[tuple[str, int], list[Move]] | None:
        """The scenario's id and the trial's number, and the moves. A last line that a kill cut short is dropped."""
        try:
            data = self._path.read_bytes()
            *lines, cut = data.split(b"\n")
            scenario_id, number = json.loads(lines[0])
            moves = [Move.model_validate(json.loads(line)) for line in lines[1:]]
            os.truncate(self._path, len(data) - len(cut))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unopenable(self._path, error) from None
        except (ValueError, TypeError, IndexError, RecursionError):
            advice = "Restore it, or delete it to play the unfinished trial from its start."
            raise LoadError.of(self._path, "the file is damaged", advice) from None
        return (scenario_id, number), moves

    def begin(self, scenario_id: str, number: int) -> None:
        write_whole(self._path, [json.dumps([scenario_id, number]), "\n"])

    def append(self, move: Move) -> None:
        with self._path.open("ab") as file:
            file.write(json.dumps(move.model_dump(exclude_defaults=True)).encode() + b"\n")

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)
