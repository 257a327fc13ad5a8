"""The day and the case from which one try at a pair starts."""

from __future__ import annotations

from random import Random

from gatekit.authoring.generate.deadlines import FORGOTTEN, HOLIDAY, clocks_read, near_a_day_off
from gatekit.authoring.generate.flaws import Flaw
from gatekit.authoring.generate.history import History, needs_history
from gatekit.authoring.generate.setting import Setting, case_id, working_hour
from gatekit.harness.baselines.calls import timed_tools
from gatekit.harness.baselines.work import bookings
from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import APPROVED, SUBMITTED
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import evidence_goals

_SHARE_OF_LINKS_FILLED = 0.6


def is_a_request(workflow: Workflow, flaw: Flaw) -> bool:
    return any(each.tool.name == flaw.tool for each in timed_tools(workflow))


def tested(workflow: Workflow, flaw: Flaw) -> Expression | None:
    """The expression in which the twins differ, if there is one."""
    if flaw.move:
        return flaw.move.when
    if flaw.tool:
        goals = [each for timed in timed_tools(workflow) if timed.tool.name == flaw.tool for each in timed.goals]
        goals = goals or [
            each for role in workflow.roles for b in bookings(workflow, flaw.condition, role) for each in b.goals
        ]
        return next(each.that for each in goals if each.that.text == flaw.test)
    evidence = None if flaw.goal is None else workflow.conditions[flaw.condition].evidence
    return evidence_goals(workflow, evidence)[flaw.goal or 0].that if evidence else None


def opening(workflow: Workflow, flaw: Flaw, rng: Random, *, awkward: bool) -> tuple[Setting, History | None]:
    """A workflow with no units, links, clocks or checks on other evidence needs no history."""
    applying = [*(workflow.conditions if awkward and rng.random() < 0.5 else ())]
    applying += [flaw.condition] * (flaw.condition in workflow.conditions)
    now, that = working_hour(workflow, rng), tested(workflow, flaw)
    clocks = clocks_read(workflow, [that] if that else [])
    if flaw.way == HOLIDAY:
        now = near_a_day_off(workflow, now, rng, before=bool(clocks))
    setting = Setting.of(workflow, rng, now, case_id(workflow, rng), applying)
    if rng.random() < 0.5:
        setting.number_ids()
    if not needs_history(workflow) and not is_a_request(workflow, flaw):
        return setting, None
    links = [path[0] for path in workflow.link_paths if len(path) == 1]
    filled = {field for field in workflow.links if rng.random() < _SHARE_OF_LINKS_FILLED}
    filled |= {flaw.link.field} if flaw.link else set()
    # A clock of the case that runs before approval has to be run from there.
    early = any(clock.kinds is None and APPROVED not in clock.runs_in for clock in clocks)

    history = History(
        setting, status=SUBMITTED if early else APPROVED, links=[each for each in links if each.field in filled]
    )
    if not (awkward or clocks or flaw.way in FORGOTTEN):
        history.wait(rng.randint(15, 20))  # So that the documents are dated after the case was opened.
    return setting, history
