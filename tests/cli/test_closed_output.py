"""A reader that stops reading must not make a call that was kept look refused."""

import os
import subprocess
import sys

import pytest

from gatekit.live.reader import Reader
from tests.support import ROOT, WORKFLOWS


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_has_the_status_of_sigpipe(tmp_path, flags):
    reading, writing = os.pipe()
    os.close(reading)
    call = ["call", WORKFLOWS / "new-connection.yaml", "add_document", "filename=a.txt", "text=Hello"]
    options = ["--actor", "dana", "--role", "planning_officer", "--db", tmp_path / "live.db", *flags]
    done = subprocess.run(
        [sys.executable, "-m", "gatekit", *call, *options], cwd=ROOT, stdout=writing, stderr=subprocess.PIPE, timeout=60
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
    reader = Reader(tmp_path / "live.db")
    assert [event["ok"] for event in reader.history()] == [True]
    reader.close()
