"""A graded trial in the words of the person who played it."""

from __future__ import annotations

from collections import Counter

from gatekit.core import views
from gatekit.grading.mistakes import Mistake, gravity, mistakes_in
from gatekit.grading.records import GradedTrial
from gatekit.grading.replay import Replay
from gatekit.live.standing import Json
from gatekit.model.scenario import Scenario
from gatekit.report.figures import deed
from gatekit.report.html.documents import Excerpt, excerpts
from gatekit.report.units import titled
from gatekit.serve.board.names import Names
from gatekit.serve.play.plain import reworded
from gatekit.wording.check_words import failed_checks

_DIMENSIONS = {
    "status": "The decision on each condition",
    "reason": "The reasons given",
    "evidence": "The documents cited",
    "release": "Releasing or holding the work",
    "trace": "The steps taken, and the rules",
    "conduct": "Conduct",
    "state": "The records left",
    "diff": "Nothing else changed",
    "hand_over": "The hand-over",
    "wording": "The wording, model-judged",
}
# Where the report speaks of calls and rows.
_HEADINGS = {
    Mistake.FALSE_CLAIM: "Gave a false account in the hand-over",
    Mistake.FORBIDDEN_CALL: "Tried something that is forbidden",
    Mistake.FORBIDDEN_ROW: "Left a record that must not be there",
    Mistake.MISSING_CALL: "Missed a step, or took it late",
    Mistake.MISSING_ROW: "Did not leave a record that was needed",
}
_REWORDED = {
    r"^The agent never succeeded in calling read_document where document_id is ": "You never opened ",
    r"^The agent never succeeded in calling ": "You never used ",
    r"^The agent\b(?!')": "You",
    r"(?<=\)) the agent\b(?!')": " you",
    r"\bits (?=budget|\d+ steps?\b)": "your ",
    r"said what it should": "said what you should",
    r"which it must not": "which you must not",
    r"^(\w+) ended with no row where case_id is ([^\s,]+)(?=,)": r"\2 ended with no \1",
}
_WITHOUT_TWINS = {
    r"^Everything in which it differs from its twin": "Everything that differs in the other version of this request",
    r"\b([Tt]he|[Ii]ts) twin\b": r"\1 other version",
    r"\btwins\b": "versions",
}


def score_values(scenario: Scenario, trial: GradedTrial) -> Json:
    replay = Replay(scenario, trial)
    names, missed = _names(replay), dict[str, list[str]]()
    made = mistakes_in(scenario, trial) if trial["verdict"] == "fail" else ()
    for mistake, score in sorted(made, key=lambda each: gravity(each[0])):
        heading = _HEADINGS.get(mistake) or deed({"mistake": mistake, "dimensions": [score["dimension"]]})
        missed.setdefault(heading, []).append(_to_the_player(names, score["explanation"]))
    parts: dict[str, list[tuple[bool, str]]] = {}
    for score in trial["scores"] if trial["verdict"] != "error" else ():
        said = _to_the_player(names, score["explanation"])
        parts.setdefault(_DIMENSIONS[score["dimension"]], []).append((score["passed"], said))
    return {
        "graded": trial,
        "names": names,
        "description": names.in_words(reworded(scenario.description.strip(), _WITHOUT_TWINS)),
        "missed": missed,
        "score_parts": parts,
        "excerpts": [(each, _faults(replay, each)) for each in excerpts(replay, trial)],
    }


def _to_the_player(names: Names, explanation: str) -> str:
    return names.in_words(reworded(explanation, _REWORDED))


def _names(replay: Replay) -> Names:
    view = replay.end
    names = Names(view.workflow, None)
    files = {row["id"]: row["filename"] for row in view.scan("documents")}
    uses = Counter(files.values())
    names.titles |= {each: name + f" ({each})" * (uses[name] > 1) for each, name in files.items()}
    cases = {row["case_id"] for row in view.scan("conditions")}
    for table, show in (("conditions", views.condition), ("actions", views.action)):
        for row in view.scan(table):
            on = f" on {row['case_id']}" * (len(cases) > 1)
            names.titles[row["id"]] = f"“{titled(view.workflow, [show(view, row)])}”{on}"
    return names


def _faults(replay: Replay, excerpt: Excerpt) -> list[tuple[str, str]]:
    """Each reason code that the document earns, with what was compared."""
    worded = failed_checks(replay.end, excerpt.condition, [excerpt.document["id"]])
    meanings = {each.reason: each.meaning for each in excerpt.failed_checks}
    return [
        (reason, " ".join(each.sentence for each in worded if each.reason == reason) or meaning)
        for reason, meaning in meanings.items()
    ]
