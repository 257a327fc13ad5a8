"""What `capture` wrote, in the terminal."""

from __future__ import annotations

import shlex
from pathlib import Path

from rich.console import Console

from gatekit.authoring.capture import Capture
from gatekit.model.problems import listed
from gatekit.report.terminal.console import text

_OFFICER = {
    "did_otherwise": ("The officer did otherwise. Their calls are kept as the foil 'officer':", "yellow"),
    "agreed": ("The officer's decisions agree.", ""),
    "none": ("No officer's decision follows that moment.", ""),
}


def print_capture(out: Console, made: Capture, folder: Path) -> None:
    out.print(
        text(f"Captured {made.moment}.", "bold"),
        text(made.verdict),
        text(*_OFFICER[made.officer]),
        sep="\n",
        soft_wrap=True,
    )
    for difference in made.differences:
        out.print(text(f"  {difference}"), soft_wrap=True)
    if made.twin:
        out.print(text(f"In the twin, {listed(made.twin)}."), soft_wrap=True)
    for note in made.notes:
        out.print(text(note, "yellow"), soft_wrap=True)
    written = "".join(f"\n  {folder / name}" for name in made.files)
    foil = f"\n  gatekit run {shlex.quote(str(folder / next(iter(made.files))))} --agent foil:officer"
    onward = f"gatekit run {shlex.quote(str(folder))} --agent careful{foil * bool(made.differences)}"
    out.print(text(f"\nWrote:{written}\nNext:\n  {onward}"), soft_wrap=True)
