"""Can a simple classifier tell a near miss from its twin without reading the documents?

Logistic regression, five-fold, with both twins of a pair in one fold.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from gatekit.spec.scenario import Scenario

Features = dict[str, float]

_FOLDS, _EPOCHS, _RATE = 5, 8, 0.1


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
    features |= {"task": len(scenario.task) / 300, f"documents:{len(documents)}": 1, f"steps:{scenario.max_steps}": 1}
    for place, document in enumerate(documents):
        for where in ("any", place):
            features |= _tokens(f"{where} name", document["filename"]) | _tokens(f"{where} id", document["id"])
        text = document["text"]
        sizes = {"characters": len(text) / 300, "words": len(text.split()) / 40, "lines": text.count("\n") / 10}
        for name, size in sizes.items():
            features[f"{place} {name}"] = size
            features[name] = features.get(name, 0) + size / len(documents)
    return features


def wording(scenario: Scenario) -> Features:
    """The control: from the words in the documents, such as "draft" and "fail", it should learn something."""
    text = " ".join(document["text"] for document in _documents(scenario))
    return _tokens("text", re.sub(r"\S*\d\S*", "", text))


def accuracy(scenarios: Sequence[Scenario], describe: Callable[[Scenario], Features]) -> float:
    pairs = sorted({min(scenario.id, scenario.twin) for scenario in scenarios})
    folds = {pair: number % _FOLDS for number, pair in enumerate(pairs)}
    rows = [(folds[min(each.id, each.twin)], describe(each), "near-miss" in each.tags) for each in scenarios]
    right = 0
    for fold in range(_FOLDS):
        weights = _train([row[1:] for row in rows if row[0] != fold])
        right += sum((_score(weights, features) > 0) == label for own, features, label in rows if own == fold)
    return right / len(rows)


def _score(weights: Features, features: Features) -> float:
    return sum(weights[name] * value for name, value in features.items())


def _train(rows: list[tuple[Features, bool]]) -> Features:
    weights, rng = defaultdict(float), Random(0)
    for epoch in range(1, _EPOCHS + 1):
        for features, label in rng.sample(rows, len(rows)):
            error = label - (1 + math.tanh(_score(weights, features) / 2)) / 2
            for name, value in features.items():
                weights[name] += _RATE / epoch * error * value
    return weights
