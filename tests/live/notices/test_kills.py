"""The sender is killed again and again, wherever it happens to be."""

import itertools
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from gatekit.live.verify import verify
from tests.live.notices.receivers import Receiver, hook, write_settings
from tests.live.office import ok
from tests.support import ROOT

# Each sender is forked from one that has done its imports, and starts when any lease has run out.
SENDERS = """
import os, sys
from datetime import datetime
from pathlib import Path
import gatekit.live.notices.ticker as notices
if sys.argv[1].startswith("postgres"):
    import gatekit.live.storage.postgres
for line in sys.stdin:
    if (pid := os.fork()) == 0:
        now = datetime.fromisoformat(line.strip())
        with notices.Ticker(sys.argv[1], Path(sys.argv[2]), clock=lambda: now, seconds=now.timestamp) as ticker:
            print(os.getpid(), flush=True)
            while True:
                ticker.tick()
    print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""


@pytest.mark.parametrize("kills", [3, pytest.param(200, marks=pytest.mark.soak)])
def test_nothing_is_lost_order_holds_and_a_repeat_is_the_same(db, start, ticker, closing, clock, tmp_path, kills):
    office, receivers, chance = start(db), [closing(Receiver()), closing(Receiver())], random.Random(kills)
    cases = {f"C-{n}": [] for n in range(4) if office.approved(f"C-{n}")}
    destinations = {"a": hook(receivers[0]), "b": hook(receivers[1])}
    last_sender, settings = ticker(db, destinations), write_settings(tmp_path / "senders.yaml", destinations)
    victim = []

    def kill():
        os.kill(victim.pop(), signal.SIGKILL)

    def answer(*_):
        if is_mid_send and victim:  # It has been received, and the sender never hears so.
            kill()
        return 204

    receivers[0].answer = answer
    command, env = [sys.executable, "-c", SENDERS, db, settings], {**os.environ, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as senders:
        for number in range(kills):
            for case_id in chance.choices(list(cases), k=5):
                cases[case_id].append(text := f"{case_id} {len(cases[case_id])}")
                ok(office.sam.call("ask", case_id=case_id, to="planning_officer", text=text))
            clock.advance(hours=1)
            is_mid_send = number % 4 == 0
            print(clock().isoformat(), file=senders.stdin, flush=True)
            victim.append(int(senders.stdout.readline()))
            if not is_mid_send:
                time.sleep(chance.uniform(0, 0.15))
                kill()
            assert int(senders.stdout.readline()) == -signal.SIGKILL
    clock.advance(hours=1)
    assert last_sender.tick()["undelivered"] == 0
    for receiver in receivers:
        assert len({(each["id"], each["body"]) for each in receiver.requests}) == kills * 5
        for case_id, texts in cases.items():
            got = [each["data"] for each in receiver.requests if each["data"]["case"]["id"] == case_id]
            assert [text for text, _ in itertools.groupby(each["question"]["text"] for each in got)] == texts
    assert len(receivers[0].requests) > kills * 5
    assert verify(db)["ok"]
    print("repeats:", [len(each.requests) - kills * 5 for each in receivers])
