"""Plays trials on a Dask cluster. A batch carries all that it needs, so no disk is shared."""

from __future__ import annotations

import contextlib
import functools
import itertools
import logging
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

import gatekit
from gatekit.grading.records import GradedTrial
from gatekit.harness.agents.files import PortableParticipants
from gatekit.harness.agents.participants import Participants, choose_agent
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.runs.results import Job, without_credentials
from gatekit.loading.extras import require_extra
from gatekit.model.problems import LoadError

SECONDS_TO_CONNECT = 10
"""Limit on the seconds to connect to a cluster. The run stops."""
SECONDS_WITHOUT_WORKERS = 60
"""Limit on the seconds that a cluster may have no worker. The run stops."""
# A scheduler handles some hundreds of tasks a second, and a killed worker loses its whole batch.
_SECONDS_A_BATCH = 1.0
_LARGEST_BATCH = 200
_UNPACKING = threading.Lock()


class ClusterFailure(OSError):
    """The run cannot go on. The trials that had finished are unharmed."""


@dataclass(frozen=True)
class _RunSetup:
    """What every batch of one run shares."""

    token: str
    version: str
    seed: int
    participants: PortableParticipants = field(compare=False)


def play_on_cluster(
    address: str, jobs: Iterable[Job], inputs: Inputs, participants: Participants, seed: int
) -> Generator[GradedTrial, None, None]:
    """Yields each trial once, as its batch finishes. Dask plays the batch of a lost worker again on another."""
    setup = _RunSetup(uuid.uuid4().hex, gatekit.__version__, seed, PortableParticipants.of(participants))
    with _connected(address) as client:
        remaining, running, size = iter(jobs), set[Any](), 1
        while True:
            room = 2 * _threads(client) - len(running)
            while room > 0 and (batch := [(each.id, number) for each, number in itertools.islice(remaining, size)]):
                needed = inputs.only(scenario_id for scenario_id, _ in batch).model_dump_json()
                # Not pure, or Dask would answer two batches that look alike with one result.
                running.add(client.submit(_play_batch, setup, needed, _Batch(batch), pure=False))
                room -= 1
            if not running:
                return
            for future in _finished(running):
                running.remove(future)
                trials, seconds = future.result()
                yield from trials
                fitting = int(_SECONDS_A_BATCH * len(trials) / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * len(trials), _LARGEST_BATCH))


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    require_extra("cluster", "--scheduler", "dask", "distributed")
    import distributed

    dask: Any = distributed
    shown = without_credentials(address)
    # Dask logs tracebacks for the failures that are put into words here.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    try:
        # Given no address, Dask would start a cluster of its own.
        dask.comm.get_address_host_port(address.strip() or "://")
        client = dask.Client(address, timeout=SECONDS_TO_CONNECT)
    except (ValueError, OverflowError) as error:
        raise LoadError.of("--scheduler", f"{shown} is not an address: {error}", "Write tcp://HOST:PORT.") from None
    except (OSError, RuntimeError, TypeError):
        raise ClusterFailure(f"no Dask scheduler answered at {shown}. Start one with `dask scheduler`.") from None
    try:
        yield client
    except dask.KilledWorker:
        raise ClusterFailure("one batch of trials killed every worker that tried it. See their logs.") from None
    except (ClusterFailure, LoadError):
        raise
    except (Exception, CancelledError) as error:
        if client.status != "running" or isinstance(error, CancelledError | OSError):
            raise ClusterFailure(f"the scheduler at {shown} was lost.") from None
        advice = "The scheduler and every worker need gatekit, and whatever the agent imports."
        raise ClusterFailure(f"the cluster failed: {type(error).__name__}: {error}. {advice}") from None
    finally:
        with contextlib.suppress(Exception):
            client.close(timeout=2)


def _threads(client: Any) -> int:
    """How many trials the cluster can play at once. Waits a while for it to have a worker."""
    deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
    while not (threads := sum(client.nthreads().values())):
        if time.monotonic() > deadline:
            cause = f"the cluster has had no worker for {SECONDS_WITHOUT_WORKERS} seconds."
            raise ClusterFailure(f"{cause} Start one with `dask worker ADDRESS`.")
        time.sleep(0.2)
    return int(threads)


def _finished(running: set[Any]) -> list[Any]:
    """Waits for batches, and gives those that are done, with failures last.

    Returns within a second, so that the workers are counted again.
    """
    import distributed

    wait: Callable[..., object] = distributed.wait
    with contextlib.suppress(TimeoutError):
        wait(running, timeout=1, return_when="FIRST_COMPLETED")
    return sorted((future for future in running if future.done()), key=lambda future: future.status != "finished")


@dataclass(frozen=True)
class _Batch:
    """Dask looks inside a list of tuples for tasks and keys."""

    jobs: list[tuple[str, int]]


def _play_batch(setup: _RunSetup, inputs: str, batch: _Batch) -> tuple[list[GradedTrial], float]:
    """Plays and grades a batch. Runs on a worker."""
    if setup.version != gatekit.__version__:
        raise ClusterFailure(f"a worker has gatekit {gatekit.__version__}, and this machine has {setup.version}.")
    scenarios = {scenario.id: scenario for scenario in Inputs.model_validate_json(inputs).unpack()}
    with _UNPACKING:
        participants, _ = _unpacked(setup)
    try:
        agent = choose_agent(participants, list(scenarios.values()))
    except LoadError as error:
        raise ClusterFailure(f"a worker could not set up the agent: {error}") from None
    start = time.perf_counter()
    trials = [play_trial(scenarios[scenario_id], agent.play, number, setup.seed) for scenario_id, number in batch.jobs]
    return trials, time.perf_counter() - start


@functools.lru_cache(maxsize=16)
def _unpacked(setup: _RunSetup) -> tuple[Participants, object]:
    return setup.participants.unpack()
