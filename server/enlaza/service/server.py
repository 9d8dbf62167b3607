"""Starting and stopping the gRPC server."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from enlaza.errors import ServerError
from enlaza.pipeline import Pipeline
from enlaza.service.handlers import Handlers
from enlaza.service.servicer import Servicer
from enlaza.service.workers import Workers
from enlaza.settings import Settings
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import add_EntityServiceServicer_to_server
from enlaza_client.wire import MAX_REQUEST_BYTES

log = logging.getLogger(__name__)

SERVICE = pb.DESCRIPTOR.services_by_name["EntityService"].full_name
_GRACE_SECONDS = 5


@asynccontextmanager
async def running(
    pipeline: Pipeline, settings: Settings, host: str, port: int
) -> AsyncIterator[str]:
    """Serve for as long as the block runs, and yield the address. Port 0 takes a free one."""
    server = grpc.aio.server(
        maximum_concurrent_rpcs=settings.limits.concurrent_calls,
        options=[
            ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
            ("grpc.so_reuseport", 0),  # Or a second server would share the port without a word.
        ],
    )
    workers = Workers(settings.workers)
    servicer = Servicer(Handlers(pipeline, settings.limits), workers)
    add_EntityServiceServicer_to_server(servicer, server)  # type: ignore[arg-type]
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    await checks.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
    services = [SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(services, server)

    host = f"[{host}]" if ":" in host and not host.startswith("[") else host
    try:
        port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError as error:
        raise ServerError(
            f"cannot listen on {host}:{port}; the port may be taken, so try another --port"
        ) from error
    await server.start()
    try:
        yield f"{host}:{port}"
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(_GRACE_SECONDS)
        workers.close()


async def serve(
    pipeline: Pipeline, settings: Settings, host: str, port: int, ready: Callable[[str], None]
) -> None:
    """Serve until SIGINT or SIGTERM."""
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has none, and Ctrl-C cancels this task there.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with running(pipeline, settings, host, port) as address:
        ready(address)
        await stop.wait()
        log.info("Stopping.")
