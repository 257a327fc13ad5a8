"""Ids for the cases of a task, of which each belongs to one split."""

from __future__ import annotations

import hashlib
from random import Random

from gatekit.authoring.generate.references import case_id, next_door, transposed
from gatekit.model.workflow import Workflow


def new_id(workflow: Workflow, split: str, rng: Random) -> str:
    while _split_of(drawn := case_id(workflow, rng)) != split:
        pass
    return drawn


def id_like(workflow: Workflow, other: str, rng: Random) -> str:
    """In the same split, and easily mistaken for the other if any such id is."""
    alike = [each for each in (*transposed(other), *next_door(other)) if _split_of(each) == _split_of(other)]
    return rng.choice(alike) if alike else new_id(workflow, _split_of(other), rng)


def _split_of(case: str) -> str:
    return "test" if hashlib.sha256(case.encode()).digest()[0] % 3 == 0 else "train"
