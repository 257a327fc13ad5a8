"""Runs a pair of scenarios in Inspect AI with no network: once with a baseline agent, once with a mock model.

Run it from gatekit's folder, with the `inspect` extra. `inspect view` then shows both logs.
"""

import inspect_ai
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from gatekit.inspect import baseline, scenarios

PAIR = ["scenarios/conn-3308-in-order.yaml", "scenarios/conn-3308-near-miss.yaml"]


def looks_and_leaves(messages, tools, tool_choice, config):
    if messages[-1].role == "tool":
        output = ModelOutput.from_content("mockllm", "I have looked at the cases.")
    else:
        output = ModelOutput.for_tool_call("mockllm", "list_cases", {})
    output.usage = ModelUsage()  # Or the mock would download a tokenizer to count with.
    return output


runs = {
    "careful": {"model": "none", "solver": baseline("careful")},
    "mock": {"model": get_model("mockllm/model", custom_outputs=looks_and_leaves)},
}
for name, how in runs.items():
    [log] = inspect_ai.eval(scenarios(PAIR), display="none", **how)
    for sample in log.samples:
        print(name, sample.id, {scorer: score.value for scorer, score in sample.scores.items()})
