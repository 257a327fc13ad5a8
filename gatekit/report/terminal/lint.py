"""What `lint` found and what `generate` wrote, in the terminal."""

from __future__ import annotations

import itertools
import shlex
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from gatekit.authoring.generate import Suite
from gatekit.authoring.lint import LintFinding
from gatekit.model.problems import counted
from gatekit.report.terminal.console import indented, print_line, table, text

_MOST_SCENARIOS = 50


def print_findings(out: Console, findings: Sequence[LintFinding], scenarios: int) -> None:
    groups = [list(group) for _, group in itertools.groupby(findings, lambda finding: finding.scenario)]
    groups.sort(key=lambda group: all(finding.level == "warning" for finding in group))
    for group in groups[:_MOST_SCENARIOS]:
        out.print(text(group[0].scenario, "bold") + text(f"  {group[0].file or ''}".rstrip(), "dim"), soft_wrap=True)
        lines = table("", "", "")
        for finding in group:
            level = text(finding.level, "bold red" if finding.level == "error" else "yellow")
            where = f"Line {finding.line}: " if finding.line else ""
            lines.add_row(level, text(finding.check), text(where + finding.message))
        out.print(indented(lines), "")
    if len(groups) > _MOST_SCENARIOS:
        out.print(f"{len(groups) - _MOST_SCENARIOS:,} more have findings. --json has them all.")
    errors = sum(finding.level == "error" for finding in findings)
    totals = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    out.print(text(f"{counted(scenarios, 'scenario')}: {totals}.", "bold"))


def print_suite(out: Console, suite: Suite, folder: Path) -> None:
    splits, gaps = suite.splits, suite.gaps()
    wrote = f"Wrote {counted(splits.total(), 'scenario')} to {folder}"
    print_line(out, f"{wrote}: {splits['train']:,} tagged train and {splits['test']:,} tagged test.", "bold")
    if paperwork := suite.paperwork:
        out.print(text(f"Wrote {counted(len(paperwork.files), 'form')} as PDF or DOCX."))
        if kept := paperwork.pairs_kept_as_text:
            out.print(
                text(f"Kept {counted(kept, 'pair')} as text, as no form read back with the same facts.", "yellow")
            )
    kinds = table("What is wrong", "Pairs")
    for name, pairs in suite.flaws.most_common():
        kinds.add_row(text(name), text(f"{pairs:,}"))
    out.print(indented(kinds))
    for possible, heading in (
        (False, "Could not be exercised"),
        (True, "Not exercised, though a larger --count would"),
    ):
        if some := [gap for gap in gaps if gap.possible == possible]:
            out.print(text(f"\n{heading}:", "yellow"))
        for gap in some:
            print_line(out, f"  {gap.condition}: {gap.check}" + ("" if possible else f" ({gap.cause})"))
    if suite.unmet:
        out.print(text("\nCould not always be met, so some pairs were left out or ask for less:", "yellow"))
    for relation in (each for each in suite.workflow.usually if each in suite.unmet):
        print_line(out, f"  {relation.kind or 'case'}: usually {relation.that} (line {relation.line})")
    here = shlex.quote(str(folder))
    print_line(out, f"\nNext:\n  gatekit lint {here}\n  gatekit run {here} --agent careful")
