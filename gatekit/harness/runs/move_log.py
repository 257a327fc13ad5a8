"""The moves of the trial that is under way, in a run folder. The first line says which trial it is."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gatekit.harness.runs.open_trial import Move
from gatekit.harness.runs.trial_log import first_fault
from gatekit.loading.files import replacing, unopenable
from gatekit.model.problems import LoadError

_TRIAL = TypeAdapter(tuple[str, int])


class MoveLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "moves.jsonl"

    def recover(self) -> tuple[tuple[str, int], list[Move]] | None:
        """As `read`, for whoever will add to it."""
        if left := self.read():
            self.begin(*left[0], left[1])  # So that it ends in a whole line.
        return left

    def read(self) -> tuple[tuple[str, int], list[Move]] | None:
        """The scenario's id and the trial's number, and the moves. A last line that a kill cut short is dropped."""
        try:
            lines = self._path.read_bytes().splitlines(keepends=True)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unopenable(self._path, error) from None
        trial, moves = None, []
        for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip()):
            try:
                if trial is None:
                    trial = _TRIAL.validate_python(json.loads(line))
                else:
                    moves.append(Move.model_validate(json.loads(line)))
            except ValidationError as error:
                raise self._damaged(first_fault(error), number) from None
            except (ValueError, RecursionError):
                if trial is None or line.endswith((b"\n", b"\r")):
                    raise self._damaged("this line is not JSON", number) from None
        if trial is None:
            raise self._damaged("it is empty", None)
        return trial, moves

    def begin(self, scenario_id: str, number: int, moves: Iterable[Move] = ()) -> None:
        with replacing(self._path) as file:
            file.writelines(line.encode() for line in (json.dumps([scenario_id, number]), "\n", *map(_line, moves)))

    def append(self, move: Move) -> None:
        with self._path.open("ab") as file:
            file.write(_line(move).encode())

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def _damaged(self, why: str, line: int | None) -> LoadError:
        advice = "Restore it, or delete it to play the unfinished trial from its start."
        return LoadError.of(self._path, f"the file is damaged: {why}", advice, line)


def _line(move: Move) -> str:
    return json.dumps(move.model_dump(exclude_defaults=True)) + "\n"
