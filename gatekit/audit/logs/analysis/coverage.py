"""Where the workflow's mapping and the log fail to meet. Each gap could make a result mislead."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.findings import LogFinding
from gatekit.audit.logs.readers.phases import Phase, phase_of
from gatekit.model.problems import counted, listed, nearest, quote
from gatekit.model.requirements import Group
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow

_MOST_NAMES_COMPARED = 2_000


def unmapped(workflow: Workflow, history: History) -> dict[str, int]:
    """The activities that the workflow does not map, the commonest first, each as it was first spelt."""
    mapped = set(map(text_key, workflow.spec.log.activities))
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for activity, times in history.activities.items():
        if (key := text_key(activity)) not in mapped:
            counts[spellings.setdefault(key, activity)] += times
    return dict(counts.most_common())


def warnings(workflow: Workflow, history: History, others: dict[str, int]) -> Iterator[str]:
    yield from _absent(workflow, history, others)
    yield from _ignored(workflow, history)
    yield from _unmeetable(workflow)


def perhaps_not_imposed(workflow: Workflow, findings: list[LogFinding]) -> Iterator[str]:
    blockers = {kind for finding in findings for kind in finding.kinds}
    for kind, condition in workflow.conditions.items():
        if condition.applies_if and kind in blockers:
            yield (
                f"{kind!r} applies only if {condition.applies_if}, which a log cannot show, so it counts as imposed. "
                f"If an activity rules it out, map that to 'clears: {kind}'."
            )


def _absent(workflow: Workflow, history: History, others: dict[str, int]) -> Iterator[str]:
    seen = set(map(text_key, history.activities))
    for name in workflow.spec.log.activities:
        if text_key(name) not in seen:
            close = nearest(name, islice(others, _MOST_NAMES_COMPARED))
            advice = f" Did you mean {quote(close)}?" if close else ""
            yield f"The activity {quote(name)} never occurs in the log.{advice}"


def _ignored(workflow: Workflow, history: History) -> Iterator[str]:
    mapped = {text_key(name): name for name in workflow.spec.log.activities}
    counting = {meaning.activity for meaning in set(history.meanings) if meaning.phase is not Phase.ABORT}
    ignored: dict[str, Counter[str]] = {}
    for (activity, transition), times in history.transitions.items():
        name = mapped.get(text_key(activity))
        if name and (phase_of(transition) is None or name not in counting):
            ignored.setdefault(name, Counter())[transition] += times
    for name, transitions in ignored.items():
        which = listed((quote(transition) for transition, _ in transitions.most_common(5)), "or")
        yield f"{counted(transitions.total(), 'event')} of {quote(name)} did not count, as the lifecycle is {which}."


def _unmeetable(workflow: Workflow) -> Iterator[str]:
    activities = workflow.spec.log.activities.values()
    started = {activity.starts for activity in activities}
    meetable = started.union(*(activity.clears for activity in activities))
    meetable |= {kind for each in activities for kind, status in each.sets.items() if status in workflow.cleared}
    for kind, action in workflow.actions.items():
        if kind not in started:
            yield f"No activity starts {kind!r}, so it was not audited."
        elif missing := [repr(need) for need in dict.fromkeys(_needed(action.requires)) if need not in meetable]:
            yield f"No activity is mapped to {listed(missing, 'or')}, which {kind!r} waits for."


def _needed(requirement: Group) -> Iterator[str]:
    yield from requirement.kinds()
    for link in requirement.links():
        yield from _needed(link.needs)
