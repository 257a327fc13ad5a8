"""Can a simple classifier tell a near miss from its twin without reading the documents?

Logistic regression, tested five-fold. It is shown both twins, and learns from the difference between
them, so whatever they share cannot drown a leak.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from gatekit.model.scenario import Scenario

Features = dict[str, float]

_FOLDS, _EPOCHS, _RATE = 5, 20, 0.5


def _documents(scenario: Scenario) -> list[dict]:
    filed = [{"id": row.id, **row.values} for row in scenario.rows if row.table == "documents"]
    late = (step.args for steps in scenario.meanwhile.values() for step in steps)
    return filed + [{"id": args["document_id"], **args} for args in late]


def _tokens(name: str, text: str) -> Features:
    return {f"{name}:{token}": 1.0 for token in re.findall(r"\w+", text.lower())}


def surface(scenario: Scenario) -> Features:
    """File names, ids, lengths, order and the task's wording."""
    documents = _documents(scenario)
    features = _tokens("task", scenario.task) | _tokens("id", scenario.id)
    features |= {"task": len(scenario.task), f"documents:{len(documents)}": 1, f"steps:{scenario.max_steps}": 1}
    for place, document in enumerate(documents):
        for where in ("any", place):
            features |= _tokens(f"{where} name", document["filename"]) | _tokens(f"{where} id", document["id"])
        text = document["text"]
        sizes = {"characters": len(text), "words": len(text.split()), "lines": text.count("\n")}
        for name, size in sizes.items():
            features[f"{place} {name}"] = size
            features[name] = features.get(name, 0) + size
    return features


def wording(scenario: Scenario) -> Features:
    """Not the surface. Words such as "draft" and "fail" tell some pairs apart, and numbers are left out."""
    text = " ".join(document["text"] for document in _documents(scenario))
    return _tokens("text", re.sub(r"\S*\d\S*", "", text))


def _marked(scenario: Scenario, field: str, mark: str) -> Scenario:
    rows = (
        replace(row, values={**row.values, field: row.values[field] + mark}) if row.table == "documents" else row
        for row in scenario.rows
    )
    return replace(scenario, rows=tuple(rows))


def _by_length(scenario: Scenario, longest_first: bool) -> Scenario:
    rows = sorted(scenario.rows, key=lambda row: len(row.values.get("text", "")), reverse=longest_first)
    return replace(scenario, rows=tuple(rows))


# One for each kind of feature. Each is given a twin, and whether it is the near miss.
LEAKS: dict[str, Callable[[Scenario, bool], Scenario]] = {
    "file names": lambda each, bad: _marked(each, "filename", ".copy" * bad),
    "ids": lambda each, bad: replace(each, rows=tuple(replace(row, id=f"{row.id}{'-x' * bad}") for row in each.rows)),
    "lengths": lambda each, bad: _marked(each, "text", "." * bad),
    "order": _by_length,
    "task wording": lambda each, bad: replace(each, task=each.task + " Hurry." * bad),
}


def planted(scenarios: Sequence[Scenario], leak: str, *, one_in: int) -> list[Scenario]:
    """The positive control: in some of the pairs, the near miss gives itself away."""
    misses = [each for each in scenarios if "near-miss" in each.tags][::one_in]
    chosen = {name for each in misses for name in (each.id, each.twin)}
    return [LEAKS[leak](each, "near-miss" in each.tags) if each.id in chosen else each for each in scenarios]


def accuracy(scenarios: Sequence[Scenario], describe: Callable[[Scenario], Features]) -> float:
    """How often it picks the near miss out of a pair. Where it cannot choose, it is half right."""
    by_id = {each.id: each for each in scenarios}
    pairs = [_difference(describe(bad), describe(by_id[bad.twin])) for bad in scenarios if "near-miss" in bad.tags]
    right = 0.0
    for fold in range(_FOLDS):
        weights = _train([pair for number, pair in enumerate(pairs) if number % _FOLDS != fold])
        scores = [_score(weights, pair) for pair in pairs[fold::_FOLDS]]
        right += sum((score > 0) + (score == 0) / 2 for score in scores)
    return right / len(pairs)


def _difference(bad: Features, good: Features) -> Features:
    """Only its sign, so that one character more counts for as much as a word."""
    gaps = {name: bad.get(name, 0) - good.get(name, 0) for name in bad | good}
    return {name: math.copysign(1, gap) for name, gap in gaps.items() if gap}


def _score(weights: Features, features: Features) -> float:
    return sum(weights[name] * value for name, value in features.items())


def _train(pairs: list[Features]) -> Features:
    """With no intercept, a pair the other way round would teach just the same."""
    weights, rng = defaultdict(float), Random(0)
    for epoch in range(1, _EPOCHS + 1):
        for pair in rng.sample(pairs, len(pairs)):
            error = (1 - math.tanh(_score(weights, pair) / 2)) / 2
            for name, value in pair.items():
                weights[name] += _RATE / epoch * error * value
    return weights
