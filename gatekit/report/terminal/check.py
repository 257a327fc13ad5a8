"""What `gatekit check` found: each fact, and each check with the values that it compared."""

from __future__ import annotations

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gatekit.evidence.check_files import Checked
from gatekit.evidence.checks import DocumentReview
from gatekit.evidence.explain import outcomes, source_of, standing_of
from gatekit.evidence.facts import Reading
from gatekit.evidence.finder.find import describe
from gatekit.model.problems import counted, listed
from gatekit.report.terminal.console import indented, mark, print_line, table, text

_LONGEST_VALUE = 200


def print_check(out: Console, checked: Checked, condition: str) -> None:
    for reviewed in checked.documents:
        _print_document(out, checked, reviewed)
        out.print()
    verdict = "is not met by" if checked.reasons else "is met by"
    cited = [each for each in checked.documents if each.document["cited"]]
    which = "this document" if len(cited) == 1 else "these documents"
    out.print(Text.assemble(mark(not checked.reasons), text(f"  {condition} {verdict} {which}.")))
    if checked.reasons:
        reasons = table("", "")
        for reason in checked.reasons:
            meaning = checked.workflow.reasons[reason]
            if reason == "insufficient_evidence":
                different = len({each.reading.fingerprint for each in cited})
                meaning += f" It needs {checked.evidence.count}, and has {different}."
            reasons.add_row(text(reason, "red"), text(meaning))
        out.print(indented(reasons))


def print_listing(out: Console, documents: list[dict[str, Any]]) -> None:
    for each in documents:
        print_line(out, each["file"], "bold")
        if each["unread"]:
            recognised = " What follows was recognised, and may be wrong." if each["pairs"] else ""
            out.print(indented(text(f"Unread: {each['unread']}{recognised}", "yellow")))
        if each["headings"]:
            out.print(indented(text(f"Its title may be {listed(map(repr, each['headings']), 'or')}.")))
        pairs = table("Label", "Value", "Where")
        for pair in each["pairs"]:
            value = text(_short(pair["value"])) if pair["value"] else text(pair["missing"], "yellow")
            pairs.add_row(text(pair["label"]), value, text(describe(pair["place"])))
        if each["pairs"]:
            out.print(indented(pairs))
        elif not each["unread"]:
            out.print(indented(text("It has no label with a value.")))


def _print_document(out: Console, checked: Checked, reviewed: DocumentReview) -> None:
    row, kind, wanted = reviewed.document, reviewed.reading.kind, checked.evidence.document
    origin = f" (attached to {row['attached_to']})" if row["attached_to"] else ""
    unread, proposed = reviewed.reading.unread, reviewed.reading.proposed
    unknown = "unread" if unread else "no known kind"
    heading = Text.assemble(text(row["filename"], "bold"), text(f"{origin}: {kind.name if kind else unknown}"))
    out.print(heading + Text("" if row["cited"] else ", so not cited"), soft_wrap=True)
    if unread:
        out.print(indented(text(unread[:1].upper() + unread[1:], "yellow")))
    if unread and wanted.attested_by:
        out.print(indented(text(f"It {standing_of(checked.evidence, reviewed)}, once it is filed.")))
    if proposed and proposed.kind:
        out.print(
            indented(text(f"It looks like {proposed.kind.name}. These facts are only proposed, and count for nothing:"))
        )
        out.print(indented(_facts(proposed)))
    if unread or not row["cited"]:
        return
    if kind and kind.fields:
        out.print(indented(_facts(reviewed.reading)))
    if kind is not wanted:
        titles = listed(map(repr, wanted.titles), "or")
        why = (
            f"  wrong_document_type: it must be {wanted.name}, with {titles} as its title on a line or cell of its own."
        )
        out.print(indented(Text.assemble(mark(False), text(why))))
    elif checked.evidence.expressions:
        out.print()
        out.print(indented(_checks(checked, reviewed)))


def _facts(reading: Reading) -> Table:
    assert reading.kind is not None
    facts = table("Fact", "Value", "Read from")
    for name, declared in reading.kind.fields.items():
        value = text(_short(declared.show(reading.facts[name])), "yellow" if reading.facts[name] is None else "")
        facts.add_row(text(name), value, text(source_of(reading, name)))
    return facts


def _checks(checked: Checked, reviewed: DocumentReview) -> Table:
    checks = table("", "Check", "Values", "Reason" if reviewed.failures else "")
    checks.columns[0].min_width = len("FAIL")
    checks.columns[-1].no_wrap = True
    for check, values, reason in outcomes(checked.workflow, checked.evidence, reviewed, checked.scope):
        compared = "\n".join(f"{term}: {_short(value)}" for term, value in values)
        checks.add_row(mark(reason is None), text(check), text(compared), text(reason or "", "red"))
    return checks


def _short(value: str) -> str:
    extra = len(value) - _LONGEST_VALUE
    return value if extra <= 0 else f"{value[:_LONGEST_VALUE]}... ({counted(extra, 'more character')})"
