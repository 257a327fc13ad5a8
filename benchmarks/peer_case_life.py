"""SpiffWorkflow's side of bench_case_life. Reads lines of `MODEL LIVES`, and prints the seconds that each took."""

import gc
import sys
import time
from pathlib import Path

from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser

parser = BpmnParser()
parser.add_bpmn_file(str(Path(__file__).with_name("case_life.bpmn")))
SPECS = {name: parser.get_spec(name) for name in ("gateway", "join")}


def opened(model: str) -> BpmnWorkflow:
    case = BpmnWorkflow(SPECS[model])
    case.do_engine_steps()
    return case


def run(case: BpmnWorkflow, name: str, **data: bool) -> bool:
    """Runs a task if it is ready, and says whether the work is now released."""
    if task := case.get_next_task(state=TaskState.READY, spec_name=name):
        task.set_data(**data)
        task.run()
        case.do_engine_steps()
    return case.completed


def gateway() -> tuple[BpmnWorkflow, list[bool]]:
    case = opened("gateway")
    run(case, "g_approve", site_safety=False, easement=False)
    attempts = [run(case, "g_call", attempted=True)]
    for condition in ("site_safety", "easement"):
        run(case, "g_call", attempted=False, **{condition: True})
        attempts.append(run(case, "g_call", attempted=True))
    return case, attempts


def join() -> tuple[BpmnWorkflow, list[bool]]:
    case = opened("join")
    run(case, "approve")
    attempts = [run(case, "install")]
    for condition in ("site_safety", "easement"):
        run(case, condition, **{condition: True})
        attempts.append(run(case, "install"))
    return case, attempts


for line in sys.stdin:
    model, lives = line.split()
    life = {"gateway": gateway, "join": join}[model]
    start = time.process_time()
    kept = [life() for _ in range(int(lives))]
    seconds = time.process_time() - start
    assert all(attempts == [False, False, True] for _, attempts in kept)
    # Before answering, so that tidying up neither runs beside gatekit's round nor falls into the next of these.
    del kept
    gc.collect()
    print(seconds, flush=True)
