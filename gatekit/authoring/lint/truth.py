"""Whether a reader could learn, from what the agent is shown, all that the checks and graders are told."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from gatekit.authoring.lint.findings import Remark
from gatekit.core.staging import stage
from gatekit.evidence.truth import line_of_sentence
from gatekit.model.problems import quote
from gatekit.model.scenario import Scenario
from gatekit.model.tables import TRUTH_MARK, Record


def unfounded_truth(scenario: Scenario) -> Iterator[Remark]:
    if not scenario.has_truth:
        return
    written = [row for row in scenario.rows if row.table == "documents"]
    staged = stage(scenario).world().scan("documents")
    by_id = {row["id"]: row for row in staged}
    for placed, row in zip(written, staged, strict=False):
        if TRUTH_MARK in row and row[TRUTH_MARK]["kind"]:
            for cause in (*_facts(scenario, row), *_quotations(row, by_id)):
                yield Remark("truth_not_in_text", cause, placed.line)


def unstated_checks(scenario: Scenario) -> Iterator[Remark]:
    has_checks = any(each.evidence and each.evidence.expressions for each in scenario.workflow.conditions.values())
    if has_checks and not scenario.briefs_checks and not scenario.workflow.knowledge:
        cause = "The brief leaves out the checks, and there is no 'knowledge'."
        yield Remark("checks_unstated", f"{cause} Unless the policy or the task states them, add pages that do.")


def _facts(scenario: Scenario, row: Record) -> Iterator[str]:
    truth, read = row[TRUTH_MARK], row["reading"]
    for name, declared in scenario.workflow.documents[truth["kind"]].fields.items():
        if name in truth["places"]:
            continue
        advice = "Put it right, or give the sentence that says so under 'quotes'."
        if (fact := truth["facts"][name]) is not None:
            yield f"The truth of {row['id']} gives {name} as {declared.show(fact)}, which is not in its text. {advice}"
        elif read and read["kind"] == truth["kind"] and (given := read["facts"].get(name)) is not None:
            yield f"The truth of {row['id']} has no {name}, but its text gives {declared.show(given)}. {advice}"


def _quotations(row: Record, documents: Mapping[str, Record]) -> Iterator[str]:
    truth = row[TRUTH_MARK]
    quotations = [(f"its {name}", each) for name, each in truth["quotes"].items()]
    quotations += [("its withdrawal", truth["withdrawn"])] if "withdrawn" in truth else []
    for what, each in quotations:
        source = documents[each["document"] or row["id"]]
        cause = f"The truth of {row['id']} quotes {quote(each['text'])} for {what}"
        if not line_of_sentence(source["text"], each["text"]):
            yield f"{cause}, but {source['id']} does not have those words."
        elif row["case_id"] and source["case_id"] not in (row["case_id"], None):
            yield f"{cause}, but {source['id']} is filed under another case. Move it, or put it in the inbox."
