"""Connecting to a server, or to several replicas of one."""

import json
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import grpc

from enlaza_client import wire
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    # A replica that is stopping, or has no workers, gets no new calls.
    "healthCheckConfig": {"serviceName": "enlaza.v1.EntityService"},
}
# A call to a server that has vanished would otherwise wait for ever.
_PING_EVERY_MS = _PING_TIMEOUT_MS = 20_000
_HOST = r"(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?"
_LOOPBACK = re.compile(rf"(?:ipv[46]:|dns:/*)?{_HOST}(?:,{_HOST})*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Tls:
    """PEM files."""

    ca: Path | str | None = None
    """Who signed the server's certificate. None trusts the usual authorities."""
    certificate: Path | str | None = None
    key: Path | str | None = None


def connect(
    module: Any, address: str, tls: Tls | None, token: str | None, timeout: float | None
) -> tuple[Any, Any]:
    """A channel and its stub. `module` is `grpc` or `grpc.aio`."""
    if timeout is not None and not timeout > 0:
        raise ValueError(
            f"the timeout is {timeout}, but must be some seconds, or None for no limit"
        )
    is_loopback = bool(_LOOPBACK.fullmatch(address))
    options = [
        ("grpc.max_receive_message_length", wire.MAX_RESPONSE_BYTES),
        ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
        ("grpc.keepalive_time_ms", _PING_EVERY_MS),
        ("grpc.keepalive_timeout_ms", _PING_TIMEOUT_MS),
        ("grpc.http2.ping_timeout_ms", _PING_TIMEOUT_MS),
        ("grpc.http2.max_pings_without_data", 0),
        # gRPC would send even localhost through $https_proxy, and a token with it.
        ("grpc.enable_http_proxy", int(not is_loopback)),
    ]
    if token and not tls and not is_loopback:
        raise ValueError(f"the token would travel to {address} unencrypted; use TLS")
    if tls:
        if bool(tls.key) != bool(tls.certificate):
            raise ValueError("a client certificate and its key go together")
        files = (
            Path(file).read_bytes() if file else None for file in (tls.ca, tls.key, tls.certificate)
        )
        channel = module.secure_channel(address, grpc.ssl_channel_credentials(*files), options)
    else:
        channel = module.insecure_channel(address, options)
    metadata = [("authorization", f"Bearer {token}")] if token else None
    rpcs = vars(EntityServiceStub(channel)).items()
    return channel, SimpleNamespace(
        **{name: partial(rpc, metadata=metadata, timeout=timeout) for name, rpc in rpcs}
    )
