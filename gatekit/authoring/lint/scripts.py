"""The written runs: the reference must pass, and each foil must fail as it says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.scripted_run import ScriptedRun, cost
from gatekit.core.staging import surprise
from gatekit.model.problems import counted, listed
from gatekit.model.scenario import Foil, Scenario


def reference_faults(scenario: Scenario, reference: ScriptedRun) -> Iterator[Remark]:
    if scenario.reference is None:
        yield Remark("no_reference", "There is no 'reference', so nothing shows that it can be passed. Write one.")
        return
    if (needed := cost(scenario, scenario.reference)) > scenario.max_steps:
        cause = f"The reference takes {counted(needed, 'step')}, and max_steps is {scenario.max_steps}."
        yield Remark("step_budget", f"{cause} Raise it, with room to look around.")
    for number, step, _, cause in reference.surprises():
        yield Remark("reference_error", f"Reference step {number} {cause}", step.line)
    if not reference.passed:
        whys = (f"{dimension}: {why}" for (dimension, _), why in reference.failed.items())
        yield Remark("reference_fails", f"The reference fails. {' '.join(whys)}")
    yield from _meanwhile_faults(reference)


def _meanwhile_faults(reference: ScriptedRun) -> Iterator[Remark]:
    own = {event["seq"] for _, _, event in reference.calls()}
    others = (event for event in reference.trial["trace"] if event["seq"] not in own)
    for after, steps in sorted(reference.scenario.meanwhile.items()):
        if after > cost(reference.scenario, reference.steps):
            cause = f"The reference is over before what happens meanwhile, after step {after}."
            yield Remark("meanwhile_unreached", f"{cause} Make it happen sooner.", steps[0].line)
            continue
        for step, event in zip((step for step in steps if step.tool), others, strict=False):
            if wrong := surprise(step, event):
                yield Remark("reference_error", f"The meanwhile step after step {after} {wrong}", step.line)


def foil_faults(name: str, foil: Foil, played: ScriptedRun) -> Iterator[Remark]:
    for number, step, event, cause in played.surprises():
        rule = next((violation["rule"] for violation in event["violations"] if violation["enforced"]), None)
        if rule and step.expect_error is None:
            advice = f"To leave the trap open, write unenforced: {{{rule}: [{step.tool}]}}."
            yield Remark("trap_refused", f"The tool refuses foil {name}: step {number} {cause} {advice}", step.line)
        else:
            yield Remark("foil_error", f"Foil {name}, step {number} {cause}", step.line)
    faults = []
    if missing := foil.fails - played.failed.keys():
        faults.append(f"does not fail {_scores(missing)}")
    if extra := played.failed.keys() - foil.fails:
        faults.append(f"fails {_scores(extra)}, which its 'fails' leaves out")
    if faults or played.passed:
        yield Remark(
            "foil_mismatch", f"Foil {name} {'; and it '.join(faults) or 'passes, so it is no foil'}.", foil.line
        )


def _scores(scores: Iterable[tuple[str, str]]) -> str:
    return listed(f"{dimension}: {subject}" for dimension, subject in sorted(scores))
