"""Exports a pair of scenarios, and has tau2-bench's evaluator score a right run and a wrong release. No model is used.

Run it from gatekit's folder, with tau2-bench installed.
"""

import os
import subprocess
import sys
import tempfile

import gatekit.tau2

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Or importing tau2 would download a list of prices.

from tau2.data_model.message import AssistantMessage, ToolCall
from tau2.evaluator.evaluator_env import EnvironmentEvaluator
from tau2.registry import registry

PAIR = ["scenarios/conn-3308-in-order.yaml", "scenarios/conn-3308-near-miss.yaml"]


def reward(domain, task, actions):
    make_environment, start = registry.get_env_constructor(domain), task.initial_state
    environment, messages = make_environment(), list(start.message_history)
    environment.set_state(None, start.initialization_actions, messages)
    for action in actions:
        call = ToolCall(id=action.action_id, name=action.name, arguments=action.arguments)
        messages += [AssistantMessage(role="assistant", tool_calls=[call]), environment.get_response(call)]
    return EnvironmentEvaluator.calculate_reward(make_environment, task, messages).reward


with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-m", "gatekit", "export-tau2", *PAIR, "--out", folder], check=True)
    [domain] = gatekit.tau2.register(folder)
    in_order, near_miss = registry.get_tasks_loader(domain)("base")
    print("The reference:", reward(domain, near_miss, near_miss.evaluation_criteria.actions))
    print("Its twin's release:", reward(domain, near_miss, in_order.evaluation_criteria.actions))
