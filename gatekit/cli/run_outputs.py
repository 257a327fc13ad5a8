"""Where the results of `run` and `grade` go, and the exit status that they earn."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gatekit.cli.output import Exit, complain
from gatekit.model.problems import LoadError, counted

if TYPE_CHECKING:
    from gatekit.harness.runs.results import Results, Settings
    from gatekit.model.scenario import Scenario


def _percentage(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("give a percentage from 0 to 100")
    if value is not None and 0 < value < 1:
        complain(f"--fail-under is a percentage, so this is {value:g}%. For {value:.0%}, write {100 * value:g}.")
    return value


FailUnder = Annotated[
    float | None,
    typer.Option(
        metavar="PCT",
        callback=_percentage,
        help="Exit 1 if pass^k, the chance that all k trials of a scenario pass, is below this percentage.",
    ),
]
Junit = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Write JUnit XML here, with a test case for each trial. An ungraded trial is an error.",
        readable=False,
    ),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the inputs, each trial and a report here.", readable=False)
]


class Outputs:
    def __init__(self, out: Path | None, junit: Path | None, *, as_json: bool) -> None:
        if junit:
            _check_writable(junit)
        self._home = Path.cwd()
        self._out, self._junit, self._as_json = out, junit, as_json

    @contextlib.contextmanager
    def results(self, settings: Settings, scenarios: Sequence[Scenario], *, resume: bool = False) -> Iterator[Results]:
        from gatekit.harness.runs.folder import write_run
        from gatekit.harness.runs.results import Results

        with (
            write_run(self._place(self._out), settings, scenarios, resume=resume)
            if self._out
            else contextlib.closing((Results.spooled if self._as_json or self._junit else Results)(settings, scenarios))
        ) as results:
            # If this run is killed, CI must not find an earlier one's results.
            if self._junit and (stale := self._place(self._junit)).is_file() and not stale.is_symlink():
                stale.unlink()
            yield results

    def present(self, results: Results, **more: object) -> None:
        from gatekit.report.publishing import publish
        from gatekit.report.terminal.console import console, printable
        from gatekit.report.terminal.run import print_run, run_json

        page = self._out and publish(self._place(self._out), results)
        self.write_junit(results)
        if self._as_json:
            sys.stdout.writelines(run_json(results, **more))
        else:
            print_run(console(), results.tally)
            if page:
                print(printable(f"Report: {page}"))

    def write_junit(self, results: Results) -> None:
        from gatekit.report.exports.junit import junit

        if self._junit:
            with self._place(self._junit).open("w", encoding="utf-8") as file:
                file.writelines(junit(results))

    def _place(self, path: Path) -> Path:
        """A Python agent may have changed the current folder, or even removed it."""
        with contextlib.suppress(OSError):
            if Path.cwd() == self._home:
                return path
        return self._home / path


def conclude(results: Results, fail_under: float | None, if_incomplete: str) -> None:
    from gatekit.grading.summary import is_complete
    from gatekit.report.figures import percent, verdict

    summary, k = results.tally.summary(), results.settings.k
    if not is_complete(summary):
        complain(f"{verdict(summary)}. {_advice(results, if_incomplete)}")
        raise typer.Exit(Exit.INCOMPLETE)
    rate = summary["pass_hat_k"][str(k)] or 0
    if fail_under is not None and (exact := round(100 * rate, 9)) < fail_under:
        shown = percent(rate) if round(exact, 1) < fail_under else f"{exact}%"
        complain(f"pass^{k} is {shown}, which is under {fail_under:g}%.")
        raise typer.Exit(Exit.NO)


def _advice(results: Results, to_go_on: str) -> str:
    """Playing again is advised only for the trials that it could mend."""
    tally = results.tally
    if not tally.wrong_set_ups:
        return to_go_on
    advice = f"{counted(tally.wrong_set_ups, 'trial')} would fail in the same way again: correct the cause first."
    is_all = tally.wrong_set_ups == tally.errors and tally.added == results.planned
    return advice if is_all else f"{advice} As for the others: {to_go_on}"


def _check_writable(file: Path) -> None:
    """Refuses a path that cannot be written, before the run, and not after it has been paid for."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        existed = file.exists()
        file.open("ab").close()
        if not existed:
            file.unlink()
    except OSError as error:
        raise LoadError.of(file, f"cannot be written: {error.strerror}", "Choose another file.") from None
