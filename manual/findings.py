"""The codes that lint and the audits report."""

from collections.abc import Iterator, Mapping

from gatekit.audit.logs import codes as log
from gatekit.audit.routes import codes as routes
from gatekit.authoring.lint import codes as lint
from manual.markdown import described, table


def page() -> Iterator[str]:
    yield "# Findings"
    yield "A finding is something that `gatekit lint` or an audit reports. This page says what each code means."
    yield "## Lint errors"
    yield (
        "`gatekit lint` exits 1 if it finds an error. A scenario's *reference* is its right run, and a *foil* is one "
        "of its wrong runs. Lint plays those, and altered copies of the reference, to see which of them pass."
    )
    yield _codes("Check", lint.ERRORS)
    yield "## Lint warnings"
    yield "A warning does not change the exit status."
    yield _codes("Check", lint.WARNINGS)
    yield "## Route audit errors"
    yield (
        "`gatekit audit routes` exits 1 if it finds an error. Each error has a *witness*, which is a list of calls "
        "that the engine accepted. If the audit finds no witness, it gives a warning of the same kind that says so."
    )
    yield _codes("Kind", routes.ERRORS)
    yield "## Route audit warnings"
    yield "A warning makes the command exit 1 only with `--strict`."
    yield _codes("Kind", routes.WARNINGS)
    yield "## What the route audit trusts"
    yield "The audit also lists what it cannot check. These are not findings, and `--strict` ignores them."
    yield _codes("Kind", routes.TRUSTED)
    yield "## Log audit findings"
    yield (
        "Each finding of `gatekit audit log` is a piece of work that started while its gate was closed. Any finding "
        "makes the command exit 1. With `--json` or `--csv`, a finding has these fields."
    )
    yield _codes("Field", log.FIELDS)


def _codes(heading: str, meanings: Mapping[str, str]) -> str:
    return table((heading, "Meaning"), ((f"`{code}`", described(code, text)) for code, text in meanings.items()))
