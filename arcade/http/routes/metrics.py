"""Prometheus metrics, for the operator."""

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from litestar import Response, get
from litestar.exceptions import NotFoundException, PermissionDeniedException
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from pydantic import SecretStr

from arcade.http.dependencies import Authorization, bearer
from arcade.quotas import RULES, Quotas
from arcade.runs.runtime import Runtime


class Metrics(Collector):
    def __init__(self, runtime: Runtime, quotas: Quotas, token: SecretStr | None) -> None:
        self.token = token
        self.registry = CollectorRegistry()
        self._runtime = runtime
        self._quotas = quotas
        self._requests = Counter("arcade_requests", "Answers.", ["method", "route", "status"], registry=self.registry)
        self._seconds = Histogram(
            "arcade_request_seconds", "Until an answer starts.", ["route"], registry=self.registry
        )
        self.registry.register(self)
        ProcessCollector(registry=self.registry)

    def answered(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        runtime, quotas = self._runtime, self._quotas
        used = {limit: quotas.used(limit) for limit in RULES if limit != "moves"}
        yield _labelled(GaugeMetricFamily, "arcade_used", "What counts against each total limit now.", "limit", used)
        yield _labelled(CounterMetricFamily, "arcade_refusals", "Refusals at a limit.", "limit", quotas.refusals)
        yield _labelled(
            CounterMetricFamily, "arcade_runs", "Runs driven to their end.", "outcome", runtime.supervisor.outcomes
        )
        yield _labelled(
            CounterMetricFamily, "arcade_helpers", "Helpers that ended.", "status", runtime.helpers.statuses
        )
        yield GaugeMetricFamily(
            "arcade_sandbox_ready", "Whether helpers can run.", runtime.sandbox.status().state == "ready"
        )


def _labelled(
    kind: type[GaugeMetricFamily | CounterMetricFamily], name: str, text: str, label: str, values: Mapping[Any, float]
) -> Metric:
    family = kind(name, text, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family


@get("/metrics", include_in_schema=False)
async def get_metrics(metrics: Metrics, public: bool, authorization: Authorization = "") -> Response[bytes]:
    if metrics.token:
        given = bearer(authorization, "ARCADE_METRICS_TOKEN").encode(errors="replace")
        if not secrets.compare_digest(given, metrics.token.get_secret_value().encode()):
            raise PermissionDeniedException("That is not this service's ARCADE_METRICS_TOKEN.")
    elif public:
        raise NotFoundException
    return Response(generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})
