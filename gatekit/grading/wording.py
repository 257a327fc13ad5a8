"""`wording`: a model's stored judgement, where the scenario lets it count."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.grading.records import Score
from gatekit.grading.replay import Replay, score


def grade_wording(replay: Replay) -> Iterator[Score]:
    """With no judgement there is no score, since what was not checked has neither passed nor failed."""
    judgement = replay.transcript.get("judgement")
    if replay.scenario.rubric_counts and judgement and (passed := judgement["passed"]) is not None:
        why = f"Model-judged by {judgement['model']}: {judgement['explanation'] or 'it gave no reason.'}"
        result = score("wording", "rubric", passed, "met", "met" if passed else "not met", why)
        result["model_judged"] = True
        yield result
