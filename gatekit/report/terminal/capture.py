"""What `capture` wrote, in the terminal."""

from __future__ import annotations

import shlex
from pathlib import Path

from rich.console import Console

from gatekit.authoring.capture import Capture
from gatekit.model.problems import listed
from gatekit.report.terminal.console import print_line

_OFFICER = {
    "did_otherwise": ("The officer did otherwise. Their calls are kept as the foil 'officer':", "yellow"),
    "agreed": ("The officer's decisions agree.", ""),
    "none": ("No officer's decision follows that moment.", ""),
}


def print_capture(out: Console, made: Capture, folder: Path) -> None:
    print_line(out, f"Captured {made.moment}.", "bold")
    print_line(out, made.verdict)
    print_line(out, *_OFFICER[made.officer])
    for difference in made.differences:
        print_line(out, f"  {difference}")
    if made.twin:
        print_line(out, f"In the twin, {listed(made.twin)}.")
    for note in made.notes:
        print_line(out, note, "yellow")
    written = "".join(f"\n  {folder / name}" for name in made.files)
    foil = f"\n  gatekit run {shlex.quote(str(folder / next(iter(made.files))))} --agent foil:officer"
    onward = f"gatekit run {shlex.quote(str(folder))} --agent careful{foil * bool(made.differences)}"
    print_line(out, f"\nWrote:{written}\nNext:\n  {onward}")
