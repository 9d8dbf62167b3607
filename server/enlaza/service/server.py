"""Starting and stopping the server."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from prometheus_client import start_http_server

from enlaza.collections.collection import Collections
from enlaza.errors import ServerError
from enlaza.loading import live_kb, load_classifier
from enlaza.service.metrics import Metrics
from enlaza.service.rpc.cluster_call import Shared
from enlaza.service.rpc.gate import Gate
from enlaza.service.rpc.reflection import add_reflection
from enlaza.service.rpc.servicer import Servicer
from enlaza.service.security import Security
from enlaza.service.web import site
from enlaza.service.web.api import Api
from enlaza.service.workers.pool import Workers
from enlaza.service.workers.sizes import room_for
from enlaza.settings import Settings
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import add_EntityServiceServicer_to_server
from enlaza_client.wire import MAX_REQUEST_BYTES

log = logging.getLogger(__name__)

SERVICE = pb.DESCRIPTOR.services_by_name["EntityService"].full_name


@dataclass(frozen=True, slots=True)
class Endpoint:
    host: str = "127.0.0.1"
    port: int = 50051
    """0 takes a free one."""
    security: Security = Security()  # noqa: RUF009 (it is frozen)
    metrics_port: int | None = None
    log_format: str = "text"
    grace: float = 120
    """Seconds that accepted work gets to finish when the server stops."""
    http_port: int | None = None
    http_host_names: tuple[str, ...] = ()


@asynccontextmanager
async def running(settings: Settings, endpoint: Endpoint) -> AsyncIterator[tuple[str, str | None]]:
    """Serve for as long as the block runs, and yield the gRPC address and the HTTP one."""
    endpoint.security.check(endpoint.host)
    server = grpc.aio.server(
        # Only the gate limits calls. gRPC's own limit would count each client's health watch.
        options=[
            ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
            ("grpc.so_reuseport", 0),  # Or a second server would share the port without a word.
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.max_ping_strikes", 0),  # No client is cut off for its keepalive pings.
        ],
    )
    address, metrics = _bind(server, endpoint), Metrics()
    async with AsyncExitStack() as stack:
        if endpoint.metrics_port is not None:
            stack.callback(_serve_metrics(metrics, endpoint.host, endpoint.metrics_port))
        listener = url = None
        if endpoint.http_port is not None:
            listener = stack.enter_context(site.listen(endpoint.host, endpoint.http_port))
        workers = Workers(settings, metrics, endpoint.log_format)
        stack.push_async_callback(workers.close)
        await workers.start()
        gate = Gate(endpoint.security, settings.limits, metrics, lambda: workers.backlog)
        room = room_for(settings.workers, settings.limits)
        kb = live_kb(settings)
        collections = Collections(settings.collections, kb)
        shared = Shared(kb, load_classifier(), collections, settings.limits)
        servicer = Servicer(workers, shared, gate, metrics, room)
        stack.callback(servicer.close)
        add_EntityServiceServicer_to_server(servicer, server)  # type: ignore[arg-type]
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        await checks.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
        stack.callback(asyncio.create_task(_report_health(workers, checks)).cancel)
        add_reflection(server, [SERVICE, health.SERVICE_NAME])
        if listener:
            names = endpoint.host, *endpoint.http_host_names
            http = site.serving(listener, Api(servicer, gate), endpoint.security.tls(), names)
            url = await stack.enter_async_context(http)
        await server.start()
        try:
            yield address, url
        finally:
            await checks.enter_graceful_shutdown()
            await gate.drain(endpoint.grace)
            await server.stop(1)


async def serve(
    settings: Settings, endpoint: Endpoint, ready: Callable[[str, str | None], None]
) -> None:
    """Serve until SIGINT or SIGTERM."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task
    with suppress(NotImplementedError):  # Windows has none, and Ctrl-C cancels this task there.
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    with suppress(asyncio.CancelledError):
        async with running(settings, endpoint) as addresses:
            ready(*addresses)
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            log.info("Stopping.")


async def _report_health(workers: Workers, checks: Any) -> None:
    async def report(status: int) -> None:
        for service in ("", SERVICE):
            await checks.set(service, status)

    while True:
        await workers.wait_until(lambda: workers.is_down)
        await report(health_pb2.HealthCheckResponse.NOT_SERVING)
        await workers.wait_until(lambda: not workers.is_down)
        await report(health_pb2.HealthCheckResponse.SERVING)


def _bind(server: grpc.aio.Server, endpoint: Endpoint) -> str:
    host = endpoint.host
    host = f"[{host}]" if ":" in host and not host.startswith("[") else host
    wanted, credentials = f"{host}:{endpoint.port}", endpoint.security.credentials()
    try:
        if credentials:
            return f"{host}:{server.add_secure_port(wanted, credentials)}"
        return f"{host}:{server.add_insecure_port(wanted)}"
    except RuntimeError as error:
        raise ServerError(
            f"cannot listen on {wanted}; the port may be taken, so try another --port"
        ) from error


def _serve_metrics(metrics: Metrics, host: str, port: int) -> Callable[[], None]:
    """Return what stops it."""
    try:
        server, _ = start_http_server(port, host.strip("[]"), metrics.registry)
    except OSError as error:
        raise ServerError(
            f"cannot serve metrics on {host}:{port} ({error.strerror}); try another --metrics-port"
        ) from error
    log.info("Metrics are at http://%s:%d/metrics", host, server.server_port)
    return server.shutdown
