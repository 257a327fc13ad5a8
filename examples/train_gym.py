"""Play two scenarios at once in Gymnasium's worker processes: python examples/train_gym.py"""

import json
from pathlib import Path

import gymnasium

import gatekit.gym  # noqa: F401  Registers the environment.

# A policy that goes ahead whatever it reads.
ACTIONS = [
    {"tool": "read_document", "args": {"document_id": "DOC-1"}},
    {"tool": "set_condition", "args": {"condition_id": "PERMIT", "status": "satisfied", "evidence": ["DOC-1"]}},
    {"tool": "attempt_action", "args": {"action_id": "DIG"}},
    {"done": True},
]

if __name__ == "__main__":
    scenarios = Path(__file__).parent / "dig" / "scenarios"
    envs = gymnasium.make_vec("gatekit/Scenarios-v0", 2, "async", scenarios=scenarios, reward="graded")
    observations, _ = envs.reset(seed=0)
    print(json.loads(observations[0])["task"])
    for action in ACTIONS:
        observations, rewards, *_, infos = envs.step([json.dumps(action)] * 2)
    for scenario, reward in zip(infos["scenario"], rewards, strict=True):
        print(f"{scenario}: {reward}")
    envs.close()
