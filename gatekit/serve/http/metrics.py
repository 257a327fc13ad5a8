"""What `/metrics` gives. Every label's values come from the code or the workflow, so no caller can add a series."""

from __future__ import annotations

from collections.abc import Iterator

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gatekit.live.caseload.lists import VIEWS
from gatekit.live.reader import Reader

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]


class Metrics:
    def __init__(self, reader: Reader) -> None:
        self._registry = registry = CollectorRegistry()
        about = "Calls through this server, by tool, and by ok or the error's code."
        self.calls = Counter("gatekit_calls", about, ["tool", "outcome"], registry=registry)
        about = "Requests that this server has answered."
        self.requests = Counter("gatekit_requests", about, ["method", "route", "status"], registry=registry)
        about = "How long this server took over a request."
        name = "gatekit_request_duration_seconds"
        self.durations = Histogram(name, about, ["method", "route"], registry=registry, buckets=_SECONDS)
        registry.register(_Stored(reader))
        ProcessCollector(registry=registry)

    def as_text(self) -> bytes:
        """It reads the database."""
        return prometheus_client.generate_latest(self._registry)


class _Stored(Collector):
    """The same from every server of one database."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def collect(self) -> Iterator[Metric]:
        counts, statuses = self._reader.caseload.counts(), self._reader.workflow.case.lifecycle.statuses
        by_status = GaugeMetricFamily("gatekit_cases", "Cases, by status.", labels=["status"])
        for status in map(str, statuses):
            by_status.add_metric([status], counts.statuses.get(status, 0))
        by_view = GaugeMetricFamily("gatekit_cases_in_view", "Cases on each of the board's lists.", labels=["view"])
        for view in VIEWS:
            by_view.add_metric([view], counts.views.get(view, 0))
        yield from (by_status, by_view)
        about = "Notices that are still to be sent."
        yield GaugeMetricFamily("gatekit_undelivered_notices", about, self._reader.undelivered_notices())
