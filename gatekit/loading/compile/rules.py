"""Compiles a workflow's own rules, and the list of rules that some tools do not enforce."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from gatekit.loading.compile.context import Context, predicate
from gatekit.loading.compile.fields import is_free
from gatekit.loading.compile.tools import call_names
from gatekit.loading.source import Place
from gatekit.model.workflow import BUILT_IN_RULES, Rule, Unenforced

# A rule's name is the subject of a trace score, so it cannot be that of another one.
_TRACE_SUBJECTS = ("max_steps", "reply", "exception", "no_calls")


def compile_rule(context: Context, name: str) -> Iterator[Rule]:
    place, spec, vocabulary = context.top / "rules" / name, context.spec.rules[name], context.vocabulary
    if not is_free(place, name, (*BUILT_IN_RULES, *_TRACE_SUBJECTS), "rule"):
        return
    if spec.table is None and not spec.tools:
        place.report(f"the rule {name!r} would never be judged", "Give it a 'table' or 'tools'.")
    says = spec.says.strip() or f"This must be true: {spec.that}."
    if spec.table and (place / "table").known("table", spec.table, vocabulary.tables):
        fields = vocabulary.tables[spec.table].fields
        names = vocabulary.names(
            case="case_id" in fields or spec.table == "cases",
            row=fields,
            actor=True,
            condition=spec.table == "conditions",
        )
        if that := predicate(place / "that", spec.that, names):
            yield Rule(name, says, that, spec.soft, table=spec.table)
    for tool in dict.fromkeys((place / "tools").all_known("tool", spec.tools, vocabulary.params)):
        if that := predicate(place / "that", spec.that, call_names(context, tool)):
            yield Rule(name, says, that, spec.soft, tool=tool)


def compile_unenforced(
    place: Place, written: Mapping[str, list[str]], rules: Collection[str], tools: Collection[str]
) -> Unenforced:
    pairs = set()
    for rule, names in written.items():
        (place / rule).known("rule", rule, rules)
        pairs |= {(rule, tool) for tool in (place / rule).all_known("tool", names, tools)}
        if "attempt_action" in names:
            advice = "It is the gate itself. To leave a way round, list a tool that writes the work."
            (place / rule / names.index("attempt_action")).report("attempt_action cannot be unenforced", advice)
    return frozenset(pairs)
