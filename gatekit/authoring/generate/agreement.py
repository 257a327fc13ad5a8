"""Makes the documents of a pair agree with each other, in both twins, and leaves the flaw as it is."""

from __future__ import annotations

import contextlib
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from gatekit.authoring.generate.documents import SampleDocument
from gatekit.authoring.generate.flaws import Difference
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.setting import Unusual
from gatekit.synthesis.relations import evidence_of


def relate_twins(plan: Plan, shared: Sequence[tuple[str, SampleDocument]], difference: Difference) -> None:
    """Changes the documents' facts in place. `shared` has those of both twins, each with its condition.

    Raises `Unusual` unless every relation holds in the good twin. In the other, only the flaw itself may break one.
    """
    setting, good, bad = plan.setting, difference.good, difference.bad
    # Which copy is the latest rests on the dates of them all.
    dated_by = evidence_of(setting.workflow, plan.target).dated_by if difference.name == "superseded" else None
    dates = dated_by.fields_of("doc") if dated_by else frozenset()
    samples = [setting.sample(kind, each.facts, dates if kind == plan.target else ()) for kind, each in shared]
    if good is None:
        setting.relate(samples)
        return
    right = setting.sample(plan.target, good.facts)
    if not (difference.of_value and isinstance(bad, SampleDocument)):
        setting.relate([*samples, right])
        return
    flawed = {name: value for name, value in bad.facts.items() if value != good.facts[name]}
    # A limit can be another fact of the same document.
    limits = [read for each in right.checks if not (read := each.that.fields_of("doc")).isdisjoint(flawed)]
    right.fixed = frozenset(flawed).union(*limits)
    wrong = replace(right, facts=ChainMap(flawed, good.facts), in_place_of=right)
    setting.relate([*samples, right])
    with contextlib.suppress(Unusual):
        setting.relate([*samples, right], [wrong])
    bad.facts.update(wrong.facts)
