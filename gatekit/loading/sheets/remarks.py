"""What there is to say about a file of rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from gatekit.loading.sheets import limits
from gatekit.model.problems import LoadError, Problem


@dataclass
class Remarks:
    """Rows that cannot be read, and choices made in reading the rest."""

    file: Path
    most_faults: int | None = limits.FAULTS_LISTED
    """One more ends the reading."""
    faults: list[Problem] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)

    def note(self, words: str) -> None:
        self.notes[words] = None

    def fault(self, row: int, cause: str, suggestion: str = "") -> None:
        if len(self.faults) == self.most_faults:
            raise self.fatal(f"more than {self.most_faults} rows cannot be read", "Mend these, and run it again.")
        self.faults.append(Problem(str(self.file), row, cause, suggestion))

    def fatal(self, cause: str, suggestion: str = "", row: int | None = None) -> LoadError:
        """An error that ends the reading, after the faults found so far."""
        return LoadError([*self._in_order(), Problem(str(self.file), row, cause, suggestion)])

    def raise_faults(self) -> None:
        if self.faults:
            raise LoadError(self._in_order())

    def _in_order(self) -> list[Problem]:
        return sorted(self.faults, key=lambda fault: fault.line or 0)
