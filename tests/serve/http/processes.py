"""`gatekit serve` as a process of its own, with its log read as JSON."""

import json
import os
import re
import subprocess
import sys

from tests.live.office import WORKFLOW
from tests.support import ROOT


class Server:
    def __init__(self, folder, *options, port=0):
        command = [sys.executable, "-m", "gatekit", "serve", WORKFLOW.path, "--port", port, *options]
        env = {**os.environ, "PYTHONPATH": str(ROOT), "GATEKIT_DEBUG": ""}
        self._process = subprocess.Popen(map(str, command), cwd=folder, env=env, stderr=subprocess.PIPE, text=True)
        self._said = self._process.stderr.readline()
        if not (found := re.search(r"http://\S+:(\d+)", self._said)):
            raise RuntimeError(self._said + self._process.communicate()[1])
        self.url, self.port = found[0], int(found[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Gives each line of the log."""
        if self._process.returncode is None:
            self._process.terminate()
            self._said += self._process.stderr.read()
            self._process.stderr.close()
            assert self._process.wait(60) == 0, self._said
        return [json.loads(line) for line in self._said.splitlines()]
