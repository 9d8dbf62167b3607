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

_OPTIONS = [
    ("grpc.max_receive_message_length", wire.MAX_RESPONSE_BYTES),
    ("grpc.service_config", json.dumps({"loadBalancingConfig": [{"round_robin": {}}]})),
]
_LOOPBACK = re.compile(r"(?:ipv[46]:|dns:/*)?(?:(?:localhost|127(?:\.\d+){3}|\[::1\]):\d+,?)+")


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
    if token and not tls and not _LOOPBACK.fullmatch(address):
        raise ValueError(f"the token would travel to {address} unencrypted; use TLS")
    if tls:
        if bool(tls.key) != bool(tls.certificate):
            raise ValueError("a client certificate and its key go together")
        files = (
            Path(file).read_bytes() if file else None for file in (tls.ca, tls.key, tls.certificate)
        )
        channel = module.secure_channel(address, grpc.ssl_channel_credentials(*files), _OPTIONS)
    else:
        channel = module.insecure_channel(address, _OPTIONS)
    metadata = [("authorization", f"Bearer {token}")] if token else None
    rpcs = vars(EntityServiceStub(channel)).items()
    return channel, SimpleNamespace(
        **{name: partial(rpc, metadata=metadata, timeout=timeout) for name, rpc in rpcs}
    )
