"""The page that compares two runs. It has no script."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gatekit.grading.summary import Tally, is_complete
from gatekit.harness.runs.folder import REPORT
from gatekit.report import comparison as words
from gatekit.report.html.rendering import style, template

_MOST_ROWS = 200


def comparison_page(comparison: Mapping[str, Any], before: Tally, after: Tally, path: Path) -> Iterator[str]:
    """`path` is where the page will be, from which it links to each run's own."""
    return template("comparison.html").generate(
        comparison=comparison,
        words=words,
        complete=all(is_complete(comparison[side]["summary"]) for side in ("before", "after")),
        runs={"before": before.scenarios, "after": after.scenarios},
        reports={side: _link(Path(comparison[side]["folder"], REPORT), path) for side in ("before", "after")},
        most_rows=_MOST_ROWS,
        style=style(),
    )


def _link(target: Path, page: Path) -> str | None:
    if not target.is_file():
        return None
    try:
        return quote(os.fsencode(Path(os.path.relpath(target.resolve(), page.parent.resolve())).as_posix()))
    except ValueError:  # On Windows, they are on different drives.
        return target.resolve().as_uri()
