"""For load balancers and monitoring."""

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST

from ginrummy import metrics
from ginrummy.api.incoming import context
from ginrummy.api.operations import Routes
from ginrummy.api.outgoing import reply
from ginrummy.schemas.replies import HealthSchema
from ginrummy.store.errors import StoreUnavailable
from ginrummy.store.health import check_ready

routes = Routes("health", __name__, description="For load balancers and monitoring.")

_METRICS_EXAMPLE = "# TYPE gin_waiting_clients gauge\ngin_waiting_clients 12.0\n"


@routes.operation("GET", "/healthz", reply=HealthSchema, uses_store=False)
def get_health() -> Response:
    """Check that the process is up

    It does not touch Redis, so it suits a liveness probe.
    """
    return reply({"status": "ok"})


@routes.operation("GET", "/readyz", reply=HealthSchema)
def get_readiness() -> Response:
    """Check that games can be served

    200 when Redis answers and the service is not shutting down.
    """
    if context().draining:
        raise StoreUnavailable("This instance is shutting down.")
    check_ready(context().backend)
    return reply({"status": "ok"})


@routes.operation(
    "GET",
    "/metrics",
    api_key=True,
    uses_store=False,
    responses={
        200: {
            "description": "The Prometheus text format.",
            "content": {"text/plain": {"schema": {"type": "string"}, "example": _METRICS_EXAMPLE}},
        }
    },
)
def get_metrics() -> Response:
    """Read the metrics

    For Prometheus, summed over the workers of this instance.
    """
    return Response(metrics.scrape(), content_type=CONTENT_TYPE_LATEST)
