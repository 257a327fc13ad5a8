"""Commands that read a run folder."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.output import AsJson, Exit, complain, print_json
from gatekit.cli.run_outputs import FailUnder, Junit, Out, Outputs, conclude
from gatekit.model.problems import LoadError, listed

if TYPE_CHECKING:
    from gatekit.harness.runs.results import Results
    from gatekit.model.scenario import Scenario

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `run --out` wrote.", readable=False)]
_TO_RESUME = "`gatekit run` with --resume plays the rest."
_TO_GO_ON = dict.fromkeys(("mcp", "person"), "The command that began the run plays the rest.")


def grade(
    folder: Folder,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Grade by these scenarios, whose expectations may differ.", readable=False),
    ] = None,
    out: Out = None,
    fail_under: FailUnder = None,
    junit: Junit = None,
    as_json: AsJson = False,
) -> None:
    """Grade a run's stored trials again, and list the verdicts that change.

    No agent or judge is called, and DIR is not changed. A judge's stored opinion is used unless the rubric has changed.

    With --json it prints {summary, trials, changed}.

    Example: gatekit grade runs/first --against scenarios --out runs/regraded
    """
    from gatekit.harness.runs.folder import read_run
    from gatekit.harness.runs.runner import regrade
    from gatekit.harness.runs.unfinished import unfinished_trial
    from gatekit.report.figures import first_outage
    from gatekit.report.terminal.comparison import print_regraded
    from gatekit.report.terminal.console import console

    outputs = Outputs(out, junit, as_json=as_json)
    with read_run(folder) as stored:
        scenarios = _edited(folder, stored, against) if against else stored.scenarios
        with outputs.results(stored.settings, scenarios) as results:
            changed = []
            for was, now in regrade(stored, scenarios):
                results.add(now)
                if was["verdict"] != now["verdict"]:
                    verdicts = {"before": was["verdict"], "after": now["verdict"]}
                    changed.append({"scenario": now["scenario"], "trial": now["trial"], **verdicts})
            results.tally.unfinished = unfinished_trial(folder, results)
            outputs.present(results, changed=changed)
            if not as_json:
                print_regraded(console(), results.tally.added, changed)
            if outage := first_outage(results.tally):
                complain(outage)
            conclude(results, fail_under, _TO_GO_ON.get(stored.settings.agent, _TO_RESUME))


def report(folder: Folder) -> None:
    """Write a run's report again, with its summary and JUnit file, from the trials stored so far.

    You can use it while the run is still going on.

    Example: gatekit report runs/first
    """
    from gatekit.harness.runs.folder import read_run
    from gatekit.report.figures import headline, unfinished
    from gatekit.report.publishing import publish
    from gatekit.report.terminal.console import printable

    with read_run(folder) as results:
        page = publish(folder, results)
        summary = results.tally.summary()
        print(printable("\n".join([headline(summary), *unfinished(summary), f"Report: {page}"])))


def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier run's folder.", readable=False)],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later run's folder.", readable=False)],
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit 1 if any scenario passes less often than before.",
        ),
    ] = False,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write the page. By default, AFTER/comparison.html.", readable=False
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two runs, and write it as a page.

    It compares the scenarios that both runs graded, and names any that are in only one or whose files differ.
    It exits 3 if either run is incomplete.

    With --json, regressed, improved and unchanged are about the scenarios, and p_value is from an exact sign test on
    the first two. Each rate is {before, after, change}, and pairs uses the smaller k of the two runs. The keys before
    and after hold the runs' summaries, and report is the page's path.

    Example: gatekit compare runs/first runs/second --fail-on-regression
    """
    from gatekit.grading import comparison
    from gatekit.grading.summary import is_complete
    from gatekit.harness.runs.folder import REPORT, read_manifest, read_run
    from gatekit.report.figures import verdict
    from gatekit.report.publishing import write_comparison
    from gatekit.report.terminal.comparison import print_comparison
    from gatekit.report.terminal.console import console, printable

    if report and (
        report.suffix.lower() not in (".html", ".htm")
        or report.resolve() in {(each / REPORT).resolve() for each in (before, after)}
    ):
        raise LoadError.of(report, "the page needs an .html file of its own", "Give --report another name.")
    with read_run(before) as old, read_run(after) as new:
        compared = comparison.compare(old.tally, new.tally)
    if old.tally.scenarios.keys().isdisjoint(new.tally.scenarios):
        raise LoadError.of(after, f"it has no scenario in common with {before}", "Compare runs of one suite.")
    compared["changed_inputs"] = read_manifest(before).inputs.changed_in(read_manifest(after).inputs)
    for side, folder, results in (("before", before, old), ("after", after, new)):
        summary = results.tally.summary()
        about = {"folder": str(folder), "agent": results.settings.agent, "verdict": verdict(summary)}
        compared[side] = {**about, "summary": summary}
    page = report or after / "comparison.html"
    try:
        write_comparison(page, compared, old.tally, new.tally)
        compared["report"] = str(page)
    except OSError as error:
        if report:
            raise LoadError.of(report, f"cannot be written: {error.strerror}", "Choose another file.") from None
        # A run folder that can only be read can still be compared.
        complain(f"No page was written, since {page} cannot be. Name another file with --report.")
        compared["report"] = None
    if as_json:
        print_json(compared)
    else:
        print_comparison(console(), compared)
        if compared["report"]:
            print(printable(f"Report: {page}"))
    if fail_on_regression and compared["regressed"]:
        raise typer.Exit(Exit.NO)
    if not all(is_complete(compared[side]["summary"]) for side in ("before", "after")):
        raise typer.Exit(Exit.INCOMPLETE)


def _edited(folder: Path, stored: Results, paths: list[Path]) -> list[Scenario]:
    """The run's scenarios, with those in `paths` in place of the stored ones."""
    from gatekit.harness.loading import load_scenarios
    from gatekit.harness.runs.folder import read_manifest
    from gatekit.harness.runs.inputs import Inputs

    edited = {each.id: each for each in load_scenarios(paths) if each.id in stored.tally.scenarios}
    if not edited:
        raise LoadError.of("--against", f"none of these scenarios was run in {folder}", "Check their ids.")
    if changed := read_manifest(folder).inputs.changed_in(Inputs.pack(edited.values()), as_played=True):
        cause = f"more than the grading of {listed(changed[:5])} has changed, so the stored traces no longer apply"
        raise LoadError.of("--against", cause, "Run the agent again.")
    return [edited.get(scenario.id, scenario) for scenario in stored.scenarios]
