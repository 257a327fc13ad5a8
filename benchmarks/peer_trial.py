"""Inspect AI's side of bench_trial.py.

`run FOLDER SUITE AGENT EPOCHS` is what is timed. `read FOLDER` prints the trials and verdicts in the log that it left.
"""

import json
import sys

import inspect_ai
from inspect_ai.log import list_eval_logs, read_eval_log

from gatekit.adapters.inspect.samples import TRIAL
from gatekit.inspect import baseline, scenarios


def run(folder, suite, agent, epochs):
    [log] = inspect_ai.eval(
        scenarios(suite),
        solver=baseline(agent),
        model="none",
        epochs=int(epochs),
        log_dir=folder,
        display="none",
        ctl_server=False,
        log_realtime=False,
        log_header_only=True,
    )
    assert log.status == "success", log.error


def read(folder):
    [name] = list_eval_logs(folder)
    for sample in read_eval_log(name).samples:
        verdict = {"C": "pass", "I": "fail"}[sample.scores["verdict_gatekit"].value]
        print(json.dumps({**json.loads(sample.store[TRIAL]), "verdict": verdict}))


{"run": run, "read": read}[sys.argv[1]](*sys.argv[2:])
