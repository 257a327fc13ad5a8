"""SpiffWorkflow's side of bench_case_life."""

import time

from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser

from benchmarks import turns
from benchmarks.bench_case_life import LIVES
from benchmarks.figures import HERE

parser = BpmnParser()
parser.add_bpmn_file(str(HERE / "case_life.bpmn"))
SPEC = parser.get_spec("join")


def run(case: BpmnWorkflow, name: str) -> bool:
    """Runs a task if it is ready, and says whether the work is now released."""
    if task := case.get_next_task(state=TaskState.READY, spec_name=name):
        task.run()
        case.do_engine_steps()
    return case.completed


def life() -> tuple[BpmnWorkflow, list[bool]]:
    case = BpmnWorkflow(SPEC)
    case.do_engine_steps()
    run(case, "approve")
    attempts = [run(case, "install")]
    for condition in ("site_safety", "easement"):
        run(case, condition)
        attempts.append(run(case, "install"))
    return case, attempts


def one_round() -> float:
    start = time.process_time()
    kept = [life() for _ in range(LIVES)]
    seconds = time.process_time() - start
    assert all(attempts == [False, False, True] for _, attempts in kept)
    return seconds


turns.answer(one_round)
