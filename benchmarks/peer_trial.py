"""Inspect AI's side of bench_trial: prints the processor seconds of a sample, for each count on standard input."""

import sys
import tempfile
import time

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

CALLS = 6
answered = 0


@tool
def get_case():
    async def execute(case_id: str) -> str:
        """Look at a case.

        Args:
            case_id: Which case.
        """
        global answered
        answered += 1
        return "approved"

    return execute


def reply(messages, tools, tool_choice, config):
    if sum(message.role == "tool" for message in messages) < CALLS:
        output = ModelOutput.for_tool_call("mockllm", "get_case", {"case_id": "CONN-3308"})
    else:
        output = ModelOutput.from_content("mockllm", "done")
    # Without this the mock counts tokens, which would be held against Inspect.
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output


def seconds_for(samples):
    dataset = [Sample("Review CONN-3308.", target="done") for _ in range(samples)]
    task = Task(dataset, solver=[use_tools(get_case()), generate()], scorer=includes())
    model, before = get_model("mockllm/model", custom_outputs=reply), answered
    with tempfile.TemporaryDirectory() as logs:
        start = time.process_time()
        (log,) = eval(task, model=model, log_dir=logs, log_samples=False, log_realtime=False, display="none")
        seconds = time.process_time() - start
    assert log.results.scores[0].metrics["accuracy"].value == 1
    assert answered - before == CALLS * samples
    return seconds


seconds_for(2)
for line in sys.stdin:
    samples = int(line)
    # The difference leaves out what it costs to start an evaluation.
    print((seconds_for(samples + 1) - seconds_for(1)) / samples, flush=True)
