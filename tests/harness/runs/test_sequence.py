"""One trial after another, for an agent that is outside the program."""

import pytest

import gatekit
from gatekit.harness.agents.participants import SupportingModels
from gatekit.harness.runs.folder import write_run
from gatekit.harness.runs.move_log import MoveLog
from gatekit.harness.runs.open_trial import Move, OpenTrial
from gatekit.harness.runs.playing import start_trial
from gatekit.harness.runs.results import Settings
from gatekit.harness.runs.sequence import TrialSequence, playing_order
from gatekit.harness.trial import Outage, TrialOver, WrongSetUp
from gatekit.model.scenario import twin_pairs
from tests.support import SCENARIOS

TALKS = gatekit.load_scenarios(SCENARIOS / "conversations")


def test_twins_are_half_a_run_apart_and_either_may_come_first():
    suite = gatekit.load_scenarios(SCENARIOS / "outage-compensation")
    orders = [[each.id for each in playing_order(suite, str(seed))] for seed in range(20)]
    for one, other in twin_pairs(suite):
        assert {order.index(one) - order.index(other) for order in orders} == {len(suite) // 2, -len(suite) // 2}
    assert playing_order(suite[::-1], "1") == playing_order(suite, "1")
    assert playing_order(suite[:1], "1") == suite[:1]


def test_a_move_that_a_kill_cut_short_is_dropped_and_other_damage_is_refused(tmp_path):
    def steps_after_one_more():
        with write_run(tmp_path, Settings(agent="mcp"), TALKS, resume=True) as results:
            playing = TrialSequence(results, SupportingModels(), log=MoveLog(tmp_path)).begin()
            playing.call("list_cases", {})
            return playing.trial.steps

    log = tmp_path / "moves.jsonl"
    assert steps_after_one_more() == 1
    log.write_bytes(log.read_bytes() + b'{"kind": "ca')
    assert [steps_after_one_more(), steps_after_one_more()] == [2, 3]
    log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    assert steps_after_one_more() == 4
    log.write_bytes(log.read_bytes() + b'{"kind": "ca\n')
    with pytest.raises(gatekit.LoadError, match=r"moves\.jsonl:6.*not JSON"):
        steps_after_one_more()


def test_a_model_user_is_not_asked_again_and_is_reminded_of_the_conversation():
    heard, moves = [], []

    def opened():
        trial = start_trial(TALKS[0])

        def user(words):
            heard.append(words)
            trial.call_as_user("planning_officer", "list_cases", {})
            trial.say("user", f"Answer {len(heard)}.")
            return True

        trial.user = user
        return OpenTrial(trial, moves.append)

    first, second = opened(), opened()
    assert first.tell("Which site?") == "Answer 1."
    second.restore(list(moves))
    assert (second.trial.transcript(), len(heard), len(moves)) == (first.trial.transcript(), 1, 1)
    assert second.tell("Thank you.") == "Answer 2."
    assert all(words in heard[1] for words in ("They: Which site?", "You: Answer 1.", "Thank you."))


@pytest.mark.parametrize("kind", [Outage, WrongSetUp])
def test_a_users_wrong_set_up_is_told_from_an_outage_also_after_a_restart(kind):
    def user(_):
        raise kind("Bad key.")

    moves, first, second = [], start_trial(TALKS[0]), start_trial(TALKS[0])
    first.user = second.user = user
    with pytest.raises(TrialOver):
        OpenTrial(first, moves.append).tell("Which site?")
    OpenTrial(second).restore([Move.model_validate_json(each.model_dump_json()) for each in moves])
    assert ("wrong_set_up" in first.transcript()) == (kind is WrongSetUp)
    assert second.transcript() == first.transcript()
