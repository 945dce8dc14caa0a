"""For load balancers and monitoring."""

from typing import Literal

from flask import Response
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_LATEST

from ginrummy.platform import metrics
from ginrummy.platform.http.gate import gate
from ginrummy.platform.http.requests.fields import Query, QueryBoolean
from ginrummy.platform.http.routes import Routes
from ginrummy.platform.jobs.gauges import StoreGauges
from ginrummy.platform.redis.errors import StoreUnavailable
from ginrummy.platform.redis.health import UPGRADING, check_ready

routes = Routes[StoreGauges]("health", "For load balancers and monitoring.", url_prefix="")


class ReadinessQuerySchema(Query):
    upgrading = QueryBoolean(
        load_default=False,
        about="Also 200 while the store is upgraded, so that a rollout stops the old release.",
    )


class Health(Struct):
    status: Literal["ok"] = "ok"


@routes.operation("GET", "/healthz", needs="nothing", uses_store=False)
def get_health(gauges: StoreGauges) -> Health:
    """Check that the process is up

    It does not touch Redis, so it suits a liveness probe.
    """
    return Health()


@routes.operation("GET", "/readyz", needs="nothing")
@routes.query(ReadinessQuerySchema)
def get_readiness(gauges: StoreGauges, upgrading: bool) -> Health:
    """Check that games can be served

    200 when Redis answers and the service is not shutting down.
    """
    if gate().waiting_room.is_closed:
        raise StoreUnavailable("shutting_down")
    redis = gate().service.redis
    if not (upgrading and redis.closed_because == UPGRADING):
        check_ready(redis)
    return Health()


@routes.operation("GET", "/metrics", needs="any_key", uses_store=False)
@routes.text_reply("text/plain", "# TYPE gin_waiting_clients gauge\ngin_waiting_clients 12.0\n")
def get_metrics(gauges: StoreGauges) -> Response:
    """Read the metrics

    For Prometheus, summed over the workers of this instance. The key may be a Bearer token.
    """
    return Response(metrics.scrape(gauges), content_type=CONTENT_TYPE_LATEST)
