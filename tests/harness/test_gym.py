import contextlib
import copy
import dataclasses
import functools
import json
import runpy

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

import gatekit
from gatekit.authoring.generate import Suite, write_suite
from gatekit.gym import ScenarioEnv
from gatekit.harness.runs.splits import split_of
from gatekit.harness.shared_text import SharedText
from gatekit.harness.trial import Trial
from tests.harness.loopback import BOOK, BOTH_MET, LOOK, ONE_OF_TWO, SUITE, refusal
from tests.support import ROOT, SCENARIOS, shipped, write_scenario

CORRECTED = SUITE["conn-5186-corrected-signed"]


def actions(steps):
    return [json.dumps({"tool": s.tool, "args": s.args} if s.tool else {"say": s.say}) for s in steps]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("split", ["train", "test"])
def test_it_passes_check_env(split):
    check_env(gymnasium.make("gatekit/Scenarios-v0", scenarios=SCENARIOS / "conversations", split=split).unwrapped)


def test_the_reward_is_the_verdict_at_the_end_and_info_has_each_dimension():
    env = ScenarioEnv(SUITE.values())
    opening, _ = env.reset(options={"scenario": CORRECTED.id})
    assert json.loads(opening).keys() == {"brief", "task", "tools"}
    assert CORRECTED.id not in opening
    *before, (_, reward, terminated, truncated, info) = map(env.step, actions(CORRECTED.reference))
    assert {step[1:4] for step in before} == {(0.0, False, False)}
    assert json.loads(before[1][0]) == {"user": CORRECTED.user.script[0]}
    assert (reward, terminated, truncated, info["verdict"]) == (1.0, True, False, "pass")
    assert info["dimensions"] == dict.fromkeys(("status", "evidence", "release", "trace", "state", "diff"), True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step('{"done": true}')

    env.reset(options={"scenario": CORRECTED.id})
    _, reward, terminated, _, info = env.step('{"done": true}')
    assert (reward, terminated, info["dimensions"]["status"], info["dimensions"]["trace"]) == (0.0, True, False, False)


@pytest.mark.parametrize("junk", ["", "é{", "[" * 100_000, '{"done": false}', '{"tool": "x", "arg": {}}', None])
def test_junk_costs_a_step_until_the_budget_is_spent(junk):
    env = ScenarioEnv([BOTH_MET])
    env.reset()
    *before, last = (env.step(junk) for _ in range(BOTH_MET.max_steps + 1))
    assert all(seen in env.observation_space and "Send JSON" in seen for seen, *_ in before)
    assert (*last[1:4], last[4]["trial"]["ended_by"]) == (0.0, True, False, "max_steps")


def test_an_outage_of_the_user_truncates_the_episode(server):
    server.will(refusal(404, "No such model"), model="user")
    env = ScenarioEnv([CORRECTED], user="openai:user", base_url=server.url)
    env.reset()
    _, reward, terminated, truncated, info = env.step('{"say": "Hello."}')
    assert (reward, terminated, truncated, info["verdict"]) == (0.0, False, True, "error")


def test_splits_share_nothing_keep_twins_together_and_ignore_order():
    suite = [dataclasses.replace(BOTH_MET, id=f"s{n}", twin=f"s{n - 1}" if n % 2 else None) for n in range(100)]
    train, test = ({s.id for s in split_of(suite, split, 0.2)} for split in ("train", "test"))
    assert (len(train), len(test), train & test) == (80, 20, set())
    assert all((s.id in test) == (s.twin in test) for s in suite if s.twin)
    assert {s.id for s in split_of(suite[::-1], "test", 0.2)} == test
    env = ScenarioEnv(suite, split="test")
    assert {env.reset(seed=seed)[1]["scenario"] for seed in range(30)} <= test
    with pytest.raises(ValueError, match="unknown scenario"):
        env.reset(options={"scenario": min(train)})
    with pytest.raises(ValueError, match="not twins"):
        ScenarioEnv(suite[:2], split="train")


def _pairs(*tags):
    """Only the first of each pair is tagged."""
    return [
        dataclasses.replace(BOTH_MET, id=f"s{n}{side}", twin=f"s{n}{other}", tags=tuple(given))
        for n, each in enumerate(tags)
        for side, other, given in (("a", "b", each), ("b", "a", ()))
    ]


@pytest.mark.parametrize("test_share", [0.01, 0.99])
def test_tags_decide_the_split_for_a_scenario_and_its_twin(test_share):
    suite = _pairs(["test"], ["train"], ["test", "refusal"])
    assert ScenarioEnv(suite, split="test", test_share=test_share).scenario_ids == ("s0a", "s0b", "s2a", "s2b")
    assert ScenarioEnv(suite, split="train", test_share=test_share).scenario_ids == ("s1a", "s1b")


def test_the_share_applies_to_the_untagged_only():
    test = {s.id for s in split_of(_pairs(["test"], ["train"], *[[]] * 10), "test", 0.2)}
    assert (len(test), "s0b" in test, "s1b" in test) == (6, True, False)


def test_tags_that_disagree_or_leave_a_split_empty_are_refused():
    first, second = _pairs(["train"])
    with pytest.raises(ValueError, match="s0a and s0b cannot be in both"):
        ScenarioEnv([first, dataclasses.replace(second, tags=("test",))], split="train")
    with pytest.raises(ValueError, match="test split is empty"):
        ScenarioEnv([first, second], split="test")


def test_the_graded_reward_puts_a_wrong_release_below_doing_nothing():
    def reward(kind, *calls):
        env = ScenarioEnv([ONE_OF_TWO], reward=kind)
        env.reset()
        return sum(env.step(json.dumps(each))[1] for each in (*calls, {"done": True}))

    book = {"tool": BOOK[0], "args": BOOK[1]}
    assert (reward("graded"), reward("graded", book), reward("binary", book)) == (0, -1.5, 0)
    with pytest.raises(ValueError, match="reward is binary or graded"):
        ScenarioEnv([ONE_OF_TWO], reward="dense")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("context", "options"),
    [
        ("fork", {}),
        ("fork", {"copy": False}),
        ("fork", {"shared_memory": False}),
        ("spawn", {}),
        pytest.param("spawn", {"shared_memory": False}, marks=pytest.mark.soak),
        pytest.param("forkserver", {}, marks=pytest.mark.soak),
    ],
)
def test_worker_processes_see_what_one_process_sees(tmp_path, context, options):
    task = "Prüfen: 許可 🚧 " * 20_000
    path = write_scenario(tmp_path, "conn-0912-both-met", task=task, twin=None)
    makers = [functools.partial(ScenarioEnv, each) for each in (path, SCENARIOS / "conn-0912-one-of-two.yaml")]
    look, done = json.dumps({"tool": LOOK[0], "args": LOOK[1]}), '{"done": true}'

    def play(envs):
        with contextlib.closing(envs):
            seen = [tuple(envs.reset(seed=1)[0])]
            for both in ((look, done), ("é", look), (done, done), (look, look)):
                observations, *ends, _ = envs.step(both)
                seen.append((tuple(observations), *map(list, ends)))
            return seen

    seen = play(gymnasium.vector.AsyncVectorEnv(makers, context=context, **options))
    assert seen == play(gymnasium.vector.SyncVectorEnv(makers))
    assert json.loads(seen[0][0])["task"].strip() == task.strip()


def test_shared_memory_holds_any_text_and_refuses_what_does_not_fit():
    space = SharedText(8)
    memory = create_shared_memory(space, 2)
    texts = read_from_shared_memory(space, memory, 2)
    write_to_shared_memory(space, 1, "é\0🚧", memory)
    with pytest.raises(ValueError, match="shared_memory=False"):
        write_to_shared_memory(space, 1, "123456789", memory)
    assert copy.deepcopy(texts) == texts[:] == ("", "é\0🚧")


def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "train_gym.py"), run_name="__main__")
    assert {"granted: 1.0", "refused: -1.5"} <= {*capsys.readouterr().out.splitlines()}


@pytest.mark.parametrize("hard", [False, True])
def test_a_generated_reference_hands_over_before_its_last_words_and_passes_either_way(tmp_path, hard):
    workflow = shipped("new-connection")
    suite = Suite(workflow, "1", hard=hard, hand_over=True)
    write_suite(tmp_path, workflow, dict(suite.files(2)), suite.other_files)
    for scenario in gatekit.load_scenarios(tmp_path):
        steps, env = scenario.reference, ScenarioEnv([scenario])
        at = [each.tool for each in steps].index("hand_over")
        assert (steps[at - 1].say, all(each.say for each in steps[at + 1 :]), bool(steps[-1].say)) == (None, True, True)
        for order in (steps, [*steps[:at], steps[at + 1], steps[at], *steps[at + 2 :]]):
            env.reset()
            ends = (each for each in map(env.step, [*actions(order), '{"done": true}']) if each[2])
            assert next(ends)[1] == 1


def test_a_policy_that_only_talks_comes_to_an_end_though_it_owes_a_hand_over():
    env = ScenarioEnv([dataclasses.replace(BOTH_MET, hand_over=True)])
    env.reset()
    assert [env.step('{"say": "Hello."}')[2] for _ in range(2)] == [False, True]


def test_a_hand_over_that_a_reference_leaves_out_is_made_before_its_last_words():
    trial = Trial(dataclasses.replace(CORRECTED, hand_over=True))
    trial.follow_and_hand_over(CORRECTED.reference)
    assert (trial.trace[-1]["tool"], trial.messages[-1]["after"]) == ("hand_over", len(trial.trace))
